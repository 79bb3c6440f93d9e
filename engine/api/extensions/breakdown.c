#include "api/analysis.h"
#include "report/breakdown_json.h"

static void report(const Analysis *analysis, Json json) {
    if (analysis->schedules.count == 0)
        return;
    const Schedule *schedule = analysis->schedules.items[0];
    CriticalPath path = critical_path(json.arena, schedule);
    breakdown_to_json(schedule, &path, json_add_object(json, "breakdown"));
}

const Extension breakdown_extension = {.order = 60, .report = report};
