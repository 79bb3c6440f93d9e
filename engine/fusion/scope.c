#include "fusion/scope.h"

#include "base/i18n.h"
#include "base/text.h"
#include "trace/cross_core.h"

bool sub_kernel_is(const char *name, const char *symbol) {
    size_t length = 0;
    while (name[length] && name[length] == symbol[length])
        length++;
    if (name[length] && symbol[length])
        return false;
    const char *ending = name[length] ? name + length : symbol + length;
    return MATCHES_ANY(text_equals, ending, "", "_middle", "__kernel0", "__kernel0_middle");
}

static const char *note_on_time(Arena *arena, const char *title, const KernelModel *model) {
    if (!model->timing)
        return say(arena, "%s cannot be timed. %s", title, model->not_run);
    if (model->outcome != OUTCOME_ENDS)
        return say(arena, "%s does not run to its end in the model (%s), so its time is a lower bound.",
                   title, outcome_name(model->outcome));
    return model->launch->assumptions.count
               ? say(arena, "The time of %s is for arguments that Pipescope chose.", title)
               : NULL;
}

void sub_kernel_take_model(Arena *arena, SubKernel *kernel, const KernelModel *model) {
    const uint32_t *entries = model->kernel->entries;
    if (!kernel->blocks) {
        kernel->blocks = MAX(model->run ? model->run->blocks : model->launch->blocks, 1);
        kernel->blocks_are_assumed = model->launch->blocks_assumed;
        kernel->per_block[CORE_CUBE] = entries[CORE_CUBE] != NONE;
        kernel->per_block[CORE_VECTOR] =
            entries[CORE_VECTOR] == NONE ? 0 : MAX(model->kernel->vectors_per_block, 1);
    }
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        if (entries[kind] != NONE)
            kernel->code_bytes[kind] = model->file->functions.items[entries[kind]].size;
    if (kernel->time_origin != KERNEL_TIME_GIVEN)
        kernel->time_note = note_on_time(arena, kernel->title, model);
    if (!model->timing)
        return;
    if (run_syncs_all_blocks(model->run))
        kernel->all_core_barrier = KNOWN_PRESENT;
    else if (model->outcome == OUTCOME_ENDS && kernel->all_core_barrier == KNOWN_NOTHING)
        kernel->all_core_barrier = KNOWN_ABSENT;
    if (kernel->time_origin == KERNEL_TIME_GIVEN)
        return;
    kernel->time_origin = KERNEL_TIME_MODELLED;
    kernel->microseconds = model->timing->schedule->cycles / model->timing->schedule->mhz;
    kernel->is_lower_bound = model->outcome != OUTCOME_ENDS || model->timing->unknown_ops;
}

void scope_link(Arena *arena, FusionScope *scope) {
    Map senders = {0}, last_of_stream = {0};
    LIST_EACH (kernel, scope->kernels)
        LIST_EACH (event, kernel->sends)
            if (map_get(&senders, *event) == NONE)
                map_put(arena, &senders, *event, (uint32_t)(kernel - scope->kernels.items));
    LIST_EACH (kernel, scope->kernels) {
        uint32_t before = map_get(&last_of_stream, kernel->stream);
        if (before != NONE)
            LIST_ADD(arena, kernel->needs, (KernelNeed){before});
        map_put(arena, &last_of_stream, kernel->stream, (uint32_t)(kernel - scope->kernels.items));
        LIST_EACH (event, kernel->receives)
            LIST_ADD(arena, kernel->needs, (KernelNeed){map_get(&senders, *event), true, *event});
    }
}

bool scope_has_streams(const FusionScope *scope) {
    LIST_EACH (kernel, scope->kernels)
        if (kernel->stream != scope->kernels.items[0].stream)
            return true;
    return false;
}

Strings scope_names(Arena *arena, const FusionScope *scope) {
    Names names = {0};
    LIST_EACH (kernel, scope->kernels)
        names_add(arena, &names, kernel->name);
    return names.list;
}
