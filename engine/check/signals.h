// Signals that have been sent and not yet taken, for the order walk. Each carries the sender's clock.
#pragma once

#include "check/order.h"

typedef struct {
    VectorClock clock;
    Place sender;
    uint32_t repeats; // further signals that were folded into this one
} Signal;

typedef struct {
    LIST(Signal) signals;
    size_t taken;
} Channel;

typedef struct {
    Arena *arena;
    Map by_key;
    LIST(Channel) channels;
} Signals;

typedef enum { SIGNAL_FLAG, SIGNAL_CROSS_CORE, SIGNAL_IN_GROUP, SIGNAL_MESSAGE } SignalKind;

// `from` and `to` are tracks for a flag, and cores otherwise.
static inline uint64_t signal_key(SignalKind kind, unsigned from, unsigned to, uint32_t number) {
    return (uint64_t)kind << 48 | (uint64_t)from << 40 | (uint64_t)to << 32 | number;
}

void signal_send(Signals *signals, uint64_t key, const VectorClock *clock, Place sender);
// The oldest, or NULL. Both results are valid until the next send.
const Signal *signal_peek(const Signals *signals, uint64_t key);
const Signal *signal_take(Signals *signals, uint64_t key);

static inline void clock_join(VectorClock *restrict clock, const VectorClock *restrict other) {
    for (unsigned track = 0; track < BLOCK_TRACKS; track++)
        clock->finished[track] = MAX(clock->finished[track], other->finished[track]);
}
