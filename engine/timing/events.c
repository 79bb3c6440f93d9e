// Writes the schedule. The scalar lane is cut into stretches at each pause and each issue of pipe work.
#include "base/i18n.h"
#include "timing/state.h"

static const Pipe LANES[CORE_KIND_COUNT][7] = {
    [CORE_CUBE] = {PIPE_SCALAR, PIPE_MTE2, PIPE_MTE1, PIPE_CUBE, PIPE_FIXP, PIPE_MTE3, PIPE_NONE},
    [CORE_VECTOR] = {PIPE_SCALAR, PIPE_MTE2, PIPE_VECTOR, PIPE_MTE3, PIPE_NONE},
};

// A chip with one kind of core has all the pipes in it.
static uint32_t other_working_pipes(const Timer *timer) {
    uint32_t pipes = 0;
    if (!timer->run->cores_per_block[CORE_CUBE] || !timer->run->cores_per_block[CORE_VECTOR])
        for (size_t i = 0; i < timer->run->ops.count; i++)
            if (timer->costs[i].action >= ACTION_WORK && timer->costs[i].action <= ACTION_WRITE)
                pipes |= 1U << timer->costs[i].pipe;
    return pipes;
}

static void add_lanes(Timer *timer, TimedCore *core, const char *group, uint32_t other_pipes) {
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        core->lanes[pipe] = NONE;
    for (const Pipe *pipe = LANES[core->kind]; *pipe != PIPE_NONE; pipe++)
        core->lanes[*pipe] =
            schedule_add_lane(timer->arena, timer->timing->schedule, group, pipe_name(*pipe), *pipe);
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        if (other_pipes >> pipe & 1 && core->lanes[pipe] == NONE)
            core->lanes[pipe] =
                schedule_add_lane(timer->arena, timer->timing->schedule, group, pipe_name(pipe), pipe);
}

void events_add_lanes(Timer *timer) {
    uint32_t other_pipes = other_working_pipes(timer), numbers[CORE_KIND_COUNT] = {0};
    for (TimedCore *core = timer->cores; core < timer->cores + timer->core_count; core++) {
        uint32_t number = numbers[core->kind]++;
        add_lanes(timer, core,
                  core->kind == CORE_CUBE ? say(timer->arena, "cube core %u", number)
                                          : say(timer->arena, "vector core %u", number),
                  other_pipes);
    }
    Names *labels = &timer->timing->schedule->labels;
    timer->scalar_label = names_add(timer->arena, labels, say(timer->arena, "scalar code"));
    timer->miss_label = names_add(timer->arena, labels, say(timer->arena, "cache miss"));
}

static uint32_t label_of_instruction(Timer *timer, uint32_t code_index) {
    const Program *program = timer->run->program;
    if (!timer->instruction_labels[code_index])
        timer->instruction_labels[code_index] =
            1 + names_add(timer->arena, &timer->timing->schedule->labels,
                          instruction_name(timer->scratch, program->family, &program->code[code_index]));
    return timer->instruction_labels[code_index] - 1;
}

static Event event_at(const TimedCore *core, Pipe pipe, EventKind kind, Bound start, int64_t end) {
    return (Event){(double)start.time,
                   (double)end,
                   .cause = start.event,
                   .address = NONE,
                   .owner = core->index,
                   .subject = NONE,
                   .lane = (uint16_t)core->lanes[pipe],
                   .kind = kind,
                   .reason = start.reason};
}

static uint32_t add_named(TimedCore *core, Event event, const char *label) {
    Timer *timer = core->timer;
    event.label = names_add(timer->arena, &timer->timing->schedule->labels, label);
    return schedule_add(timer->arena, timer->timing->schedule, event);
}

void events_open_summary(TimedCore *core, Bound start) {
    core->is_detailed = false;
    if (core->timer->options->event_budget)
        core->summary = add_named(core, event_at(core, PIPE_SCALAR, EVENT_SUMMARY, start, start.time),
                                  say(core->timer->scratch, "totals only"));
}

static uint32_t add(TimedCore *core, Event event, uint32_t code_index) {
    Timer *timer = core->timer;
    event.address = (uint32_t)program_address(timer->run->program, code_index);
    return schedule_add(timer->arena, timer->timing->schedule, event);
}

uint32_t events_add_detail(TimedCore *core, Pipe pipe, EventKind kind, Place place, Bound start,
                           int64_t end) {
    if (core->lanes[pipe] == NONE)
        return start.event;
    uint32_t code_index = core->timer->run->ops.items[core->trace->ops.items[place.position]].code_index;
    Event event = event_at(core, pipe, kind, start, end);
    event.label = label_of_instruction(core->timer, code_index);
    event.subject = place.position;
    event.instance = place.instance;
    return add(core, event, code_index);
}

uint32_t events_open_stretch(TimedCore *core) {
    Event event = event_at(core, PIPE_SCALAR, EVENT_WORK, core->stretch_cause, core->stretch_cause.time);
    event.label = core->timer->scalar_label;
    return core->stretch =
               add(core, event, MIN(core->stretch_code_index, core->timer->run->program->code_words - 1));
}

// Detail ends here for a block that alone has more events than are kept.
static void check_budget(TimedCore *core) {
    if (core->timer->timing->schedule->events.count < core->timer->options->event_budget)
        return;
    events_open_summary(core, core->stretch_cause);
    core->timer->is_cut_short = true;
}

void events_close_stretch(TimedCore *core, int64_t time) {
    if (core->stretch != NONE || time > core->stretch_cause.time) {
        uint32_t stretch = events_stretch(core);
        core->timer->timing->schedule->events.items[stretch].end = (double)time;
        core->stretch_cause = (Bound){time, stretch, REASON_IN_ORDER};
        core->stretch = NONE;
        core->stretch_code_index = scalar_code_index(core);
        check_budget(core);
    }
    core->stretch_cause.time = time;
}

void events_add_pause(TimedCore *core, int64_t from, Bound until, uint32_t position) {
    events_close_stretch(core, from);
    if (!core->is_detailed)
        return;
    if (position != NONE) {
        until.event =
            events_add_detail(core, PIPE_SCALAR, EVENT_SYNC, scalar_place(core, position), until, until.time);
        until.reason = REASON_IN_ORDER;
    } else if (until.reason == REASON_CACHE_MISS) {
        Event event = event_at(core, PIPE_SCALAR, EVENT_STALL, core->stretch_cause, until.time);
        event.label = core->timer->miss_label;
        event.reason = event.reason == REASON_CORE_BUSY ? REASON_CORE_BUSY : REASON_CACHE_MISS;
        until = (Bound){until.time, add(core, event, scalar_code_index(core)), REASON_IN_ORDER};
    }
    core->stretch_cause = until;
}

static void summarise_pipes(TimedCore *core, int64_t end) {
    Event summary = core->timer->timing->schedule->events.items[core->summary];
    core->timer->timing->schedule->events.items[core->summary].end = (double)end;
    for (Pipe pipe = PIPE_VECTOR; pipe <= PIPE_FIXP; pipe++) {
        if (core->lanes[pipe] != NONE && (double)core->pipes[pipe].busy_until > summary.start) {
            summary.lane = (uint16_t)core->lanes[pipe];
            summary.end = (double)core->pipes[pipe].busy_until;
            schedule_add(core->timer->arena, core->timer->timing->schedule, summary);
        }
    }
}

uint32_t events_finish_block(TimedCore *core, Bound done, int64_t end) {
    if (!core->is_detailed) {
        if (core->summary != NONE)
            summarise_pipes(core, end);
        return core->summary;
    }
    if (end == done.time)
        return done.event;
    Event event = event_at(core, PIPE_SCALAR, EVENT_STALL, done, end);
    event.reason = REASON_OVERHEAD;
    return add_named(core, event, say(core->timer->scratch, "core exit"));
}

void events_consider_zoom(TimedCore *core) {
    int64_t now = core->scalar.times.now;
    if ((double)leaps_time(core->timer->leaps, now) < core->timer->options->zoom->start)
        return;
    summarise_pipes(core, now);
    core->awaits_zoom = false;
    core->is_detailed = core->times->has_events = true;
    core->stretch_cause = (Bound){now, core->summary, REASON_IN_ORDER};
    core->stretch_code_index = scalar_code_index(core);
}

static void mark_gap(Timer *timer, Gap gap, const bool *has_detail) {
    Schedule *schedule = timer->timing->schedule;
    const char *label = say(timer->scratch, "%s cycles like those before",
                            grouped(timer->scratch, (uint64_t)(gap.end - gap.start)));
    for (size_t lane = 0; lane < schedule->lanes.count; lane++) {
        if (!has_detail[lane])
            continue;
        Event event = schedule_event(timer->arena, schedule, (uint16_t)lane, label, gap.start, gap.end);
        event.kind = EVENT_SUMMARY;
        schedule_add(timer->arena, schedule, event);
    }
}

void events_add_gaps(Timer *timer) {
    Schedule *schedule = timer->timing->schedule;
    bool *has_detail = NEW_ARRAY(timer->scratch, bool, schedule->lanes.count);
    LIST_EACH (event, schedule->events) {
        double start = (double)leaps_time(timer->leaps, (int64_t)event->start);
        bool spans_gaps = event->kind == EVENT_SUMMARY || event->kind == EVENT_BLOCKED;
        event->end = spans_gaps ? (double)leaps_time(timer->leaps, (int64_t)event->end)
                                : event->end + start - event->start;
        event->start = start;
        has_detail[event->lane] |= event->kind == EVENT_WORK;
    }
    LIST_EACH (leap, timer->leaps) {
        double end = (double)(leap->time + leap->all_cycles);
        Gap gap = {(double)leaps_time(timer->leaps, leap->sample_start), end - (double)leap->cycles, end};
        LIST_ADD(timer->arena, schedule->gaps, gap);
        if (schedule->events.count)
            mark_gap(timer, gap, has_detail);
    }
    schedule_weigh_gaps(timer->arena, schedule);
}
