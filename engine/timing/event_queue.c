// What is still to happen between cores, earliest first. These events drive timing; those of events.c record
// it.
#include "timing/state.h"

static bool is_before(PendingEvent a, PendingEvent b) {
    return a.time != b.time ? a.time < b.time : a.core != b.core ? a.core < b.core : a.pipe < b.pipe;
}

void event_queue_add(Timer *timer, PendingEvent event) {
    LIST_ADD(timer->scratch, timer->event_queue, event);
    PendingEvent *heap = timer->event_queue.items;
    size_t at = timer->event_queue.count - 1;
    for (; at > 0 && is_before(event, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = event;
}

PendingEvent event_queue_take(Timer *timer) {
    PendingEvent *heap = timer->event_queue.items;
    size_t count = --timer->event_queue.count, at = 0;
    PendingEvent earliest = heap[0], moved = heap[count];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && is_before(heap[child + 1], heap[child]);
        if (!is_before(heap[child], moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return earliest;
}

void timer_wake(Timer *timer, TimedCore *core) {
    if (!core->is_runnable)
        LIST_ADD(timer->scratch, timer->runnable, (uint32_t)(core - timer->cores));
    core->is_runnable = true;
}

void timer_wake_waiters(Timer *timer, uint32_t first, uint32_t count) {
    for (TimedCore *core = timer->cores + first; core < timer->cores + first + count; core++) {
        if (core->needs_other_core) {
            core->needs_other_core = false;
            timer_wake(timer, core);
        }
    }
}
