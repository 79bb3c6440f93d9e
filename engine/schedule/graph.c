#include "schedule/graph.h"

#include "base/i18n.h"

#include <string.h>

static const struct {
    const char *name, *words;
} EDGE_KINDS[EDGE_KIND_COUNT] = {
    [EDGE_ORDER] = {"order", N_("order")},
    [EDGE_DATA] = {"data", N_("data")},
    [EDGE_FLAG] = {"flag", N_("flag")},
    [EDGE_BARRIER] = {"barrier", N_("barrier")},
    [EDGE_CROSS_CORE] = {"cross-core", N_("between cores")},
    [EDGE_CONTROL] = {"control", N_("control flow")},
};

const char *edge_kind_name(EdgeKind kind) {
    return EDGE_KINDS[kind].name;
}

const char *edge_kind_text(Arena *arena, EdgeKind kind) {
    return translate(arena, EDGE_KINDS[kind].words);
}

bool graph_is_open(Strings open, const char *id) {
    LIST_EACH (name, open)
        if (strcmp(*name, id) == 0)
            return true;
    return false;
}
