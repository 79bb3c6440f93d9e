// Judges an attempt at an exercise against its solution, which supplies every target.
#pragma once

#include "kernel/kernel.h"
#include "schedule/finding.h"
#include "tasks/model.h"
#include "teach/technique.h"

typedef struct {
    const char *name; // never renamed once released
    bool is_met;
    const char *sentence;
} Criterion;

typedef LIST(Criterion) Criteria;

typedef struct {
    bool limits_time;
    double slack;      // the share by which the attempt may be slower
    bool limits_reads; // it may read no more of global memory
    Strings scratch;   // buffers whose contents do not matter
    LIST(const Technique *) techniques;
} Goal;

// `incomplete` says which parts of the attempt were not checked.
Criteria judge_kernel(Arena *arena, const KernelModel *attempt, Findings findings, Strings incomplete,
                      const KernelModel *solution, const Goal *goal);
Criteria judge_task_graph(Arena *arena, const TaskModel *attempt, const TaskModel *solution);
