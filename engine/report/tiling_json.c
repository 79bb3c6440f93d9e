#include "report/tiling_json.h"

#include "base/i18n.h"
#include "tiling/advice.h"

#include <string.h>

void scratch_sizes_to_json(const Scratch *scratch, ScratchStatus status, Json json) {
    json_add_string(json, "status", scratch_status_name(status));
    if (status >= SCRATCH_REJECTED) {
        json_add_null(json, "min");
        json_add_null(json, "max");
        return;
    }
    json_add_integer(json, "min", scratch->min.vendor);
    json_add_integer(json, "max", scratch->max.vendor);
    if (scratch->min.exact > UINT32_MAX || scratch->max.exact > UINT32_MAX) {
        json_add_integer(json, "exact_min", scratch->min.exact);
        json_add_integer(json, "exact_max", scratch->max.exact);
    }
}

static void add_call(const ScratchCall *call, Json json) {
    json_add_string(json, "api", call->calculator->name);
    json_add_string(json, "call", call_text(json.arena, call));
    Json arguments = json_add_object(json, "args");
    for (const ParameterUse *use = call->calculator->parameters; use->parameter; use++)
        json_add_string(arguments, PARAMETERS[use->parameter].name,
                        call_argument_text(json.arena, call, use->parameter));
}

static void add_working(const Scratch *scratch, Json working) {
    Arena *arena = working.arena;
    LIST_EACH (term, scratch->terms) {
        if (!term->used || !term->meaning)
            continue;
        Json step = json_add_object(working, NULL);
        json_add_string(step, "name", term->name);
        json_add_integer(step, "value", term->value.exact);
        json_add_string(step, "meaning", translate(arena, term->meaning));
        if (!term->formula || !term->formula[strspn(term->formula, "0123456789")])
            continue;
        json_add_string(step, "formula", expression_print(arena, term->formula, (Terms){0}));
        if (term->formula[word_length(term->formula)])
            json_add_string(step, "numbers", expression_print(arena, term->formula, scratch->terms));
    }
}

static void add_answer(const ScratchCall *call, const Scratch *scratch, uint32_t architecture, Json json) {
    static const char *const KINDS[] = {"refusal", "error", "warning", "trap", "note"};
    add_call(call, json);
    json_add_integer(json, "arch", architecture);
    scratch_sizes_to_json(scratch, scratch->status, json);
    if (scratch->is_usable) {
        json_add_integer(json, "least", scratch->least);
        json_add_integer(json, "useful", scratch->useful);
    }
    Json working = json_add_array(json, "working");
    if (scratch->status < SCRATCH_REJECTED)
        add_working(scratch, working);
    Json remarks = json_add_array(json, "remarks");
    LIST_EACH (remark, scratch->remarks) {
        Json entry = json_add_object(remarks, NULL);
        json_add_string(entry, "kind", KINDS[remark->kind]);
        json_add_string(entry, "code", remark->code);
        json_add_string(entry, "message", remark->message);
    }
}

static Json add_nearest(const ScratchCall *nearest, uint32_t architecture, Json json) {
    Json entry = json_add_object(json, "nearest");
    add_call(nearest, entry);
    const Scratch *mended = scratch_calculate(json.arena, nearest, architecture);
    scratch_sizes_to_json(mended, mended->status, entry);
    return entry;
}

void scratch_to_json(const ScratchCall *call, const Scratch *scratch, uint32_t architecture, Json json) {
    add_answer(call, scratch, architecture, json);
    const ScratchCall *nearest = scratch_nearest(json.arena, scratch, architecture);
    if (nearest)
        add_nearest(nearest, architecture, json);
}

static void add_planned_call(const Plan *plan, const PlanCall *planned, const BudgetCall *call, Json json) {
    add_answer(&call->call, call->scratch, plan->chip->architecture, json);
    const PlanRemedy *remedy = call->scratch->is_faulty ? plan_remedy(json.arena, plan, planned) : NULL;
    if (!remedy)
        return;
    Json nearest = add_nearest(remedy->call, plan->chip->architecture, json);
    json_add_string(nearest, "words", remedy->words);
    Json variables = json_add_array(nearest, "variables");
    LIST_EACH (variable, remedy->variables) {
        Json entry = json_add_object(variables, NULL);
        json_add_string(entry, "name", variable->name);
        json_add_integer(entry, "value", variable->value);
    }
}

static void add_memory(const MemoryBudget *memory, Json json) {
    static const char *const KINDS[] = {"buffer", "scratch", "reserved"};
    json_add_string(json, "name", space_name(memory->space));
    json_add_integer(json, "capacity", memory->capacity);
    json_add_integer(json, "used", memory->used);
    json_add_integer(json, "over", MAX(memory->used - memory->capacity, 0));
    json_add_string(json, "verdict", memory_verdict(json.arena, memory));
    Json parts = json_add_array(json, "parts");
    LIST_EACH (part, memory->parts) {
        Json entry = json_add_object(parts, NULL);
        json_add_string(entry, "kind", KINDS[part->kind]);
        json_add_string(entry, "name", part->name);
        json_add_string(entry, "detail", part->detail);
        json_add_integer(entry, "offset", part->offset);
        json_add_integer(entry, "bytes", part->bytes);
        json_add_integer(entry, "copies", part->copies);
        json_add_string(entry, "shares", part->shares);
    }
}

static void add_solution(const PlanVariable *variable, Solution solution, Json json) {
    json_add_string(json, "variable", variable->name);
    json_add_bool(json, "used", solution.is_used);
    json_add_integer(json, "step", solution.step);
    if (solution.value)
        json_add_integer(json, "largest", solution.value);
    json_add_string(json, "limit", solution.sentence);
}

static void add_buffer(const Plan *plan, const PlanBuffer *buffer, Json json) {
    json_add_string(json, "name", buffer->name);
    json_add_string(json, "shape", buffer->shape);
    json_add_string(json, "type", type_name(buffer->type));
    json_add_integer(json, "depth", buffer->depth);
    json_add_string(json, "memory", space_name(buffer->space));
    json_add_string(json, "shares", buffer->shares == NONE ? NULL : plan->buffers.items[buffer->shares].name);
    json_add_bool(json, "pad_rows", buffer->pads_rows);
}

// As a plan file, with one spelling for everything.
static void add_plan(const Plan *plan, Json json) {
    json_add_string(json, "chip", plan->chip->name);
    Json variables = json_add_array(json, "variables"), buffers = json_add_array(json, "buffers"),
         calls = json_add_array(json, "calls");
    LIST_EACH (variable, plan->variables) {
        Json entry = json_add_object(variables, NULL);
        json_add_string(entry, "name", variable->name);
        json_add_integer(entry, "value", variable->value);
        if (variable->step)
            json_add_integer(entry, "step", variable->step);
        if (variable->most < LIMIT_TILE)
            json_add_integer(entry, "most", variable->most);
    }
    LIST_EACH (buffer, plan->buffers)
        add_buffer(plan, buffer, json_add_object(buffers, NULL));
    LIST_EACH (call, plan->calls) {
        Json entry = json_add_object(calls, NULL);
        json_add_string(entry, "call", call->words);
        json_add_string(entry, "scratch", SCRATCH_SIZE_NAMES[call->size]);
        json_add_string(entry, "shares",
                        call->shares == NONE ? NULL : plan->buffers.items[call->shares].name);
    }
    if (plan->api_reserve != RESERVE_IF_USED)
        json_add_bool(json, "api_reserve", plan->api_reserve == RESERVE_ALWAYS);
}

void budget_to_json(const Plan *plan, const Budget *budget, Json json) {
    Arena *arena = json.arena;
    json_add_string(json, "chip", plan->chip->name);
    json_add_bool(json, "fits", !budget->overflowing && !budget->refused);
    json_add_bool(json, "certain", !budget->refused && !budget->doubtful);
    json_add_string(json, "verdict", budget_verdict(arena, budget));
    Json memories = json_add_array(json, "memories");
    LIST_EACH (memory, budget->memories)
        add_memory(memory, json_add_object(memories, NULL));
    Json calls = json_add_array(json, "calls");
    for (size_t i = 0; i < plan->calls.count; i++)
        add_planned_call(plan, &plan->calls.items[i], &budget->calls.items[i], json_add_object(calls, NULL));
    Json solutions = json_add_array(json, "solutions");
    LIST_EACH (variable, plan->variables)
        add_solution(variable, plan_solve(arena, plan, budget, variable), json_add_object(solutions, NULL));
    json_add_strings(json, "notes", budget_notes(arena, plan, budget));
    add_plan(plan, json_add_object(json, "plan"));
}
