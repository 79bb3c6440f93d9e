// The user's corrections to a launch that was given or found (docs/launch.md, "Editing").
#pragma once

#include "arguments/survey.h"

typedef struct {
    const char *name; // of its file; NULL if there is none
    Bytes bytes;
} TilingData;

typedef struct {
    LaunchSurvey survey;
    uint32_t cube_offset;     // of TCubeTiling in the tiling area, or NONE
    FieldAnnotations cut_off; // the struct's fields that lie past the end of the tiling data
    Strings notes;
} EditedLaunch;

// `edits` is the setup's member, or NULL. Its "tiling" wins over `tiling`.
EditedLaunch launch_edit(Arena *arena, const LaunchTarget *target, const Launch *base, const cJSON *edits,
                         TilingData tiling);

typedef struct {
    uint32_t area;
    FieldAnnotation annotation;
} FieldPlace;

// By name or by place ("tiling+4"), with an optional type (":f32"). Fails with the names that there are.
FieldPlace launch_find_field(Arena *arena, const Launch *launch, FieldAnnotations cut_off, const char *key);
