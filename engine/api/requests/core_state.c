// One core at one moment (docs/teaching.md).
#include "analysis/kernel/kernel.h"
#include "api/session.h"
#include "base/limits.h"
#include "report/core_state_json.h"

enum { MAX_LISTED_CORES = 256, QUICK_RUN_INSTRUCTIONS = 300000 };

static const double LATEST_TIME = 9e15;

// What is kept with the analysis from one step to the next.
typedef struct Stepper {
    Arena *history_arena, *window_arena;
    CoreHistory history;
    RegisterWindow window;
} Stepper;

static const KernelModel *timed_kernel(Request *request, const Analysis *analysis) {
    const KernelModel *model = analysis->kernel;
    if (!model || !model->timing)
        fail(request->arena, "%s is no kernel that was run, so it cannot be stepped through",
             analysis->subject.title);
    return model;
}

// The new part was built in the request's arena, so a failure has left the old one whole.
static void replace_arena(Analysis *analysis, Arena **kept, Arena *made) {
    if (*kept)
        arena_free(*kept);
    arena_adopt(analysis->arena, made);
    *kept = made;
}

static Stepper *stepper_for(Request *request, Analysis *analysis, uint32_t trace) {
    if (!analysis->stepper)
        analysis->stepper = NEW(analysis->arena, Stepper);
    Stepper *stepper = analysis->stepper;
    if (!stepper->history_arena || stepper->history.trace != trace) {
        Arena *arena = arena_new(request->arena);
        stepper->history = core_history_make(arena, analysis->kernel, trace);
        stepper->window = (RegisterWindow){0};
        replace_arena(analysis, &stepper->history_arena, arena);
    }
    return stepper;
}

// They come from running every earlier block again, with nothing folded.
static bool registers_are_in_reach(const Run *run, uint32_t trace, uint64_t step) {
    uint32_t size = run_block_cores(run);
    uint64_t instructions = step * size;
    for (uint32_t i = 0; i < trace - trace % size; i++)
        instructions += run->traces.items[i].instructions;
    return !run->left_out || instructions <= LIMIT_REGISTER_INSTRUCTIONS;
}

static void add_registers(Request *request, Analysis *analysis, Stepper *stepper, uint64_t step) {
    const KernelModel *model = stepper->history.model;
    const uint64_t before = step - (step > 0);
    bool is_hurried = json_bool_or(request->arena, request->name, request->json, "quick", false) &&
                      model->run->instructions > QUICK_RUN_INSTRUCTIONS;
    bool is_kept = register_window_at(&stepper->window, step) && register_window_at(&stepper->window, before);
    if (!is_kept && !is_hurried) {
        Arena *arena = arena_new(request->arena);
        stepper->window = register_window_around(arena, model, stepper->history.trace, step);
        replace_arena(analysis, &stepper->window_arena, arena);
    }
    const Registers *registers = register_window_at(&stepper->window, step);
    if (registers)
        registers_to_json(model->run, registers, register_window_at(&stepper->window, before),
                          json_add_array(request->answer, "registers"));
}

// The first that hangs or stops, else the first with events.
static uint32_t usual_trace(const KernelModel *model) {
    if (model->timing->stuck.count)
        return model->timing->stuck.items[0].trace;
    if (model->run->stop_trace != NONE)
        return model->run->stop_trace;
    for (uint32_t trace = 0; trace < model->run->traces.count; trace++)
        if (model->timing->traces[trace].has_events)
            return trace;
    return 0;
}

static void core_state(Request *request) {
    Arena *arena = request->arena;
    const cJSON *json = request->json;
    Analysis *analysis = request_analysis(request, "analysis");
    const KernelModel *model = timed_kernel(request, analysis);
    const size_t traces = model->run->traces.count;
    uint64_t trace = json_count_or(arena, request->name, json, "core", usual_trace(model), traces - 1);
    double time = json_number_or(arena, request->name, json, "time", 0);
    const Schedule *schedule = model->timing->schedule;
    if (json_get(json, "event")) {
        uint64_t index = json_count_or(arena, request->name, json, "event", 0, UINT32_MAX);
        if (index >= schedule->events.count || schedule->events.items[index].owner >= traces)
            fail(arena, "%s: no core has this event", request->name);
        trace = schedule->events.items[index].owner;
        time = schedule->events.items[index].start;
    }
    Stepper *stepper = stepper_for(request, analysis, (uint32_t)trace);
    CoreMoment moment = json_get(json, "step")
                            ? moment_at_step(&stepper->history,
                                             json_count_or(arena, request->name, json, "step", 0, UINT32_MAX))
                            : moment_at_time(&stepper->history, (int64_t)MIN(MAX(time, 0), LATEST_TIME));
    core_state_to_json(&stepper->history, moment, request->answer);
    if (moment_is_leapt_over(&stepper->history, moment) ||
        !registers_are_in_reach(model->run, (uint32_t)trace, moment.step))
        json_add_bool(request->answer, "lacks_registers", true);
    else
        add_registers(request, analysis, stepper, moment.step);
}

static void list_cores(Request *request) {
    const KernelModel *model = timed_kernel(request, request_analysis(request, "analysis"));
    Json list = json_add_array(request->answer, "cores");
    for (uint32_t trace = 0, listed = 0; trace < model->run->traces.count && listed < MAX_LISTED_CORES;
         trace++) {
        if (!model->timing->traces[trace].has_events)
            continue;
        Json json = json_add_object(list, NULL);
        json_add_integer(json, "core", trace);
        json_add_string(json, "name",
                        trace_name(request->arena, model->run, &model->run->traces.items[trace]));
        listed++;
    }
}

const RequestType core_state_requests[] = {{"core_state", core_state}, {"cores", list_cores}, {0}};
