// One operator is launched with many shapes and types, whose times cannot stand for each other.
#pragma once

#include "base/json.h"
#include "measured/launches.h"

// One item of each of a row's lists. What the row does not give is "".
typedef struct {
    const char *shape, *type; // such as "8,2048" and "FLOAT16"
    const char *format;       // NULL for ND
    bool is_absent;           // an optional one that was not given
} ListedTensor;

typedef LIST(ListedTensor) ListedTensors;

// Launches that did the same work, as far as the table tells: they agree in name, tensors, core and blocks.
typedef struct {
    LaunchRow median;
    const char *inputs, *outputs; // such as "FLOAT16[8,2048] INT32[8]", or NULL
    const cJSON *shapes;          // beside an operator, the setup's "shapes" that give these; or NULL
    uint32_t launches;
    double microseconds, min_microseconds, max_microseconds;
} LaunchGroup;

typedef LIST(LaunchGroup) LaunchGroups;

ListedTensors launch_listed_inputs(Arena *arena, const Table *table, size_t row);
ListedTensors launch_listed_outputs(Arena *arena, const Table *table, size_t row);

// The longest in total first.
LaunchGroups launch_groups(Arena *arena, const Table *table, LaunchRows launches);
