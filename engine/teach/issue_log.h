// When each instruction of one core issued, at about two bytes an instruction.
#pragma once

#include "kernel/kernel.h"

typedef struct {
    uint32_t code_index;
    int64_t time;
} Issue;

typedef struct {
    Issue issue;
    size_t offset; // of what follows it in `changes`
} IssueMark;

typedef struct {
    uint64_t count; // fewer than the trace has if the core hangs
    LIST(IssueMark) marks;
    LIST(uint8_t) changes;
    LIST(uint64_t) op_steps; // for each operation that issued, its instruction's number
} IssueLog;

// Times the launch again.
IssueLog issue_log_make(Arena *arena, const KernelModel *model, uint32_t trace);
// `step` counts from 0, and is below `count`.
Issue issue_log_at(const IssueLog *log, uint64_t step);
// How many have issued when the cycle `time` is over.
uint64_t issue_log_count_by(const IssueLog *log, int64_t time);
