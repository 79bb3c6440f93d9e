#pragma once

#include "tasks/model.h"

// Adds "run", "measured", "graph" and "tasks" to a report, as far as they apply.
void task_model_to_json(const TaskModel *model, Json report);
