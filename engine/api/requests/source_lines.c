// Cycles by source line, and the source line of an address (docs/source-lines.md).
#include "analysis/kernel/source_lines.h"

#include "api/session.h"
#include "base/i18n.h"

#include <string.h>

static const SourceLines *request_lines(Request *request) {
    const Analysis *analysis = request_analysis(request, "analysis");
    const SourceLines *lines = analysis->source_lines;
    if (!lines)
        fail(request->arena, "%s is not a kernel, so it has no source lines", analysis->subject.title);
    if (!lines->info)
        fail(request->arena, "%s", lines->advice);
    return lines;
}

typedef struct {
    const SourceFile *file;
    double cycles;
} FileCost;

static int users_first(const void *a, const void *b) {
    const FileCost *left = a, *right = b;
    int by_owner = COMPARE(left->file->is_library, right->file->is_library);
    return by_owner ? by_owner : COMPARE(right->cycles, left->cycles);
}

static void list_files(Request *request) {
    const SourceLines *lines = request_lines(request);
    LIST(FileCost) files = {0};
    LIST_EACH (line, lines->costs.lines) {
        const SourceFile *file = &dwarf_files(lines->info)->items[line->file];
        if (files.count == 0 || LIST_LAST(files).file != file)
            LIST_ADD(request->arena, files, (FileCost){.file = file});
        LIST_LAST(files).cycles += line->cycles;
    }
    LIST_SORT(request->arena, files, users_first);
    Json list = json_add_array(request->answer, "files");
    LIST_EACH (cost, files) {
        Json entry = json_add_object(list, NULL);
        json_add_string(entry, "path", cost->file->path);
        json_add_bool(entry, "is_library", cost->file->is_library);
        json_add_bool(entry, "has_text", source_input_for(request->session->inputs, cost->file->path));
        if (lines->model->timing)
            json_add_rounded(entry, "cycles", cost->cycles, 0);
    }
}

static uint32_t file_named(Request *request, const SourceLines *lines) {
    const char *path = json_required_string(request->arena, request->name, request->json, "path");
    const SourceFiles *files = dwarf_files(lines->info);
    for (uint32_t i = 0; i < files->count; i++)
        if (strcmp(files->items[i].path, path) == 0)
            return i;
    fail(request->arena, "%s: the kernel has no source file %s; \"source_files\" lists them", request->name,
         path);
}

static bool has_line(const char *text, uint32_t line) {
    for (; *text && line > 1; text++)
        line -= *text == '\n';
    return *text;
}

static void list_lines(Request *request) {
    const SourceLines *lines = request_lines(request);
    uint32_t file = file_named(request, lines), last_line = 0;
    const char *path = dwarf_files(lines->info)->items[file].path;
    json_add_string(request->answer, "path", path);
    Json list = json_add_array(request->answer, "lines");
    LIST_EACH (line, lines->costs.lines)
        if (line->file == file) {
            line_cost_to_json(lines, line, json_add_object(list, NULL));
            last_line = line->line;
        }
    const Input *source = source_input_for(request->session->inputs, path);
    if (!source)
        return;
    json_add_string(request->answer, "text", source->text);
    if (last_line && !has_line(source->text, last_line))
        json_add_string(
            request->answer, "warning",
            say(request->arena,
                "The kernel has code on line %u, but %s is shorter. It is not the version that was "
                "compiled.",
                last_line, source->path));
}

// A "file" needs no analysis, so this also serves for code that cannot be run.
static const DebugInfo *request_debug_info(Request *request) {
    if (!json_get(request->json, "file"))
        return request_lines(request)->info;
    const KernelFile *file = input_kernel_file(request_kernel_input(request));
    const char *advice;
    const DebugInfo *info = source_debug_info(request->arena, file, &advice);
    if (!info)
        fail(request->arena, "%s", advice);
    return info;
}

static void list_frames(Request *request) {
    const DebugInfo *info = request_debug_info(request);
    const cJSON *addresses = json_array_or_null(request->arena, request->name, request->json, "addresses");
    Json list = json_add_array(request->answer, "places");
    JSON_EACH (item, addresses) {
        uint64_t address;
        if (!json_integer(item, &address))
            fail(request->arena, "%s: \"addresses\" must list addresses, such as \"0x1a4\"", request->name);
        Json place = json_add_object(list, NULL);
        json_add_hex(place, "address", address);
        source_frames_to_json(info, address, place);
    }
}

const RequestType source_lines_requests[] = {
    {"source_files", list_files}, {"source_lines", list_lines}, {"source_at", list_frames}, {0}};
