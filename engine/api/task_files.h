// Which of the open files make up one PyPTO run.
#pragma once

#include "api/analysis.h"
#include "tasks/model.h"

#define KIND_PROGRAM "pypto-program"
#define KIND_LEAVES "pypto-leaves"
#define KIND_DYN_TOPO "pypto-dyn-topo"
#define KIND_TOPO_JSON "pypto-topo"
#define KIND_DEPS "pypto-deps"
#define KIND_CORE_PROFILE "pypto-profile"
#define KIND_SWIMLANE "pypto-swimlane"
#define KIND_RECORDS "pypto-records"
#define KIND_KERNEL_NAMES "pypto-kernel-names"
#define KIND_LEAF_TIMES "pypto-leaf-times"
#define KIND_LEAF_SOURCE "pypto-leaf-source"

void task_subjects_list(Arena *arena, Inputs inputs, Subjects *subjects);
const TaskFiles *task_files_gather(Arena *arena, Inputs inputs, const Subject *subject);
// Those that gave the model anything.
Inputs task_files_used(Arena *arena, Inputs inputs, const Input *chief, const TaskModel *model);
