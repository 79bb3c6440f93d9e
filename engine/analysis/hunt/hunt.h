// The search for shapes at which an operator fails (docs/tensors.md).
#pragma once

#include "analysis/operator/operator.h"

enum { MAX_HUNTED_GROUPS = 12 };

// Its tensors are the call's inputs, and then its outputs.
typedef struct {
    uint32_t combination;             // of the operator's dtypes; NONE for those of the call
    int64_t sizes[MAX_HUNTED_GROUPS]; // for each group
    double bytes;                     // of its inputs
} HuntTrial;

// For each dimension of a tensor, the group that it moves with, or NONE.
typedef struct {
    uint32_t groups[MAX_DIMENSIONS];
} HuntedTensor;

typedef struct {
    const Analysis *analysis;
    HuntedTensor *tensors;
    uint32_t group_count;
    int64_t usual[MAX_HUNTED_GROUPS]; // each group's size in the call
    LIST(HuntTrial) trials;           // the smallest first
    Strings notes;
} Hunt;

// The same analysis always gives the same plan. Fails unless it is of an operator.
Hunt hunt_plan(Arena *arena, const Analysis *analysis);
// Fills the setup's "shapes".
void hunt_shapes_to_json(const Hunt *hunt, const HuntTrial *trial, Json shapes);
// The same tensors as options of the command line, such as "--input" and "x=float16:17".
Strings hunt_options(Arena *arena, const Hunt *hunt, const HuntTrial *trial);

// A suspected fault rests on an assumption.
typedef enum {
    HUNT_PASSED,
    HUNT_FAILED,
    HUNT_SUSPECTED,
    HUNT_REFUSED,
    HUNT_TOO_LONG,
    HUNT_UNCHECKED,
    HUNT_VERDICTS
} HuntVerdict;

typedef struct {
    HuntVerdict verdict;
    Findings faults;   // if it failed, or is suspected to
    const char *cause; // of the last three verdicts
} HuntResult;

HuntResult hunt_try(Arena *arena, const Hunt *hunt, const HuntTrial *trial);
