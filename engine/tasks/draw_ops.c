#include "base/i18n.h"
#include "base/text.h"
#include "schedule/critical_path.h"
#include "tasks/drawings.h"
#include "tasks/fold.h"

#include <inttypes.h>

// The members are the operations, then each tile that several write and several read: such a tile is drawn as
// a node, which spares an edge from every writer to every reader.
typedef struct {
    const Leaf *leaf;
    Indexes shared_tiles;
    uint32_t *events;
    bool *is_critical;
} OpDrawing;

static const char *name_kind(Arena *arena, const void *subject, uint32_t member) {
    const TileFunction *function = ((const OpDrawing *)subject)->leaf->function;
    return member < function->ops.count ? function->ops.items[member].opcode : say(arena, "Tile");
}

static void describe_op(Arena *arena, const Leaf *leaf, uint32_t member, GraphNode *node) {
    const TileOp *op = &leaf->function->ops.items[member];
    node->id = format_string(arena, "op:%u", member);
    node->label = op->opcode;
    if (op->operands.count)
        node->detail = tile_text(arena, &leaf->function->tiles.items[LIST_LAST(op->operands)]);
    if (op->label)
        LIST_ADD(arena, node->lines, op->label);
    if (op->place)
        LIST_ADD(arena, node->lines, op->place);
    for (Quirk quirk = 0; leaf->timing && quirk < QUIRK_COUNT; quirk++)
        if (leaf->timing->steps[member].cost.quirks >> quirk & 1)
            LIST_ADD(arena, node->lines, quirk_text(arena, quirk));
}

static GraphNode describe(Arena *arena, const void *subject, uint32_t member, bool detailed) {
    const OpDrawing *drawing = subject;
    const Leaf *leaf = drawing->leaf;
    size_t ops = leaf->function->ops.count;
    GraphNode node = {.pipe = PIPE_NONE, .address = NONE, .event = NONE};
    if (member < ops) {
        node.pipe = tile_pipe_in_hardware(tile_opcode_pipe(leaf->function->ops.items[member].opcode));
        node.cycles = leaf->timing ? leaf->timing->steps[member].cost.cycles : 0;
        node.event = drawing->events[member];
        node.critical = drawing->is_critical[member];
        if (detailed)
            describe_op(arena, leaf, member, &node);
    } else if (detailed) {
        const Tile *tile = &leaf->function->tiles.items[drawing->shared_tiles.items[member - ops]];
        node.id = format_string(arena, "tile:%u", member);
        node.label = say(arena, "Tile %s", format_string(arena, "%" PRIu64, tile->id));
        node.detail = tile_text(arena, tile);
    }
    return node;
}

static Dag link_ops(Arena *arena, OpDrawing *drawing) {
    const TileFunction *function = drawing->leaf->function;
    TileUsers users = tile_users(arena, function);
    DagLinks links = {0};
    for (uint32_t tile = 0; tile < function->tiles.count; tile++) {
        if (dag_out_degree(&users.writers, tile) < 2 || dag_out_degree(&users.readers, tile) < 2) {
            DAG_EACH (writer, &users.writers, tile)
                DAG_EACH (reader, &users.readers, tile)
                    LIST_ADD(arena, links, (DagLink){*writer, *reader});
            continue;
        }
        uint32_t member = (uint32_t)(function->ops.count + drawing->shared_tiles.count);
        LIST_ADD(arena, drawing->shared_tiles, tile);
        DAG_EACH (writer, &users.writers, tile)
            LIST_ADD(arena, links, (DagLink){*writer, member});
        DAG_EACH (reader, &users.readers, tile)
            LIST_ADD(arena, links, (DagLink){member, *reader});
    }
    return dag_from_links(arena, (uint32_t)(function->ops.count + drawing->shared_tiles.count), links);
}

static void mark_times(Arena *arena, const Schedule *schedule, OpDrawing *drawing, uint32_t *before) {
    size_t ops = drawing->leaf->function->ops.count;
    for (uint32_t i = 0; i < schedule->events.count; i++)
        if (schedule->events.items[i].subject < ops)
            drawing->events[schedule->events.items[i].subject] = i;
    CriticalPath path = critical_path(arena, schedule);
    uint32_t previous = NONE;
    LIST_EACH (step, path.steps) {
        uint32_t op = schedule->events.items[step->event].subject;
        if (op < ops) {
            drawing->is_critical[op] = true;
            before[op] = previous;
            previous = op;
        }
    }
}

Graph *draw_ops(Arena *arena, const TaskModel *model, Strings open) {
    const Leaf *leaf = &model->cache.leaves.items[model->focus];
    size_t ops = leaf->function->ops.count;
    OpDrawing drawing = {
        .leaf = leaf, .events = new_unset_indexes(arena, ops), .is_critical = NEW_ARRAY(arena, bool, ops)};
    Dag dag = link_ops(arena, &drawing);
    uint32_t *kinds = new_unset_indexes(arena, dag.count), *before = new_unset_indexes(arena, dag.count);
    Names opcodes = {0};
    for (size_t i = 0; i < ops; i++)
        kinds[i] = names_add(arena, &opcodes, leaf->function->ops.items[i].opcode);
    if (model->leaf_schedule)
        mark_times(arena, model->leaf_schedule, &drawing, before);
    Graph *graph =
        fold_graph(arena, &(Foldable){&dag, NULL, kinds, before, &drawing, describe, name_kind}, open);
    graph->title = say(arena, "Operations of %s", leaf->name);
    return graph;
}
