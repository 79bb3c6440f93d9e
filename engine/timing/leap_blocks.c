// A wave is as many blocks as run at once. When waves of blocks that are alike start at even intervals, whole
// waves are left out.
#include "timing/leaps.h"

#include <math.h>

static const double MOST_WAVER = 0.001; // from a straight line, as a share of the sample's time
enum { FEWEST_SAMPLED_WAVES = 4, WAVES_AFTER = 2 };

typedef struct Wave {
    double start; // the mean of its blocks', by the launch's clock
    int64_t last_start;
    uint64_t filled_bytes;
    bool has_room;
} Wave;

// A pattern of blocks counts if a wave holds it whole.
static uint32_t waves_alike_from(const Run *run, uint32_t first) {
    uint32_t resident = run_resident_blocks(run), end = first + resident;
    while (end < run_started_blocks(run) && blocks_work_alike(run, end, end - resident))
        end++;
    return (end - first) / resident;
}

static bool is_straight(const Timer *timer, const Wave *first, const Wave *last) {
    double span = last->start - first->start, slope = span / (double)(last - first);
    for (const Wave *wave = first; wave < last; wave++)
        if (fabs(wave->start - first->start - slope * (double)(wave - first)) >
            leap_tolerance(timer, MOST_WAVER) * span)
            return false;
    return first->has_room == last->has_room && span > 0;
}

static uint64_t touch_waves(Timer *timer, const void *user, uint64_t first, uint64_t end) {
    (void)user;
    uint64_t touched = 0, start = (uint64_t)timer->next_block * run_block_cores(timer->run);
    for (uint64_t trace = start + first * timer->core_count; trace < start + end * timer->core_count; trace++)
        touched += leap_touch(timer, global_walk(timer->run, (uint32_t)trace), UINT64_MAX);
    return touched;
}

static TimedCore *core_with_lane(Timer *timer, uint32_t lane) {
    TimedCore *core = timer->cores;
    while (core->lanes[PIPE_SCALAR] != lane)
        core++;
    return core;
}

// Each block takes its times from its like in one of the sample's `ended` waves, which begin at trace
// `first`.
static void leave_out(Timer *timer, uint32_t first, uint32_t ended, uint32_t waves, double cycles) {
    uint32_t size = timer->core_count, next = timer->next_block * run_block_cores(timer->run);
    TraceTimes *times = timer->timing->traces;
    for (uint32_t i = 0; i < size; i++) {
        TimedCore *core = core_with_lane(timer, times[first + i].first_lane);
        for (uint32_t wave = 0; wave < waves; wave++) {
            uint32_t like = first + wave % ended * size + i, own = next + wave * size + i;
            double shift =
                floor((own - like) / size * cycles); // NOLINT(bugprone-integer-division): it is whole
            times[own] = times[like];
            times[own].start += shift, times[own].end += shift;
            times[own].has_events = false, times[own].is_leapt_over = true;
            for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
                core->busy[pipe] += times[like].busy[pipe];
        }
        leap_add_work(timer, &timer->run->traces.items[next + i], NULL, waves);
    }
    timer->next_block += waves * run_resident_blocks(timer->run);
}

static uint32_t waves_to_leap(const Timer *timer, uint32_t sampled, Stretch stretch, int64_t now) {
    const Run *run = timer->run;
    const Zoom *zoom = timer->options->zoom;
    uint32_t resident = run_resident_blocks(run),
             alike = waves_alike_from(run, timer->next_block - sampled * resident);
    double waves = (double)alike - sampled - WAVES_AFTER;
    waves = MIN(waves, leap_room(timer, now, stretch.filled_bytes / stretch.cycles, stretch.cycles) /
                           stretch.cycles);
    if (zoom && zoom->block >= timer->next_block)
        waves = MIN(waves, (double)(zoom->block - timer->next_block) / resident - 1);
    return (uint32_t)MAX(waves, 0);
}

static uint32_t waves_ended_from(const Timer *timer, uint32_t first) {
    uint32_t end = first;
    while (end < timer->next_block * run_block_cores(timer->run) && timer->timing->traces[end].end > 0)
        end++;
    return (end - first) / timer->core_count;
}

static void try_leap(Timer *timer, int64_t now) {
    Leaper *leaper = timer->leaper;
    uint32_t sampled = (uint32_t)MAX(leaper->waves.count / 2, (size_t)FEWEST_SAMPLED_WAVES);
    const Wave *last = &LIST_LAST(leaper->waves), *first = last - sampled;
    uint32_t first_trace = timer->next_block * run_block_cores(timer->run) - sampled * timer->core_count;
    if (!is_straight(timer, first, last))
        return;
    Stretch stretch = {0, (last->start - first->start) / sampled,
                       (double)(last->filled_bytes - first->filled_bytes) / sampled, touch_waves};
    stretch.units = waves_to_leap(timer, sampled, stretch, now);
    uint32_t ended = waves_ended_from(timer, first_trace);
    if (stretch.units < sampled / 2 || !ended || first->last_start >= now)
        return;
    uint32_t waves = (uint32_t)leap_through_cache(timer, stretch, now);
    Leap leap = {first->last_start, now, (int64_t)(waves * stretch.cycles)};
    leave_out(timer, first_trace, ended, waves, stretch.cycles);
    leap_add(timer, leap, leaper->at_wave);
    for (TimedCore *core = timer->cores; core < timer->cores + timer->core_count; core++) {
        core->leapt_blocks += core->trace ? leap.cycles : 0;
        core->listener = NULL;
    }
    leaper->waves.count = leaper->next_look = 0;
}

void leap_over_blocks(Timer *timer, int64_t now) {
    Leaper *leaper = timer->leaper;
    uint32_t resident = run_resident_blocks(timer->run);
    if (timer->next_block && timer->next_block % resident == 0) {
        const L2 *l2 = &timer->memory.l2;
        LIST_ADD(timer->scratch, leaper->waves,
                 (Wave){(double)leaper->start_sum / resident, now, l2->filled_bytes, l2_has_room(l2)});
        leaper->start_sum = 0;
        if (leaper->waves.count >= leaper->next_look) {
            leaper->next_look = leaper->waves.count + leaper->waves.count / 8 + 1;
            if (leaper->waves.count > FEWEST_SAMPLED_WAVES + 1)
                try_leap(timer, now);
            meter_read(timer, leaper->at_wave);
        }
    }
    leaper->start_sum += leaps_time(timer->leaps, now);
}
