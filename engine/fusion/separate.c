// The same kernels launched one by one. Kernels of different streams overlap if they need different cores.
#include "base/i18n.h"
#include "fusion/clock.h"

typedef struct {
    FusionClock clock;
    uint16_t lanes[CORE_KIND_COUNT], gap_lane;
    FusionMoment free[CORE_KIND_COUNT];
    FusionMoment *ends; // by sub-kernel
} Launcher;

static void launch(Launcher *launcher, uint32_t index) {
    FusionClock *clock = &launcher->clock;
    const SubKernel *kernel = &clock->fusion->scope.kernels.items[index];
    FusionMoment start = {0, NONE};
    LIST_EACH (need, kernel->needs)
        if (need->kernel != NONE)
            start = later_of(start, launcher->ends[need->kernel]);
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        if (kernel->per_block[kind])
            start = later_of(start, launcher->free[kind]);
    Event mark = {.lane = launcher->gap_lane, .kind = EVENT_STALL, .owner = OWNER_SEPARATE, .subject = index};
    if (start.cause != NONE)
        start = clock_after(clock,
                            clock_add(clock, mark, say(clock->arena, "launch gap"), start,
                                      clock->costs.microseconds[COST_LAUNCH_GAP]),
                            REASON_OVERHEAD);
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++) {
        if (!kernel->per_block[kind])
            continue;
        mark.lane = launcher->lanes[kind];
        mark.kind = EVENT_WORK;
        uint32_t event =
            clock_add_kernel(clock, mark, kernel, start, clock_fetch_microseconds(clock, kernel, kind, 0, 1));
        launcher->free[kind] = clock_after(clock, event, REASON_CORE_BUSY);
        launcher->ends[index] = later_of(launcher->ends[index], clock_after(clock, event, REASON_DEPENDENCY));
    }
}

Schedule *separate_schedule(Arena *arena, const Fusion *fusion) {
    const char *title = say(arena, "Separate launches"), *group = say(arena, "Launches");
    Schedule *schedule = schedule_new(arena, "separate", title, BASIS_ASSUMED, fusion->chip->mhz);
    Launcher launcher = {{arena, fusion, fusion->costs, schedule},
                         .ends = NEW_ARRAY(arena, FusionMoment, fusion->scope.kernels.count)};
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        if (fusion->queues.of[kind].count)
            launcher.lanes[kind] = clock_add_kernel_lane(&launcher.clock, group, kind);
    launcher.gap_lane = schedule_add_lane(arena, schedule, group, say(arena, "Gaps"), PIPE_NONE);
    LIST_EACH (index, fusion->order)
        launch(&launcher, *index);
    schedule_finish(arena, schedule);
    return schedule;
}
