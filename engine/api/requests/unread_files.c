// The files that an analysis was given and could make nothing of.
#include "api/kernel_launch.h"
#include "api/session.h"
#include "api/source_lines.h"
#include "base/words.h"

// Source text need have none of the signs by which a source file is told.
static bool is_source_text(const Analysis *analysis, const Input *input) {
    const SourceLines *lines = analysis_source_lines(analysis);
    if (!lines || !lines->info || !input->text)
        return false;
    LIST_EACH (file, *dwarf_files(lines->info))
        if (same_word(base_name(file->path), input->name))
            return true;
    return false;
}

// NULL for a file that was read.
static const char *why_unread(Arena *arena, const Analysis *analysis, const Input *input) {
    if (input_is(input, "review"))
        return say(arena, "%s is a review, which opens only by itself, so it was left out.", input->path);
    if (!input_is(input, "unknown") || input == analysis_tiling_file(analysis) ||
        is_source_text(analysis, input))
        return NULL;
    return input->bytes.size
               ? say(arena, "%s is not a kind of file that Pipescope reads, so it was left out.", input->path)
               : say(arena, "%s is empty, so it was left out.", input->path);
}

static void unread_files(Request *request) {
    const Analysis *analysis = request_analysis(request, "analysis");
    Json files = json_add_array(request->answer, "files");
    LIST_EACH (input, analysis->inputs) {
        const char *message = (*input)->container ? NULL : why_unread(request->arena, analysis, *input);
        if (!message)
            continue;
        Json file = json_add_object(files, NULL);
        json_add_integer(file, "id", (*input)->id);
        json_add_string(file, "path", (*input)->path);
        json_add_string(file, "message", message);
    }
}

const RequestType unread_files_requests[] = {{"unread_files", unread_files}, {0}};
