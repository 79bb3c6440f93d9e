// Gives blocks to cores as they come free, and lets the cores take turns in order of time.
#include "base/words.h"
#include "timing/state.h"

#include <string.h>

enum { APPOINTMENTS_PER_PROGRESS = 1 << 14 };

static uint32_t queue_depth(const Constants *constants, CoreKind kind, Pipe pipe) {
    double depth = pipe == PIPE_VECTOR ? constants->vector_queue
                   : pipe == PIPE_CUBE ? constants->cube_queue
                   : kind == CORE_CUBE ? constants->cube_core_queue
                                       : constants->vector_core_queue;
    return MIN((uint32_t)depth, QUEUE_RING / 2U);
}

static void reset_pipes_and_flags(TimedCore *core, Bound start) {
    const Timer *timer = core->timer;
    for (Pipe pipe = 0; pipe <= PIPE_FIXP; pipe++)
        core->pipes[pipe] = (PipeState){.ring = core->pipes[pipe].ring,
                                        .depth = queue_depth(timer->constants, core->kind, pipe),
                                        .last_event = NONE};
    core->occupied_pipes = core->product_count = core->store_count = 0;
    memset(core->releases, 0, sizeof core->releases);
    memset(core->products, 0, sizeof core->products);
    memset(core->stores, 0, sizeof core->stores);
    LIST_EACH (flag, core->used_flags)
        core->flags[*flag].next = core->flags[*flag].tokens.count = 0;
    LIST_EACH (edit, timer->options->edits)
        if (edit->kind == EDIT_PRESET_FLAG && edit->core == core->kind)
            flag_give(core, flag_index(edit->producer, edit->consumer, edit->flag),
                      (Token){start.time - 1, NONE});
}

static void start_trace(TimedCore *core, uint32_t index, Bound start) {
    Timer *timer = core->timer;
    core->trace = &timer->run->traces.items[index];
    core->index = index;
    core->times = &timer->timing->traces[index];
    core->is_detailed = timer->detailed_blocks[core->trace->block];
    *core->times = (TraceTimes){
        .start = (double)start.time, .first_lane = core->lanes[PIPE_SCALAR], .has_events = core->is_detailed};
    core->stretch = core->summary = NONE;
    core->stretch_cause = start;
    core->stretch_slot = core->trace->entry;
    if (!core->is_detailed)
        events_open_summary(core, start);
    reset_pipes_and_flags(core, start);
    scalar_start(core, start.time);
    core->has_run = true;
    timer_wake(timer, core);
}

static Bound place_free(const Timer *timer, const TimedCore *cores) {
    Bound free = {0, NONE, REASON_NONE};
    for (uint32_t i = 0; i < run_block_cores(timer->run); i++)
        bound_raise(&free, cores[i].end.time, cores[i].end.event, REASON_CORE_BUSY);
    return free;
}

static void start_next_block(Timer *timer, TimedCore *cores) {
    uint32_t size = run_block_cores(timer->run), first = timer->next_block * size;
    if (first >= timer->run->traces.count)
        return;
    timer->next_block++;
    Bound start = place_free(timer, cores);
    for (uint32_t i = 0; i < size; i++)
        start_trace(&cores[i], first + i, start);
}

static Bound last_activity(TimedCore *core) {
    events_close_stretch(core, core->scalar.now);
    Bound done = {core->scalar.now, core->is_detailed ? core->stretch_cause.event : core->summary,
                  REASON_IN_ORDER};
    for (Pipe pipe = PIPE_VECTOR; pipe <= PIPE_FIXP; pipe++)
        bound_raise(&done, core->pipes[pipe].last_finish, core->pipes[pipe].last_event, REASON_IN_ORDER);
    return done;
}

static void close_trace(TimedCore *core, Bound done, int64_t end) {
    core->end = (Bound){end, events_finish_block(core, done, end), REASON_CORE_BUSY};
    core->times->end = (double)end;
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        core->busy[pipe] += core->times->busy[pipe];
    core->trace = NULL;
}

static void finish_trace(TimedCore *core) {
    Timer *timer = core->timer;
    const Constants *constants = timer->constants;
    double exit = timer->run->is_call       ? 0
                  : core->kind == CORE_CUBE ? constants->cube_exit
                                            : constants->vector_exit;
    Bound done = last_activity(core);
    int64_t end = done.time + (core->trace->outcome == OUTCOME_ENDS ? (int64_t)exit : 0);
    close_trace(core, done, MAX(end, core->scalar.stores_done));
    uint32_t size = run_block_cores(timer->run), first = (uint32_t)(core - timer->cores) / size * size;
    for (uint32_t i = 0; i < size; i++)
        if (timer->cores[first + i].trace)
            return;
    agenda_add(timer, (Appointment){place_free(timer, &timer->cores[first]).time, first, PIPE_NONE});
}

static void advance(TimedCore *core) {
    core->is_runnable = false;
    if (!core->trace)
        return;
    do
        scalar_advance(core);
    while (pipes_advance(core));
    if (!core->scalar.instructions_left && !core->scalar.is_waiting && !core->occupied_pipes)
        finish_trace(core);
}

static void run_agenda(Timer *timer) {
    const Run *run = timer->run;
    for (uint64_t served = 1;; served++) {
        while (timer->runnable.count)
            advance(&timer->cores[timer->runnable.items[--timer->runnable.count]]);
        if (!timer->agenda.count)
            return;
        Appointment next = agenda_take(timer);
        TimedCore *core = &timer->cores[next.core];
        if (next.pipe == PIPE_NONE) {
            start_next_block(timer, core);
            continue;
        }
        pipe_serve_request(core, next.pipe);
        timer_wake(timer, core);
        const Work *done = &timer->timing->work;
        if (served % APPOINTMENTS_PER_PROGRESS == 0)
            report_progress(timer->arena, say(timer->scratch, "Timing"),
                            (double)(done->gm_read_bytes + done->gm_write_bytes),
                            (double)(run->work.gm_read_bytes + run->work.gm_write_bytes));
    }
}

static void note_stuck(TimedCore *core, Pipe pipe, uint32_t position, Bound since, int64_t end) {
    uint32_t event = core->is_detailed && core->lanes[pipe] != NONE
                         ? events_add_detail(core, pipe, EVENT_BLOCKED, position, since, end)
                         : NONE;
    LIST_ADD(core->timer->arena, core->timer->timing->stuck, (Stuck){core->index, position, pipe, event});
}

// Whatever has not finished now never will.
static void note_hangs(Timer *timer) {
    int64_t end = 0;
    for (TimedCore *core = timer->cores; core < timer->cores + timer->core_count; core++)
        end = MAX(end, core->trace ? last_activity(core).time : core->end.time);
    end += end / 16 + 2; // so that the last wait is long enough to be seen
    for (TimedCore *core = timer->cores; core < timer->cores + timer->core_count; core++) {
        if (!core->trace)
            continue;
        for (Pipe index = PIPE_VECTOR; index <= PIPE_FIXP; index++) {
            const PipeState *pipe = &core->pipes[index];
            if (pipe->left == pipe->entered)
                continue;
            const Queued *entry = &pipe->ring[pipe->left % QUEUE_RING];
            Bound since = {entry->issued + 1, entry->issuer, REASON_ISSUE};
            bound_raise(&since, pipe->last_finish, pipe->last_event, REASON_IN_ORDER);
            note_stuck(core, index, entry->position, since, end);
        }
        if (core->scalar.is_waiting || core->scalar.instructions_left)
            note_stuck(core, PIPE_SCALAR, core->scalar.position - core->scalar.is_waiting,
                       core->stretch_cause, end);
        Bound done = last_activity(core);
        close_trace(core, done, done.time);
    }
}

// Sorting renumbers the events, so those of stuck operations are found again.
static void find_stuck_events(Timing *timing) {
    const Schedule *schedule = timing->schedule;
    LIST_EACH (stuck, timing->stuck) {
        if (stuck->event == NONE)
            continue;
        const Lane *lane = &schedule->lanes.items[timing->traces[stuck->trace].first_lane];
        while (lane->pipe != stuck->pipe)
            lane++;
        for (uint32_t i = lane->first + lane->count; i-- > lane->first;) {
            if (schedule->events.items[i].kind == EVENT_BLOCKED) {
                stuck->event = i;
                break;
            }
        }
    }
}

static void finish_schedule(Timer *timer) {
    Timing *timing = timer->timing;
    Schedule *schedule = timing->schedule;
    schedule_finish(timer->arena, schedule);
    find_stuck_events(timing);
    for (const TimedCore *core = timer->cores; core < timer->cores + timer->core_count; core++) {
        schedule->cycles = MAX(schedule->cycles, (double)core->end.time);
        for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
            if (core->lanes[pipe] != NONE)
                schedule->lanes.items[core->lanes[pipe]].busy = core->busy[pipe];
    }
    for (uint32_t slot = 0; slot < timer->run->program->slots; slot++)
        timing->slot_cycles[slot] = (double)timer->slot_cycles[slot];
}

static void prepare(Timer *timer) {
    const Run *run = timer->run;
    uint32_t slots = run->program->slots, size = run_block_cores(run);
    Timing *timing = timer->timing = NEW(timer->arena, Timing);
    timing->schedule = schedule_new(timer->arena, "modelled", say(timer->arena, "Modelled"), BASIS_MODELLED,
                                    timer->options->mhz);
    timing->traces = NEW_ARRAY(timer->arena, TraceTimes, run->traces.count);
    timing->slot_cycles = NEW_ARRAY(timer->arena, double, slots);
    timing->slot_conflict_cycles = NEW_ARRAY(timer->arena, double, slots);
    timer->costs = costs_of_ops(timer->scratch, run, timer->options);
    timer->steps = steps_of_program(timer->scratch, run, timer->constants);
    timer->slot_labels = NEW_ARRAY(timer->scratch, uint32_t, slots);
    timer->slot_cycles = NEW_ARRAY(timer->scratch, int64_t, slots);
    timer->memory = global_memory_new(timer->scratch, run, timer->options);
    timer->cross_core = (CrossCore){.arena = timer->scratch, .run = run};
    LIST_EACH (edit, timer->options->edits)
        timer->scalar_is_free |= edit->kind == EDIT_FREE_SCALAR;
    messages_list(timer);
    timer->core_count = run_resident_blocks(run) * size;
    timer->cores = NEW_ARRAY(timer->scratch, TimedCore, timer->core_count);
    for (uint32_t i = 0; i < timer->core_count; i++) {
        timer->cores[i].timer = timer;
        timer->cores[i].kind = i % size < run->cores_per_block[CORE_CUBE] ? CORE_CUBE : CORE_VECTOR;
    }
    events_add_lanes(timer);
}

Timing *timing_of_blocks(Arena *arena, const Run *run, const TimingOptions *options,
                         const bool *detailed_blocks) {
    Timer timer = {arena,   arena_new(arena),   run,
                   options, options->constants, .detailed_blocks = detailed_blocks};
    prepare(&timer);
    for (uint32_t first = 0; first < timer.core_count; first += run_block_cores(run))
        start_next_block(&timer, &timer.cores[first]);
    run_agenda(&timer);
    note_hangs(&timer);
    finish_schedule(&timer);
    if (timer.is_cut_short)
        timer.timing->schedule->note = say(arena, "Only the first %s events are kept; the totals cover all.",
                                           grouped(arena, options->event_budget));
    arena_free(timer.scratch);
    return timer.timing;
}
