#include "timing/leaps.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/limits.h"

#include <math.h>

enum { FIRST_WINDOW = 4000, MOST_EFFORT = 4000000, TRANSFER_EFFORT = 64 }; // in scalar accesses

static Meter meter_new(const Timer *timer) {
    uint32_t count = timer->run->program->code_words;
    return (Meter){NEW_ARRAY(timer->scratch, double, count), NEW_ARRAY(timer->scratch, double, count)};
}

void leaper_start(Timer *timer) {
    timer->leaper = NEW(timer->scratch, Leaper);
    *timer->leaper = (Leaper){meter_new(timer), meter_new(timer), FIRST_WINDOW, .at_wave = meter_new(timer)};
    timer->checkpoint = FIRST_WINDOW;
}

void meter_read(Timer *timer, Meter meter) {
    uint32_t count = timer->run->program->code_words;
    if (timer->instructions > LIMIT_TIMED_INSTRUCTIONS)
        fail(timer->arena,
             "%s: the pipes settle in no pattern within %s instructions, so the launch cannot be timed; give "
             "it smaller sizes",
             timer->run->program->file->name, grouped(timer->arena, LIMIT_TIMED_INSTRUCTIONS));
    superblocks_charge(&timer->superblocks);
    for (uint32_t i = 0; i < count; i++) {
        meter.cycles[i] = (double)timer->steps[i].cycles;
        meter.issues[i] = (double)timer->steps[i].issues;
    }
}

void leap_add(Timer *timer, Leap leap, Meter meter) {
    uint32_t count = timer->run->program->code_words;
    Meter steady = timer->leaper->steady;
    double weight = (double)leap.cycles / (double)MAX(leap.time - leap.sample_start, 1);
    superblocks_charge(&timer->superblocks);
    for (uint32_t i = 0; i < count; i++) {
        steady.cycles[i] += weight * ((double)timer->steps[i].cycles - meter.cycles[i]);
        steady.issues[i] += weight * ((double)timer->steps[i].issues - meter.issues[i]);
    }
    leap.all_cycles = leap.cycles + (timer->leaps.count ? LIST_LAST(timer->leaps).all_cycles : 0);
    LIST_ADD(timer->playback ? timer->playback->arena : timer->scratch, timer->leaps, leap);
}

void leaper_finish(Timer *timer) {
    Meter steady = timer->leaper->steady;
    for (uint32_t i = 0; timer->leaps.count && i < timer->run->program->code_words; i++) {
        const IssueStep *step = &timer->steps[i];
        double mean = steady.issues[i] > 0 ? steady.cycles[i] / steady.issues[i]
                                           : (double)step->cycles / MAX((double)step->issues, 1);
        timer->timing->instruction_cycles[i] +=
            floor(mean * (double)(timer->run->executions[i] - step->issues));
    }
}

void leap_add_work(Timer *timer, const Trace *trace, const Repeat *repeat, uint64_t times) {
    Timing *timing = timer->timing;
    for (uint32_t position = repeat ? repeat->first : 0; position < (repeat ? repeat->end : trace->ops.count);
         position++) {
        const OpCost *cost = &timer->costs[trace->ops.items[position]];
        uint64_t count = times * (position_instances(trace, position) / repeat_instances(repeat));
        if (cost->action == ACTION_READ) {
            timing->work.gm_read_bytes += cost->amount * count;
        } else if (cost->action == ACTION_WRITE) {
            timing->work.gm_write_bytes += cost->amount * count;
        } else if (cost->action == ACTION_WORK) {
            timing->work.macs += cost->amount * count;
            timing->unknown_ops += cost->is_unknown * count;
            timing->instruction_conflict_cycles[cost->code_index] +=
                (double)cost->conflict_cycles * (double)count;
        }
    }
}

double leap_tolerance(const Timer *timer, double usual) {
    const double patience = 20e6; // instructions
    return usual * MAX(1, (double)timer->instructions / patience);
}

double leap_room(const Timer *timer, int64_t now, double filled_per_cycle, double unit) {
    const L2 *l2 = &timer->memory.l2;
    const Zoom *zoom = timer->options->zoom;
    double room = l2_has_room(l2) && filled_per_cycle > 0
                      ? (double)(l2->capacity - l2->filled_bytes) / filled_per_cycle
                      : INFINITY;
    if (!zoom || timer->is_cut_short ||
        timer->timing->traces[(size_t)zoom->block * run_block_cores(timer->run)].end > 0)
        return room;
    return MIN(room, zoom->start - (double)leaps_time(timer->leaps, now) -
                         MAX(2 * unit, MIN(QUEUE_RING * unit, (double)timer->leaper->window)));
}

uint64_t leap_touch(Timer *timer, GlobalWalk walk, uint64_t end_rank) {
    uint64_t count = 0;
    for (; !global_walk_has_ended(&walk) && place_rank(timer->run, walk.place) < end_rank;
         global_walk_on(&walk)) {
        const OpCost *cost = &timer->costs[walk.trace->ops.items[walk.place.position]];
        count += global_memory_touch(&timer->memory, walk.place, cost) ? TRANSFER_EFFORT : 1;
    }
    return count;
}

// The first units are brought in until L2 has turned over, and must fill it as expected. Those in the middle
// then only push old lines out, and the last are brought in again.
uint64_t leap_through_cache(Timer *timer, Stretch stretch, int64_t now) {
    const double chunk_share = 0.002, time_share = 0.001, fill_share = 0.02;
    L2 *l2 = &timer->memory.l2;
    double all = (double)leaps_time(timer->leaps, now) + (double)stretch.units * stretch.cycles;
    double chunk_units =
        MIN(chunk_share * all / stretch.cycles, (double)l2->capacity / 8 / MAX(stretch.filled_bytes, 1));
    double slowest_rate = (double)timer->core_count * L2_LINE_BYTES / timer->memory.memory_latency;
    uint64_t most = (uint64_t)MAX(chunk_units, 1), first_filled = l2->filled_bytes, done = 0, touched = 0;
    while (done < stretch.units && touched < MOST_EFFORT && l2->filled_bytes - first_filled <= l2->capacity) {
        uint64_t end = MIN(done + MIN(done + 1, most), stretch.units);
        touched += TRANSFER_EFFORT + stretch.touch(timer, stretch.user, done, end);
        done = end;
        double expected = (double)done * stretch.filled_bytes;
        double allowed = fill_share * expected + time_share * all * slowest_rate;
        if (fabs((double)(l2->filled_bytes - first_filled) - expected) > leap_tolerance(timer, allowed))
            return done;
    }
    uint64_t resumed = MAX(done, stretch.units - MIN(done, stretch.units));
    l2->filled_bytes += (uint64_t)((double)(resumed - done) * stretch.filled_bytes);
    for (uint64_t end; resumed < stretch.units; resumed = end) {
        end = MIN(resumed + most, stretch.units);
        stretch.touch(timer, stretch.user, resumed, end);
    }
    return stretch.units;
}
