// One shape of a hunt, analysed and judged.
#include "analysis/hunt/hunt.h"
#include "analysis/kernel/tensors.h"
#include "analysis/sweep/point.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "base/text.h"

static const cJSON *trial_setup(Arena *arena, const Hunt *hunt, const HuntTrial *trial) {
    const cJSON *usual = hunt->analysis->setup;
    Json setup = json_new_object(arena);
    hunt_shapes_to_json(hunt, trial, json_add_object(setup, "shapes"));
    if (!json_get(usual, "instruction_limit"))
        json_add_integer(setup, "instruction_limit", LIMIT_TRIAL_INSTRUCTIONS);
    JSON_EACH (member, usual)
        if (!MATCHES_ANY(same_word, member->string, "shapes", "checks", "what_if", "launch_group") &&
            !cJSON_IsNull(member))
            json_add_copy(setup, member->string, member);
    return setup.node;
}

// A window that is larger than its input gives such a shape, which no caller could allocate.
static const char *empty_output(Arena *arena, const OperatorRun *run) {
    LIST_EACH (output, run->call.outputs)
        for (uint32_t d = 0; d < output->tensor.shape.rank; d++)
            if (output->tensor.shape.sizes[d] == 0 || output->tensor.shape.sizes[d] < -2)
                return say(arena, "The output %s would have no elements.", output->tensor.name);
    return NULL;
}

static const char *unchecked_part(Arena *arena, const SweepPoint *point) {
    const Analysis *analysis = point->analysis;
    if (analysis->incomplete.count)
        return analysis->incomplete.items[0];
    if (point->problem || !point->timed)
        return point->problem;
    if (point->timed->outcome != OUTCOME_ENDS)
        return point->timed->run->stop_cause;
    LIST_EACH (tensor, point->timed->run->buffers)
        if (tensor->role == ROLE_OUTPUT && !tensor_gaps_are_known(analysis, tensor))
            return say(arena, "It is not known whether all of %s is written.", tensor->name);
    return NULL;
}

HuntResult hunt_try(Arena *arena, const Hunt *hunt, const HuntTrial *trial) {
    // To a sweep with no axes, the one point is the setup itself.
    Analysis base = *hunt->analysis;
    base.setup = trial_setup(arena, hunt, trial);
    SweepPoint point = sweep_evaluate(arena, &(Sweep){&base}, (Strings){0});
    if (!point.analysis)
        return (HuntResult){HUNT_REFUSED, .cause = point.problem};
    const char *empty =
        point.analysis->operator_run ? empty_output(arena, point.analysis->operator_run) : NULL;
    if (empty)
        return (HuntResult){HUNT_REFUSED, .cause = empty};
    HuntResult result = {HUNT_SUSPECTED};
    LIST_EACH (finding, point.analysis->findings) {
        if (finding->severity == SEVERITY_ERROR)
            result.verdict = HUNT_FAILED;
        if (finding->severity == SEVERITY_ERROR || finding->is_suspected_error)
            LIST_ADD(arena, result.faults, *finding);
    }
    if (result.verdict != HUNT_FAILED && point.timed && point.timed->outcome == OUTCOME_LIMIT &&
        !point.timed->run->endless.core)
        return (HuntResult){HUNT_TOO_LONG, .cause = point.timed->run->stop_cause};
    if (result.faults.count)
        return result;
    result.cause = unchecked_part(arena, &point);
    result.verdict = result.cause || !sweep_point_is_sound(&point) ? HUNT_UNCHECKED : HUNT_PASSED;
    return result;
}
