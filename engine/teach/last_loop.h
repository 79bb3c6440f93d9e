// The loop that a core was in when it was stopped.
#pragma once

#include "trace/trace.h"

typedef struct {
    uint32_t first, last; // code indexes: the target of a backward branch, and the branch
    uint64_t iterations;  // over all cores; 0 if there is no such loop
} LastLoop;

// The widest one that still turned in the second half of the trace.
LastLoop last_loop(const Run *run, const Trace *trace);
