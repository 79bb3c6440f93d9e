// A kernel that skips its work, or its waits, must not pass for a fast one.
#include "base/i18n.h"
#include "check/outputs.h"
#include "report/comparison_json.h"
#include "report/values_json.h"

#include <string.h>

bool compared_ends(const Compared *side) {
    const char *outcome = cJSON_GetStringValue(json_get(json_get(side->report, "run"), "outcome"));
    return !outcome || strcmp(outcome, "ends") == 0; // a profile has none
}

// As against a limit of ours, or an instruction that we cannot execute.
static bool stops_by_itself(const Compared *side) {
    const KernelModel *model = side->kernel;
    if (!model)
        return !compared_ends(side);
    return model->outcome == OUTCOME_DEADLOCK || model->outcome == OUTCOME_FAULT ||
           (model->run && model->run->endless.core);
}

static bool is_same_code(const KernelModel *old, const KernelModel *new) {
    Bytes before = old->file->bytes, after = new->file->bytes;
    return old->chip == new->chip &&strcmp(old->kernel->name, new->kernel->name) == 0 &&
           before.size == after.size &&memcmp(before.data, after.data, before.size) == 0;
}

// The search may leave out bytes that only one of them reads.
static bool have_same_arguments(const Launch *old, const Launch *new) {
    for (size_t i = 0; i < MIN(old->areas.count, new->areas.count); i++) {
        const LaunchArea *before = &old->areas.items[i], *after = &new->areas.items[i];
        size_t size = MIN(before->bytes.count, after->bytes.count);
        if (size && memcmp(before->bytes.items, after->bytes.items, size) != 0)
            return false;
    }
    return old->areas.count == new->areas.count;
}

static const char *unwritten_text(Arena *arena, const UnwrittenOutput *part) {
    const char *bytes = grouped(arena, part->bytes);
    if (part->first_place)
        return say(arena, "The new one leaves %s bytes of %s unwritten that the old one wrote, from %s on.",
                   bytes, part->buffer, part->first_place);
    return say(arena, "The new one leaves %s bytes of %s unwritten that the old one wrote, from offset %s.",
               bytes, part->buffer, grouped(arena, part->first_offset));
}

static void compare_outputs(Arena *arena, const KernelModel *old, const KernelModel *new,
                            Objections *objections) {
    bool were_found = old->launch->allows_missing_bytes || new->launch->allows_missing_bytes;
    if (were_found && !have_same_arguments(old->launch, new->launch)) {
        LIST_ADD(
            arena, objections->doubts,
            say(arena, "The two ran with different arguments, which were assumed. Give both one launch."));
        return;
    }
    if (were_found && !kernel_did_work(new))
        return; // the arguments may not suit it, which its own checks say
    OutputComparison outputs = outputs_compare(arena, old->run, new->run);
    if (!outputs.is_known)
        LIST_ADD(
            arena, objections->doubts,
            say(arena, "Which bytes the two write is not fully known, so their output was not compared."));
    LIST_EACH (part, outputs.unwritten)
        LIST_ADD(arena, objections->regressions, unwritten_text(arena, part));
    if (is_same_code(old, new) && outputs.new_bytes > outputs.old_bytes &&
        new->timing->schedule->cycles < old->timing->schedule->cycles)
        LIST_ADD(
            arena, objections->doubts,
            say(arena,
                "The same code writes more output in fewer cycles, which may be an error of the model."));
}

static void compare_values(Arena *arena, const KernelModel *old, const KernelModel *new,
                           Objections *objections) {
    const char *unmatched;
    uint64_t different = 0, wrong = 0;
    objections->results = results_against_run(arena, new, old, &unmatched);
    LIST_EACH (check, objections->results) {
        different += check->mismatch.different;
        wrong += check->mismatch.wrong;
        if (check->mismatch.wrong)
            LIST_ADD(arena, objections->regressions,
                     say(arena,
                         "The new one computes other values in %s of the %s elements of %s. At worst, %s.",
                         grouped(arena, check->mismatch.wrong), grouped(arena, check->mismatch.elements),
                         check->tensor.name, result_worst_text(arena, check)));
    }
    if (unmatched)
        LIST_ADD(arena, objections->doubts,
                 say(arena,
                     "The two do not both have %s in one type and size, so its values were not compared.",
                     unmatched));
    else if (!objections->results.count)
        LIST_ADD(arena, objections->doubts,
                 say(arena, "Neither writes a tensor, so no values were compared."));
    else if (!wrong)
        objections->sameness = different
                                   ? say(arena,
                                         "On these inputs the two compute the same within the tolerance; %s "
                                         "elements differ in their last bits.",
                                         grouped(arena, different))
                                   : say(arena, "On these inputs the two compute the same, bit for bit.");
}

static void doubt_side(Arena *arena, const Compared *side, const char *name, Objections *objections) {
    if (json_get(json_get(side->report, "run"), "is_lower_bound"))
        LIST_ADD(arena, objections->doubts,
                 format_string(arena, "%s %s", name, say(arena, "Its time is only a lower bound.")));
    if (side->kernel)
        LIST_EACH (gap, side->incomplete)
            LIST_ADD(arena, objections->doubts, format_string(arena, "%s %s", name, *gap));
}

Objections comparison_objections(Arena *arena, const Compared sides[VERSION_COUNT], Findings appeared) {
    const Compared *old = &sides[BEFORE], *new = &sides[AFTER];
    Objections objections = {0};
    if (!compared_ends(old)) {
        LIST_ADD(arena, objections.doubts,
                 say(arena, "The old one does not run to its end, so there is nothing to compare with."));
        return objections;
    }
    if (!old->schedule || !new->schedule || old->schedule->cycles <= 0)
        LIST_ADD(arena, objections.doubts,
                 say(arena, "The times cannot be compared, because one of the two has none."));
    if (stops_by_itself(new))
        LIST_ADD(arena, objections.regressions,
                 say(arena, "The new one does not run to its end, and the old one did."));
    LIST_EACH (finding, appeared)
        if (finding->severity == SEVERITY_ERROR || finding->is_suspected_error)
            LIST_ADD(arena, objections.regressions,
                     say(arena, "The new one has a fault that the old one had not (%s): %s", finding->rule,
                         finding->message));
    if (compared_ends(new) && old->kernel && new->kernel && old->kernel->run &&new->kernel->run)
        compare_outputs(arena, old->kernel, new->kernel, &objections);
    if (compared_ends(new) && kernel_values(old->kernel) && kernel_values(new->kernel))
        compare_values(arena, old->kernel, new->kernel, &objections);
    doubt_side(arena, old, say(arena, "Old:"), &objections);
    doubt_side(arena, new, say(arena, "New:"), &objections);
    return objections;
}
