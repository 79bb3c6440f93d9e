// Which of the open files make up one PyPTO run.
#pragma once

#include "analysis/analysis.h"
#include "analysis/tasks/inputs.h"
#include "tasks/model.h"

// subjects.c
void task_subjects_list(Arena *arena, Inputs inputs, Subjects *subjects);

const TaskFiles *task_files_gather(Arena *arena, Inputs inputs, const Subject *subject);
// Those that gave the model anything.
Inputs task_files_used(Arena *arena, Inputs inputs, const Input *chief, const TaskModel *model);
