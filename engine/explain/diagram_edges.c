// Chooses the links that are worth drawing, and words them.
#include "base/i18n.h"
#include "explain/links.h"

typedef struct {
    uint64_t *words;
    size_t row;
} Reach;

static Reach new_reach(Arena *arena, size_t nodes) {
    size_t row = (size_t)divide_up(nodes, 64);
    return (Reach){NEW_ARRAY(arena, uint64_t, row * nodes), row};
}

static bool reaches(Reach reach, uint32_t from, uint32_t to) {
    return reach.words[from * reach.row + to / 64] >> to % 64 & 1;
}

static void extend_reach(Reach reach, uint32_t from, uint32_t to) {
    for (size_t i = 0; i < reach.row; i++)
        reach.words[from * reach.row + i] |= reach.words[to * reach.row + i];
    reach.words[from * reach.row + to / 64] |= (uint64_t)1 << to % 64;
}

// Last source first, and for each its nearest target first: all longer ways are then known in time.
static int compare_links(const void *a, const void *b) {
    const SiteLink *left = a, *right = b;
    return left->from != right->from ? COMPARE(right->from, left->from) : COMPARE(left->to, right->to);
}

static const char *space_names(Arena *arena, uint32_t spaces) {
    Text text = text_new(arena);
    for (Space space = SPACE_GM; space < SPACE_COUNT; space++)
        if (spaces >> space & 1)
            text_printf(&text, text.count ? ", %s" : "%s", space_name(space));
    return text_string(&text);
}

static const char *describe_link(const Diagram *diagram, const SiteLink *link) {
    Arena *arena = diagram->arena;
    const Run *run = diagram->subject->run;
    Text text = text_new(arena);
    if (link->data)
        text_printf(&text, "%s\n",
                    say(arena, "Reads what was written to %s.", space_names(arena, link->data)));
    if (link->reused)
        text_printf(&text, "%s\n", say(arena, "Reuses bytes of %s.", space_names(arena, link->reused)));
    if (link->sync != EDGE_DATA) {
        const Op *op = place_op(run, link->sync_place);
        text_printf(&text, "%s\n",
                    say(arena, "Waits at 0x%x, %s.", (uint32_t)program_address(run->program, op->code_index),
                        instruction_name(arena, run->program->family, run_instruction(run, op))));
    }
    if (link->is_carried && !link->trips)
        text_printf(&text, "%s\n", say(arena, "It leads to a later execution."));
    else if (link->is_carried)
        text_printf(&text, "%s\n",
                    link->trips == 1 ? say(arena, "It leads to the next trip.")
                                     : say(arena, "It leads %u trips ahead.", link->trips));
    return arena_substring(arena, text_string(&text), text.count ? text.count - 1 : 0);
}

static void add_edge(Diagram *diagram, const SiteLink *link) {
    Arena *arena = diagram->arena;
    GraphEdge edge = {link->from, link->to, link->sync, .carried = link->is_carried,
                      .faulty = link->is_unordered};
    if (link->is_carried && link->trips && link->from != link->to)
        edge.label = format_string(arena, "+%u", link->trips);
    edge.detail = describe_link(diagram, link);
    LIST_ADD(arena, diagram->graph->edges, edge);
}

static uint32_t core_of(const Diagram *diagram, uint32_t node) {
    return (uint32_t)(diagram->facts.items[node].core - diagram->cores);
}

// Cores have no trips in common. A flag that runs against the data, to work that repeats, frees a buffer.
static void find_carried_between_cores(const Diagram *diagram, SiteLinks links) {
    bool data_flows[BLOCK_CORES][BLOCK_CORES] = {0};
    LIST_EACH (link, links)
        data_flows[core_of(diagram, link->from)][core_of(diagram, link->to)] |= link->data != 0;
    LIST_EACH (link, links) {
        uint32_t from = core_of(diagram, link->from), to = core_of(diagram, link->to);
        if (from != to)
            link->is_carried =
                !link->data && data_flows[to][from] && diagram->facts.items[link->to].operations > 1;
    }
}

// One end of a link, and the pipe at its other.
static uint64_t end_key(const Diagram *diagram, const SiteLink *link, bool at_target) {
    uint32_t own = at_target ? link->to : link->from, other = at_target ? link->from : link->to;
    unsigned track = track_of(core_of(diagram, other), diagram->graph->nodes.items[other].pipe);
    return (uint64_t)own << 16 | track << 2 | link->is_carried << 1 | at_target;
}

// One flag after two copies guards both, so it is drawn on the data that it guards.
static void spread_syncs(Arena *scratch, const Diagram *diagram, SiteLinks links) {
    Map syncs = {0};
    for (uint32_t i = 0; i < links.count; i++)
        for (int end = 0; end < 2 && links.items[i].sync != EDGE_DATA; end++)
            map_put(scratch, &syncs, end_key(diagram, &links.items[i], end), i);
    Map guarded = {0};
    LIST_EACH (link, links) {
        if (link->is_unordered || !(link->is_carried ? link->reused : link->data))
            continue;
        for (int end = 1; end >= 0; end--) {
            uint32_t guard = map_get(&syncs, end_key(diagram, link, end));
            map_put(scratch, &guarded, end_key(diagram, link, end), 0);
            if (guard == NONE || link->sync != EDGE_DATA || link->from == link->to)
                continue;
            link->sync = links.items[guard].sync;
            link->sync_place = links.items[guard].sync_place;
        }
    }
    LIST_EACH (link, links)
        link->is_shown_by_other =
            !link->data && !link->reused && map_get(&guarded, end_key(diagram, link, true)) != NONE;
}

// Reuse of a buffer shows as the flag that guards it, and a pipe's own order as its column.
static bool is_telling(const Diagram *diagram, const SiteLink *link) {
    const GraphNode *nodes = diagram->graph->nodes.items;
    if (link->data || link->is_unordered)
        return true;
    // A flag that the scalar unit sets says little about its last access, if that was in another loop.
    if (nodes[link->from].pipe == PIPE_SCALAR && link->sync == EDGE_FLAG &&
        nodes[link->from].group != nodes[link->to].group)
        return false;
    bool is_one_pipe = nodes[link->from].pipe == nodes[link->to].pipe && link->sync != EDGE_CROSS_CORE;
    return link->sync != EDGE_DATA && !link->is_shown_by_other && !(is_one_pipe && link->is_carried);
}

void diagram_add_edges(Diagram *diagram) {
    SiteLinks links = diagram_links(diagram);
    Arena *scratch = arena_new(diagram->arena);
    LIST_SORT(scratch, links, compare_links);
    find_carried_between_cores(diagram, links);
    spread_syncs(scratch, diagram, links);
    Reach by_data = new_reach(scratch, diagram->facts.count),
          by_any = new_reach(scratch, diagram->facts.count);
    const NodeFacts *facts = diagram->facts.items;
    LIST_EACH (link, links) {
        if (!is_telling(diagram, link))
            continue;
        if (!link->is_carried && facts[link->from].core == facts[link->to].core) {
            // The flow of data is kept whole, even where a chain of flags would imply its order.
            if (!link->is_unordered && reaches(link->data ? by_data : by_any, link->from, link->to))
                continue;
            extend_reach(by_any, link->from, link->to);
            if (link->data)
                extend_reach(by_data, link->from, link->to);
        }
        add_edge(diagram, link);
    }
    arena_free(scratch);
}
