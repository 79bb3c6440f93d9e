#pragma once

#include "analysis/analysis.h"
#include "tasks/model.h"

// Tells how to look inside leaves. Listing the kernels is left until a leaf with an object file asks.
typedef struct {
    Arena *arena;
    const Analysis *analysis;
    Subjects subjects;
} LeafOpener;

// JSON: members to add to the setup. NULL if the files hold neither the leaf's operations nor its kernel.
const char *leaf_opens(LeafOpener *opener, const Leaf *leaf);
const char *leaf_opens_operations(Arena *arena, const Leaf *leaf);

void describe_task_event(Arena *arena, const Analysis *analysis, const Schedule *schedule, uint32_t event,
                         EventDetails *details);
