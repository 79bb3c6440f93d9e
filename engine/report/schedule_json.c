#include "report/schedule_json.h"

#include "schedule/pipe_use.h"

void schedule_summary_to_json(const Schedule *schedule, Json summary) {
    json_add_string(summary, "id", schedule->id);
    json_add_string(summary, "title", schedule->title);
    json_add_string(summary, "basis", basis_name(schedule->basis));
    json_add_rounded(summary, "cycles", schedule->cycles, 2);
    if (schedule->mhz > 0)
        json_add_number(summary, "mhz", schedule->mhz);
    json_add_integer(summary, "events", (int64_t)schedule->events.count);
    if (schedule_is_partial(schedule))
        json_add_bool(summary, "is_partial", true);
    json_add_string(summary, "note", schedule->note);
    Json pipes = json_add_array(summary, "pipes");
    PipeUses uses = schedule_pipe_uses(summary.arena, schedule);
    LIST_EACH (use, uses) {
        Json entry = json_add_object(pipes, NULL);
        json_add_string(entry, "name", use->name);
        json_add_string(entry, "pipe", pipe_name(use->pipe));
        json_add_integer(entry, "lanes", use->lanes);
        json_add_rounded(entry, "busy_mean", use->busy_total / use->lanes, 1);
        json_add_rounded(entry, "busy_max", use->busy_most, 1);
    }
}

void schedule_lanes_to_json(const Schedule *schedule, Json lanes) {
    LIST_EACH (lane, schedule->lanes) {
        Json entry = json_add_object(lanes, NULL);
        json_add_string(entry, "group", lane->group);
        json_add_string(entry, "name", lane->name);
        json_add_string(entry, "pipe", pipe_name(lane->pipe));
        json_add_rounded(entry, "busy", lane->busy, 2);
        json_add_integer(entry, "first", lane->first);
        json_add_integer(entry, "count", lane->count);
    }
}

static void add_place(const Schedule *schedule, uint32_t index, Json json) {
    const Event *event = &schedule->events.items[index];
    const Lane *lane = &schedule->lanes.items[event->lane];
    json_add_integer(json, "event", index);
    json_add_string(json, "label", schedule->labels.list.items[event->label]);
    json_add_string(json, "group", lane->group);
    json_add_string(json, "lane", lane->name);
    json_add_string(json, "pipe", pipe_name(lane->pipe));
    json_add_string(json, "kind", event_kind_name(event->kind));
    json_add_rounded(json, "start", event->start, 2);
    json_add_rounded(json, "end", event->end, 2);
    if (event->address != NONE)
        json_add_hex(json, "address", event->address);
}

void event_to_json(const Schedule *schedule, uint32_t index, Json json) {
    const Event *event = &schedule->events.items[index];
    add_place(schedule, index, json);
    json_add_string(json, "basis", basis_name(schedule->basis));
    json_add_string(json, "reason", reason_name(event->reason));
    json_add_string(json, "waited_for", reason_text(json.arena, event->reason));
    if (event->cause != NONE)
        add_place(schedule, event->cause, json_add_object(json, "cause"));
}
