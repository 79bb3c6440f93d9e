// Going back from an element through the instructions that made it (docs/values.md). Nothing is kept during a
// run, so each question repeats it.
#pragma once

#include "check/touches.h"
#include "explain/sources.h"
#include "kernel/results.h"

enum { STEP_OPERANDS = MAX_SOURCES + LISTED_LOADS };

typedef struct {
    Elements elements;
    uint32_t effect; // that reads them, counted through the run
    uint32_t maker;  // the step that made the first of them, or NONE
    bool is_given;   // nothing wrote it before
} TrailOperand;

typedef struct {
    Place place;
    uint32_t effect;
    Elements result;
    TrailOperand operands[STEP_OPERANDS];
    uint32_t operand_count;
    bool is_narrowed;
    Elements scalar; // the number in a register that a vector instruction takes; it has no region
    Loads loads;     // into that register, or into the one that is stored
} TrailStep;

// The first step made the element, and each other one an operand of an earlier step.
typedef struct {
    LIST(TrailStep) steps; // none if nothing wrote it
    bool is_too_long;      // the run is, and nothing was followed
} Trail;

typedef struct {
    Space space;
    uint64_t address;
    DataType type;
    Place after; // as this operation left it; with a trace of NONE, as the run did
} TrailStart;

// An element of a buffer, as the run left it.
TrailStart element_trail_start(const KernelModel *model, uint32_t area, uint64_t element);
Trail trail_follow(Arena *arena, const KernelModel *model, TrailStart start, uint32_t most_steps);

typedef enum { NUMBER_FINITE, NUMBER_INFINITE, NUMBER_NAN, NUMBER_CLASSES } NumberClass;

// The worst among floats, and the index of the first such.
NumberClass worst_number(const uint8_t *bytes, DataType type, uint64_t count, uint64_t *index);
// For infinity and for NaN: the first vector or cube operation that writes one, and reads none as bad.
// Where there is none, the space is SPACE_NONE.
void find_non_finite(Arena *arena, const KernelModel *model, TrailStart origins[NUMBER_CLASSES]);

// What an operation read, as it was before, and then what it wrote.
typedef struct {
    Place place;
    uint32_t code_index;
    LIST(Elements) operands;
    bool took_effect;
} Observed;

// `place` and `code_index` must be set. All must be of one core.
void observe_operations(Arena *arena, const KernelModel *model, Observed *list, size_t count);
