// The cost of each instruction, added up by source line.
#pragma once

#include "dwarf/dwarf.h"

// For each word of code from `base`. Both arrays are NULL for code that was not run.
typedef struct {
    uint64_t base;
    uint32_t words;
    const double *cycles;
    const uint64_t *executions;
} CodeCosts;

typedef struct {
    uint32_t file, line;
    const char *function;    // or NULL
    double cycles;           // charged to this line (dwarf_charged_frame)
    double inclusive_cycles; // of all the code that it is, or that was inlined into it
    // The rest are of its charged instructions, or of its inlined ones if none is charged to it.
    uint64_t executions; // of the one that ran most
    uint32_t costliest;  // a word
    bool is_charged;
} LineCost;

typedef struct {
    LIST(LineCost) lines;   // every line that has code, by file and line
    double cycles;          // of all the code
    double unplaced_cycles; // of code with no line
} LineCosts;

LineCosts line_costs(Arena *arena, const DebugInfo *info, CodeCosts code);
