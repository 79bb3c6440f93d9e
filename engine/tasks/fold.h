// Draws a graph of any size with at most a few hundred nodes. Members are put in order of level; a stage is
// the members of one level and kind. A folded node is a run of members, and opens into its stages or parts.
#pragma once

#include "base/lists.h"
#include "schedule/graph.h"
#include "tasks/dag.h"

typedef struct {
    const Dag *dag;
    const uint32_t *batches; // or NULL; they come before levels
    const uint32_t *kinds;
    const uint32_t *critical_before; // for each member, the one before it on the critical path, or NONE
    const void *subject;
    // Fills in all but `group`. `detailed` is false when the member is only being summed, and needs no texts.
    GraphNode (*describe)(Arena *arena, const void *subject, uint32_t member, bool detailed);
    const char *(*name_kind)(Arena *arena, const void *subject, uint32_t member);
} Foldable;

Graph *fold_graph(Arena *arena, const Foldable *foldable, Strings open);
