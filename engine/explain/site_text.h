// What a site does, as a diagram would name it.
#pragma once

#include "explain/outline.h"

typedef struct {
    const char *instruction; // such as "VADD.f32"
    const char *label;       // such as "x → UB"
    const char *route;       // the same, with no buffer's name: "GM → UB"
    const char *size;        // or NULL
} SiteText;

SiteText site_text(Arena *arena, const Run *run, const Site *site);
