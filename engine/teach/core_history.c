#include "teach/core_history.h"

#include <string.h>

// The event of each operation that was seen to issue, or NONE.
static uint32_t *index_events(Arena *scratch, CoreHistory *history) {
    const Schedule *schedule = history->model->timing->schedule;
    const Run *run = history->model->run;
    size_t count = history->issues.op_steps.count;
    uint32_t *events = NEW_ARRAY(scratch, uint32_t, count + 1);
    memset(events, 0xff, count * sizeof *events);
    LIST_EACH (event, schedule->events) {
        if (event->owner != history->trace)
            continue;
        history->end = MAX(history->end, (int64_t)event->end);
        if (event->kind == EVENT_SUMMARY)
            history->detail_end = MIN(history->detail_end, (int64_t)event->start);
        else if (event->subject < run->traces.items[event->owner].ops.count &&
                 place_rank(run, event_place(event)) < count)
            events[place_rank(run, event_place(event))] = (uint32_t)(event - schedule->events.items);
    }
    LIST_EACH (gap, schedule->gaps)
        if (gap->start >= (double)history->start && gap->start < (double)history->end)
            history->detail_end = MIN(history->detail_end, (int64_t)gap->start);
    return events;
}

static void note_flag(Arena *arena, CoreHistory *history, const OpCost *cost, int64_t time) {
    FlagHistory used = {.producer = cost->flag / FLAG_NUMBERS / FLAG_PIPES,
                        .consumer = cost->flag / FLAG_NUMBERS % FLAG_PIPES,
                        .number = cost->flag % FLAG_NUMBERS};
    size_t index = 0;
    for (; index < history->flags.count; index++) {
        const FlagHistory *known = &history->flags.items[index];
        if (flag_index(known->producer, known->consumer, known->number) == cost->flag)
            break;
    }
    if (index == history->flags.count)
        LIST_ADD(arena, history->flags, used);
    FlagHistory *flag = &history->flags.items[index];
    StayTimes *times = cost->action == ACTION_SET ? &flag->sets : &flag->waits;
    if (time != NEVER)
        LIST_ADD(arena, *times, time);
}

static void add_stay(Arena *arena, CoreHistory *history, const OpCost *cost, Stay stay) {
    const Event *event =
        stay.event == NONE ? NULL : &history->model->timing->schedule->events.items[stay.event];
    stay.start = stay.end = NEVER;
    if (event && event->kind != EVENT_BLOCKED) {
        stay.start = (int64_t)event->start;
        stay.end = (int64_t)event->end;
        LIST_ADD(arena, history->moments, stay.start);
        LIST_ADD(arena, history->moments, stay.end);
    }
    stay.works = cost->action >= ACTION_WORK && cost->action <= ACTION_WRITE;
    stay.waits = !stay.works && cost->action != ACTION_SET && cost->action != ACTION_CROSS_SET &&
                 cost->action != ACTION_UNLOCK;
    Stays *stays = &history->pipes[cost->pipe];
    stay.cleared = stays->count ? MAX(LIST_LAST(*stays).cleared, stay.end) : stay.end;
    LIST_ADD(arena, *stays, stay);
    if (cost->action == ACTION_SET || cost->action == ACTION_WAIT)
        note_flag(arena, history, cost, stay.end);
}

static int compare_times(const void *a, const void *b) {
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static int compare_flags(const void *a, const void *b) {
    const FlagHistory *left = a, *right = b;
    return COMPARE(flag_index(left->producer, left->consumer, left->number),
                   flag_index(right->producer, right->consumer, right->number));
}

CoreHistory core_history_make(Arena *arena, const KernelModel *model, uint32_t trace) {
    const TraceTimes *times = &model->timing->traces[trace];
    CoreHistory history = {model,
                           trace,
                           (int64_t)times->start,
                           (int64_t)MAX(times->start, times->end),
                           NEVER,
                           issue_log_make(arena, model, trace)};
    Arena *scratch = arena_new(arena);
    const uint32_t *events = index_events(scratch, &history);
    const OpCost *costs = costs_of_ops(scratch, model->run, &model->options);
    const bool lacks_events = history.detail_end != NEVER;
    Place place = {trace};
    for (size_t rank = 0; rank < history.issues.op_steps.count;
         rank++, place = place_after(model->run, place)) {
        Stay stay = {place, events[rank], history.issues.op_steps.items[rank]};
        const OpCost *cost = &costs[model->run->traces.items[trace].ops.items[place.position]];
        if (cost->action == ACTION_NOTHING || cost->action == ACTION_SETTING)
            continue;
        if (lacks_events && stay.event == NONE) {
            history.detail_end = MIN(history.detail_end, issue_log_at(&history.issues, stay.step).time);
            break;
        }
        add_stay(arena, &history, cost, stay);
    }
    arena_free(scratch);
    LIST_ADD(arena, history.moments, history.start);
    LIST_ADD(arena, history.moments, history.end);
    LIST_SORT(arena, history.moments, compare_times);
    LIST_SORT(arena, history.flags, compare_flags);
    return history;
}

CoreMoment moment_at_time(const CoreHistory *history, int64_t time) {
    return (CoreMoment){issue_log_count_by(&history->issues, time), time};
}

CoreMoment moment_at_step(const CoreHistory *history, uint64_t step) {
    step = MIN(step, history->issues.count);
    return (CoreMoment){step, step ? issue_log_at(&history->issues, step - 1).time : history->start};
}

bool moment_is_leapt_over(const CoreHistory *history, CoreMoment moment) {
    const KernelModel *model = history->model;
    return model->timing->schedule->gaps.count && model->outcome == OUTCOME_ENDS &&
           moment.step == history->issues.count &&
           moment.step < model->run->traces.items[history->trace].instructions;
}

Stays core_history_queue(Arena *arena, const CoreHistory *history, Pipe pipe, CoreMoment moment) {
    Stays all = history->pipes[pipe], queue = {0};
    size_t low = 0, high = all.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (all.items[middle].cleared <= moment.time)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < all.count && all.items[low].step < moment.step; low++)
        if (all.items[low].end > moment.time)
            LIST_ADD(arena, queue, all.items[low]);
    return queue;
}

size_t times_up_to(StayTimes times, int64_t time) {
    size_t low = 0, high = times.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (times.items[middle] <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t flag_level(const FlagHistory *flag, int64_t time) {
    size_t sets = times_up_to(flag->sets, time);
    return sets - MIN(sets, times_up_to(flag->waits, time));
}
