// Labels the nodes of a dependency graph, and sets them in columns.
#include "base/i18n.h"
#include "explain/diagram.h"
#include "trace/places.h"

enum { NAMES_IN_LABEL = 3, SITES_LISTED = 8 };

typedef enum { STAGE_IN, STAGE_LOAD, STAGE_COMPUTE, STAGE_OUT, STAGE_COUNT } Stage;

static const char *const STAGE_TEXTS[STAGE_COUNT] = {N_("Copy in"), N_("Load"), N_("Compute"),
                                                     N_("Copy out")};

static Stage stage_of(Pipe pipe) {
    switch (pipe) {
    case PIPE_MTE2: return STAGE_IN;
    case PIPE_MTE1: return STAGE_LOAD;
    case PIPE_MTE3:
    case PIPE_FIXP: return STAGE_OUT;
    default: return STAGE_COMPUTE;
    }
}

static const char *column_name(Arena *arena, CoreKind kind, Stage stage) {
    return format_string(arena, "%d.%d", kind, stage);
}

static const char *join_names(Arena *arena, Strings names, size_t most) {
    Text text = text_new(arena);
    for (size_t i = 0; i < MIN(names.count, most); i++)
        text_printf(&text, i ? ", %s" : "%s", names.items[i]);
    if (names.count > most)
        text_add(&text, "…");
    return text_string(&text);
}

static void assign_columns(Diagram *diagram) {
    Arena *arena = diagram->arena;
    Names pipes[CORE_KIND_COUNT][STAGE_COUNT] = {0};
    for (size_t i = 0; i < diagram->facts.count; i++) {
        GraphNode *node = &diagram->graph->nodes.items[i];
        CoreKind kind = diagram->subject->run->traces.items[diagram->facts.items[i].core->trace].kind;
        node->column = column_name(arena, kind, stage_of(node->pipe));
        names_add(arena, &pipes[kind][stage_of(node->pipe)], pipe_name(node->pipe));
    }
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        for (Stage stage = 0; stage < STAGE_COUNT; stage++)
            LIST_ADD(arena, diagram->graph->columns,
                     (GraphColumn){column_name(arena, kind, stage),
                                   format_string(arena, "%s · %s", translate(arena, STAGE_TEXTS[stage]),
                                                 join_names(arena, pipes[kind][stage].list, PIPE_COUNT))});
}

static void list_sites(Diagram *diagram, const NodeFacts *facts, GraphNode *node) {
    Arena *arena = diagram->arena;
    LIST_EACH (site, facts->sites) {
        const SiteText *words = &facts->core->words[*site];
        uint32_t code_index = facts->core->outline.sites.items[*site].first_op->code_index;
        uint32_t address = (uint32_t)program_address(diagram->subject->run->program, code_index);
        LIST_ADD(arena, node->addresses, address);
        if (node->addresses.count <= SITES_LISTED)
            LIST_ADD(arena, node->lines,
                     format_string(arena, "0x%x  %s  %s", address, words->instruction,
                                   words->size ? words->size : ""));
    }
    if (facts->sites.count > SITES_LISTED)
        LIST_ADD(arena, node->lines,
                 say(arena, "and %zu more instructions", facts->sites.count - SITES_LISTED));
    node->address = node->addresses.items[0];
}

static void list_tensor_places(Diagram *diagram, const NodeFacts *facts, GraphNode *node) {
    Arena *arena = diagram->arena;
    const char *first = op_tensor_place(arena, diagram->subject->run, facts->first_op);
    const char *last = op_tensor_place(arena, diagram->subject->run, facts->last_op);
    if (first)
        LIST_ADD(arena, node->lines, facts->operations == 1 ? first : say(arena, "First: %s", first));
    if (last && facts->operations > 1)
        LIST_ADD(arena, node->lines, say(arena, "Last: %s", last));
}

static void describe_node(Diagram *diagram, const NodeFacts *facts, GraphNode *node) {
    Arena *arena = diagram->arena;
    Names labels = {0}, sizes = {0};
    LIST_EACH (site, facts->sites) {
        const SiteText *words = &facts->core->words[*site];
        names_add(arena, &labels, words->label);
        names_add(arena, &sizes, words->size ? words->size : "");
    }
    const SiteText *first = &facts->core->words[facts->sites.items[0]];
    node->count = facts->operations;
    node->label = labels.list.count == 1 ? first->label : first->route;
    node->detail = sizes.list.count == 1 ? first->size : say(arena, "sizes vary");
    if (node->pipe == PIPE_VECTOR && labels.list.count > 1) {
        node->count = facts->rounds;
        node->label = join_names(arena, labels.list, NAMES_IN_LABEL);
        node->detail = say(arena, "%zu instructions", facts->sites.count);
    }
    list_sites(diagram, facts, node);
    list_tensor_places(diagram, facts, node);
    LIST_ADD(arena, node->lines,
             say(arena, "Holds %s for %s cycles (modelled).", pipe_name(node->pipe),
                 grouped(arena, (uint64_t)(node->cycles + 0.5))));
    if (facts->never_starts)
        LIST_ADD(arena, node->lines, say(arena, "It never starts, because the core hangs."));
}

void diagram_describe_nodes(Diagram *diagram) {
    for (size_t i = 0; i < diagram->facts.count; i++)
        describe_node(diagram, &diagram->facts.items[i], &diagram->graph->nodes.items[i]);
    assign_columns(diagram);
}
