// A profile lists a launch's tensors in order and with no names. The operator's ports say which is which.
#pragma once

#include "host/host.h"
#include "measured/launch_groups.h"

// Has only a definition and tensors. NULL if the row has no shapes, or they do not fit the ports in one way.
const HostCall *profiled_call(Arena *arena, const Table *table, size_t row, const HostOperator *definition);
// Whether `call` has the shapes and types that the profile gives.
bool profiled_call_matches(const HostCall *profiled, const HostCall *call);
// As the setup's "shapes".
const cJSON *profiled_call_shapes(Arena *arena, const HostCall *profiled);
