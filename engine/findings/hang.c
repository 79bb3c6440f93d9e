#include "findings/hang.h"

#include "findings/flag_balance.h"

typedef struct {
    Checks *checks;
    Block block;
    const Stuck *of_track[BLOCK_TRACKS];
} Hung;

// Whom a stuck operation waits for, and why. `track` is NONE if nobody will ever release it.
typedef struct {
    uint32_t track;
    const char *reason;
} Awaited;

static unsigned scalar_track(unsigned track) {
    return track - track % CORE_TRACKS;
}

// NULL for a scalar unit that has issued everything.
static const Op *stuck_op(const Run *run, const Stuck *stuck) {
    bool is_op = stuck->position < run->traces.items[stuck->trace].ops.count;
    return is_op ? place_op(run, (Place){stuck->trace, stuck->position}) : NULL;
}

static bool releases(const Run *run, const Op *set, const Op *wait) {
    const Instruction *setter = run_instruction(run, set), *waiter = run_instruction(run, wait);
    bool has_same_number = run_sync(run, set).number == run_sync(run, wait).number;
    switch (waiter->operation) {
    case OP_WAIT_FLAG:
        return setter->operation == OP_SET_FLAG && balance_index(setter, set) == balance_index(waiter, wait);
    case OP_WAIT_CROSS_CORE: return setter->operation == OP_SET_CROSS_CORE && has_same_number;
    case OP_WAIT_IN_GROUP: return setter->operation == OP_SET_IN_GROUP && has_same_number;
    case OP_GET_BUFFER: return setter->operation == OP_RELEASE_BUFFER && has_same_number;
    default: return false;
    }
}

// The track that holds up the first operation of `core` that would release `wait`, or NONE.
static uint32_t find_held_release(const Hung *hung, uint32_t core, const Op *wait, uint32_t *code_index) {
    const Run *run = hung->checks->run;
    Place place = {hung->block.first + core, NONE};
    for (unsigned track = core * CORE_TRACKS; track < (core + 1) * CORE_TRACKS; track++)
        if (hung->of_track[track])
            place.position = MIN(place.position, hung->of_track[track]->position);
    for (; place.position < run->traces.items[place.trace].ops.count; place.position++) {
        const Op *op = place_op(run, place);
        if (!releases(run, op, wait))
            continue;
        unsigned own = track_of(core, operation_pipe(run_instruction(run, op)));
        const unsigned holders[] = {own, scalar_track(own)};
        *code_index = op->code_index;
        for (unsigned i = 0; i < COUNT_OF(holders); i++)
            if (hung->of_track[holders[i]] && hung->of_track[holders[i]]->position <= place.position)
                return holders[i];
    }
    return NONE;
}

// Execution stopped there, so the rest of its code is not in the trace.
static bool is_cut_short(const Hung *hung, uint32_t core) {
    return hung->checks->run->traces.items[hung->block.first + core].outcome != OUTCOME_ENDS &&
           hung->of_track[core * CORE_TRACKS];
}

static Awaited awaited_in_core(const Hung *hung, unsigned track, const Op *wait) {
    Checks *checks = hung->checks;
    uint32_t code_index, core = track / CORE_TRACKS,
                         holder = find_held_release(hung, core, wait, &code_index);
    const char *what = run_instruction(checks->run, wait)->operation == OP_WAIT_FLAG
                           ? flag_text(checks, wait)
                           : say(checks->arena, "buffer lock %u", run_sync(checks->run, wait).number);
    if (holder != NONE)
        return (Awaited){holder, say(checks->arena, "Waits for %s, whose set at 0x%x is held up on %s.", what,
                                     (uint32_t)program_address(checks->run->program, code_index),
                                     pipe_name(track_pipe(holder)))};
    if (is_cut_short(hung, core) && track != scalar_track(track))
        return (Awaited){scalar_track(track),
                         say(checks->arena, "Waits for %s, which has not been set so far.", what)};
    return (Awaited){NONE, say(checks->arena, "Waits for %s, which nothing sets.", what)};
}

// Whether the core has done its part in a SyncAll, as the last thing before this wait.
static bool has_set_for_all_blocks(const Hung *hung, unsigned track, unsigned number) {
    const Run *run = hung->checks->run;
    Place place = {hung->of_track[track]->trace, hung->of_track[track]->position};
    while (place.position-- > 0) {
        SyncOp sync = run_sync(run, place_op(run, place));
        const Stuck *holder = hung->of_track[track_of(track / CORE_TRACKS, place_pipe(run, place))];
        if ((sync.operation == OP_SET_CROSS_CORE || sync.operation == OP_WAIT_CROSS_CORE) &&
            sync.number == number)
            return sync_is_for_all_blocks(sync) && run->blocks > 1 &&
                   (!holder || holder->position > place.position);
    }
    return false;
}

static Awaited awaited_among_cores(const Hung *hung, unsigned track, const Op *wait) {
    Checks *checks = hung->checks;
    unsigned number = run_sync(checks->run, wait).number;
    uint32_t code_index, own = track / CORE_TRACKS;
    const Trace *traces = &checks->run->traces.items[hung->block.first];
    if (has_set_for_all_blocks(hung, track, number))
        return (Awaited){
            NONE, say(checks->arena,
                      "Waits for cross-core flag %u, which every block must set, and some do not.", number)};
    for (uint32_t core = 0; core < hung->block.count; core++) {
        uint32_t holder = find_held_release(hung, core, wait, &code_index);
        if (holder != NONE && core != own)
            return (Awaited){holder,
                             say(checks->arena, "Waits for cross-core flag %u, but %s is held up on %s.",
                                 number, instruction_text(checks, code_index),
                                 trace_name(checks->arena, checks->run, &traces[core]))};
    }
    for (uint32_t core = 0; core < hung->block.count; core++)
        if (traces[core].kind != traces[own].kind && is_cut_short(hung, core))
            return (Awaited){core * CORE_TRACKS,
                             say(checks->arena, "Waits for cross-core flag %u, which %s has not set so far.",
                                 number, trace_name(checks->arena, checks->run, &traces[core]))};
    return (Awaited){
        NONE, say(checks->arena, "Waits for cross-core flag %u, which the other cores do not set.", number)};
}

// The pipe of the same core that has been stuck for longest, or NONE.
static uint32_t oldest_stuck_pipe(const Hung *hung, unsigned track) {
    uint32_t oldest = NONE;
    for (unsigned other = scalar_track(track) + 1; other < scalar_track(track) + CORE_TRACKS; other++)
        if (other != track && hung->of_track[other] &&
            (oldest == NONE || hung->of_track[other]->position < hung->of_track[oldest]->position))
            oldest = other;
    return oldest;
}

static Awaited awaited_by(const Hung *hung, unsigned track) {
    Arena *arena = hung->checks->arena;
    const Op *op = stuck_op(hung->checks->run, hung->of_track[track]);
    const Instruction *instruction = op ? run_instruction(hung->checks->run, op) : NULL;
    unsigned own = op ? track_of(track / CORE_TRACKS, operation_pipe(instruction)) : track;
    if (own != track && hung->of_track[own])
        return (Awaited){
            own, say(arena, "Cannot issue it, because the queue of %s is full.", pipe_name(track_pipe(own)))};
    Operation operation = op ? instruction->operation : OP_END;
    if (operation == OP_WAIT_FLAG || operation == OP_GET_BUFFER)
        return awaited_in_core(hung, track, op);
    if (operation == OP_WAIT_CROSS_CORE || operation == OP_WAIT_IN_GROUP)
        return awaited_among_cores(hung, track, op);
    uint32_t pipe = oldest_stuck_pipe(hung, track);
    if (pipe != NONE)
        return (Awaited){pipe, say(arena, "Waits for %s to finish its work.", pipe_name(track_pipe(pipe)))};
    if (operation == OP_BARRIER)
        return (Awaited){NONE, say(arena, "Waits for a flag that was set twice with no wait between.")};
    if (op && uses_unit_flag(instruction, op))
        return (Awaited){NONE, say(arena, "Waits for a unit flag that never changes.")};
    return (Awaited){NONE, say(arena, "Waits for a value in global memory that no core writes.")};
}

uint32_t stuck_index(const Run *run, const Stuck *stuck) {
    const Op *op = stuck_op(run, stuck);
    return op ? op->code_index : run->traces.items[stuck->trace].last_index;
}

static bool was_issued(const Timing *timing, const Stuck *stuck) {
    LIST_EACH (timed, timing->stuck)
        if (timed == stuck)
            return true;
    return false;
}

// NONE if its core has no lane for that pipe.
static uint32_t lane_of(const Timing *timing, const Stuck *stuck) {
    const Lane *lanes = timing->schedule->lanes.items;
    uint32_t first = timing->traces[stuck->trace].first_lane;
    for (uint32_t i = first; i < timing->schedule->lanes.count && lanes[i].group == lanes[first].group; i++)
        if (lanes[i].pipe == stuck->pipe)
            return i;
    return NONE;
}

static Waiter waiter_of(Checks *checks, const Stuck *stuck, const char *reason) {
    const Run *run = checks->run;
    const Timing *timing = checks->model->timing;
    uint32_t code_index = stuck_index(run, stuck);
    bool is_issued = was_issued(timing, stuck);
    if (!is_issued)
        reason = say(checks->arena, "%s The kernel hangs before it issues this wait.", reason);
    return (Waiter){*stuck,
                    (uint32_t)program_address(run->program, code_index),
                    trace_name(checks->arena, run, &run->traces.items[stuck->trace]),
                    instruction_name(checks->arena, run->program->family, &run->program->code[code_index]),
                    reason,
                    is_issued ? NONE : lane_of(timing, stuck)};
}

// Those who only wait for a cycle are left out.
static Hang follow_waits(const Hung *hung, uint32_t track) {
    Awaited awaited[BLOCK_TRACKS] = {0};
    uint32_t first = track;
    do {
        awaited[track] = awaited_by(hung, track);
        track = awaited[track].track;
    } while (track != NONE && !awaited[track].reason);
    Hang hang = {.is_cycle = track != NONE};
    track = first = track == NONE ? first : track;
    do {
        LIST_ADD(hung->checks->arena, hang.waiters,
                 waiter_of(hung->checks, hung->of_track[track], awaited[track].reason));
        track = awaited[track].track;
    } while (track != NONE && track != first);
    return hang;
}

static bool note_reached(void *user, const Step *step) {
    ((uint32_t *)user)[step->track] = step->place.position + 1;
    return true;
}

// Where the pipes of the block would stop if no all-pipe barrier held the scalar unit.
static Hung without_barriers(const Hung *hung) {
    static const Edit DROP = {EDIT_DROP};
    Checks *checks = hung->checks;
    const Run *run = checks->run;
    const Edit **edit_by_index = NEW_ARRAY(checks->scratch, const Edit *, run->program->code_words);
    for (uint32_t code_index = 0; code_index < run->program->code_words; code_index++)
        if (run->program->code[code_index].operation == OP_BARRIER)
            edit_by_index[code_index] = &DROP;
    uint32_t reached[BLOCK_TRACKS] = {0};
    order_walk(checks->scratch, run, hung->block, edit_by_index, note_reached, reached);
    Hung freed = {checks, hung->block};
    for (uint32_t core = 0; core < hung->block.count; core++) {
        for (Place place = {hung->block.first + core, 0};
             place.position < run->traces.items[place.trace].ops.count; place.position++) {
            unsigned track = track_of(core, operation_pipe(run_instruction(run, place_op(run, place))));
            if (freed.of_track[track] || place.position < reached[track])
                continue;
            const Stuck *timed = hung->of_track[track],
                        untimed = {place.trace, place.position, track_pipe(track), NONE};
            freed.of_track[track] = timed && timed->position == place.position
                                        ? timed
                                        : arena_copy(checks->scratch, &untimed, sizeof untimed);
        }
    }
    return freed;
}

static bool involves_scalar(const Hang *hang) {
    LIST_EACH (waiter, hang->waiters)
        if (waiter->stuck.pipe == PIPE_SCALAR)
            return true;
    return false;
}

// A barrier or a full queue often stops the scalar unit before it has issued the rest of a cycle among pipes.
// That cycle is the cause, since it would hang without them too.
static Hang find_hang(const Hung *hung, uint32_t track) {
    Hang hang = follow_waits(hung, track);
    if (!involves_scalar(&hang))
        return hang;
    Hung freed = without_barriers(hung);
    if (!freed.of_track[track] || freed.of_track[track] != hung->of_track[track])
        return hang;
    Hang among_pipes = follow_waits(&freed, track);
    return among_pipes.is_cycle && !involves_scalar(&among_pipes) ? among_pipes : hang;
}

Hang explain_hang(Checks *checks) {
    const Timing *timing = checks->model->timing;
    const Stuck *first = timing->stuck.items;
    Hung hung = {checks, block_of_trace(checks->run, first->trace)};
    LIST_EACH (stuck, timing->stuck) {
        if (stuck->trace - hung.block.first < hung.block.count)
            hung.of_track[track_of(stuck->trace - hung.block.first, stuck->pipe)] = stuck;
        if (stuck->trace == first->trace && stuck->position < first->position)
            first = stuck;
    }
    unsigned track = track_of(first->trace - hung.block.first, first->pipe);
    hung.of_track[track] = first;
    return find_hang(&hung, track);
}
