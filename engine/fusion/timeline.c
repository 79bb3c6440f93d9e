// Times the two queues.
#include "base/i18n.h"
#include "base/text.h"
#include "fusion/clock.h"

#include <inttypes.h>

static const struct {
    const char *name;
    EventKind kind;
    Cost cost; // COST_COUNT if it has none of its own
} TASKS[TASK_KIND_COUNT] = {
    [TASK_KERNEL] = {"kernel", EVENT_WORK, COST_COUNT},
    [TASK_PRELOAD] = {"preload", EVENT_STALL, COST_PRELOAD},
    [TASK_FLUSH_BEFORE] = {"flush-before", EVENT_STALL, COST_FLUSH},
    [TASK_FLUSH_AFTER] = {"flush-after", EVENT_STALL, COST_FLUSH},
    [TASK_BARRIER] = {"barrier", EVENT_SYNC, COST_BARRIER},
    [TASK_FULL_BARRIER] = {"full-barrier", EVENT_SYNC, COST_BARRIER},
    [TASK_SIGNAL] = {"signal", EVENT_SYNC, COST_BARRIER},
    [TASK_WAIT] = {"wait", EVENT_SYNC, COST_COUNT},
    [TASK_NOTIFY] = {"event-notify", EVENT_SYNC, COST_BARRIER},
    [TASK_AWAIT] = {"event-wait", EVENT_SYNC, COST_COUNT},
    [TASK_RESET] = {"event-reset", EVENT_SYNC, COST_COUNT},
};

const char *task_kind_name(TaskKind kind) {
    return TASKS[kind].name;
}

const char *queue_title(Arena *arena, CoreKind queue) {
    return queue == CORE_CUBE ? say(arena, "Cube queue") : say(arena, "Vector queue");
}

static const char *event_name(Arena *arena, uint64_t number) {
    return format_string(arena, number > UINT32_MAX ? "0x%" PRIx64 : "%" PRIu64, number);
}

const char *task_label(Arena *arena, const Fusion *fusion, CoreKind queue, const QueueTask *task) {
    bool is_cube = queue == CORE_CUBE;
    switch (task->kind) {
    case TASK_KERNEL: return fusion->scope.kernels.items[task->kernel].title;
    case TASK_PRELOAD:
        return task->value == UNKNOWN_UNITS
                   ? say(arena, "preload")
                   : say(arena, "preload %s", byte_size(arena, task->value * PRELOAD_UNIT_BYTES));
    case TASK_FLUSH_BEFORE: return say(arena, "flush before");
    case TASK_FLUSH_AFTER: return say(arena, "flush after");
    case TASK_BARRIER: return is_cube ? say(arena, "cube barrier") : say(arena, "vector barrier");
    case TASK_FULL_BARRIER: return say(arena, "full barrier");
    case TASK_SIGNAL: return is_cube ? say(arena, "signal vector") : say(arena, "signal cube");
    case TASK_WAIT: return is_cube ? say(arena, "wait for vector") : say(arena, "wait for cube");
    case TASK_NOTIFY: return say(arena, "send event %s", event_name(arena, task->value));
    case TASK_AWAIT: return say(arena, "wait for event %s", event_name(arena, task->value));
    default: return say(arena, "reset event %s", event_name(arena, task->value));
    }
}

typedef struct {
    uint32_t next;
    FusionMoment ready;
    uint16_t lane;
    Indexes signals; // events
    size_t waits;
    uint64_t *preloaded; // units, by sub-kernel
} Cursor;

typedef struct {
    FusionClock clock;
    Cursor cursors[CORE_KIND_COUNT];
    Map notified,
        sent; // event numbers: to the event that sent it; and whether anything in the scope ever does
} Walk;

static const QueueTask *task_at(const Walk *walk, CoreKind queue) {
    Queue tasks = walk->clock.fusion->queues.of[queue];
    return walk->cursors[queue].next < tasks.count ? &tasks.items[walk->cursors[queue].next] : NULL;
}

static void perform(Walk *walk, CoreKind queue, FusionMoment start, EventKind kind) {
    FusionClock *clock = &walk->clock;
    Cursor *cursor = &walk->cursors[queue];
    const QueueTask *task = task_at(walk, queue);
    Event mark = {.lane = cursor->lane, .kind = kind, .owner = queue, .subject = cursor->next++};
    Cost cost = TASKS[task->kind].cost;
    uint32_t event;
    if (task->kind == TASK_KERNEL && kind != EVENT_BLOCKED) {
        const SubKernel *kernel = &clock->fusion->scope.kernels.items[task->kernel];
        event =
            clock_add_kernel(clock, mark, kernel, start,
                             clock_fetch_microseconds(clock, kernel, queue, cursor->preloaded[task->kernel],
                                                      clock->fusion->copies));
    } else { // a full barrier is a barrier and then a signal
        double length = cost == COST_COUNT
                            ? 0
                            : clock->costs.microseconds[cost] * (1 + (task->kind == TASK_FULL_BARRIER));
        event = clock_add(clock, mark, task_label(clock->arena, clock->fusion, queue, task), start, length);
    }
    if (task->kind == TASK_PRELOAD && task->kernel != NONE)
        cursor->preloaded[task->kernel] = task->value;
    if (task->kind == TASK_SIGNAL)
        LIST_ADD(clock->arena, cursor->signals, event);
    if (task->kind == TASK_NOTIFY)
        map_put(clock->arena, &walk->notified, task->value, event);
    cursor->ready = clock_after(clock, event, kind == EVENT_SYNC ? REASON_BARRIER : REASON_IN_ORDER);
}

static FusionMoment across(FusionMoment moment) {
    return (FusionMoment){moment.time, moment.cause, REASON_CROSS_CORE};
}

// Both queues take part in a full barrier and in a mixed kernel, whose halves soon meet at their own flags.
static bool step_together(Walk *walk, const QueueTask *task, EventKind kind) {
    const QueueTask *cube = task_at(walk, CORE_CUBE), *vector = task_at(walk, CORE_VECTOR);
    if (!cube || !vector || cube->kind != vector->kind ||
        (task->kind == TASK_KERNEL && cube->kernel != vector->kernel))
        return false;
    FusionMoment on_cube = walk->cursors[CORE_CUBE].ready, on_vector = walk->cursors[CORE_VECTOR].ready;
    perform(walk, CORE_CUBE, later_of(on_cube, across(on_vector)), kind);
    perform(walk, CORE_VECTOR, later_of(on_vector, across(on_cube)), kind);
    return true;
}

// False if the queue has ended, or must wait for the other.
static bool step(Walk *walk, CoreKind queue) {
    const Fusion *fusion = walk->clock.fusion;
    const QueueTask *task = task_at(walk, queue);
    if (!task)
        return false;
    Cursor *cursor = &walk->cursors[queue], *other = &walk->cursors[other_kind(queue)];
    EventKind kind = TASKS[task->kind].kind;
    if (task->kind == TASK_KERNEL
            ? is_mixed(&fusion->scope.kernels.items[task->kernel])
            : task->kind == TASK_FULL_BARRIER && fusion->queues.of[other_kind(queue)].count)
        return step_together(walk, task, kind);
    FusionMoment start = cursor->ready;
    if (task->kind == TASK_WAIT) {
        if (cursor->waits == other->signals.count)
            return false;
        start = later_of(start,
                         clock_after(&walk->clock, other->signals.items[cursor->waits++], REASON_CROSS_CORE));
    } else if (task->kind == TASK_AWAIT && map_get(&walk->sent, task->value) == NONE) {
        kind = EVENT_UNKNOWN;
    } else if (task->kind == TASK_AWAIT) {
        if (map_get(&walk->notified, task->value) == NONE)
            return false;
        start =
            later_of(start, clock_after(&walk->clock, map_get(&walk->notified, task->value), REASON_POLL));
    }
    perform(walk, queue, start, kind);
    return true;
}

static void begin_queue(Walk *walk, CoreKind queue) {
    Arena *arena = walk->clock.arena;
    const Fusion *fusion = walk->clock.fusion;
    Cursor *cursor = &walk->cursors[queue];
    cursor->ready.cause = NONE;
    if (fusion->queues.of[queue].count == 0)
        return;
    cursor->lane = clock_add_kernel_lane(&walk->clock, say(arena, "Queues"), queue);
    cursor->preloaded = NEW_ARRAY(arena, uint64_t, fusion->scope.kernels.count);
    LIST_EACH (task, fusion->queues.of[queue])
        if (task->kind == TASK_NOTIFY)
            map_put(arena, &walk->sent, task->value, 0);
}

// A blocked task is drawn past the end of all else.
static bool mark_blocked(Walk *walk) {
    Schedule *schedule = walk->clock.schedule;
    double end = MAX(walk->cursors[CORE_CUBE].ready.time, walk->cursors[CORE_VECTOR].ready.time);
    bool hangs = false;
    for (CoreKind queue = 0; queue < CORE_KIND_COUNT; queue++) {
        if (task_at(walk, queue)) {
            perform(walk, queue, walk->cursors[queue].ready, EVENT_BLOCKED);
            LIST_LAST(schedule->events).end = end;
            hangs = true;
        }
    }
    return hangs;
}

Schedule *fusion_schedule(Arena *arena, Fusion *fusion, FusionCosts costs) {
    Schedule *schedule = schedule_new(arena, "fused", say(arena, "Fused"), BASIS_ASSUMED, fusion->chip->mhz);
    Walk walk = {{arena, fusion, costs, schedule}};
    for (CoreKind queue = 0; queue < CORE_KIND_COUNT; queue++)
        begin_queue(&walk, queue);
    while (step(&walk, CORE_CUBE) || step(&walk, CORE_VECTOR))
        continue;
    fusion->hangs = mark_blocked(&walk);
    schedule_finish(arena, schedule);
    LIST_EACH (event, schedule->events) // of a stall for code and its kernel, the kernel comes last
        fusion->queues.of[event->owner].items[event->subject].event =
            (uint32_t)(event - schedule->events.items);
    return schedule;
}

uint32_t *fusion_kernel_events(Arena *arena, const Fusion *fusion) {
    uint32_t *events = new_unset_indexes(arena, fusion->scope.kernels.count);
    for (CoreKind queue = 0; queue < CORE_KIND_COUNT; queue++)
        LIST_EACH (task, fusion->queues.of[queue])
            if (task->kind == TASK_KERNEL)
                events[task->kernel] = MIN(events[task->kernel], task->event);
    return events;
}
