#include "tasks/fold.h"

#include "base/i18n.h"
#include "base/map.h"
#include "base/text.h"

enum { MAX_UNFOLDED = 60, MAX_STAGES = 120, PARTS = 16, MAX_NODES = 500, MAX_EDGES = 2500 };

typedef struct {
    uint32_t batch, level, kind, member;
} Place;

typedef struct {
    uint32_t first, end, group;
} Range;

typedef LIST(Range) Ranges;

typedef struct {
    Arena *arena, *scratch;
    const Foldable *foldable;
    Strings open;
    Place *places;
    uint32_t *nodes; // for each member
    uint32_t *next_in_cycle;
    Ranges pending;
    Graph *graph;
} Folding;

static int compare_places(const void *a, const void *b) {
    const Place *left = a, *right = b;
    if (left->batch != right->batch)
        return COMPARE(left->batch, right->batch);
    return left->level != right->level ? COMPARE(left->level, right->level)
                                       : COMPARE(left->kind, right->kind);
}

// Where each stage of the range starts.
static Indexes stage_starts(const Folding *folding, Range range) {
    Indexes starts = {0};
    for (uint32_t i = range.first; i < range.end; i++)
        if (i == range.first || compare_places(&folding->places[i - 1], &folding->places[i]))
            LIST_ADD(folding->scratch, starts, i);
    return starts;
}

// Last first, since `pending` is a stack.
static void push_children(Folding *folding, Range range, uint32_t group) {
    Indexes stages = stage_starts(folding, range);
    uint32_t size = range.end - range.first, end = range.end;
    bool by_stage = stages.count > 1 && size > MAX_UNFOLDED;
    uint64_t units = by_stage ? stages.count : size;
    uint64_t children = units > (by_stage ? MAX_STAGES : MAX_UNFOLDED) ? PARTS : units;
    for (uint64_t child = children; child-- > 0;) {
        uint32_t unit = (uint32_t)(child * units / children),
                 first = by_stage ? stages.items[unit] : range.first + unit;
        LIST_ADD(folding->scratch, folding->pending, (Range){first, end, group});
        end = first;
    }
}

static const char *range_label(const Folding *folding, Range range) {
    const Place *first = &folding->places[range.first], *last = &folding->places[range.end - 1];
    if (compare_places(first, last) == 0)
        return folding->foldable->name_kind(folding->arena, folding->foldable->subject, first->member);
    if (first->batch != last->batch)
        return say(folding->arena, "Batches %u to %u", first->batch, last->batch);
    return first->level == last->level ? say(folding->arena, "Level %u", first->level)
                                       : say(folding->arena, "Levels %u to %u", first->level, last->level);
}

static GraphNode sum_members(Folding *folding, Range range) {
    const Foldable *foldable = folding->foldable;
    bool is_single = range.end - range.first == 1;
    GraphNode node = {0};
    for (uint32_t i = range.first; i < range.end; i++) {
        uint32_t member = folding->places[i].member;
        GraphNode part = foldable->describe(folding->arena, foldable->subject, member, is_single);
        folding->nodes[member] = (uint32_t)folding->graph->nodes.count;
        if (i == range.first) {
            node = part;
        } else {
            node.cycles += part.cycles;
            node.pipe = node.pipe == part.pipe ? part.pipe : PIPE_NONE;
            node.event = part.critical && !node.critical ? part.event : node.event;
            node.critical |= part.critical;
        }
        node.faulty |= folding->next_in_cycle[member] != NONE;
    }
    node.count = range.end - range.first;
    node.group = range.group;
    return node;
}

static void draw_range(Folding *folding, Range range) {
    Graph *graph = folding->graph;
    if (range.end - range.first == 1) {
        GraphNode node = sum_members(folding, range);
        LIST_ADD(folding->arena, graph->nodes, node);
        return;
    }
    const char *id = format_string(folding->arena, "fold:%u-%u", range.first, range.end - 1),
               *label = range_label(folding, range);
    bool is_open = graph_is_open(folding->open, id);
    if (is_open && graph->nodes.count + folding->pending.count < MAX_NODES) {
        LIST_ADD(folding->arena, graph->groups,
                 (GraphGroup){.id = id, .label = label, .parent = range.group, .foldable = true});
        push_children(folding, range, (uint32_t)graph->groups.count - 1);
        return;
    }
    if (is_open)
        graph->note =
            say(folding->arena, "The graph is as large as can be drawn. Fold a part to open another.");
    GraphNode node = sum_members(folding, range);
    node.id = id;
    node.label = label;
    node.folded = true;
    LIST_ADD(folding->arena, graph->nodes, node);
}

static void draw_edges(Folding *folding) {
    const Dag *dag = folding->foldable->dag;
    Graph *graph = folding->graph;
    Map drawn = {0};
    uint32_t *counts = NEW_ARRAY(folding->scratch, uint32_t, MAX_EDGES);
    for (uint32_t member = 0; member < dag->count; member++) {
        DAG_EACH (target, dag, member) {
            uint32_t from = folding->nodes[member], to = folding->nodes[*target];
            uint64_t key = (uint64_t)from << 32 | to;
            if (from == to && graph->nodes.items[from].folded)
                continue;
            uint32_t edge = map_get(&drawn, key);
            if (edge == NONE && graph->edges.count == MAX_EDGES) {
                graph->note =
                    translate(folding->arena,
                              N_("There are too many edges to draw them all. Fold a part to see the rest."));
                continue;
            }
            if (edge == NONE) {
                edge = (uint32_t)graph->edges.count;
                map_put(folding->scratch, &drawn, key, edge);
                LIST_ADD(folding->arena, graph->edges,
                         (GraphEdge){.from = from, .to = to, .kind = EDGE_DATA, .carried = to <= from});
            }
            counts[edge]++;
            graph->edges.items[edge].faulty |= folding->next_in_cycle[member] == *target;
            graph->edges.items[edge].critical |= folding->foldable->critical_before[*target] == member;
        }
    }
    for (size_t i = 0; i < graph->edges.count; i++)
        if (counts[i] > 1)
            graph->edges.items[i].detail =
                say(folding->arena, "Stands for %s edges.", grouped(folding->arena, counts[i]));
}

Graph *fold_graph(Arena *arena, const Foldable *foldable, Strings open) {
    uint32_t count = foldable->dag->count;
    Arena *scratch = arena_new(arena);
    Folding folding = {arena,
                       scratch,
                       foldable,
                       open,
                       NEW_ARRAY(scratch, Place, count),
                       NEW_ARRAY(scratch, uint32_t, count),
                       new_unset_indexes(scratch, count),
                       .graph = NEW(arena, Graph)};
    DagOrder order = dag_order(scratch, foldable->dag);
    for (size_t i = 0; i < order.cycle.count; i++)
        folding.next_in_cycle[order.cycle.items[i]] = order.cycle.items[(i + 1) % order.cycle.count];
    for (uint32_t i = 0; i < count; i++)
        folding.places[i] =
            (Place){foldable->batches ? foldable->batches[i] : 0, order.levels[i], foldable->kinds[i], i};
    sort_stable(scratch, folding.places, count, sizeof(Place), compare_places);
    push_children(&folding, (Range){0, count, NONE}, NONE);
    while (folding.pending.count)
        draw_range(&folding, folding.pending.items[--folding.pending.count]);
    draw_edges(&folding);
    arena_free(scratch);
    return folding.graph;
}
