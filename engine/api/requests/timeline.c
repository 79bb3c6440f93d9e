#include "analysis/kernel/zoom.h"
#include "api/session.h"
#include "base/i18n.h"
#include "report/schedule_json.h"

static void add_legend(Request *request, const Schedule *schedule) {
    Json labels = json_add_array(request->answer, "labels");
    LIST_EACH (label, schedule->labels.list)
        json_add_string(labels, NULL, *label);
    Json kinds = json_add_array(request->answer, "kinds");
    for (EventKind kind = 0; kind < EVENT_KIND_COUNT; kind++)
        json_add_string(kinds, NULL, event_kind_name(kind));
    Json reasons = json_add_array(request->answer, "reasons");
    for (Reason reason = 0; reason < REASON_COUNT; reason++) {
        Json entry = json_add_object(reasons, NULL);
        json_add_string(entry, "name", reason_name(reason));
        json_add_string(entry, "words", reason_text(request->arena, reason));
    }
}

static void timeline(Request *request) {
    const Schedule *schedule = request_schedule(request, request_analysis(request, "analysis"));
    schedule_summary_to_json(schedule, request->answer);
    schedule_lanes_to_json(schedule, json_add_array(request->answer, "lanes"));
    add_legend(request, schedule);
    size_t count = schedule->events.count;
    double *starts = request_add_column(request, "start", COLUMN_F64, count);
    double *ends = request_add_column(request, "end", COLUMN_F64, count);
    uint32_t *labels = request_add_column(request, "label", COLUMN_U32, count);
    uint32_t *causes = request_add_column(request, "cause", COLUMN_U32, count);
    uint32_t *addresses = request_add_column(request, "address", COLUMN_U32, count);
    uint8_t *kinds = request_add_column(request, "kind", COLUMN_U8, count);
    uint8_t *reasons = request_add_column(request, "reason", COLUMN_U8, count);
    for (size_t i = 0; i < count; i++) {
        const Event *event = &schedule->events.items[i];
        starts[i] = event->start;
        ends[i] = event->end;
        labels[i] = event->label;
        causes[i] = event->cause;
        addresses[i] = event->address;
        kinds[i] = event->kind;
        reasons[i] = event->reason;
    }
}

static void describe_event(Request *request) {
    const Analysis *analysis = request_analysis(request, "analysis");
    const Schedule *schedule = request_schedule(request, analysis);
    uint32_t index =
        (uint32_t)json_count_or(request->arena, request->name, request->json, "event", NONE, NONE);
    if (index >= schedule->events.count)
        fail(request->arena, "%s: \"event\" must be below %zu", request->name, schedule->events.count);
    EventDetails details = analysis_describe(request->arena, analysis, schedule, index);
    json_add_string(request->answer, "title", details.title);
    event_to_json(schedule, index, request->answer);
    Json lines = json_add_array(request->answer, "details");
    LIST_EACH (detail, details.details) {
        Json line = json_add_object(lines, NULL);
        json_add_string(line, "name", detail->name);
        json_add_string(line, "value", detail->value);
    }
    if (details.opens)
        json_add_raw(request->answer, "opens", details.opens);
    Zoom zoom;
    double time = json_number_or(request->arena, request->name, request->json, "time", 0);
    if (zoom_into_summary(analysis, schedule, &schedule->events.items[index], time, &zoom)) {
        Json json = json_add_object(request->answer, "zoom");
        json_add_integer(json, "block", zoom.block);
        json_add_number(json, "cycle", zoom.start);
    }
}

const RequestType timeline_requests[] = {{"timeline", timeline}, {"event", describe_event}, {0}};
