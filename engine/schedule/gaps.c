#include "schedule/schedule.h"

static int compare_starts(const void *a, const void *b) {
    return COMPARE(((const Weighing *)a)->start, ((const Weighing *)b)->start);
}

// One sample may hold the gaps of others.
static double weight_at(const Schedule *schedule, double time) {
    double weight = 1;
    LIST_EACH (gap, schedule->gaps)
        if (time >= gap->sample_start && time < gap->end)
            weight *=
                time < gap->start ? (gap->end - gap->sample_start) / (gap->start - gap->sample_start) : 0;
    return weight;
}

void schedule_weigh_gaps(Arena *arena, Schedule *schedule) {
    LIST_EACH (gap, schedule->gaps) {
        LIST_ADD(arena, schedule->weighings, (Weighing){gap->sample_start});
        LIST_ADD(arena, schedule->weighings, (Weighing){gap->start});
        LIST_ADD(arena, schedule->weighings, (Weighing){gap->end});
    }
    LIST_SORT(arena, schedule->weighings, compare_starts);
    Weighing last = {0, 1, 0};
    LIST_EACH (weighing, schedule->weighings)
        last = *weighing = (Weighing){weighing->start, weight_at(schedule, weighing->start),
                                      last.before + (weighing->start - last.start) * last.weight};
}

static double weighed_until(const Schedule *schedule, double time) {
    size_t low = 0;
    for (size_t high = schedule->weighings.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (schedule->weighings.items[middle].start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    const Weighing *weighing = low ? &schedule->weighings.items[low - 1] : NULL;
    return weighing ? weighing->before + (time - weighing->start) * weighing->weight : time;
}

double schedule_weigh(const Schedule *schedule, double start, double end) {
    return schedule->gaps.count ? weighed_until(schedule, end) - weighed_until(schedule, start) : end - start;
}
