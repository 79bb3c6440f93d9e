// A last wave of blocks leaves most cores idle, or one core works much longer than the others of its kind.
// Another split is another execution, so there is no what-if.
#include "findings/rule.h"

enum { MIN_CYCLES = 5000 };
static const double MIN_RATIO = 1.25;

typedef struct {
    double cycles;
    uint32_t last_trace;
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
        *load = (Load){load->cycles + times->end - times->start, trace};
    }
    return loads;
}

// At least 1, which marks it as simulated.
static double gain_down_to(const Checks *checks, double cycles) {
    return MAX(checks->model->timing->schedule->cycles - MAX(cycles, checks->floor->cycles), 1);
}

// The gain takes all the work to go at the rate of the full waves. False if the last wave is not the cause.
static bool check_last_wave(Checks *checks) {
    const Run *run = checks->run;
    uint32_t resident = run_resident_blocks(run), last = run->blocks % resident, full = run->blocks - last;
    if (last == 0 || 2 * last > resident)
        return false;
    double busy = 0;
    for (uint32_t block = 0; block < full; block++) {
        const TraceTimes *times = &checks->model->timing->traces[(size_t)block * run_block_cores(run)];
        double end = 0;
        for (uint32_t core = 0; core < run_block_cores(run); core++)
            end = MAX(end, times[core].end);
        busy += end - times->start;
    }
    Arena *arena = checks->arena;
    FindingBuilder *builder = finding_advice(
        checks, "unbalanced-cores",
        say(arena,
            "The chip runs %u blocks at a time, so the last wave of the %u has only %u, and most cores idle.",
            resident, run->blocks, last),
        say(arena,
            "Make the block count a multiple of the number of cores, such as %u, and share the work evenly. "
            "%s",
            full, remedy_text(arena, checks->authorship, REMEDY_SET_BLOCKS)));
    builder->finding.count = resident - last;
    builder->finding.gain_cycles = gain_down_to(checks, busy / full * run->blocks / resident);
    return true;
}

// False if these cores are balanced, or do not decide the launch's time.
static bool check_kind(Checks *checks, CoreKind kind) {
    Loads loads = loads_of(checks, kind);
    if (loads.count == 0)
        return false;
    const Load *most = loads.items;
    double mean = 0;
    LIST_EACH (load, loads) {
        mean += load->cycles / (double)loads.count;
        most = load->cycles > most->cycles ? load : most;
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
        say(arena, "Spread the remainder of the tiling over all blocks, and move one-off work out of a "
                   "single block."));
    builder->finding.gain_cycles =
        gain_down_to(checks, checks->model->timing->schedule->cycles - most->cycles + mean);
    builder->finding.count = 1;
    return true;
}

static void finish(Checks *checks, void *state) {
    (void)state;
    if (!checks->model->launch->blocks_assumed && !check_last_wave(checks) && !check_kind(checks, CORE_CUBE))
        check_kind(checks, CORE_VECTOR);
}

const Rule UNBALANCED_CORES_RULE = {.is_advice = true, .finish = finish};
