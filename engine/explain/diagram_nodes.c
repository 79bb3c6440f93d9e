// Makes the frames and nodes of one core. An id names a loop or a node's first site, after the id of the
// opened trip that holds it, so it does not change when something else is opened.
#include "base/failure.h"
#include "base/i18n.h"
#include "explain/diagram.h"
#include "layout/layout.h"

enum { TRIPS_AT_A_TIME = 3 };

typedef struct {
    const char *prefix;   // of the ids inside it
    uint32_t trips_shown; // one by one, for a loop that is open
} FrameFacts;

typedef struct {
    Diagram *diagram;
    DiagramCore *core;
    const char *prefix;
    Map made; // frames and nodes, by what holds them, their kind and their number
    Map frame_facts;
    LIST(FrameFacts) frames;
} Maker;

typedef enum {
    MADE_NODE,
    MADE_FRAME = MADE_NODE + LEVEL_COUNT,
    MADE_LOOP = MADE_FRAME + LEVEL_COUNT,
    MADE_TRIP,
    MADE_SITE
} Made;

static uint64_t made_key(uint32_t group, unsigned kind, uint32_t number) {
    return (uint64_t)(group + 1) << 40 | (uint64_t)kind << 32 | number;
}

static FrameFacts facts_of(const Maker *maker, uint32_t group) {
    uint32_t index = map_get(&maker->frame_facts, group);
    return index >= maker->frames.count ? (FrameFacts){maker->prefix, 0} : maker->frames.items[index];
}

static uint32_t add_frame(Maker *maker, uint64_t key, GraphGroup group, FrameFacts facts) {
    Arena *arena = maker->diagram->arena;
    uint32_t index = (uint32_t)maker->diagram->graph->groups.count;
    LIST_ADD(arena, maker->diagram->graph->groups, group);
    map_put(arena, &maker->made, key, index);
    map_put(arena, &maker->frame_facts, index, (uint32_t)maker->frames.count);
    LIST_ADD(arena, maker->frames, facts);
    return index;
}

static const char *more_trips_id(Arena *arena, const char *loop_id, uint32_t shown) {
    return format_string(arena, "%s+%u", loop_id, shown);
}

static uint32_t loop_frame(Maker *maker, uint32_t parent, uint32_t index) {
    uint64_t key = made_key(parent, MADE_LOOP, index);
    if (map_get(&maker->made, key) != NONE)
        return map_get(&maker->made, key);
    Arena *arena = maker->diagram->arena;
    Strings open = maker->diagram->subject->open;
    const OutlineLoop *loop = &maker->core->outline.loops.items[index];
    FrameFacts facts = {facts_of(maker, parent).prefix, 0};
    GraphGroup group = {format_string(arena, "%s.loop%u", facts.prefix, index), .parent = parent};
    group.label = loop->fewest_trips == loop->most_trips
                      ? say(arena, "Loop of %s trips", grouped(arena, loop->most_trips))
                      : say(arena, "Loop of %s to %s trips", grouped(arena, loop->fewest_trips),
                            grouped(arena, loop->most_trips));
    if (maker->core->folding.has_frame[index]) {
        for (const char *id = group.id; graph_is_open(open, id);
             id = more_trips_id(arena, group.id, facts.trips_shown))
            facts.trips_shown += TRIPS_AT_A_TIME;
        group.foldable = facts.trips_shown > 0;
        group.opens = group.foldable ? NULL : group.id;
    }
    return add_frame(maker, key, group, facts);
}

// The first trips of an open loop have a frame each, and the rest share one.
static uint32_t trip_frame(Maker *maker, uint32_t loop_group, const Trip *trip) {
    uint32_t shown = facts_of(maker, loop_group).trips_shown, number = MIN(trip->number, shown);
    uint64_t key = made_key(loop_group, MADE_TRIP, number);
    if (map_get(&maker->made, key) != NONE)
        return map_get(&maker->made, key);
    Arena *arena = maker->diagram->arena;
    const char *loop_id = maker->diagram->graph->groups.items[loop_group].id;
    uint32_t last = maker->core->outline.loops.items[trip->loop].most_trips;
    GraphGroup group = {format_string(arena, "%s.trip%u", loop_id, number + 1),
                        say(arena, "Trip %u", number + 1), loop_group};
    if (number == shown && last > shown + 1) {
        group.label = say(arena, "Trips %u to %s", shown + 1, grouped(arena, last));
        group.opens = more_trips_id(arena, loop_id, shown);
    }
    return add_frame(maker, key, group, (FrameFacts){group.id, 0});
}

static void place_trips(Maker *maker) {
    DiagramCore *core = maker->core;
    core->trip_group = NEW_ARRAY(maker->diagram->arena, uint32_t, core->outline.trips.count);
    for (size_t i = 0; i < core->outline.trips.count; i++) {
        const Trip *trip = &core->outline.trips.items[i];
        uint32_t group = trip->parent == NONE ? core->group : core->trip_group[trip->parent];
        if (core->folding.has_frame[trip->loop]) {
            group = loop_frame(maker, group, trip->loop);
            if (maker->diagram->graph->groups.items[group].foldable)
                group = trip_frame(maker, group, trip);
        }
        core->trip_group[i] = group;
    }
}

// Inside an opened node, the loops that had no frame get one.
static uint32_t hidden_loop_frames(Maker *maker, uint32_t group, uint32_t site) {
    const Outline *outline = &maker->core->outline;
    uint32_t hidden[MAX_LOOP_DEPTH], count = 0;
    for (uint32_t loop = outline->sites.items[site].loop;
         loop != NONE && !maker->core->folding.has_frame[loop]; loop = outline->loops.items[loop].parent)
        if (outline->loops.items[loop].most_trips > 1)
            hidden[count++] = loop;
    while (count > 0)
        group = loop_frame(maker, group, hidden[--count]);
    return group;
}

static uint32_t add_node(Maker *maker, uint32_t group, Level level, uint32_t leader, const char *id) {
    Diagram *diagram = maker->diagram;
    uint64_t key = made_key(group, MADE_NODE + level, leader);
    if (map_get(&maker->made, key) != NONE)
        return map_get(&maker->made, key);
    if (diagram->facts.count == LIMIT_DRAWN_NODES)
        fail_as(diagram->arena, FAILURE_LIMIT,
                "the graph would have more than the limit of %d nodes; open less of it", LIMIT_DRAWN_NODES);
    map_put(diagram->arena, &maker->made, key, (uint32_t)diagram->facts.count);
    LIST_ADD(diagram->arena, diagram->graph->nodes,
             (GraphNode){.id = id,
                         .pipe = maker->core->outline.sites.items[leader].pipe,
                         .group = group,
                         .event = NONE,
                         .folded = maker->core->folding.members[level][leader] > 1});
    LIST_ADD(diagram->arena, diagram->facts, (NodeFacts){.core = maker->core});
    return (uint32_t)diagram->facts.count - 1;
}

static uint32_t members_at(const Folding *folding, Level level, uint32_t site) {
    return folding->members[level][folding->leader[level][site]];
}

// Goes down through the nodes that are open, each of which becomes a frame.
static uint32_t node_of_site(Maker *maker, uint32_t group, uint32_t site) {
    static const char *const LEVEL_NAMES[LEVEL_COUNT] = {"all", "step", "site"};
    Arena *arena = maker->diagram->arena;
    const Folding *folding = &maker->core->folding;
    FrameFacts facts = {facts_of(maker, group).prefix, 0};
    bool is_inside = false;
    for (Level level = folding->level;; level++) {
        while (level < LEVEL_SITE && members_at(folding, level, site) == members_at(folding, level + 1, site))
            level++;
        uint32_t leader = folding->leader[level][site];
        const char *id = format_string(arena, "%s.%s%u", facts.prefix, LEVEL_NAMES[level], leader);
        if (level == LEVEL_SITE && is_inside)
            group = hidden_loop_frames(maker, group, site);
        if (level == LEVEL_SITE || !graph_is_open(maker->diagram->subject->open, id))
            return add_node(maker, group, level, leader, id);
        uint64_t key = made_key(group, MADE_FRAME + level, leader);
        const char *label = say(arena, "%u instructions", members_at(folding, level, site));
        group = map_get(&maker->made, key) != NONE
                    ? map_get(&maker->made, key)
                    : add_frame(maker, key, (GraphGroup){id, label, group, .foldable = true}, facts);
        is_inside = true;
    }
}

static uint32_t node_of(Maker *maker, Occurrence occurrence) {
    uint32_t group = occurrence.trip == NONE ? maker->core->group : maker->core->trip_group[occurrence.trip];
    uint64_t key = made_key(group, MADE_SITE, occurrence.site);
    uint32_t node = map_get(&maker->made, key);
    if (node == NONE) {
        node = node_of_site(maker, group, occurrence.site);
        map_put(maker->diagram->arena, &maker->made, key, node);
        LIST_ADD(maker->diagram->arena, maker->diagram->facts.items[node].sites, occurrence.site);
    }
    return node;
}

static uint32_t framed_trip(const DiagramCore *core, uint32_t trip) {
    while (trip != NONE && !core->folding.has_frame[core->outline.trips.items[trip].loop])
        trip = core->outline.trips.items[trip].parent;
    return trip;
}

static void count_operation(NodeFacts *facts, const Op *op, uint32_t instances) {
    facts->first_op = facts->operations ? facts->first_op : op;
    facts->operations += instances;
    facts->last_op = op;
}

void diagram_add_nodes(Diagram *diagram, DiagramCore *core) {
    const Run *run = diagram->subject->run;
    const Trace *trace = &run->traces.items[core->trace];
    Maker maker = {diagram, core};
    maker.prefix =
        trace->kind == CORE_CUBE ? "cube" : format_string(diagram->arena, "vector%u", trace->sub_block);
    place_trips(&maker);
    core->nodes = NEW_ARRAY(diagram->arena, uint32_t, core->outline.occurrences.count);
    uint32_t last_node = NONE, last_trip = NONE;
    for (size_t position = 0; position < core->outline.occurrences.count; position++) {
        Occurrence occurrence = core->outline.occurrences.items[position];
        uint32_t node = core->nodes[position] = occurrence.site == NONE ? NONE : node_of(&maker, occurrence);
        if (node == NONE)
            continue;
        uint32_t code_index = core->outline.sites.items[occurrence.site].first_op->code_index;
        uint32_t instances = position_instances(trace, (uint32_t)position);
        diagram->graph->nodes.items[node].cycles += instances *
                                                    diagram->subject->timing->instruction_cycles[code_index] /
                                                    (double)MAX(run->executions[code_index], 1);
        count_operation(&diagram->facts.items[node], &run->ops.items[trace->ops.items[position]], instances);
        if (diagram->graph->nodes.items[node].pipe == PIPE_SCALAR)
            continue;
        uint32_t trip = framed_trip(core, occurrence.trip);
        diagram->facts.items[node].rounds += node != last_node || trip != last_trip ? instances : 0;
        last_node = node;
        last_trip = trip;
    }
}
