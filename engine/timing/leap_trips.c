// Each core's rate is taken over the two windows between the last three checkpoints. If the two agree, all
// cores leave out the trips of one length of time. Windows grow until they do.
#include "timing/leaps.h"

#include <math.h>

// As shares of a trip's time, over all cores; and of the launch's time.
static const double MOST_DRIFT = 0.0015, MOST_NOISE = 0.006, MOST_ROUNDING = 0.002;
// A few trips may agree by chance, and so many instructions cost little.
enum { FEWEST_SAMPLED_INSTRUCTIONS = 400000 };
enum { FEWEST_WINDOW_OPS = 2 * QUEUE_RING, WINDOW_GROWTH = 4, ROUNDINGS_TRIED = 32 };

typedef struct {
    TimedCore *core;
    OpenRepeat *open;
    double measured, cycles; // of a trip, and as the leap takes it
    double change;           // from the first window to the second
    double filled_bytes;
} Pace;

typedef struct {
    LIST(Pace) all;
    double longest; // trip, which is the unit of the leap
} Paces;

static double trip_cycles(const Lap *from, const Lap *to) {
    return (double)(to->time - from->time) / (to->trip - from->trip);
}

// Until its queues are full, a scalar unit runs faster than its pipes.
static bool has_lapped(const OpenRepeat *open, const Lap *from, const Lap *to) {
    return to->trip > from->trip && to->time > from->time &&
           (!open->repeat->ops || (to->trip - from->trip) * open->repeat->ops >= FEWEST_WINDOW_OPS);
}

static OpenRepeat *outermost_lapped(TimedCore *core) {
    for (OpenRepeat *open = core->repeats; open < core->repeats + core->repeat_depth; open++)
        if (open->earlier_count == 2 && !open->owed &&
            has_lapped(open, &open->earlier[0], &open->earlier[1]) &&
            has_lapped(open, &open->earlier[1], &open->lap))
            return open;
    return NULL;
}

static bool is_idle(const TimedCore *core, int64_t now) {
    if (!core->trace)
        return core->end.time <= now;
    bool is_held = core->needs_other_core && !core->scalar.is_parked && core->scalar.times.now <= now;
    for (Pipe pipe = PIPE_VECTOR; pipe <= PIPE_FIXP; pipe++)
        is_held &= !core->pipes[pipe].is_requesting && core->pipes[pipe].last_finish <= now;
    return is_held;
}

// False if some core is neither in a steady repeat nor waiting for one that is.
static bool take_paces(Arena *arena, Timer *timer, int64_t now, Paces *paces) {
    for (TimedCore *core = timer->cores; core < timer->cores + timer->core_count; core++) {
        OpenRepeat *open = core->trace ? outermost_lapped(core) : NULL;
        if (core->trace && core->leapt_blocks)
            return false;
        if (!open && !is_idle(core, now))
            return false;
        if (!open)
            continue;
        const Lap *first = &open->earlier[0], *middle = &open->earlier[1], *last = &open->lap;
        double cycles = trip_cycles(first, last);
        LIST_ADD(arena, paces->all,
                 (Pace){core, open, cycles, cycles,
                        trip_cycles(middle, last) / trip_cycles(first, middle) - 1,
                        (double)(last->filled_bytes - first->filled_bytes) / (last->trip - first->trip)});
    }
    return paces->all.count > 0;
}

static bool go_round_together(const Pace *a, const Pace *b) {
    return a->core->trace->block == b->core->trace->block &&
           a->open->repeat->serial == b->open->repeat->serial;
}

static bool run_same_loop(const Pace *a, const Pace *b) {
    return a->core->kind == b->core->kind && a->open->repeat->instructions == b->open->repeat->instructions &&
           a->open->repeat->ops == b->open->repeat->ops;
}

// Cores in the same loop whose rates differ only by noise get their mean. Those that go round together must
// leave out as many trips; false if not all of them are ready to.
static bool pool(Paces *paces, double noise) {
    LIST_EACH (pace, paces->all) {
        double sum = 0, count = 0, furthest = 0;
        LIST_EACH (other, paces->all)
            if (run_same_loop(pace, other))
                sum += other->measured, count++;
        LIST_EACH (other, paces->all)
            furthest =
                MAX(furthest, run_same_loop(pace, other) ? fabs(other->measured * count / sum - 1) : 0);
        pace->cycles = furthest <= 3 * noise ? sum / count : pace->measured;
    }
    LIST_EACH (pace, paces->all) {
        uint32_t together = 0;
        LIST_EACH (other, paces->all) {
            if (!go_round_together(pace, other))
                continue;
            if (fabs(other->measured / pace->measured - 1) > MOST_NOISE + 3 * noise)
                return false;
            pace->cycles = together++ ? pace->cycles : other->cycles;
        }
        if (together != pace->open->repeat->cores)
            return false;
        paces->longest = MAX(paces->longest, pace->cycles);
    }
    return true;
}

static bool are_steady(const Timer *timer, Paces *paces) {
    double drift = 0, noise = 0;
    LIST_EACH (pace, paces->all) {
        drift += pace->change / (double)paces->all.count;
        noise += fabs(pace->change) / (double)paces->all.count;
    }
    return fabs(drift) <= leap_tolerance(timer, MOST_DRIFT) && noise <= leap_tolerance(timer, MOST_NOISE) &&
           pool(paces, noise);
}

static uint32_t trips_in(const Paces *paces, const Pace *pace, uint64_t units) {
    return (uint32_t)floor((double)units * paces->longest / pace->cycles + 0.5);
}

// The most that every core has left, and can make in whole trips without losing its place among the others.
static uint64_t units_to_leap(const Timer *timer, const Paces *paces, int64_t now) {
    double filled = 0, room = INFINITY;
    LIST_EACH (pace, paces->all) {
        filled += pace->filled_bytes / pace->cycles;
        room = MIN(room, (pace->open->repeat->trips - 1 - pace->open->trip) * pace->cycles);
    }
    room = MIN(room, leap_room(timer, now, filled, paces->longest));
    uint64_t units = room > 0 ? (uint64_t)(room / paces->longest + 1e-6) : 0;
    for (unsigned tried = 0; units && tried < ROUNDINGS_TRIED; tried++, units--) {
        double cycles = (double)units * paces->longest, worst = 0;
        LIST_EACH (pace, paces->all)
            worst = MAX(worst, fabs(trips_in(paces, pace, units) * pace->cycles - cycles));
        if (worst <= leap_tolerance(timer, MOST_ROUNDING) * (cycles + (double)leaps_time(timer->leaps, now)))
            return units;
    }
    return 0;
}

static uint64_t touch_trips(Timer *timer, const void *user, uint64_t first, uint64_t end) {
    const Paces *paces = user;
    uint64_t touched = 0;
    LIST_EACH (pace, paces->all) {
        const Repeat *repeat = pace->open->repeat;
        const Trace *trace = pace->core->trace;
        uint32_t from = trips_in(paces, pace, first), trips = trips_in(paces, pace, end) - from, instance = 0;
        if (!trips || repeat->first_global == trace->global_positions.count ||
            trace->global_positions.items[repeat->first_global] >= repeat->end)
            continue;
        for (const OpenRepeat *open = pace->core->repeats; open <= pace->open; open++)
            instance = instance * open->repeat->trips + open->trip;
        GlobalWalk walk = global_walk_of_trip(timer->run, pace->core->index, repeat, instance + 1 + from);
        touched += leap_touch(timer, walk, place_rank(timer->run, walk.place) + trips * repeat->ops);
    }
    return touched;
}

static void leave_out(Timer *timer, const Pace *pace, uint32_t trips) {
    TimedCore *core = pace->core;
    const Lap *first = &pace->open->earlier[0], *last = &pace->open->lap;
    double share = trips * pace->cycles / pace->measured / (last->trip - first->trip);
    pace->open->owed = trips;
    for (Pipe pipe = PIPE_VECTOR; pipe <= PIPE_FIXP; pipe++)
        core->pipes[pipe].busy += (int64_t)(share * (double)(last->busy[pipe] - first->busy[pipe]));
    core->scalar.paused -= (int64_t)(share * (double)(last->busy[PIPE_SCALAR] - first->busy[PIPE_SCALAR]));
    core->filled_bytes += (uint64_t)(trips * pace->filled_bytes);
    leap_add_work(timer, core->trace, pace->open->repeat, trips);
}

static bool try_leap(Arena *arena, Timer *timer, int64_t now) {
    Leaper *leaper = timer->leaper;
    Paces paces = {0};
    if (leaper->checkpoint_count < 2 || timer->last_change > leaper->checkpoints[0] ||
        timer->instructions - leaper->instructions[0] < FEWEST_SAMPLED_INSTRUCTIONS ||
        leaper->had_room[0] != l2_has_room(&timer->memory.l2) || !take_paces(arena, timer, now, &paces) ||
        !are_steady(timer, &paces))
        return false;
    Stretch stretch = {units_to_leap(timer, &paces, now), paces.longest, 0, touch_trips, &paces};
    if ((double)stretch.units * stretch.cycles < (double)leaper->window)
        return false;
    LIST_EACH (pace, paces.all)
        stretch.filled_bytes += pace->filled_bytes * paces.longest / pace->cycles;
    uint64_t units = leap_through_cache(timer, stretch, now);
    LIST_EACH (pace, paces.all)
        leave_out(timer, pace, trips_in(&paces, pace, units));
    leap_add(timer, (Leap){leaper->checkpoints[0], now, (int64_t)((double)units * paces.longest)},
             leaper->at_checkpoint);
    return true;
}

void leap_over_trips(Timer *timer, int64_t now) {
    Leaper *leaper = timer->leaper;
    Arena *arena = arena_new(timer->scratch);
    bool has_leapt = try_leap(arena, timer, now);
    arena_free(arena);
    for (TimedCore *core = timer->cores; core < timer->cores + timer->core_count; core++) {
        for (OpenRepeat *open = core->repeats; core->trace && open < core->repeats + core->repeat_depth;
             open++) {
            open->earlier[0] = open->earlier[1];
            open->earlier[1] = open->lap;
            open->earlier_count = has_leapt || open->owed ? 0 : MIN(open->earlier_count + 1, 2U);
        }
    }
    leaper->checkpoints[0] = leaper->checkpoints[1], leaper->checkpoints[1] = now;
    leaper->instructions[0] = leaper->instructions[1], leaper->instructions[1] = timer->instructions;
    leaper->had_room[0] = leaper->had_room[1], leaper->had_room[1] = l2_has_room(&timer->memory.l2);
    // After a leap, L2 and the queues get a window to settle.
    leaper->checkpoint_count = has_leapt ? 0 : MIN(leaper->checkpoint_count + 1, 2U);
    leaper->window += has_leapt ? -leaper->window / WINDOW_GROWTH : leaper->window / WINDOW_GROWTH;
    timer->checkpoint = now + leaper->window;
    meter_read(timer, leaper->at_checkpoint);
}
