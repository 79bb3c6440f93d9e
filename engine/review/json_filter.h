// Copies of JSON with only the members that are listed, and with no path in any string.
#pragma once

#include "base/json.h"
#include "base/text.h"
#include "review/paths.h"

// Each list is NULL or ends with it, and holds at any depth. Letter case is ignored, as by the readers.
typedef struct {
    const char *const *members;
    const char *const *tables;  // Members whose keys are data, so all that is below them is kept.
    const char *const *numbers; // Members in which a number is kept under any key.
    bool is_keyed;              // the outermost keys are data
} JsonFilter;

// It builds no tree, so the text may be large. One that is cut off stays cut off.
const char *json_filter_text(Redactor *redactor, const JsonFilter *filter, const char *text);
// Adds the members of `object` that pass. Adds nothing if it is NULL or no object.
void json_add_filtered(Json parent, Redactor *redactor, const JsonFilter *filter, const cJSON *object);

// As a JSON string.
void text_add_quoted(Text *text, const char *string);
