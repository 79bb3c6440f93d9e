// What the readers of a fused kernel's JSON and of a queue dump share.
#pragma once

#include "base/json_ids.h"
#include "fusion/scope.h"

void scope_add_kernel(Arena *arena, const char *where, FusionScope *scope, SubKernel kernel);
// One element of a dump's "scopes".
FusionScope scope_read_dumped(Arena *arena, const char *name, const cJSON *json, size_t position);
