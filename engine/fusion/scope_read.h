// What the readers of a fused kernel's JSON and of a queue dump share.
#pragma once

#include "fusion/scope.h"

// 0 if `item` is NULL.
uint64_t scope_read_number(Arena *arena, const char *where, const cJSON *item, const char *key);
void scope_add_kernel(Arena *arena, const char *where, Scope *scope, SubKernel kernel);
// One element of a dump's "scopes".
Scope scope_read_dumped(Arena *arena, const char *name, const cJSON *json, size_t position);
