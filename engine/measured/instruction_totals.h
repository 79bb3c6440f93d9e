#pragma once

#include "measured/profile.h"

// Executions and cycles over the profile's timeline, the most cycles first: a row for each instruction and
// pipe, with the columns of *_instr_exe.csv, or for each name in a trace that is not the simulator's.
const Table *instruction_totals(Arena *arena, const Profile *profile);
// The operands of an instruction, from a log or from a trace's `args`; NULL if it has none.
const char *span_operands(Arena *arena, const RecordedSpan *span);
