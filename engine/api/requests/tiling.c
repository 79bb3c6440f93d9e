// Scratch sizes and buffer plans (docs/tiling.md). None of these needs a file.
#include "api/session.h"
#include "base/i18n.h"
#include "report/tiling_json.h"
#include "tiling/advice.h"
#include "tiling/overflow_message.h"

static uint32_t request_architecture(Request *request) {
    const cJSON *architecture = json_get(request->json, "arch");
    if (cJSON_IsNumber(architecture))
        return (uint32_t)json_count_or(request->arena, request->name, request->json, "arch", 0, UINT32_MAX);
    const char *name =
        json_string_or(request->arena, request->name, request->json, architecture ? "arch" : "chip", NULL);
    return tiling_chip(request->arena, request->name, name)->architecture;
}

static ScratchCall request_call(Request *request) {
    Arena *arena = request->arena;
    const char *where = json_string_or(arena, request->name, request->json, "name", request->name);
    const char *words = json_string_or(arena, where, request->json, "call", NULL);
    if (words)
        return call_from_text(arena, where, words, &(CallScope){0});
    const Calculator *calculator =
        calculator_require(arena, where, json_required_string(arena, where, request->json, "api"));
    return call_from_json(arena, calculator->name, calculator, json_get(request->json, "args"), false);
}

static void add_reason(Request *request, const Scratch *scratch) {
    const Remark *refusal = scratch_remark(scratch, REMARK_REFUSAL);
    json_add_string(request->answer, "reason", refusal ? refusal->message : NULL);
}

static void answer_scratch(Request *request) {
    ScratchCall call = request_call(request);
    const Scratch *scratch = scratch_calculate(request->arena, &call, request_architecture(request));
    scratch_sizes_to_json(scratch, scratch->status, request->answer);
    if (scratch_remark(scratch, REMARK_WARNING))
        json_add_bool(request->answer, "warning", true);
    add_reason(request, scratch);
}

// Here the messages that do not stop the calculation are listed apart, and leave the status "ok".
static void answer_broadcast(Request *request) {
    const Calculator *calculator = calculator_require(request->arena, request->name, "Broadcast");
    ScratchCall call = call_from_json(request->arena, request->name, calculator, request->json, true);
    const Scratch *scratch = scratch_calculate(request->arena, &call, request_architecture(request));
    scratch_sizes_to_json(scratch, scratch->status == SCRATCH_FLAGGED ? SCRATCH_OK : scratch->status,
                          request->answer);
    if (scratch->status == SCRATCH_REJECTED)
        json_add_string(request->answer, "error", scratch_remark(scratch, REMARK_REFUSAL)->code);
    else
        json_add_null(request->answer, "error");
    Json notes = json_add_array(request->answer, "notes");
    LIST_EACH (remark, scratch->remarks)
        if (remark->kind == REMARK_ERROR || remark->kind == REMARK_WARNING)
            json_add_string(notes, NULL, remark->code);
    add_reason(request, scratch);
}

static void explain_scratch(Request *request) {
    static const Family FAMILIES[] = {FAMILY_A2, FAMILY_A5, FAMILY_310P, FAMILY_310B};
    ScratchCall call = request_call(request);
    uint32_t architecture = request_architecture(request);
    scratch_to_json(&call, scratch_calculate(request->arena, &call, architecture), architecture,
                    request->answer);
    Json families = json_add_array(request->answer, "families");
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++) {
        Json entry = json_add_object(families, NULL);
        const Chip *chip = chip_default(FAMILIES[i]);
        const Scratch *scratch = scratch_calculate(request->arena, &call, chip->architecture);
        json_add_string(entry, "family", family_name(chip->family));
        json_add_integer(entry, "arch", chip->architecture);
        scratch_sizes_to_json(scratch, scratch->status, entry);
        if (scratch->is_usable)
            json_add_integer(entry, "least", scratch->least);
    }
}

static void add_parameter(const ParameterUse *use, Json json) {
    static const char *const KINDS[] = {"shape", "count", "size", "type", "choice", "switch"};
    const ParameterInfo *info = &PARAMETERS[use->parameter];
    json_add_string(json, "name", info->name);
    json_add_string(json, "kind", KINDS[info->kind]);
    json_add_string(json, "label", translate(json.arena, info->label));
    json_add_string(json, "example", use->example);
    json_add_string(json, "follows", PARAMETERS[info->follows].name);
    if (info->kind == TAKES_CHOICE) {
        Json choices = json_add_array(json, "choices");
        for (size_t i = 0; i < COUNT_OF(info->choices); i++)
            json_add_string(choices, NULL, info->choices[i]);
    }
}

static void list_calculators(Request *request) {
    Json calculators = json_add_array(request->answer, "calculators");
    for (const Calculator *calculator = CALCULATORS; calculator->name; calculator++) {
        Json entry = json_add_object(calculators, NULL);
        json_add_string(entry, "name", calculator->name);
        json_add_string(entry, "group", translate(request->arena, calculator->group));
        Json parameters = json_add_array(entry, "parameters");
        for (const ParameterUse *use = calculator->parameters; use->parameter; use++)
            add_parameter(use, json_add_object(parameters, NULL));
    }
    Json types = json_add_array(request->answer, "types");
    for (DataType type = TYPE_HALF; type <= TYPE_DOUBLE; type++) // no calculator takes the later ones
        json_add_string(types, NULL, type_name(type));
}

static void add_figures(const Complaint *complaint, Json json) {
    json_add_string(json, "memory", complaint->memory);
    json_add_string(json, "buffer", complaint->buffer);
    if (complaint->kind == COMPLAINT_OVERLAP)
        return;
    json_add_integer(json, "required", complaint->required);
    json_add_integer(json, "available", complaint->available);
}

static void add_message(Request *request, const char *text, const Budget *budget) {
    Complaints complaints = overflow_message_read(request->arena, text);
    Json json = json_add_object(request->answer, "message");
    add_figures(&LIST_AT(complaints, 0), json);
    Json all = json_add_array(json, "complaints"), explanation = json_add_array(json, "explanation");
    bool has_failed = false;
    LIST_EACH (complaint, complaints) {
        add_figures(complaint, json_add_object(all, NULL));
        Strings sentences = complaint_explain(request->arena, complaint, budget);
        LIST_EACH (sentence, sentences)
            json_add_string(explanation, NULL, *sentence);
        has_failed |= complaint_is_failure(complaint);
    }
    json_add_bool(json, "is_failure", has_failed);
}

static const Plan *request_plan(Request *request) {
    Arena *arena = request->arena;
    const char *where = json_string_or(arena, request->name, request->json, "name", "plan");
    const cJSON *json = json_get(request->json, "plan");
    if (!json || cJSON_IsString(json))
        json = json_parse(arena, where, json ? json->valuestring : "{}");
    return plan_from_json(arena, where, json);
}

static void suggest_call(Request *request) {
    Arena *arena = request->arena;
    const Calculator *calculator = calculator_require(
        arena, request->name, json_required_string(arena, request->name, request->json, "api"));
    json_add_string(request->answer, "call", plan_suggest_call(arena, request_plan(request), calculator));
}

static void answer_plan(Request *request) {
    Arena *arena = request->arena;
    const Plan *plan = request_plan(request);
    const Budget *budget = plan_budget(arena, plan, NULL, 0);
    const char *message = json_string_or(arena, request->name, request->json, "message", NULL);
    if (message)
        add_message(request, message, budget);
    budget_to_json(plan, budget, request->answer);
}

const RequestType tiling_requests[] = {{"broadcast", answer_broadcast},
                                       {"scratch", answer_scratch},
                                       {"scratch_explain", explain_scratch},
                                       {"scratch_calculators", list_calculators},
                                       {"buffer_plan", answer_plan},
                                       {"suggest_call", suggest_call},
                                       {0}};
