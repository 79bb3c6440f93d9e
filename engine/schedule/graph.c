#include "schedule/graph.h"

#include "base/words.h"

#include <string.h>

static const struct {
    const char *name, *words;
} EDGE_KINDS[EDGE_KIND_COUNT] = {
    [EDGE_ORDER] = {"order", WORDS("order")},
    [EDGE_DATA] = {"data", WORDS("data")},
    [EDGE_FLAG] = {"flag", WORDS("flag")},
    [EDGE_BARRIER] = {"barrier", WORDS("barrier")},
    [EDGE_CROSS_CORE] = {"cross-core", WORDS("between cores")},
    [EDGE_CONTROL] = {"control", WORDS("control flow")},
};

const char *edge_kind_name(EdgeKind kind) {
    return EDGE_KINDS[kind].name;
}

const char *edge_kind_words(Arena *arena, EdgeKind kind) {
    return translate(arena, EDGE_KINDS[kind].words);
}

bool graph_is_open(Strings open, const char *id) {
    LIST_EACH (name, open)
        if (strcmp(*name, id) == 0)
            return true;
    return false;
}
