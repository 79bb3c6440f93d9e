// The vendor simulator's instruction logs: one of starts and one of finishes for each core.
//
//   [info] [00012013] (PC: 0x1168b000) SCALAR   : (Binary: 0x073a7f40) (ID: 000123) NAME  operands
//   [info] ++++core: 0, start: 11648, tick: 13490, kernal: 0, blkID 0 of blkdim 20, ...++++.
#pragma once

#include "measured/recording.h"

typedef struct {
    uint64_t cycle, pc;
    Slice operands;
    uint32_t word;       // the first, if the instruction is longer
    uint32_t id;         // 950; else NONE
    uint32_t name, pipe; // in SimLog.names and SimLog.pipes
} LogLine;

typedef struct {
    const char *path;
    LIST(LogLine) lines;
    Names names, pipes;
    uint32_t closings; // one for each block that the core ran
    uint64_t start, tick;
    uint32_t block, blocks; // of the first closing line; NONE when it does not say
    bool is_cut_off;
    bool has_ids;
    uint32_t bad_lines, first_bad_line;
} SimLog;

bool sim_log_recognise(const char *text);
// Fails if it holds no instruction. The result points into `text`.
SimLog *sim_log_read(Arena *arena, const char *path, const char *text);
// The number after `key`, and after the equals sign if one follows: "XD:" gives 16 for "XD:X3=0x10".
bool operand_number(Slice operands, const char *key, uint64_t *number);
