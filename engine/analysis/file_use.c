#include "analysis/file_use.h"

#include "analysis/kernel/launch.h"
#include "analysis/kernel/source_lines.h"
#include "base/i18n.h"
#include "base/text.h"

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
    if (!input_is(input, "unknown") ||
        (analysis && (input == analysis_tiling_file(analysis) || source_is_shown(analysis, input))))
        return NULL;
    return input->bytes.size
               ? say(arena, "%s is not a kind of file that Pipescope reads, so it was left out.", input->path)
               : say(arena, "%s is empty, so it was left out.", input->path);
}
