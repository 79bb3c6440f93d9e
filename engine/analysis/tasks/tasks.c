// A PyPTO task graph, or functions that come with none.
#include "analysis/tasks/tasks.h"
#include "analysis/tasks/files.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "report/tasks_json.h"
#include "tasks/drawings.h"

#include <string.h>

static void analyse(Analysis *analysis) {
    Arena *arena = analysis->arena;
    const TaskFiles *files = task_files_gather(arena, analysis->inputs, &analysis->subject);
    if (files->graph && !files->graph->tasks.count)
        fail(arena, "%s holds no task", analysis->subject.input->path);
    TaskModel *model = task_model(arena, files, task_settings(arena, files, analysis->setup));
    analysis->tasks = model;
    if (model->focus != NONE)
        analysis->subject.title = model->cache.leaves.items[model->focus].name;
    if (model->leaf_schedule)
        LIST_ADD(arena, analysis->schedules, model->leaf_schedule);
    const TaskTimeline *timelines[] = {model->shown, model->measured, model->modelled, model->simulated};
    for (size_t i = 0; i < COUNT_OF(timelines); i++)
        if (timelines[i] && (i == 0 || timelines[i] != model->shown))
            LIST_ADD(arena, analysis->schedules, timelines[i]->schedule);
    task_findings(arena, model, &analysis->findings);
    task_notes(arena, model, &analysis->notes);
}

static void report(const Analysis *analysis, Json json) {
    const TaskModel *model = analysis->tasks;
    task_model_to_json(model, json);
    Json files = json_add_array(json_object_member(json, "tasks"), "files");
    Inputs used = task_files_used(json.arena, analysis->inputs, analysis->subject.input, model);
    LIST_EACH (input, used)
        json_add_string(files, NULL, (*input)->path);
    if (model->focus != NONE)
        report_offer_graph(json, "ops", say(json.arena, "Operations"));
    if (model->order.cycle.count)
        report_offer_graph(json, "cycle", say(json.arena, "The cycle"));
    if (model->graph) {
        report_offer_graph(json, "tasks", say(json.arena, "Tasks"));
        report_offer_graph(json, "merged", say(json.arena, "Tasks after merging"));
    }
}

static const Graph *graph(Arena *arena, Analysis *analysis, const char *name, Strings open) {
    const TaskModel *model = analysis->tasks;
    if (model->focus != NONE && strcmp(name, "ops") == 0)
        return draw_ops(arena, model, open);
    if (model->order.cycle.count && strcmp(name, "cycle") == 0)
        return draw_task_cycle(arena, model, open);
    if (model->graph && strcmp(name, "tasks") == 0)
        return draw_tasks(arena, model, open);
    return model->graph && strcmp(name, "merged") == 0 ? draw_merged_tasks(arena, model, open) : NULL;
}

const Stage tasks_source = {.kind = "tasks",
                            .list = task_subjects_list,
                            .analyse = analyse,
                            .report = report,
                            .describe = describe_task_event,
                            .graph = graph};
