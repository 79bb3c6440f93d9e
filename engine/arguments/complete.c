#include "arguments/complete.h"

#include "arguments/candidate.h"
#include "arguments/survey.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "base/lists.h"

#include <inttypes.h>

static Launch *with_found_arguments(Arena *arena, const Program *program, const Kernel *kernel,
                                    const Chip *chip, Launch *launch, const Companion *companion) {
    Arena *scratch = arena_new(arena);
    ArgumentHints hints = hints_gather(scratch, program->file, kernel, companion);
    launch->is_call |= hints.is_task;
    if (launch->blocks_assumed && (hints.blocks || launch->is_call)) {
        launch->blocks = MIN(MAX(hints.blocks, 1U), (uint32_t)LIMIT_BLOCKS);
        launch->blocks_assumed = false;
    }
    LaunchCandidate candidate = candidate_new(scratch, program, kernel, chip, launch, &hints);
    candidate_search(&candidate);
    launch = candidate_finish(arena, &candidate);
    arena_free(scratch);
    return launch;
}

static bool has_numbers(const Launch *launch) {
    LIST_EACH (area, launch->areas)
        if (area->annotations.count)
            return true;
    return false;
}

// A saved or edited launch keeps the marks of the values that nobody has confirmed.
static Strings still_assumed(Arena *arena, const LaunchTarget *target, const Launch *launch) {
    LIST_EACH (area, launch->areas) {
        if (launch_any_assumed(area, 0, area->bytes.count)) {
            LaunchSurvey survey = launch_survey(arena, target, launch);
            return survey_assumptions(arena, &survey);
        }
    }
    return (Strings){0};
}

const Launch *arguments_complete(Arena *arena, const Program *program, const Kernel *kernel, const Chip *chip,
                                 const Launch *given, const Companion *companion) {
    Launch *launch = arena_copy(arena, given, sizeof *given);
    launch->assumptions = (Strings){0};
    if (!launch->blocks) {
        launch->blocks = 1;
        launch->blocks_assumed = true;
    }
    if (launch->is_tiled_by_host)
        strings_add_all(arena, &launch->assumptions, given->assumptions);
    else if (launch->has_arguments)
        launch->assumptions = still_assumed(arena, &(LaunchTarget){program, kernel, chip, companion}, launch);
    else
        launch = with_found_arguments(arena, program, kernel, chip, launch, companion);
    if (launch->allows_missing_bytes && launch->assumptions.count == 0 && !has_numbers(launch))
        LIST_ADD(arena, launch->assumptions, say(arena, "each argument points to a buffer of its own"));
    if (launch->blocks_assumed)
        LIST_ADD(arena, launch->assumptions, say(arena, "blocks = %u", launch->blocks));
    LIST_EACH (choice, launch->branches) {
        const char *place = format_string(arena, "0x%" PRIx64, choice->address);
        LIST_ADD(arena, launch->assumptions,
                 choice->taken ? say(arena, "the branch on tensor contents at %s is always taken", place)
                               : say(arena, "the branch on tensor contents at %s is never taken", place));
    }
    return launch;
}
