// The graphs of a PyPTO run.
#pragma once

#include "schedule/graph.h"
#include "tasks/model.h"

Graph *draw_tasks(Arena *arena, const TaskModel *model, Strings open);
// With the topo cache's virtual nodes.
Graph *draw_merged_tasks(Arena *arena, const TaskModel *model, Strings open);
// Only the tasks of the cycle.
Graph *draw_task_cycle(Arena *arena, const TaskModel *model, Strings open);
// The operations of the function in focus.
Graph *draw_ops(Arena *arena, const TaskModel *model, Strings open);
