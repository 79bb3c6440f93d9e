#include "analysis/kernel/source_lines.h"

#include "base/i18n.h"

#include <string.h>

enum { LONGEST_QUOTE = 200 };

// Nothing inside a kernel says that Triton made it, but its cache gives the file this ending.
static const char *how_to_get_lines(Arena *arena, const KernelFile *file) {
    if (ends_with_word(file->name, ".npubin"))
        return say(arena,
                   "This kernel has no source lines. Run Triton with TRITON_DISABLE_LINE_INFO=false, and "
                   "take the kernel that it then compiles.");
    return say(arena,
               "This kernel has no source lines. Compile it with -g: in an operator project's "
               "op_kernel/CMakeLists.txt, npu_op_kernel_options(ascendc_kernels ALL OPTIONS -g), or in an "
               "older one add_ops_compile_options(ALL OPTIONS -g). For Triton, set "
               "TRITON_DISABLE_LINE_INFO=false.");
}

const DebugInfo *source_debug_info(Arena *arena, const KernelFile *file, const char **advice) {
    const DebugInfo *info = dwarf_read(arena, file, advice);
    if (!info && !*advice)
        *advice = how_to_get_lines(arena, file);
    return info;
}

void analysis_add_source_lines(Analysis *analysis) {
    const KernelModel *model = analysis->kernel;
    if (!model)
        return;
    SourceLines *lines = NEW(analysis->arena, SourceLines);
    lines->model = model;
    lines->info = source_debug_info(analysis->arena, model->file, &lines->advice);
    if (lines->info)
        lines->costs =
            line_costs(analysis->arena, lines->info,
                       (CodeCosts){.base = model->program->base,
                                   .words = model->program->code_words,
                                   .cycles = model->timing ? model->timing->instruction_cycles : NULL,
                                   .executions = model->run ? model->run->executions : NULL});
    analysis->source_lines = lines;
}

static size_t shared_ending(const char *a, const char *b) {
    size_t length = 0;
    for (size_t i = strlen(a), j = strlen(b); i && j && a[i - 1] == b[j - 1]; i--, j--)
        length++;
    return length;
}

const Input *source_input_for(Inputs inputs, const char *path) {
    const Input *best = NULL;
    const char *name = base_name(path);
    LIST_EACH (entry, inputs) {
        const Input *input = *entry;
        if (input->text && same_word(input->name, name) &&
            (!best || shared_ending(input->path, path) >= shared_ending(best->path, path)))
            best = input;
    }
    return best;
}

void line_cost_to_json(const SourceLines *lines, const LineCost *line, Json json) {
    const Program *program = lines->model->program;
    json_add_integer(json, "line", line->line);
    json_add_string(json, "function", line->function);
    json_add_hex(json, "address", program_address(program, line->costliest));
    json_add_string(json, "pipe", pipe_name((Pipe)program->code[line->costliest].pipe));
    if (!lines->model->timing)
        return;
    json_add_rounded(json, "cycles", line->cycles, 0);
    json_add_rounded(json, "inclusive_cycles", line->inclusive_cycles, 0);
    json_add_integer(json, "executions", (int64_t)line->executions);
}

const char *quote_line(Arena *arena, const char *text, uint32_t line) {
    while (text && --line > 0) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    if (!text)
        return NULL;
    text += strspn(text, " \t");
    size_t length = strcspn(text, "\n");
    return text_as_utf8(arena, arena_substring(arena, text, MIN(length, LONGEST_QUOTE)));
}

static int costliest_first(const void *a, const void *b) {
    return COMPARE(((const LineCost *)b)->cycles, ((const LineCost *)a)->cycles);
}

void hottest_lines_to_json(const SourceLines *lines, Inputs inputs, size_t most, Json list) {
    LIST(LineCost) hottest = {0};
    LIST_EACH (line, lines->costs.lines)
        if (line->cycles > 0)
            LIST_ADD(list.arena, hottest, *line);
    LIST_SORT(list.arena, hottest, costliest_first);
    hottest.count = MIN(hottest.count, most);
    LIST_EACH (line, hottest) {
        const char *path = dwarf_files(lines->info)->items[line->file].path;
        const Input *source = source_input_for(inputs, path);
        Json entry = json_add_object(list, NULL);
        json_add_string(entry, "path", path);
        line_cost_to_json(lines, line, entry);
        json_add_string(entry, "text", source ? quote_line(list.arena, source->text, line->line) : NULL);
    }
}

void source_frames_to_json(const DebugInfo *info, uint64_t address, Json json) {
    Json list = json_add_array(json, "frames");
    if (!info)
        return;
    SourceFrames frames = {0};
    dwarf_frames(json.arena, info, address, &frames);
    const SourceFrame *charged = dwarf_charged_frame(info, frames);
    LIST_EACH (frame, frames) {
        Json entry = json_add_object(list, NULL);
        json_add_string(entry, "path", frame->file == NONE ? "" : dwarf_files(info)->items[frame->file].path);
        json_add_integer(entry, "line", frame->line);
        json_add_integer(entry, "column", frame->column);
        json_add_string(entry, "function", frame->function);
        if (frame == charged)
            json_add_bool(entry, "is_charged", true);
    }
}
