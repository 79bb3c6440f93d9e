// A launch as a list of fields for people: each number with its name, its mark, and what it decides.
#pragma once

#include "arguments/hints.h"
#include "arguments/signature.h"

// What is launched.
typedef struct {
    const Program *program;
    const Kernel *kernel;
    const Chip *chip;
    const Companion *companion; // or NULL
} LaunchTarget;

// Where tiling data starts: at a buffer's first byte, or in the argument block if it is passed by value.
typedef struct {
    uint32_t area, offset; // `area` is NONE if the kernel takes none
} TilingPlace;

typedef struct {
    uint32_t area;
    FieldAnnotation annotation;
    const char *place; // "tiling+4"
    const char *name;  // the annotation's, or else the place
    const char *value;
    const char *decides; // NULL if the kernel was not seen to use it
    bool is_assumed, matters;
    bool is_type_guessed; // no struct or launch file names it, so it may have a sign
} SurveyedField;

typedef struct {
    const Launch *launch; // with an annotation for each field
    LIST(SurveyedField) fields;
    const AreaUse *areas;
    bool is_whole;          // the whole run was watched
    uint32_t first_missing; // the first offset that was used past the end of the tiling data, or NONE
} LaunchSurvey;

TilingPlace launch_tiling_place(const Launch *launch);
// Watches the start of a run. Where the launch allows missing bytes, tiling fields past its end are added as
// assumed zeros.
LaunchSurvey launch_survey(Arena *arena, const LaunchTarget *target, const Launch *launch);
// One sentence for each assumed field that the kernel may use.
Strings survey_assumptions(Arena *arena, const LaunchSurvey *survey);
const char *survey_decision_text(Arena *arena, const LaunchSurvey *survey, const SurveyedField *field);
