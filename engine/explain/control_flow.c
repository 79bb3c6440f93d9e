#include "explain/control_flow.h"

#include "base/i18n.h"
#include "dwarf/parameters.h"
#include "explain/block_tree.h"
#include "schedule/critical_path.h"

#include <string.h>

// Loops start open in a function with no more than this many blocks on the run's way.
enum { MAX_OPEN_BLOCKS = 40, LINES_LISTED = 14, NAMES_IN_DETAIL = 3 };

typedef struct {
    uint32_t instructions;
    bool has_run;
    double cycles_by_pipe[PIPE_COUNT];
    Names work; // what its pipe instructions and calls are
} Tally;

typedef struct {
    Arena *arena;
    const FlowSubject *subject;
    BasicBlocks flow;
    Parts parts;
    bool loops_are_open;
    Graph *graph;
    uint32_t *drawn_as;  // by part: one more than its frame or node, once it has one
    uint32_t *node_of;   // by block
    LIST(Tally) tallies; // by node
    Indexes node_parts;
} Drawing;

static uint32_t address_of(const Drawing *drawing, uint32_t code_index) {
    return (uint32_t)program_address(drawing->subject->program, code_index);
}

static uint32_t first_index(const Drawing *drawing, uint32_t part) {
    return drawing->flow.blocks.items[drawing->parts.items[part].first_block].first;
}

static const char *part_id(const Drawing *drawing, uint32_t part) {
    static const char *const KINDS[] = {"block", "loop", "idle", "range"};
    return format_string(drawing->arena, "%s%u", KINDS[drawing->parts.items[part].kind], part);
}

static const char *part_label(const Drawing *drawing, uint32_t part) {
    uint32_t address = address_of(drawing, first_index(drawing, part));
    switch (drawing->parts.items[part].kind) {
    case PART_LOOP: return say(drawing->arena, "Loop at 0x%x", address);
    case PART_IDLE:
    case PART_RANGE: return say(drawing->arena, "From 0x%x", address);
    default: return format_string(drawing->arena, "0x%x", address);
    }
}

static void draw_part(Drawing *drawing, uint32_t part, uint32_t group) {
    Graph *graph = drawing->graph;
    const Run *run = drawing->subject->run;
    TreePartKind kind = drawing->parts.items[part].kind;
    const char *id = part_id(drawing, part), *label = part_label(drawing, part);
    bool is_always_open =
        kind == PART_LOOP && drawing->loops_are_open && (!run || run->executions[first_index(drawing, part)]);
    if (is_always_open || (kind != PART_BLOCK && graph_is_open(drawing->subject->open, id))) {
        LIST_ADD(drawing->arena, graph->groups, (GraphGroup){id, label, group, .foldable = !is_always_open});
        drawing->drawn_as[part] = (uint32_t)graph->groups.count;
        return;
    }
    LIST_ADD(drawing->arena, graph->nodes,
             (GraphNode){id, label, .group = group,
                         .count = run && kind != PART_RANGE ? run->executions[first_index(drawing, part)] : 0,
                         .address = address_of(drawing, first_index(drawing, part)), .event = NONE,
                         .folded = kind != PART_BLOCK});
    LIST_ADD(drawing->arena, drawing->tallies, (Tally){0});
    LIST_ADD(drawing->arena, drawing->node_parts, part);
    drawing->drawn_as[part] = (uint32_t)graph->nodes.count;
}

// The outermost part around the block that is not open.
static uint32_t node_of_block(Drawing *drawing, uint32_t block, Indexes *around) {
    around->count = 0;
    for (uint32_t part = block; part != NONE; part = drawing->parts.items[part].parent)
        LIST_ADD(drawing->arena, *around, part);
    for (uint32_t group = NONE;;) {
        uint32_t part = around->items[--around->count];
        if (!drawing->drawn_as[part])
            draw_part(drawing, part, group);
        group = drawing->drawn_as[part] - 1;
        if (group < drawing->node_parts.count && drawing->node_parts.items[group] == part)
            return group;
    }
}

const char *function_text(Arena *arena, const Function *function) {
    Demangled demangled;
    // The halves of a mixed kernel have their suffix after the mangled name.
    const char *suffix = function->name + name_length_without_half(function->name);
    const char *symbol = arena_substring(arena, function->name, (size_t)(suffix - function->name));
    return demangle(arena, symbol, &demangled) ? format_string(arena, "%s%s", demangled.name, suffix)
                                               : function->name;
}

// NULL for scalar work, flags and barriers.
static const char *work_name(const Drawing *drawing, uint32_t code_index) {
    const Program *program = drawing->subject->program;
    const Instruction *instruction = &program->code[code_index];
    if (instruction->operation == OP_CALL && branch_target(program, code_index) != NONE) {
        const Function *callee =
            elf_function_at(program->file, address_of(drawing, branch_target(program, code_index)));
        return callee ? format_string(drawing->arena, "%s()", function_text(drawing->arena, callee)) : NULL;
    }
    if (!operation_has(instruction->operation, MOVES_DATA))
        return NULL;
    const char *name = instruction_name(drawing->arena, program->family, instruction);
    return arena_substring(drawing->arena, name, strcspn(name, "."));
}

static void tally_instruction(Drawing *drawing, uint32_t index, uint32_t code_index) {
    const FlowSubject *subject = drawing->subject;
    GraphNode *node = &drawing->graph->nodes.items[index];
    Tally *tally = &drawing->tallies.items[index];
    double cycles = subject->timing ? subject->timing->instruction_cycles[code_index] : 0;
    tally->instructions++;
    tally->has_run |= subject->run && subject->run->executions[code_index];
    tally->cycles_by_pipe[subject->program->code[code_index].pipe] += cycles;
    node->cycles += cycles;
    LIST_ADD(drawing->arena, node->addresses, address_of(drawing, code_index));
    const char *name = tally->work.list.count < NAMES_IN_DETAIL ? work_name(drawing, code_index) : NULL;
    if (name)
        names_add(drawing->arena, &tally->work, name);
    if (node->folded || tally->instructions > LINES_LISTED)
        return;
    Text line = text_new(drawing->arena);
    program_print_instruction(&line, subject->program, code_index);
    LIST_ADD(drawing->arena, node->lines, text_string(&line));
}

static void describe_node(const Drawing *drawing, GraphNode *node, const Tally *tally) {
    Arena *arena = drawing->arena;
    node->pipe = tally->has_run ? PIPE_SCALAR : PIPE_NONE;
    for (Pipe pipe = PIPE_VECTOR; pipe <= PIPE_FIXP; pipe++)
        if (tally->cycles_by_pipe[pipe] > tally->cycles_by_pipe[node->pipe])
            node->pipe = pipe;
    const char *size = tally->instructions == 1
                           ? say(arena, "1 instruction")
                           : say(arena, "%s instructions", grouped(arena, tally->instructions));
    Text work = text_new(arena);
    LIST_EACH (name, tally->work.list)
        text_printf(&work, work.count ? ", %s" : "%s", *name);
    node->detail = work.count ? text_string(&work) : size;
    if (drawing->subject->run && !tally->has_run)
        node->detail = say(arena, "not run: %s", node->detail);
    if (node->folded)
        LIST_ADD(arena, node->lines, size);
    else if (tally->instructions > LINES_LISTED)
        LIST_ADD(arena, node->lines,
                 say(arena, "and %u more instructions", tally->instructions - LINES_LISTED));
}

static void add_nodes(Drawing *drawing) {
    Indexes around = {0};
    for (uint32_t i = 0; i < drawing->flow.blocks.count; i++) {
        const BasicBlock *block = &drawing->flow.blocks.items[i];
        drawing->node_of[i] = node_of_block(drawing, i, &around);
        for (uint32_t code_index = block->first; code_index < block->end; code_index++)
            if (drawing->subject->program->code[code_index].length)
                tally_instruction(drawing, drawing->node_of[i], code_index);
    }
    for (size_t i = 0; i < drawing->tallies.count; i++)
        describe_node(drawing, &drawing->graph->nodes.items[i], &drawing->tallies.items[i]);
}

// A way back to the start of a loop that holds its source.
static bool closes_loop(const Drawing *drawing, const Transfer *transfer) {
    const Part *parts = drawing->parts.items;
    for (uint32_t part = transfer->from; part != NONE; part = parts[part].parent)
        if (parts[part].kind == PART_LOOP && parts[part].first_block == transfer->to)
            return true;
    return false;
}

static void add_edges(Drawing *drawing) {
    Arena *arena = drawing->arena;
    Graph *graph = drawing->graph;
    Map by_ends = {0};
    uint64_t *taken = NEW_ARRAY(arena, uint64_t, drawing->flow.transfers.count);
    uint32_t *ways_out = NEW_ARRAY(arena, uint32_t, graph->nodes.count);
    LIST_EACH (transfer, drawing->flow.transfers) {
        uint32_t from = drawing->node_of[transfer->from], to = drawing->node_of[transfer->to];
        uint64_t key = (uint64_t)from << 32 | to;
        if (from == to && graph->nodes.items[from].folded)
            continue;
        if (map_get(&by_ends, key) == NONE) {
            map_put(arena, &by_ends, key, (uint32_t)graph->edges.count);
            LIST_ADD(arena, graph->edges,
                     (GraphEdge){from, to, EDGE_CONTROL, .carried = closes_loop(drawing, transfer)});
            ways_out[from]++;
        }
        taken[map_get(&by_ends, key)] += transfer->taken;
    }
    for (size_t i = 0; drawing->subject->run && i < graph->edges.count; i++) {
        GraphEdge *edge = &graph->edges.items[i];
        edge->label = taken[i] && ways_out[edge->from] > 1 ? grouped(arena, taken[i]) : NULL;
        edge->detail = say(arena, "Times taken: %s", grouped(arena, taken[i]));
    }
}

static void mark_critical(Drawing *drawing, const Schedule *schedule) {
    Arena *scratch = arena_new(drawing->arena);
    GraphNode *nodes = drawing->graph->nodes.items;
    Map by_address = {0};
    for (uint32_t i = 0; i < drawing->graph->nodes.count; i++)
        LIST_EACH (address, nodes[i].addresses)
            map_put(scratch, &by_address, *address, i);
    double *cycles = NEW_ARRAY(scratch, double, drawing->graph->nodes.count);
    CriticalPath path = critical_path(scratch, schedule);
    LIST_EACH (step, path.steps) {
        uint32_t node = map_get(&by_address, schedule->events.items[step->event].address);
        if (node == NONE)
            continue;
        cycles[node] += step->gap + step->cycles;
        nodes[node].critical = cycles[node] > 0 && cycles[node] >= CRITICAL_SHARE * schedule->cycles;
    }
    arena_free(scratch);
}

Graph *control_flow_graph(Arena *arena, const FlowSubject *subject) {
    const uint64_t *executions = subject->run ? subject->run->executions : NULL;
    Drawing drawing = {arena, subject,
                       basic_blocks(arena, subject->program, subject->function, subject->run)};
    drawing.parts = block_tree(arena, &drawing.flow, executions);
    uint32_t reached = 0;
    LIST_EACH (block, drawing.flow.blocks)
        reached += !executions || executions[block->first];
    drawing.loops_are_open = reached <= MAX_OPEN_BLOCKS;
    drawing.drawn_as = NEW_ARRAY(arena, uint32_t, drawing.parts.count);
    drawing.node_of = NEW_ARRAY(arena, uint32_t, drawing.flow.blocks.count);
    drawing.graph = NEW(arena, Graph);
    *drawing.graph = (Graph){.title = subject->title, .flows_down = true};
    add_nodes(&drawing);
    if (!drawing.graph->nodes.items)
        return drawing.graph;
    add_edges(&drawing);
    if (subject->timing)
        mark_critical(&drawing, subject->timing->schedule);
    if (drawing.flow.unknown_jumps)
        drawing.graph->note = say(arena, "Jumps through a register that never ran are not drawn: %u of them.",
                                  drawing.flow.unknown_jumps);
    return drawing.graph;
}
