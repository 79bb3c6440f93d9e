// What one element of an operation's result is made from.
#pragma once

#include "explain/elements.h"

enum { MAX_SOURCES = 4, LISTED_LOADS = 6 };

typedef struct {
    Elements result, operands[MAX_SOURCES];
    uint32_t count;
    bool is_narrowed; // false: the operands are all that the instruction reads
} Sources;

// `address` must be in what it writes. `type` is that as which the element is used, or TYPE_NONE.
Sources element_sources(const DecodedOp *decoded, bool is_atomic, uint64_t address, DataType type);

// The loads of UB and global memory whose values flow into some registers.
typedef struct {
    uint32_t positions[LISTED_LOADS]; // of the first, in program order
    uint32_t count;
    bool is_partial; // a value came from the stack, or from further back than is followed
} Loads;

// `registers` has a bit for each, as they are when the operation at `position` is issued.
Loads loads_into(Arena *arena, const Run *run, const Trace *trace, uint32_t position, uint32_t registers);
