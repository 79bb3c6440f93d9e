// Numbers, and the steps that made them, as JSON.
#include "analysis/kernel/source_lines.h"
#include "analysis/kernel/values.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "findings/authorship.h"
#include "isa/print.h"
#include "report/findings_json.h"
#include "report/values_json.h"
#include "trace/places.h"

void elements_to_json(const Run *run, const Elements *elements, Json json) {
    Arena *arena = json.arena;
    const Region *region = &elements->region;
    json_add_string(json, "memory", space_name(region->space));
    json_add_string(json, "place",
                    region->space != SPACE_GM
                        ? format_string(arena, "%s 0x%x", space_name(region->space), (uint32_t)region->base)
                    : elements->count == 1 ? run_describe_address(arena, run, SPACE_GM, region->base)
                                           : run_describe_region(arena, run, region));
    json_add_string(json, "dtype", type_numpy_name(elements->type));
    json_add_integer(json, "count", (int64_t)elements->count);
    Json values = json_add_array(json, "values");
    for (uint32_t i = 0; i < elements->shown; i++)
        json_add_string(values, NULL, element_text(arena, elements->first[i], elements->type));
}

static SourcePlace source_of(Arena *arena, const Analysis *analysis, Authorship *authorship,
                             const TrailStep *step) {
    uint32_t code_index = place_op(analysis->kernel->run, step->place)->code_index;
    return analysis_quote_source(arena, analysis, author_place(arena, authorship, code_index));
}

SourcePlace step_source(Arena *arena, const Analysis *analysis, const TrailStep *step) {
    return source_of(arena, analysis, authorship_of(arena, analysis->kernel, analysis->source_lines->info),
                     step);
}

static const char *remark_on(Arena *arena, const Instruction *instruction, const TrailStep *step) {
    const char *loads = grouped(arena, step->loads.count);
    if (!step->is_narrowed)
        return say(arena, "These are the whole operands. Which of their elements it took is not worked out.");
    if (step->loads.is_partial)
        return say(arena,
                   "Loads that the scalar unit computed it from: %s or more. Not all its work is followed.",
                   loads);
    if (step->loads.count > LISTED_LOADS)
        return say(arena, "The scalar unit computed it from %s loads, of which these are the first.", loads);
    if (step->operand_count || step->scalar.count)
        return NULL;
    return operation_has(instruction->operation, STORES)
               ? say(arena, "The scalar unit computed it from no tensor's element.")
               : say(arena, "It is padding, or a fill.");
}

static void step_to_json(const Analysis *analysis, Authorship *authorship, const TrailStep *step, Json json) {
    Arena *arena = json.arena;
    const Run *run = analysis->kernel->run;
    const Op *op = place_op(run, step->place);
    uint32_t event = kernel_event_at(analysis->kernel, (Place){step->place.trace, step->place.position});
    json_add_string(json, "instruction",
                    instruction_name(arena, run->program->family, run_instruction(run, op)));
    json_add_hex(json, "address", program_address(run->program, op->code_index));
    json_add_string(json, "core", trace_name(arena, run, &run->traces.items[step->place.trace]));
    if (event != NONE)
        json_add_integer(json, "event", event);
    source_place_to_json(source_of(arena, analysis, authorship, step), json);
    elements_to_json(run, &step->result, json_add_object(json, "result"));
    Json operands = json_add_array(json, "operands");
    for (const TrailOperand *operand = step->operands; operand < step->operands + step->operand_count;
         operand++) {
        Json entry = json_add_object(operands, NULL);
        elements_to_json(run, &operand->elements, entry);
        if (operand->maker != NONE)
            json_add_integer(entry, "step", operand->maker);
        else
            json_add_string(entry, "origin",
                            !operand->is_given                           ? "earlier"
                            : operand->elements.region.space == SPACE_GM ? "start"
                                                                         : "unwritten");
    }
    if (step->scalar.count)
        json_add_string(json, "scalar", element_text(arena, step->scalar.first[0], step->scalar.type));
    json_add_string(json, "remark", remark_on(arena, run_instruction(run, op), step));
}

void trail_to_json(const Analysis *analysis, const Trail *trail, Json json) {
    Authorship *authorship = authorship_of(json.arena, analysis->kernel, analysis->source_lines->info);
    Json steps = json_add_array(json, "steps");
    LIST_EACH (step, trail->steps)
        step_to_json(analysis, authorship, step, json_add_object(steps, NULL));
    if (trail->is_too_long)
        json_add_string(
            json, "unfollowed",
            say(json.arena,
                "The run has more than %s operations, so it is not followed back. Try a smaller shape.",
                grouped(json.arena, LIMIT_TRAIL_EFFECTS)));
    else if (!trail->steps.count)
        json_add_string(json, "unfollowed", say(json.arena, "No instruction wrote it."));
}
