// A flag joins the last work before its set to the first work after its wait, and a barrier likewise.
#include "explain/links.h"

#include "check/dependencies.h"

enum { LINK_EFFORT = 3000000, WAITS_KEPT = 8 };

static const Place NOWHERE = {NONE, NONE};

typedef struct {
    Place work, waiter;
    EdgeKind kind;
} Wait;

typedef struct {
    Place last_work;
    uint32_t barrier_seen;  // one past the last work that an all-pipe barrier has waited for
    Wait waits[WAITS_KEPT]; // since that work
    uint32_t wait_count;
} TrackState;

// What an operation stands for when another waits for it: its pipe's last work, and what that pipe has
// waited for since, as when a flag is only passed on.
typedef struct {
    Place own, relayed;
} Origin;

typedef struct {
    Diagram *diagram;
    Arena *scratch;
    TrackState tracks[BLOCK_TRACKS];
    LIST(Origin) origins[BLOCK_CORES]; // by position
    bool *has_started;                 // by node
    SiteLinks links;
    Map by_ends;
} Linker;

static uint32_t trip_depth(const Trip *trips, uint32_t trip) {
    uint32_t depth = 0;
    for (; trip != NONE; trip = trips[trip].parent)
        depth++;
    return depth;
}

// How many trips of one frame lie between two operations of a core.
static uint32_t trips_between(const DiagramCore *core, uint32_t from, uint32_t to) {
    const Trip *trips = core->outline.trips.items;
    uint32_t early = core->outline.occurrences.items[from].trip,
             late = core->outline.occurrences.items[to].trip;
    uint32_t early_depth = trip_depth(trips, early), late_depth = trip_depth(trips, late);
    for (; early_depth > late_depth; early_depth--)
        early = trips[early].parent;
    for (; late_depth > early_depth; late_depth--)
        late = trips[late].parent;
    for (; early != late; early = trips[early].parent, late = trips[late].parent)
        if (trips[early].parent == trips[late].parent && trips[early].loop == trips[late].loop)
            return core->folding.has_frame[trips[early].loop] && early < late &&
                           core->trip_group[early] == core->trip_group[late]
                       ? trips[late].number - trips[early].number
                       : 0;
    return 0;
}

// NULL if there is nothing to draw.
static SiteLink *link_between(Linker *linker, Place from, Place to) {
    Diagram *diagram = linker->diagram;
    uint32_t source = diagram_node(diagram, from), target = diagram_node(diagram, to);
    if (source == NONE || target == NONE)
        return NULL;
    const DiagramCore *core = diagram_core(diagram, to.trace);
    bool is_one_core = core == diagram_core(diagram, from.trace);
    uint32_t trips = from.trace == to.trace ? trips_between(core, from.position, to.position) : 0;

    if (source == target && trips == 0)
        return NULL;
    uint64_t key = (uint64_t)source << 32 | target;
    if (map_get(&linker->by_ends, key) == NONE) {
        map_put(linker->scratch, &linker->by_ends, key, (uint32_t)linker->links.count);
        LIST_ADD(diagram->arena, linker->links, (SiteLink){source, target, true, trips, EDGE_DATA});
    }
    SiteLink *link = &linker->links.items[map_get(&linker->by_ends, key)];
    link->is_carried &= trips > 0 || (is_one_core && target <= source);
    link->trips = MIN(link->trips, trips);
    return link;
}

static void add_wait(TrackState *track, Wait wait) {
    if (wait.work.trace == NONE)
        return;
    track->wait_count = MIN(track->wait_count + 1, WAITS_KEPT);
    track->waits[track->wait_count - 1] = wait;
}

static void wait_for_sources(Linker *linker, const Step *step) {
    bool is_cross_core = step->reason == REASON_CROSS_CORE || step->reason == REASON_POLL;
    EdgeKind kind = is_cross_core ? EDGE_CROSS_CORE : EDGE_FLAG;
    for (const Place *source = step->sources; source < step->sources + step->source_count; source++) {
        Origin origin =
            linker->origins[source->trace - linker->diagram->subject->block.first].items[source->position];
        add_wait(&linker->tracks[step->track], (Wait){origin.own, step->place, kind});
        if (is_cross_core || origin.own.trace == NONE)
            add_wait(&linker->tracks[step->track], (Wait){origin.relayed, step->place, kind});
    }
}

static void wait_at_barrier(Linker *linker, const Step *step) {
    TrackState *own = &linker->tracks[step->track];
    if (step->instruction->pipe != PIPE_ALL) {
        add_wait(own, (Wait){own->last_work, step->place, EDGE_BARRIER});
        return;
    }
    for (TrackState *track = own + 1; track < own + CORE_TRACKS; track++) {
        if (track->last_work.position + 1 == track->barrier_seen)
            continue;
        track->barrier_seen = track->last_work.position + 1;
        add_wait(own, (Wait){track->last_work, step->place, EDGE_BARRIER});
    }
}

// What the scalar unit waited for holds up only what it issues afterwards.
static void end_waits(Linker *linker, TrackState *track, Place work) {
    uint32_t kept = 0;
    for (const Wait *wait = track->waits; wait < track->waits + track->wait_count; wait++) {
        if (wait->waiter.position > work.position) {
            track->waits[kept++] = *wait;
            continue;
        }
        SiteLink *link = link_between(linker, wait->work, work);
        if (link && (link->sync == EDGE_DATA || link->sync == EDGE_BARRIER)) {
            link->sync = wait->kind;
            link->sync_place = wait->waiter;
        }
    }
    track->wait_count = kept;
}

static void keep_origin(Linker *linker, const Step *step) {
    const TrackState *track = &linker->tracks[step->track];
    Origin origin = {track->last_work,
                     track->wait_count ? track->waits[track->wait_count - 1].work : NOWHERE};
    uint32_t core = step->track / CORE_TRACKS;
    while (linker->origins[core].count <= step->place.position)
        LIST_ADD(linker->scratch, linker->origins[core], (Origin){NOWHERE, NOWHERE});
    linker->origins[core].items[step->place.position] = origin;
}

static bool visit_step(void *user, const Step *step, const Footprint *footprint) {
    (void)footprint;
    Linker *linker = user;
    wait_for_sources(linker, step);
    if (step->instruction->operation == OP_BARRIER)
        wait_at_barrier(linker, step);
    uint32_t node = diagram_node(linker->diagram, step->place);
    if (node != NONE) {
        linker->has_started[node] = true;
        end_waits(linker, &linker->tracks[step->track], step->place);
        end_waits(linker, &linker->tracks[step->track - step->track % CORE_TRACKS], step->place);
        linker->tracks[step->track].last_work = step->place;
    }
    keep_origin(linker, step);
    return true;
}

static void visit_dependency(void *user, const Step *step, const Dependency *dependency) {
    SiteLink *link = link_between(user, dependency->from, step->place);
    if (!link)
        return;
    *(dependency->hazard == READ_AFTER_WRITE ? &link->data : &link->reused) |= 1U << dependency->space;
    link->is_unordered |=
        dependency->is_exact && !dependency->is_ordered && dependency->from_track != step->track;
}

SiteLinks diagram_links(Diagram *diagram) {
    Arena *scratch = arena_new(diagram->arena);
    Linker linker = {diagram, scratch, .has_started = NEW_ARRAY(scratch, bool, diagram->facts.count)};
    for (unsigned track = 0; track < BLOCK_TRACKS; track++)
        linker.tracks[track].last_work = NOWHERE;
    uint64_t effort = LINK_EFFORT;
    DependencyVisitor visitor = {visit_step, visit_dependency, &linker, &effort};
    bool reached_all = dependencies_walk(scratch, diagram->subject->run, diagram->subject->block, &visitor);
    diagram->edges_are_cut = !reached_all && effort == 0;
    bool hangs = diagram->subject->timing->stuck.count > 0 && !reached_all && effort > 0;
    for (size_t i = 0; i < diagram->facts.count; i++)
        diagram->facts.items[i].never_starts = hangs && !linker.has_started[i];
    arena_free(scratch);
    return linker.links;
}
