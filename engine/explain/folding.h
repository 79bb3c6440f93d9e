// Which sites of a core are drawn as one node, and which of its loops get a frame.
#pragma once

#include "explain/site_text.h"

// Each level divides the nodes of the one before.
typedef enum {
    LEVEL_SUMMARY, // in one loop: all transfers of a route, and all vector work
    LEVEL_ROLE,    // in one loop: transfers of a route and a buffer, and runs of the same vector instructions
    LEVEL_SITE,
    LEVEL_COUNT
} Level;

typedef struct {
    bool *has_frame;                // by loop
    uint32_t *leader[LEVEL_COUNT];  // by site: the first site of its node
    uint32_t *members[LEVEL_COUNT]; // by leader: how many sites that node has
    Level level;                    // before anything is opened
} Folding;

// The finest that fits on a screen. `words` is by site.
Folding fold_outline(Arena *arena, const Outline *outline, const SiteText *words);
