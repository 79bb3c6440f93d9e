// A run with values: what it is given, what it leaves, and how to watch it.
#pragma once

#include "values/compute.h"

// An operation as it takes effect, or a scalar load or store in UB or global memory.
typedef struct {
    const Run *run;           // so far
    uint32_t trace, position; // the index in that trace's `ops`
    uint32_t op;              // in Run.ops
    const DecodedOp *decoded;
    Memories *memories;             // its core's, and through them global memory
    const Computation *computation; // NULL for a scalar access
} Effect;

// Sees each effect, in the order in which they happen. Either function may be NULL. They must write nothing.
typedef struct {
    void *user;
    void (*before)(void *user, const Effect *effect);
    void (*after)(void *user, const Effect *effect);
} ValuesObserver;

typedef struct {
    const Bytes *contents; // what each area of the launch starts with
    bool saturates;        // 16-bit floats, until the kernel says otherwise
    const ValuesObserver *observer;
} ValuesOptions;

typedef struct RunValues {
    GlobalBytes global; // its buffers are those of the run
    struct {
        uint64_t count;      // of operations
        uint32_t code_index; // of the first
    } doubts[DOUBT_COUNT];
} RunValues;
