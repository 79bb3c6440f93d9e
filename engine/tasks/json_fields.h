// Members that several of PyPTO's files have in common.
#pragma once

#include "base/json_ids.h"
#include "tasks/task_core.h"

// From a number or a name; TASK_CORE_UNKNOWN for anything else.
TaskCore core_from_json(const cJSON *core);
// A string, the first string of a list, or an object's "label". NULL if it is absent or empty.
const char *label_from_json(const cJSON *label);
