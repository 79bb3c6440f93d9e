#include "check/signals.h"

#include <string.h>

// Past this, a signal is folded into the one before. That adds order, so it can hide a race but not invent
// one.
enum { MAX_WAITING = 1024 };

static Channel *find(const Signals *signals, uint64_t key) {
    uint32_t index = map_get(&signals->by_key, key);
    return index == NONE ? NULL : &signals->channels.items[index];
}

void signal_send(Signals *signals, uint64_t key, const VectorClock *clock, Place sender) {
    Channel *channel = find(signals, key);
    if (!channel) {
        map_put(signals->arena, &signals->by_key, key, (uint32_t)signals->channels.count);
        LIST_ADD(signals->arena, signals->channels, (Channel){0});
        channel = &LIST_LAST(signals->channels);
    }
    size_t waiting = channel->signals.count - channel->taken;
    if (waiting >= MAX_WAITING) {
        clock_join(&LIST_LAST(channel->signals).clock, clock);
        LIST_LAST(channel->signals).repeats++;
        return;
    }
    if (channel->taken > waiting) {
        memmove(channel->signals.items, channel->signals.items + channel->taken, waiting * sizeof(Signal));
        channel->signals.count = waiting;
        channel->taken = 0;
    }
    LIST_ADD(signals->arena, channel->signals, (Signal){*clock, sender, 0});
}

static Signal *oldest(const Channel *channel) {
    return channel && channel->taken < channel->signals.count ? &channel->signals.items[channel->taken]
                                                              : NULL;
}

const Signal *signal_peek(const Signals *signals, uint64_t key) {
    return oldest(find(signals, key));
}

const Signal *signal_take(Signals *signals, uint64_t key) {
    Channel *channel = find(signals, key);
    Signal *signal = oldest(channel);
    if (signal && signal->repeats > 0)
        signal->repeats--;
    else if (signal)
        channel->taken++;
    return signal;
}
