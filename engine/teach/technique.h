// Ways of working that an exercise can ask for. A time alone does not show them: one huge tile may be as
// quick as two buffers.
#pragma once

#include "kernel/kernel.h"

typedef struct {
    const char *name; // of its criterion
    bool (*is_used)(Arena *arena, const KernelModel *model);
    const char *if_used, *if_not; // sentences, not yet translated
} Technique;

// NULL if there is none.
const Technique *technique_named(const char *name);
