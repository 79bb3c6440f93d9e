// A launch while it is being worked out. Its areas are longer than needed, and some may be left unused.
#pragma once

#include "arguments/complete.h"
#include "arguments/score.h"
#include "arguments/signature.h"
#include "base/map.h"

typedef struct {
    Arena *arena;
    const Program *program;
    const Kernel *kernel;
    const Chip *chip;
    const ArgumentHints *hints;
    Launch *launch;
    LIST(LaunchField) fields; // every scalar field met so far
    Map fields_by_place;
    Map settled_pointers; // places that are known to hold one
    uint32_t fill;        // the value of fields that are still to be met
    bool keeps_values;    // fields that are met keep the bytes that they have
    bool uses_block_number;
    uint64_t run_limit; // instructions of one try
    uint64_t spent;     // on all tries, as instructions; a watched one counts for several
} LaunchCandidate;

// candidate.c
Launch *launch_without_areas(Arena *arena, const Launch *launch);
LaunchCandidate candidate_new(Arena *arena, const Program *program, const Kernel *kernel, const Chip *chip,
                              const Launch *given, const ArgumentHints *hints);
void candidate_set(LaunchCandidate *candidate, const LaunchField *field, uint64_t value);
void candidate_fill(LaunchCandidate *candidate, uint32_t value);
// Watches runs until no more pointers, structures or fields turn up. True if any did.
bool candidate_explore(LaunchCandidate *candidate, uint32_t blocks);
Score candidate_try(LaunchCandidate *candidate, uint32_t blocks, double to_beat);
// The area that holds the tiling data; NONE if there seems to be none.
uint32_t candidate_tiling_area(const LaunchCandidate *candidate);

// search.c: leaves the best values found in the candidate.
void candidate_search(LaunchCandidate *candidate);

// finish.c: the launch with only what the kernel uses, named, and with its assumptions listed.
Launch *candidate_finish(Arena *arena, LaunchCandidate *candidate);

static inline uint64_t place_of(uint32_t area, uint32_t offset) {
    return (uint64_t)area << 32 | offset;
}
