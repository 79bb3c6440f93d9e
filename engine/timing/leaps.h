// Leaps over time in which all cores go on at a steady rate, through the trips of repeats or through blocks
// that are alike. The cores keep their clocks and queues. They only have less left to do, and the time of
// what they left out is added to all that follows.
#pragma once

#include "timing/state.h"

// What instructions have cost, for the mean of those that are leapt over.
typedef struct {
    double *cycles, *issues; // by instruction
} Meter;

typedef struct Leaper {
    Meter steady;

    // Of repeats.
    Meter at_checkpoint;
    int64_t window;
    int64_t checkpoints[2]; // the last, oldest first
    bool had_room[2];       // L2, at those
    uint64_t instructions[2];
    unsigned checkpoint_count;

    // Of blocks.
    Meter at_wave;
    LIST(struct Wave) waves; // since the last leap over any
    int64_t start_sum;       // of the wave in hand
    size_t next_look;        // a count of `waves`
} Leaper;

void leaper_start(Timer *timer);
// Completes the instructions' cycles.
void leaper_finish(Timer *timer);

// A stretch that is leapt over, in equal units.
typedef struct {
    uint64_t units;
    double cycles, filled_bytes; // that each is expected to take, and to bring into L2
    // Brings what those units read and write into L2. Returns the effort.
    uint64_t (*touch)(Timer *timer, const void *user, uint64_t first, uint64_t end);
    const void *user;
} Stretch;

// Returns how many of its units go on as the last did, as far as L2 can tell. It then holds what they leave.
uint64_t leap_through_cache(Timer *timer, Stretch stretch, int64_t now);
// How far a leap may go before L2 is full, or the zoom starts. What is under way must end before that, and
// `unit` is how long a trip or a wave takes.
double leap_room(const Timer *timer, int64_t now, double filled_per_cycle, double unit);
// It grows with the wait, so that an unsteady launch still ends.
double leap_tolerance(const Timer *timer, double usual);
// `meter` is where the sample's last part began.
void leap_add(Timer *timer, Leap leap, Meter meter);
void meter_read(Timer *timer, Meter meter);
// Of a whole trace, or of a trip of one of its repeats.
void leap_add_work(Timer *timer, const Trace *trace, const Repeat *repeat, uint64_t times);
uint64_t leap_touch(Timer *timer, GlobalWalk walk, uint64_t end_rank);

// leap_trips.c: at each checkpoint.
void leap_over_trips(Timer *timer, int64_t now);
// leap_blocks.c: before each block starts.
void leap_over_blocks(Timer *timer, int64_t now);
