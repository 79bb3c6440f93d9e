#include "fusion/clock.h"

#include "base/failure.h"
#include "base/i18n.h"

static const double LIMIT_CYCLES = 1e15;

FusionMoment later_of(FusionMoment a, FusionMoment b) {
    return b.time > a.time ? b : a;
}

FusionMoment clock_after(const FusionClock *clock, uint32_t event, Reason reason) {
    return (FusionMoment){clock->schedule->events.items[event].end, event, reason};
}

uint32_t clock_add(FusionClock *clock, Event mark, const char *label, FusionMoment start,
                   double microseconds) {
    Event event = schedule_event(clock->arena, clock->schedule, mark.lane, label, start.time,
                                 start.time + microseconds * clock->schedule->mhz);
    if (event.end > LIMIT_CYCLES)
        fail_as(clock->arena, FAILURE_LIMIT,
                "with these costs the kernels take more than the limit of 10^15 cycles");
    event.kind = mark.kind;
    event.owner = mark.owner;
    event.subject = mark.subject;
    event.cause = start.cause;
    event.reason = mark.kind == EVENT_STALL ? REASON_OVERHEAD : start.reason;
    return schedule_add(clock->arena, clock->schedule, event);
}

double clock_fetch_microseconds(const FusionClock *clock, const SubKernel *kernel, CoreKind queue,
                                uint64_t preloaded, uint32_t copies) {
    uint64_t units = MAX(divide_up(kernel->code_bytes[queue], PRELOAD_UNIT_BYTES), 1);
    uint64_t sharing = divide_up((uint64_t)kernel->blocks * kernel->per_block[queue], copies);
    return (double)(units - MIN(units, preloaded)) * clock->costs.microseconds[COST_MISS] +
           (double)(sharing - 1) * clock->costs.microseconds[COST_CONTENTION];
}

uint32_t clock_add_kernel(FusionClock *clock, Event mark, const SubKernel *kernel, FusionMoment start,
                          double fetch) {
    if (fetch > 0) {
        Event stall = mark;
        stall.kind = EVENT_STALL;
        start = clock_after(clock, clock_add(clock, stall, say(clock->arena, "fetching code"), start, fetch),
                            REASON_CACHE_MISS);
    }
    return clock_add(clock, mark, kernel->title, start, kernel->microseconds);
}

uint16_t clock_add_kernel_lane(FusionClock *clock, const char *group, CoreKind queue) {
    const char *name = queue == CORE_CUBE ? say(clock->arena, "Cube") : say(clock->arena, "Vector");
    return schedule_add_lane(clock->arena, clock->schedule, group, name, queue_pipe(queue));
}
