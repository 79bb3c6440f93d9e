// Lists what is still assumed in an edited or saved launch field by field, under the fields' names.
#include "api/kernel_launch.h"

static bool has_assumed_bytes(const Launch *launch) {
    LIST_EACH (area, launch->areas)
        if (launch_any_assumed(area, 0, area->bytes.count))
            return true;
    return false;
}

static void analyse(Analysis *analysis) {
    Arena *arena = analysis->arena;
    if (!analysis_kernel(analysis) || analysis_searched_as_is(analysis))
        return;
    KernelModel *model = analysis->state;
    const Launch *launch = model->launch;
    if ((!model->run && !model->untimed_run) || !has_assumed_bytes(launch))
        return;
    // The launch's sentences about runs of bytes come first; those about blocks and branches follow.
    size_t about_bytes = launch->assumptions.count - launch->blocks_assumed - launch->branches.count;
    Strings by_field = survey_assumptions(arena, &analysis_edited_launch(arena, analysis)->survey), all = {0};
    for (size_t i = 0; i < model->assumptions.count; i++) {
        if (model->assumptions.items[i] != launch->assumptions.items[0]) {
            LIST_ADD(arena, all, model->assumptions.items[i]);
            continue;
        }
        LIST_EACH (sentence, by_field)
            LIST_ADD(arena, all, *sentence);
        i += about_bytes - 1;
    }
    model->assumptions = all;
}

const Extension launch_extension = {.order = 0, .analyse = analyse};
