// Follows the constants that straight-line code builds, to find targets that are given in a register.
#pragma once

#include "isa/program.h"

// Starts zeroed.
typedef struct {
    uint32_t known; // a bit for each register
    uint64_t values[REGISTER_COUNT];
} Tracker;

void tracker_step(Tracker *tracker, const Program *program, uint32_t code_index);
// Of the vector function that this instruction launches. Call it before stepping over the instruction.
bool tracker_target(const Tracker *tracker, const Program *program, uint32_t code_index, uint64_t *address);
