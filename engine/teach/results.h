// What a kernel leaves in global memory, as formulas: each 32 bytes get a hash of how they were computed from
// the inputs. Copies carry hashes and element-wise instructions combine them piece by piece, so these do not
// depend on tile sizes, buffers or order. Any other instruction's result depends on all that it reads.
#pragma once

#include "base/map.h"
#include "trace/trace.h"

enum { RESULT_PIECE_BYTES = 32, LIMIT_FOLLOWED_PIECES = 2000000 };

typedef struct {
    Map formulas;           // by place
    LIST(uint64_t) written; // the addresses in global memory, each once
    bool is_complete;       // false if it hangs, is too long, or touches bytes that are not known
} Results;

// The run must have kept its scalars.
Results results_of_run(Arena *arena, const Run *run);

typedef struct {
    uint64_t bytes;         // that one side writes and the other does not, or computes differently
    uint64_t first_address; // the lowest of them
} ResultDifference;

// Buffers named in `ignored` are scratch space.
ResultDifference results_difference(const Run *run, const Results *results, const Results *wanted,
                                    Strings ignored);
