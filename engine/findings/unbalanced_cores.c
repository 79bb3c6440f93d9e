// One core works much longer than the others of its kind. Another split is another execution, so there is no
// what-if.
#include "findings/rule.h"

enum { MIN_CYCLES = 5000 };
static const double MIN_RATIO = 1.25;

typedef struct {
    double cycles;
    uint32_t last_trace, blocks;
} Load;

typedef LIST(Load) Loads;

static Loads loads_of(Checks *checks, CoreKind kind) {
    Loads loads = {0};
    Map by_lane = {0};
    for (uint32_t trace = 0; trace < checks->run->traces.count; trace++) {
        const TraceTimes *times = &checks->model->timing->traces[trace];
        if (checks->run->traces.items[trace].kind != kind)
            continue;
        size_t index = map_get(&by_lane, times->first_lane);
        if (index >= loads.count) {
            index = loads.count;
            map_put(checks->scratch, &by_lane, times->first_lane, (uint32_t)index);
            LIST_ADD(checks->scratch, loads, (Load){0});
        }
        Load *load = &loads.items[index];
        *load = (Load){load->cycles + times->end - times->start, trace, load->blocks + 1};
    }
    return loads;
}

// False if these cores are balanced, or do not decide the launch's time.
static bool check_kind(Checks *checks, CoreKind kind) {
    Loads loads = loads_of(checks, kind);
    if (loads.count == 0)
        return false;
    const Load *most = loads.items, *least = loads.items;
    double mean = 0;
    LIST_EACH (load, loads) {
        mean += load->cycles / (double)loads.count;
        most = load->cycles > most->cycles ? load : most;
        least = load->cycles < least->cycles ? load : least;
    }
    if (most->cycles < MIN_RATIO * mean || most->cycles - mean < MIN_CYCLES ||
        most->cycles * MIN_RATIO < checks->model->timing->schedule->cycles)
        return false;
    Arena *arena = checks->arena;
    const char *name = trace_name(arena, checks->run, &checks->run->traces.items[most->last_trace]);
    FindingBuilder *builder = finding_advice(
        checks, "unbalanced-cores",
        say(arena, "The core that runs %s works for %s cycles, while the mean of its kind is %s.", name,
            grouped(arena, (uint64_t)most->cycles), grouped(arena, (uint64_t)mean)),
        most->blocks > least->blocks
            ? say(arena,
                  "Make the block count a multiple of the number of cores, so that the last wave is full.")
            : say(arena, "Spread the remainder of the tiling over all blocks, and move one-off work out of a "
                         "single block."));
    builder->finding.count = 1;
    return true;
}

static void finish(Checks *checks, void *state) {
    (void)state;
    if (!checks->model->launch->blocks_assumed && !check_kind(checks, CORE_CUBE))
        check_kind(checks, CORE_VECTOR);
}

const Rule UNBALANCED_CORES_RULE = {.is_advice = true, .finish = finish};
