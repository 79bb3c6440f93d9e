#include "analysis/analysis.h"
#include "base/i18n.h"
#include "base/text.h"
#include "report/breakdown_json.h"

static void report(const Analysis *analysis, Json json) {
    if (analysis->schedules.count == 0)
        return;
    const Schedule *schedule = analysis->schedules.items[0];
    CriticalPath path = critical_path(json.arena, schedule);
    breakdown_to_json(schedule, &path, json_add_object(json, "breakdown"));
}

// The event's own reason names only the last thing that it waited for.
static void describe(Arena *arena, const Analysis *analysis, const Schedule *schedule, uint32_t event,
                     EventDetails *details) {
    (void)analysis;
    IdleShare gap = gap_behind(schedule, event);
    if (gap.longest == NONE || gap.share.reason == schedule->events.items[event].reason)
        return;
    const Event *held = &schedule->events.items[gap.longest];
    const char *label = schedule->labels.list.items[held->label];
    details_add(arena, details, say(arena, "Behind the gap"),
                say(arena, "%s, for %s cycles: %s (%s)", schedule->lanes.items[held->lane].name,
                    grouped(arena, (uint64_t)gap.share.cycles), share_text(arena, &gap.share),
                    held->address == NONE ? label : format_string(arena, "0x%x %s", held->address, label)));
}

const Stage breakdown_stage = {.report = report, .describe = describe};
