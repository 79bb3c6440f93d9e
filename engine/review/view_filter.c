#include "review/view_filter.h"

#include "review/json_filter.h"

// Those of a view and of a pin in docs/schemas/review.schema.json.
static const char *const MEMBERS[] = {"route",    "tab",      "schedules", "window",     "cursor",     "selection",
                                      "analysis", "schedule", "address",   "range",      "event",      "core",
                                      "lane",     "language", "kind",      "lane_index", "occurrence", "label",
                                      "time",     NULL};
static const char *const TABLES[] = {"states", NULL};
static const JsonFilter FILTER = {MEMBERS, TABLES};

const cJSON *view_filter(Redactor *redactor, const cJSON *view) {
    Json kept = json_new_object(redactor->arena);
    json_add_filtered(kept, redactor, &FILTER, view);
    cJSON_DetachItemFromObject(cJSON_GetObjectItem(kept.node, "states"), "source.place");
    return view ? kept.node : NULL;
}

const cJSON *comments_filter(Redactor *redactor, const cJSON *comments) {
    Json kept = json_add_array(json_new_object(redactor->arena), "comments");
    JSON_EACH (comment, comments) {
        Json entry = json_add_object(kept, NULL);
        json_add_copy(entry, "text", json_get(comment, "text"));
        if (json_get(comment, "pin"))
            json_add_filtered(json_add_object(entry, "pin"), redactor, &FILTER, json_get(comment, "pin"));
    }
    return kept.node;
}
