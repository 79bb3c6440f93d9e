// How representative a run is. The search keeps whichever values score highest.
#pragma once

#include "trace/trace.h"

typedef struct {
    double points;
    bool works; // it ends, and writes global memory
    bool ends;
    bool is_clean; // nothing overflows or is misaligned
} Score;

// Whether it has a transfer to global memory.
bool program_copies_out(const Program *program);
// By a transfer; or by scalar stores, if the code has no such transfer.
bool run_writes_output(const Run *run);
// Hangs among the pipes take timing to find, so they are looked for only if the run would beat `to_beat`.
Score score_run(Arena *scratch, const Run *run, double to_beat);
