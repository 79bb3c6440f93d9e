// One operator is launched with many shapes and types, whose times cannot stand for each other.
#pragma once

#include "measured/launches.h"

// Launches that did the same work, as far as the table tells: they agree in name, tensors, core and blocks.
typedef struct {
    LaunchRow median;
    const char *inputs, *outputs; // such as "FLOAT16[8,2048] INT32[8]", or NULL
    uint32_t launches;
    double microseconds, min_microseconds, max_microseconds;
} LaunchGroup;

typedef LIST(LaunchGroup) LaunchGroups;

// The longest in total first.
LaunchGroups launch_groups(Arena *arena, const Table *table, LaunchRows launches);
