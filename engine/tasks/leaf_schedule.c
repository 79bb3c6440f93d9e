#include "tasks/leaf_timing.h"

#include "base/i18n.h"

static const struct {
    const char *name, *lane;
    Pipe pipe;
} PIPES[TILE_PIPE_COUNT] = {
    [TILE_PIPE_ALLOCATE_UB] = {"VECTOR_BMU", "UB", PIPE_NONE},
    [TILE_PIPE_ALLOCATE_L1] = {"CUBE_BMU_L1", "L1", PIPE_NONE},
    [TILE_PIPE_ALLOCATE_L0A] = {"CUBE_BMU_L0A", "L0A", PIPE_NONE},
    [TILE_PIPE_ALLOCATE_L0B] = {"CUBE_BMU_L0B", "L0B", PIPE_NONE},
    [TILE_PIPE_ALLOCATE_L0C] = {"CUBE_BMU_L0C", "L0C", PIPE_NONE},
    [TILE_PIPE_MTE_IN] = {"MTE_IN", "MTE2", PIPE_MTE2},
    [TILE_PIPE_MTE1] = {"MTE1", "MTE1", PIPE_MTE1},
    [TILE_PIPE_VECTOR_ALU] = {"VECTOR_ALU", "VECTOR", PIPE_VECTOR},
    [TILE_PIPE_CUBE] = {"CUBE", "CUBE", PIPE_CUBE},
    [TILE_PIPE_MTE_OUT] = {"MTE_OUT", "MTE3", PIPE_MTE3},
    [TILE_PIPE_S] = {"PIPE_S", "SCALAR", PIPE_SCALAR},
    [TILE_PIPE_SIM_CALL] = {"SIM_CALL", "FLOWCTRL", PIPE_FLOWCTRL},
    [TILE_PIPE_FIX] = {"PIPE_FIX", "FIXP", PIPE_FIXP},
    [TILE_PIPE_UNKNOWN] = {"UNKNOWN", "?", PIPE_NONE},
};

const char *tile_pipe_name(TilePipe pipe) {
    return PIPES[pipe].name;
}

Pipe tile_pipe_in_hardware(TilePipe pipe) {
    return PIPES[pipe].pipe;
}

// The core's pipes come first, and its allocators below them.
static void add_lanes(Arena *arena, const LeafTiming *timing, Schedule *schedule,
                      uint16_t lanes[TILE_PIPE_COUNT]) {
    size_t ops = timing->function->ops.count;
    bool used[TILE_PIPE_COUNT] = {0};
    for (size_t i = 0; i < ops + timing->function->tiles.count; i++)
        used[timing->steps[i].pipe] |= i < ops || timing->steps[i].ran;
    for (size_t i = 0; i < TILE_PIPE_COUNT; i++) {
        TilePipe pipe = (TilePipe)((i + TILE_PIPE_MTE_IN) % TILE_PIPE_COUNT);
        const char *group = pipe < TILE_PIPE_MTE_IN ? translate(arena, N_("Allocators"))
                            : timing->uses_cube     ? "AIC"
                                                    : "AIV";
        if (used[pipe])
            lanes[pipe] = schedule_add_lane(arena, schedule, group, PIPES[pipe].lane, PIPES[pipe].pipe);
    }
}

Schedule *leaf_schedule(Arena *arena, const LeafTiming *timing, double mhz) {
    Schedule *schedule = schedule_new(arena, "modelled", say(arena, "Tile-op model"), BASIS_MODELLED, mhz);
    schedule->note =
        say(arena, "PyPTO's tile-op model orders operations by their tiles alone, and loads never overlap.");
    uint16_t lanes[TILE_PIPE_COUNT] = {0};
    add_lanes(arena, timing, schedule, lanes);
    uint32_t ops = (uint32_t)timing->function->ops.count,
             steps = ops + (uint32_t)timing->function->tiles.count;
    uint32_t *events = NEW_ARRAY(arena, uint32_t, steps);
    const char *allocate = say(arena, "allocate");
    for (uint32_t i = 0; i < steps; i++) {
        const LeafStep *step = &timing->steps[i];
        if (i >= ops && !step->ran)
            continue;
        Event event = schedule_event(arena, schedule, lanes[step->pipe],
                                     i < ops ? timing->function->ops.items[i].opcode : allocate,
                                     (double)(step->ran ? step->start : timing->cycles),
                                     (double)(step->ran ? step->end : timing->cycles));
        event.subject = i;
        event.reason = step->ran ? step->reason : REASON_DEPENDENCY;
        event.kind = !step->ran         ? EVENT_BLOCKED
                     : i >= ops         ? EVENT_SYNC
                     : step->is_unknown ? EVENT_UNKNOWN
                                        : EVENT_WORK;
        events[i] = schedule_add(arena, schedule, event);
    }
    LIST_EACH (event, schedule->events)
        if (timing->steps[event->subject].cause != NONE)
            event->cause = events[timing->steps[event->subject].cause];
    schedule->cycles = (double)timing->cycles;
    schedule_finish(arena, schedule);
    return schedule;
}
