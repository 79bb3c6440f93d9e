#include "report/fusion_json.h"

#include "base/i18n.h"

enum { DECIMALS = 3 };

static const char *const QUEUE_NAMES[CORE_KIND_COUNT] = {"cube", "vector"};

static bool is_lower_bound(const Fusion *fusion) {
    LIST_EACH (kernel, fusion->scope.kernels)
        if (kernel->is_lower_bound)
            return true;
    LIST_EACH (event, fusion->fused->events)
        if (event->kind == EVENT_UNKNOWN)
            return true;
    return false;
}

static void add_run(const Fusion *fusion, Json run) {
    Arena *arena = run.arena;
    json_add_string(run, "outcome", outcome_name(fusion->hangs ? OUTCOME_DEADLOCK : OUTCOME_ENDS));
    json_add_string(run, "stop_cause", fusion->hangs ? fusion_verdict(arena, fusion) : NULL);
    json_add_string(run, "basis", basis_name(BASIS_ASSUMED));
    json_add_string(run, "chip", fusion->chip->name);
    json_add_integer(run, "mhz", fusion->chip->mhz);
    json_add_integer(run, "blocks", fusion->cores[fusion->cores[CORE_CUBE] ? CORE_CUBE : CORE_VECTOR]);
    json_add_rounded(run, "cycles", fusion->fused->cycles, 0);
    json_add_rounded(run, "microseconds", fusion->fused->cycles / fusion->chip->mhz, DECIMALS);
    if (is_lower_bound(fusion))
        json_add_bool(run, "is_lower_bound", true);
    json_add_strings(run, "assumed", fusion_assumptions(arena, fusion));
}

static void add_kernels(const Fusion *fusion, Json list) {
    static const char *const ORIGINS[] = {"assumed", "given", "modelled"};
    uint32_t *events = fusion_kernel_events(list.arena, fusion);
    LIST_EACH (kernel, fusion->scope.kernels) {
        Json json = json_add_object(list, NULL);
        json_add_string(json, "name", kernel->name);
        json_add_string(json, "title", kernel->title);
        json_add_string(json, "subject", kernel->subject);
        json_add_integer(json, "blocks", kernel->blocks);
        json_add_integer(json, "cube_cores", (int64_t)kernel->blocks * kernel->per_block[CORE_CUBE]);
        json_add_integer(json, "vector_cores", (int64_t)kernel->blocks * kernel->per_block[CORE_VECTOR]);
        json_add_integer(json, "stream", (int64_t)kernel->stream);
        json_add_rounded(json, "microseconds", kernel->microseconds, DECIMALS);
        json_add_string(json, "basis", ORIGINS[kernel->time_origin]);
        if (events[kernel - fusion->scope.kernels.items] != NONE)
            json_add_integer(json, "event", events[kernel - fusion->scope.kernels.items]);
    }
}

static void add_queue(const Fusion *fusion, CoreKind queue, Json list) {
    LIST_EACH (task, fusion->queues.of[queue]) {
        Json json = json_add_object(list, NULL);
        json_add_string(json, "kind", task_kind_name(task->kind));
        json_add_string(json, "label", task_label(list.arena, fusion, queue, task));
        if (task->kernel != NONE)
            json_add_integer(json, "kernel", task->kernel);
        if (task->event == NONE)
            continue;
        const Event *event = &fusion->fused->events.items[task->event];
        json_add_integer(json, "event", task->event);
        json_add_rounded(json, "start", event->start, 0);
        json_add_rounded(json, "end", event->end, 0);
    }
}

// Byte counts are left out unless every sub-kernel's code is known.
static void add_counts(const Fusion *fusion, Json json) {
    int64_t counts[TASK_KIND_COUNT] = {0}, preloaded = 0, code = 0;
    bool knows_preloads = true, knows_code = true;
    for (CoreKind queue = 0; queue < CORE_KIND_COUNT; queue++) {
        LIST_EACH (task, fusion->queues.of[queue]) {
            counts[task->kind]++;
            if (task->kind == TASK_PRELOAD && (knows_preloads &= task->value != UNKNOWN_UNITS))
                preloaded += (int64_t)task->value * PRELOAD_UNIT_BYTES;
        }
        LIST_EACH (kernel, fusion->scope.kernels) {
            knows_code &= kernel->code_bytes[queue] || !kernel->per_block[queue];
            code += (int64_t)kernel->code_bytes[queue];
        }
    }
    bool has_both = fusion->queues.of[CORE_CUBE].count && fusion->queues.of[CORE_VECTOR].count;
    json_add_integer(json, "cube_cores", fusion->cores[CORE_CUBE]);
    json_add_integer(json, "vector_cores", fusion->cores[CORE_VECTOR]);
    json_add_integer(json, "flushes", counts[TASK_FLUSH_BEFORE] + counts[TASK_FLUSH_AFTER]);
    json_add_integer(json, "barriers", counts[TASK_BARRIER]);
    json_add_integer(json, "full_barriers", counts[TASK_FULL_BARRIER] / (has_both ? 2 : 1));
    json_add_integer(json, "signals", counts[TASK_SIGNAL]);
    json_add_integer(json, "copies", fusion->copies);
    if (knows_preloads)
        json_add_integer(json, "preloaded_bytes", preloaded);
    if (knows_code)
        json_add_integer(json, "code_bytes", code * fusion->copies);
}

static void add_costs(const Fusion *fusion, Json list) {
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        const CostInfo *info = &COSTS[cost];
        Json json = json_add_object(list, NULL);
        json_add_string(json, "id", info->id);
        json_add_string(json, "label", translate(list.arena, info->label));
        json_add_number(json, "microseconds", fusion->costs.microseconds[cost]);
        json_add_number(json, "default", info->microseconds);
        json_add_string(json, "basis", basis_name(BASIS_ASSUMED));
        json_add_string(json, "source",
                        info->source ? translate(list.arena, info->source)
                                     : say(list.arena, "No published figure."));
    }
}

void fusion_to_json(const Fusion *fusion, Json report) {
    static const char *const ORIGINS[] = {"kernels", "compiled", "queues"};
    Arena *arena = report.arena;
    double mhz = fusion->chip->mhz;
    add_run(fusion, json_add_object(report, "run"));
    Json json = json_add_object(report, "fusion");
    json_add_string(json, "origin", ORIGINS[fusion->scope.origin]);
    json_add_string(json, "verdict", fusion_verdict(arena, fusion));
    json_add_rounded(json, "fused_microseconds", fusion->fused->cycles / mhz, DECIMALS);
    json_add_rounded(json, "separate_microseconds", fusion->separate->cycles / mhz, DECIMALS);
    json_add_rounded(json, "without_flushes_microseconds", fusion->cycles_without_flushes / mhz, DECIMALS);
    json_add_strings(json, "bounds", fusion_bounds(arena, fusion));
    add_counts(fusion, json_add_object(json, "counts"));
    add_kernels(fusion, json_add_array(json, "kernels"));
    Json queues = json_add_object(json, "queues");
    for (CoreKind queue = 0; queue < CORE_KIND_COUNT; queue++)
        add_queue(fusion, queue, json_add_array(queues, QUEUE_NAMES[queue]));
    add_costs(fusion, json_add_array(json, "costs"));
    fusion_options_to_json(fusion->options, scope_names(arena, &fusion->scope),
                           json_add_object(json, "options"));
}
