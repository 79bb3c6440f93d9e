#include "review/pin.h"

#include "language/language.h"

#include <math.h>
#include <string.h>

// Events with no instruction, such as tasks, are told apart by their labels.
static bool are_alike(const Event *a, const Event *b) {
    return a->kind == b->kind && a->address == b->address && (a->address != NONE || a->label == b->label);
}

void pin_event(Arena *arena, const Schedule *schedule, uint32_t event, Json pin) {
    const Event *events = schedule->events.items, *pinned = &events[event];
    const Lane *lane = &schedule->lanes.items[pinned->lane];
    uint32_t occurrence = 0;
    for (uint32_t i = lane->first; i < event; i++)
        occurrence += are_alike(&events[i], pinned);
    json_add_string(pin, "core", lane->group);
    json_add_string(pin, "lane", lane->name);
    json_add_integer(pin, "lane_index", pinned->lane);
    json_add_string(pin, "language", language_of(arena));
    json_add_string(pin, "kind", event_kind_name(pinned->kind));
    json_add_string(pin, "label", schedule->labels.list.items[pinned->label]);
    if (pinned->address != NONE)
        json_add_hex(pin, "address", pinned->address);
    json_add_integer(pin, "occurrence", occurrence);
    json_add_rounded(pin, "time", pinned->start, 0);
}

static bool is_foreign(Arena *arena, const cJSON *pin) {
    const char *language = language_of(arena);
    return strcmp(json_string_or(arena, "pin", pin, "language", language), language) != 0;
}

static const Lane *lane_of(Arena *arena, const Schedule *schedule, const cJSON *pin) {
    const char *core = json_string_or(arena, "pin", pin, "core", "");
    const char *name = json_string_or(arena, "pin", pin, "lane", "");
    LIST_EACH (lane, schedule->lanes)
        if (strcmp(lane->group, core) == 0 && strcmp(lane->name, name) == 0)
            return lane;
    uint64_t index = json_count_or(arena, "pin", pin, "lane_index", NONE, NONE);
    return is_foreign(arena, pin) && index < schedule->lanes.count ? &schedule->lanes.items[index] : NULL;
}

static Event likeness_of(Arena *arena, const Schedule *schedule, const cJSON *pin) {
    Event likeness = {.label = names_find(&schedule->labels, json_string_or(arena, "pin", pin, "label", "")),
                      .address = (uint32_t)json_count_or(arena, "pin", pin, "address", NONE, NONE),
                      .start = json_number_or(arena, "pin", pin, "time", 0)};
    const char *kind = json_string_or(arena, "pin", pin, "kind", "");
    while (likeness.kind < EVENT_KIND_COUNT && strcmp(event_kind_name(likeness.kind), kind) != 0)
        likeness.kind++;
    return likeness;
}

static uint32_t label_at_same_time(const Schedule *schedule, const Lane *lane, const Event *likeness) {
    const Event *events = schedule->events.items;
    for (uint32_t i = lane->first; i < lane->first + lane->count; i++)
        if (events[i].kind == likeness->kind && fabs(events[i].start - likeness->start) <= 0.5)
            return events[i].label;
    return NONE;
}

PinnedEvent pin_find(Arena *arena, const Schedule *schedule, const cJSON *pin) {
    const Lane *lane = lane_of(arena, schedule, pin);
    const Event *events = schedule->events.items;
    Event likeness = likeness_of(arena, schedule, pin);
    if (lane && likeness.label == NONE && is_foreign(arena, pin))
        likeness.label = label_at_same_time(schedule, lane, &likeness);
    uint64_t earlier = json_count_or(arena, "pin", pin, "occurrence", 0, UINT32_MAX);
    uint32_t nearest = NONE;
    for (uint32_t i = lane ? lane->first : 0; lane && i < lane->first + lane->count; i++) {
        if (are_alike(&events[i], &likeness) && earlier-- == 0)
            return (PinnedEvent){i, true};
        if (nearest == NONE ||
            fabs(events[i].start - likeness.start) < fabs(events[nearest].start - likeness.start))
            nearest = i;
    }
    return (PinnedEvent){nearest, false};
}
