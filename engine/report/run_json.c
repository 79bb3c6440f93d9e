#include "report/run_json.h"

#include "base/i18n.h"
#include "explain/control_flow.h"
#include "kernel/confidence.h"
#include "schedule/pipe_use.h"
#include "timing/launch_overhead.h"

// The vendor's profiler also calls a kernel latency bound when no pipe is this busy.
static const double BOUND_SHARE = 0.8;

static void bound_to_json(const Schedule *schedule, Json run) {
    PipeUses uses = schedule_pipe_uses(run.arena, schedule);
    const PipeUse *busiest = NULL;
    LIST_EACH (use, uses)
        if (!busiest || use->busy_most > busiest->busy_most)
            busiest = use;
    if (!busiest || schedule->cycles <= 0)
        return;
    double share = busiest->busy_most / schedule->cycles;
    Json bound = json_add_object(run, "bound");
    json_add_string(bound, "pipe", pipe_name(busiest->pipe));
    json_add_rounded(bound, "share", share, 3);
    json_add_string(
        bound, "sentence",
        share >= BOUND_SHARE
            ? say(run.arena, "Bound by %s, which is busy %.0f%% of the time.", busiest->name, 100 * share)
            : say(run.arena, "Bound by latency: even the busiest pipe, %s, works only %.0f%% of the time.",
                  busiest->name, 100 * share));
}

void run_length_to_json(const Schedule *schedule, Json run) {
    json_add_string(run, "basis", basis_name(schedule->basis));
    json_add_rounded(run, "cycles", schedule->cycles, 0);
    if (schedule->mhz > 0) {
        json_add_rounded(run, "microseconds", schedule->cycles / schedule->mhz, 4);
        json_add_number(run, "mhz", schedule->mhz);
    }
}

void run_time_to_json(const Schedule *schedule, Json run) {
    run_length_to_json(schedule, run);
    bound_to_json(schedule, run);
}

static void stop_to_json(const Run *run, const Timing *timing, Outcome outcome, Json json) {
    uint32_t code_index;
    const Trace *trace;
    const char *cause = run->stop_cause;
    bool is_endless = outcome == OUTCOME_LIMIT && run->endless.core;
    if (outcome == OUTCOME_DEADLOCK && timing && timing->stuck.count) {
        const Stuck *stuck = &timing->stuck.items[0];
        trace = &run->traces.items[stuck->trace];
        code_index = run->ops.items[trace->ops.items[stuck->position]].code_index;
        cause = say(json.arena, "%s waits for ever at %s", pipe_name(stuck->pipe),
                    instruction_name(json.arena, run->program->family, &run->program->code[code_index]));
    } else {
        trace = &run->traces.items[run->stop_trace];
        code_index = is_endless ? run->endless.code_index : trace->last_index;
    }
    const char *core = is_endless ? run->endless.core : trace_name(json.arena, run, trace);
    json_add_string(json, "stop_cause", format_string(json.arena, "%s: %s", core, cause));
    json_add_hex(json, "stop_address", program_address(run->program, code_index));
}

static void data_branches_to_json(const Run *run, Json branches) {
    LIST_EACH (branch, run->data_branches) {
        Json entry = json_add_object(branches, NULL);
        json_add_hex(entry, "address", program_address(run->program, branch->code_index));
        json_add_integer(entry, "executions", (int64_t)branch->executions);
        json_add_integer(entry, "taken", (int64_t)branch->taken);
    }
}

static void work_to_json(const Run *run, const Work *work, Json json) {
    json_add_integer(json, "instructions", (int64_t)run->instructions);
    json_add_integer(json, "gm_read_bytes", (int64_t)work->gm_read_bytes);
    json_add_integer(json, "gm_write_bytes", (int64_t)work->gm_write_bytes);
    json_add_integer(json, "gm_scalar_write_bytes", (int64_t)run->work.gm_scalar_write_bytes);
    json_add_integer(json, "macs", (int64_t)work->macs);
    data_branches_to_json(run, json_add_array(json, "data_branches"));
}

void run_to_json(const Run *run, const Timing *timing, Outcome outcome, Json json) {
    json_add_string(json, "outcome", outcome_name(outcome));
    if (outcome != OUTCOME_ENDS)
        stop_to_json(run, timing, outcome, json);
    run_time_to_json(timing->schedule, json);
    if (timing->unknown_ops) {
        json_add_bool(json, "is_lower_bound", true);
        json_add_integer(json, "untimed_operations", (int64_t)timing->unknown_ops);
    }
    json_add_string(json, "chip", run->chip->name);
    work_to_json(run, &timing->work, json);
    if (run->left_out)
        json_add_integer(json, "folded_instructions", (int64_t)run->left_out);
    double leapt = 0;
    LIST_EACH (gap, timing->schedule->gaps)
        leapt += gap->end - gap->start;
    if (leapt > 0)
        json_add_number(json, "leapt_cycles", leapt);
}

static void untimed_run_to_json(const KernelModel *model, Json json) {
    const Run *run = model->untimed_run;
    json_add_string(json, "outcome", outcome_name(run->outcome));
    if (run->outcome != OUTCOME_ENDS)
        stop_to_json(run, NULL, run->outcome, json);
    json_add_string(json, "unchecked", model->not_run);
    json_add_string(json, "chip", run->chip->name);
    work_to_json(run, &run->work, json);
}

static void error_band_to_json(const KernelModel *model, Json run) {
    ErrorBand band = kernel_error_band(run.arena, model);
    if (band.share <= 0) {
        json_add_string(run, "unchecked", band.reason);
        return;
    }
    double cycles = model->timing->schedule->cycles;
    Json json = json_add_object(run, "error_band");
    json_add_rounded(json, "low_cycles", cycles / (1 + band.share), 0);
    json_add_rounded(json, "high_cycles", cycles * (1 + band.share), 0);
    json_add_string(json, "class", band.class_name);
    json_add_string(json, "reason", band.reason);
}

// The simulator has no dispatch to compare with.
static void task_duration_to_json(const KernelModel *model, Json run) {
    double cycles = task_duration(run.arena, model->run, &model->options, model->timing);
    if (cycles > 0 && model->options.constants->set != SET_SIMULATOR)
        json_add_rounded(run, "task_microseconds", cycles / model->options.mhz, 4);
}

static void code_to_json(const KernelModel *model, Json code) {
    json_add_integer(code, "instructions", model->program->instructions);
    json_add_integer(code, "unknown", model->program->unknown);
    json_add_string(code, "family", family_name(model->program->family));
    Json functions = json_add_array(code, "functions");
    LIST_EACH (function, model->file->functions) {
        Json entry = json_add_object(functions, NULL);
        json_add_string(entry, "name", function->name);
        const char *title = function_text(code.arena, function);
        json_add_string(entry, "title", title == function->name ? NULL : title);
        json_add_hex(entry, "address", function->address);
        json_add_integer(entry, "bytes", (int64_t)function->size);
    }
}

void kernel_to_json(const KernelModel *model, Json report) {
    code_to_json(model, json_add_object(report, "code"));
    Json run = json_add_object(report, "run");
    json_add_string(run, "kernel", model->kernel->name);
    if (model->run || model->untimed_run)
        json_add_integer(run, "blocks", model->launch->blocks);
    if (model->run) {
        run_to_json(model->run, model->timing, model->outcome, run);

        json_add_string(run, "constants", constant_set_name(model->options.constants->set));
        if (model->outcome == OUTCOME_ENDS) {
            task_duration_to_json(model, run);
            error_band_to_json(model, run);
        }
    } else if (model->untimed_run) {
        untimed_run_to_json(model, run);
    } else {
        json_add_string(run, "outcome", outcome_name(model->outcome));
        json_add_string(run, "stop_cause", model->not_run);
    }
    if (model->outcome != OUTCOME_ENDS && model->stop_marks)
        json_add_string(run, "stop_rests_on", model->stop_marks & MARK_ASSUMED ? "assumed" : "data");
    json_add_strings(run, "assumed", model->assumptions);
}
