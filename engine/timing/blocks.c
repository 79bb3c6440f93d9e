// Gives blocks to cores as they come free, and lets the cores take turns in order of time.
#include "base/i18n.h"
#include "timing/flags.h"
#include "timing/leaps.h"

#include <string.h>

enum { EVENTS_PER_PROGRESS = 1 << 14 };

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
    core->awake_pipes = core->product_count = core->store_count = 0;
    memset(core->releases, 0, sizeof core->releases);
    memset(core->products, 0, sizeof core->products);
    memset(core->stores, 0, sizeof core->stores);
    LIST_EACH (flag, core->used_flags) {
        core->flags[*flag].next = core->flags[*flag].tokens.count = 0;
        core->is_abandoned[*flag] = false;
    }
    LIST_EACH (edit, timer->options->edits)
        if (edit->kind == EDIT_PRESET_FLAG && edit->core == core->kind)
            flag_give(core, flag_index(edit->producer, edit->consumer, edit->flag),
                      (Token){start.time - 1, NONE});
}

static void open_trace(TimedCore *core, uint32_t index, Bound start) {
    Timer *timer = core->timer;
    core->trace = &timer->run->traces.items[index];
    core->index = index;
    core->times = &timer->timing->traces[index];
    core->is_detailed = timer->detailed_blocks[core->trace->block];
    core->awaits_zoom = timer->options->zoom && timer->options->zoom->block == core->trace->block;
    core->leapt_blocks = 0;
    core->start = start.time;
    timer->last_change = MAX(timer->last_change, start.time);
    *core->times = (TraceTimes){.start = (double)leaps_time(timer->leaps, start.time),
                                .first_lane = core->lanes[PIPE_SCALAR],
                                .has_events = core->is_detailed};
    const IssueListener *listener = &timer->options->on_issue;
    core->listener = listener->call && listener->trace == index ? listener : NULL;
    core->stretch = core->summary = NONE;
    core->stretch_cause = start;
    core->stretch_code_index = core->trace->entry;
    if (!core->is_detailed)
        events_open_summary(core, start);
}

static void start_trace(TimedCore *core, uint32_t index, Bound start) {
    open_trace(core, index, start);
    memset(core->next_answers, 0, sizeof core->next_answers);
    reset_pipes_and_flags(core, start);
    scalar_start(core, start.time);
    core->has_run = true;
    timer_wake(core->timer, core);
}

static Bound place_free(const Timer *timer, const TimedCore *cores) {
    Bound free = {0, NONE, REASON_NONE};
    for (uint32_t i = 0; i < run_block_cores(timer->run); i++)
        bound_raise(&free, cores[i].end.time, cores[i].end.event, REASON_CORE_BUSY);
    return free;
}

static void start_next_block(Timer *timer, TimedCore *cores) {
    if ((size_t)timer->next_block * run_block_cores(timer->run) >= timer->run->traces.count)
        return;
    Bound start = place_free(timer, cores);
    if (timer->leaper)
        leap_over_blocks(timer, start.time);
    uint32_t size = run_block_cores(timer->run), first = timer->next_block++ * size;
    for (uint32_t i = 0; i < size; i++)
        start_trace(&cores[i], first + i, start);
}

static Bound last_activity(TimedCore *core) {
    int64_t now = core->scalar.times.now;
    if (core->is_detailed)
        events_close_stretch(core, now);
    Bound done = {now, core->is_detailed ? core->stretch_cause.event : core->summary, REASON_IN_ORDER};
    for (Pipe pipe = PIPE_VECTOR; pipe <= PIPE_FIXP; pipe++)
        bound_raise(&done, core->pipes[pipe].last_finish, core->pipes[pipe].last_event, REASON_IN_ORDER);
    bound_raise(&done, core->scalar.last_set.time, core->scalar.last_set.event, REASON_IN_ORDER);
    return done;
}

static void count_busy_times(TimedCore *core) {
    core->times->busy[PIPE_SCALAR] = (double)(core->scalar.times.now - core->scalar.paused - core->start);
    for (Pipe pipe = PIPE_VECTOR; pipe <= PIPE_FIXP; pipe++)
        core->times->busy[pipe] = (double)core->pipes[pipe].busy;
}

static void close_trace(TimedCore *core, Bound done, int64_t end) {
    core->end = (Bound){end, events_finish_block(core, done, end), REASON_CORE_BUSY};
    core->times->end = (double)(leaps_time(core->timer->leaps, end) - core->leapt_blocks);
    core->timer->last_change = MAX(core->timer->last_change, end);
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        core->busy[pipe] += core->times->busy[pipe];
    core->trace = NULL;
}

static void record_trace(const TimedCore *core) {
    TraceRecord *record = &core->timer->playback->traces[core->index];
    record->core = (uint32_t)(core - core->timer->cores);
    record->end = core->end.time;
    for (Pipe pipe = 0; pipe <= PIPE_FIXP; pipe++)
        record->busy_until[pipe] = core->pipes[pipe].busy_until;
}

static void finish_trace(TimedCore *core) {
    Timer *timer = core->timer;
    const Constants *constants = timer->constants;
    double exit = timer->run->is_call       ? 0
                  : core->kind == CORE_CUBE ? constants->cube_exit
                                            : constants->vector_exit;
    Bound done = last_activity(core);
    int64_t end = done.time + (core->trace->outcome == OUTCOME_ENDS ? (int64_t)exit : 0);
    count_busy_times(core);
    close_trace(core, done, MAX(end, core->scalar.stores_done));
    if (is_playing_back(timer))
        return;
    if (timer->playback)
        record_trace(core);
    uint32_t size = run_block_cores(timer->run), first = (uint32_t)(core - timer->cores) / size * size;
    for (uint32_t i = 0; i < size; i++)
        if (timer->cores[first + i].trace)
            return;
    event_queue_add(timer, (PendingEvent){place_free(timer, &timer->cores[first]).time, first, PIPE_NONE});
}

static void advance(TimedCore *core) {
    core->is_runnable = false;
    if (!core->trace)
        return;
    if (core->awaits_zoom)
        events_consider_zoom(core);
    do
        scalar_advance(core);
    while (pipes_advance(core));
    if (!core->scalar.instructions_left && !core->scalar.is_waiting && pipes_are_empty(core))
        finish_trace(core);
}

static void run_event_queue(Timer *timer) {
    const Run *run = timer->run;
    for (uint64_t served = 1;; served++) {
        while (timer->runnable.count)
            advance(&timer->cores[timer->runnable.items[--timer->runnable.count]]);
        if (!timer->event_queue.count)
            return;
        PendingEvent next = event_queue_take(timer);
        TimedCore *core = &timer->cores[next.core];
        if (next.time >= timer->checkpoint)
            leap_over_trips(timer, next.time);
        if (next.pipe == PIPE_NONE) {
            start_next_block(timer, core);
            continue;
        }
        if (next.pipe == PIPE_SCALAR)
            core->scalar.is_parked = false;
        else
            pipe_serve_request(core, next.pipe);
        timer_wake(timer, core);
        const Work *done = &timer->timing->work;
        if (served % EVENTS_PER_PROGRESS == 0)
            report_progress(timer->arena, say(timer->scratch, "Timing"),
                            (double)(done->gm_read_bytes + done->gm_write_bytes),
                            (double)(run->work.gm_read_bytes + run->work.gm_write_bytes));
    }
}

static Reason reason_to_hang(const TimedCore *core, Pipe pipe, uint32_t position) {
    const OpCost *cost = &core->timer->costs[core->trace->ops.items[position]];
    if (cost->pipe != pipe)
        return REASON_QUEUE_FULL;
    switch (cost->action) {
    case ACTION_WAIT: return REASON_FLAG;
    case ACTION_CROSS_WAIT: return REASON_CROSS_CORE;
    case ACTION_LOCK: return REASON_BUFFER_LOCK;
    case ACTION_BARRIER_ALL:
    case ACTION_NARROW_BARRIER: return REASON_BARRIER;
    default: return cost->unit_flag ? REASON_UNIT_FLAG : REASON_POLL;
    }
}

static void note_stuck(TimedCore *core, Pipe pipe, Place place, Bound since, int64_t end) {
    uint32_t position = place.position;
    since = (Bound){MIN(since.time, end), since.event, reason_to_hang(core, pipe, position)};
    uint32_t event = core->is_detailed && core->lanes[pipe] != NONE
                         ? events_add_detail(core, pipe, EVENT_BLOCKED, place, since, end)
                         : NONE;
    LIST_ADD(core->timer->arena, core->timer->timing->stuck, (Stuck){core->index, position, pipe, event});
}

// Whatever has not finished now never will. The launch lasts until the last thing that happened.
static void note_hangs(Timer *timer) {
    int64_t end = 0;
    for (TimedCore *core = timer->cores; core < timer->cores + timer->core_count; core++)
        end = MAX(end, core->trace ? last_activity(core).time : core->end.time);
    for (TimedCore *core = timer->cores; core < timer->cores + timer->core_count; core++) {
        if (!core->trace)
            continue;
        for (Pipe index = PIPE_VECTOR; index <= PIPE_FIXP; index++) {
            const PipeState *pipe = &core->pipes[index];
            if (queue_is_empty(pipe))
                continue;
            const Queued *entry = queue_entry(pipe, pipe->left);
            Bound since = {entry->issued + 1, entry->issuer, REASON_ISSUE};
            bound_raise(&since, pipe->last_finish, pipe->last_event, REASON_IN_ORDER);
            note_stuck(core, index, queued_place(core, entry), since, end);
        }
        if (core->scalar.is_waiting || core->scalar.instructions_left)
            note_stuck(core, PIPE_SCALAR, scalar_place(core, core->scalar.position - core->scalar.is_waiting),
                       core->stretch_cause, end);
        Bound done = last_activity(core);
        count_busy_times(core);
        close_trace(core, done, done.time);
    }
}

void blocks_run(Timer *timer) {
    for (uint32_t first = 0; first < timer->core_count; first += run_block_cores(timer->run))
        start_next_block(timer, &timer->cores[first]);
    run_event_queue(timer);
    note_hangs(timer);
}

static void copy_next_block(Timer *timer, TimedCore *cores) {
    uint32_t size = run_block_cores(timer->run), first = timer->next_block++ * size;
    Bound start = place_free(timer, cores);
    for (uint32_t i = 0; i < size; i++) {
        TimedCore *core = &cores[i];
        open_trace(core, first + i, start);
        const TraceTimes *times = &timer->playback->timing->traces[core->index];
        memcpy(core->times->busy, times->busy, sizeof times->busy);
        for (Pipe pipe = 0; pipe <= PIPE_FIXP; pipe++)
            core->pipes[pipe].busy_until = timer->playback->traces[core->index].busy_until[pipe];
        close_trace(core, start, timer->playback->traces[core->index].end);
    }
}

void blocks_play_back(Timer *timer) {
    const TraceRecord *records = timer->playback->traces;
    uint32_t size = run_block_cores(timer->run), blocks = run_started_blocks(timer->run);
    uint32_t *timed_below = NEW_ARRAY(timer->scratch, uint32_t, timer->core_count);
    for (uint32_t block = 0; block < blocks; block++)
        if (timer->detailed_blocks[block])
            timed_below[records[block * size].core] = block + 1;
    for (uint32_t block = 0; block < blocks; block++) {
        uint32_t core = records[block * size].core;
        if (timer->playback->timing->traces[block * size].is_leapt_over) {
            timer->next_block++;
        } else if (block < timed_below[core]) {
            start_next_block(timer, &timer->cores[core]);
            run_event_queue(timer);
        } else {
            copy_next_block(timer, &timer->cores[core]);
        }
    }
}
