#include "report/breakdown_json.h"

#include <math.h>

static Json add_share(Json parts, const Share *share, double cycles) {
    Json part = json_add_object(parts, NULL);
    json_add_string(part, "kind", share_kind_name(share->kind));
    json_add_string(part, "name", share->name);
    json_add_string(part, "words", share_text(parts.arena, share));
    if (share->pipe != PIPE_NONE)
        json_add_string(part, "pipe", pipe_name(share->pipe));
    json_add_rounded(part, "cycles", cycles, 0);
    return part;
}

// Running totals are rounded, not parts, so that whole cycles still sum to the total.
static void add_parts(const CriticalPath *path, Json parts) {
    double total = 0;
    LIST_EACH (share, path->shares) {
        double cycles = round(total + share->cycles) - round(total);
        total += share->cycles;
        if (cycles == 0)
            continue;
        add_share(parts, share, cycles);
    }
}

static double total_of(const CriticalPath *path) {
    double total = 0;
    LIST_EACH (share, path->shares)
        total += share->cycles;
    return total;
}

void breakdown_to_json(const Schedule *schedule, const CriticalPath *path, Json breakdown) {
    json_add_string(breakdown, "schedule", schedule->id);
    json_add_string(breakdown, "basis", basis_name(schedule->basis));
    json_add_rounded(breakdown, "cycles", round(total_of(path)), 0);
    json_add_integer(breakdown, "events", (int64_t)path->steps.count);
    add_parts(path, json_add_array(breakdown, "parts"));
    const Lane *busiest = busiest_lane(schedule);
    if (!busiest)
        return;
    Json overlap = json_add_object(breakdown, "perfect_overlap");
    json_add_rounded(overlap, "cycles", round(busiest->busy), 0);
    json_add_string(overlap, "group", busiest->group);
    json_add_string(overlap, "lane", busiest->name);
}

void lane_times_to_json(LaneTimes times, Json lanes) {
    LIST_EACH (time, times) {
        Json lane = json_add_object(lanes, NULL);
        json_add_string(lane, "name", time->name);
        json_add_string(lane, "pipe", pipe_name(time->pipe));
        json_add_integer(lane, "lanes", time->lanes);
        Json parts = json_add_array(lane, "parts");
        LIST_EACH (idle, time->shares) {
            Json part = add_share(parts, &idle->share, round(idle->share.cycles));
            if (idle->longest != NONE)
                json_add_integer(part, "event", idle->longest);
        }
    }
}
