#include "review/view_filter.h"

#include "review/json_filter.h"

// Those of a view and of a pin in docs/schemas/review.schema.json.
static const char *const MEMBERS[] = {"route",      "tab",        "schedules", "window",   "cursor",
                                      "selection",  "analysis",   "schedule",  "address",  "range",
                                      "event",      "core",       "lane",      "language", "kind",
                                      "lane_index", "occurrence", "label",     "time",     NULL};
static const JsonFilter FILTER = {MEMBERS};

static void add_states(Redactor *redactor, const cJSON *states, Json view) {
    static const char *const STATES[] = {"states", NULL};
    Json holder = json_new_object(redactor->arena), wanted = json_add_object(holder, "states");
    JSON_EACH (state, states)
        if (!starts_with_word(state->string, "source.")) // source text, or a place in it
            json_add_copy(wanted, state->string, state);
    json_add_filtered(view, redactor, &(JsonFilter){.tables = STATES}, holder.node);
}

const cJSON *view_filter(Redactor *redactor, const cJSON *view) {
    Json kept = json_new_object(redactor->arena);
    json_add_filtered(kept, redactor, &FILTER, view);
    if (cJSON_IsObject(json_get(view, "states")))
        add_states(redactor, json_get(view, "states"), kept);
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
