// The types, shapes and roles that the user gives a launch's buffers.
#pragma once

#include "run/launch.h"

// `tensors` is the edits' member, or NULL.
void launch_edit_tensors(Arena *arena, Launch *launch, const cJSON *tensors);
