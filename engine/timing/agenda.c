#include "timing/state.h"

static bool is_before(Appointment a, Appointment b) {
    return a.time != b.time ? a.time < b.time : a.core != b.core ? a.core < b.core : a.pipe < b.pipe;
}

void agenda_add(Timer *timer, Appointment appointment) {
    LIST_ADD(timer->scratch, timer->agenda, appointment);
    Appointment *heap = timer->agenda.items;
    size_t at = timer->agenda.count - 1;
    for (; at > 0 && is_before(appointment, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = appointment;
}

Appointment agenda_take(Timer *timer) {
    Appointment *heap = timer->agenda.items;
    size_t count = --timer->agenda.count, at = 0;
    Appointment earliest = heap[0], moved = heap[count];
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
