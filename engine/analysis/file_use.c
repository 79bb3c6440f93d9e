#include "analysis/file_use.h"

#include "analysis/kernel/launch.h"
#include "analysis/kernel/source_lines.h"
#include "analysis/kernel/values.h"
#include "analysis/operator/operator.h"
#include "analysis/tasks/files.h"
#include "base/i18n.h"
#include "base/text.h"
#include "fusion/fusion.h"

#include <string.h>

static bool holds_sub_kernel(const Input *input, const Fusion *fusion) {
    size_t length = strlen(input->path);
    LIST_EACH (kernel, fusion->scope.kernels)
        if (kernel->subject && strncmp(kernel->subject, input->path, length) == 0 &&
            kernel->subject[length] == '#')
            return true;
    return false;
}

Inputs analysis_parts(Arena *arena, const Analysis *analysis) {
    Inputs parts = {0};
    if (analysis->tasks)
        parts = task_files_used(arena, analysis->inputs, analysis->subject.input, analysis->tasks);
    LIST_ADD(arena, parts, analysis->subject.input);
    if (analysis->operator_run)
        LIST_ADD(arena, parts, analysis->operator_run->library_file);
    LIST_EACH (input, analysis->profile_inputs)
        LIST_ADD(arena, parts, *input);
    LIST_EACH (input, analysis->inputs)
        if (analysis->fusion && holds_sub_kernel(*input, analysis->fusion))
            LIST_ADD(arena, parts, *input);
    return parts;
}

bool source_is_shown(const Analysis *analysis, const Input *input) {
    const SourceLines *lines = analysis->source_lines;
    if (!lines || !lines->info || !input->text)
        return false;
    LIST_EACH (file, *dwarf_files(lines->info))
        if (same_word(base_name(file->path), input->name))
            return true;
    return false;
}

const char *why_unread(Arena *arena, const Analysis *analysis, const Input *input) {
    if (input_is(input, "review"))
        return say(arena, "%s is a review, which opens only by itself, so it was left out.", input->path);
    if (analysis && analysis_reads_array(analysis, input))
        return NULL;
    if (input_is(input, "npy"))
        return say(arena, "%s is a tensor that was given to no buffer, so it was left out.", input->path);
    if (!input_is(input, "unknown") ||
        (analysis && (input == analysis_tiling_file(analysis) || source_is_shown(analysis, input))))
        return NULL;
    return input->bytes.size
               ? say(arena, "%s is not a kind of file that Pipescope reads, so it was left out.", input->path)
               : say(arena, "%s is empty, so it was left out.", input->path);
}
