// What a sweep varies, and the setup of each of its points (docs/sweeps.md).
#pragma once

#include "analysis/analysis.h"

enum { MAX_SWEEP_AXES = 8 };

typedef enum { AXIS_BLOCKS, AXIS_FIELD, AXIS_DIMENSION, AXIS_ATTRIBUTE } SweepAxisKind;

// One dimension of an operator's input or output.
typedef struct {
    const cJSON *port; // in the operator's description
    uint32_t index;
    bool follows; // it was not named, but its tensor has the shape of one that was
} SweptDimension;

typedef struct {
    const char *field; // as it was given
    SweepAxisKind kind;
    Strings values;
    LIST(SweptDimension) dimensions; // all take the axis's value
    const cJSON *attribute;          // in the operator's description
} SweepAxis;

typedef struct {
    const Analysis *analysis;
    const cJSON *description; // the answer to "operator"; NULL for a bare kernel
    LIST(SweepAxis) axes;
    size_t points;
    const cJSON *found; // the launch that saves each point the search, or NULL
    bool is_tuning;     // points are always checked, and stopped if they run far longer than the launch
} Sweep;

// From a request's "vary", or its "field" and "values".
Sweep sweep_read(Arena *arena, const Analysis *analysis, const char *where, const cJSON *request);
// Fails if the launch lacks one of the fields, or if two axes name the same.
void sweep_check_fields(Arena *arena, const Sweep *sweep);
// The value on each axis. The last axis changes fastest.
Strings sweep_point_values(Arena *arena, const Sweep *sweep, size_t point);
const cJSON *sweep_point_setup(Arena *arena, const Sweep *sweep, Strings values);
// What a reader must know about what moves and what stays.
Strings sweep_notes(Arena *arena, const Sweep *sweep);
