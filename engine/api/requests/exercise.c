// What lessons and the playground ask about a program (docs/teaching.md).
#include "teach/exercise.h"
#include "analysis/kernel/kernel.h"
#include "analysis/tasks/tasks.h"
#include "api/session.h"
#include "teach/last_loop.h"

static Goal requested_goal(Request *request) {
    Arena *arena = request->arena;
    const double usual_slack = 0.05, most_slack = 100;
    Goal goal = {.limits_time = json_bool_or(arena, request->name, request->json, "limit_time", true),
                 .slack = json_number_or(arena, request->name, request->json, "slack", usual_slack),
                 .limits_reads = json_bool_or(arena, request->name, request->json, "limit_reads", false)};
    if (!(goal.slack >= 0 && goal.slack <= most_slack))
        fail(arena, "%s: \"slack\" must be from 0 to 100", request->name);
    JSON_EACH (name, json_array_or_null(arena, request->name, request->json, "scratch")) {
        if (!cJSON_IsString(name))
            fail(arena, "%s: \"scratch\" must list the names of buffers", request->name);
        LIST_ADD(arena, goal.scratch, name->valuestring);
    }
    JSON_EACH (name, json_array_or_null(arena, request->name, request->json, "techniques")) {
        const Technique *technique = cJSON_IsString(name) ? technique_named(name->valuestring) : NULL;
        if (!technique)
            fail(arena, "%s: \"techniques\" may list \"overlap\", \"buffers\" and \"signals\"",
                 request->name);
        LIST_ADD(arena, goal.techniques, technique);
    }
    return goal;
}

static Criteria judge(Request *request) {
    json_required_string(request->arena, request->name, request->json, "solution");
    const Analysis *attempt = request_analysis(request, "analysis");
    const Analysis *solution = request_analysis(request, "solution");
    const KernelModel *kernel = attempt->kernel, *solved_kernel = solution->kernel;
    if (kernel && kernel->run && solved_kernel && solved_kernel->run) {
        Goal goal = requested_goal(request);
        return judge_kernel(request->arena, kernel, attempt->findings, attempt->incomplete, solved_kernel,
                            &goal);
    }
    const TaskModel *tasks = attempt->tasks, *solved_tasks = solution->tasks;
    if (tasks && tasks->topo && solved_tasks && solved_tasks->topo)
        return judge_task_graph(request->arena, tasks, solved_tasks);
    fail(request->arena,
         "%s: the attempt and the solution must both be kernels that run, or both task graphs",
         request->name);
}

static void check_exercise(Request *request) {
    Criteria criteria = judge(request);
    Json list = json_add_array(request->answer, "criteria");
    bool passes = true;
    LIST_EACH (criterion, criteria) {
        Json entry = json_add_object(list, NULL);
        json_add_string(entry, "name", criterion->name);
        json_add_bool(entry, "is_met", criterion->is_met);
        json_add_string(entry, "sentence", criterion->sentence);
        passes &= criterion->is_met;
    }
    json_add_bool(request->answer, "passes", passes);
}

static void endless_loop(Request *request) {
    const KernelModel *model = request_analysis(request, "analysis")->kernel;
    if (!model || !model->run || model->run->outcome != OUTCOME_LIMIT)
        return;
    LastLoop loop = last_loop(model->run, &model->run->traces.items[model->run->stop_trace]);
    if (!loop.iterations)
        return;
    Json json = json_add_object(request->answer, "loop");
    json_add_hex(json, "first", program_address(model->program, loop.first));
    json_add_hex(json, "last", program_address(model->program, loop.last));
    json_add_integer(json, "turns", (int64_t)loop.iterations);
}

const RequestType exercise_requests[] = {
    {"check_exercise", check_exercise}, {"endless_loop", endless_loop}, {0}};
