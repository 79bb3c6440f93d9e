// From an AI Core error log to its causes, instructions and source lines (docs/source-lines.md).
#include "analysis/kernel/source_lines.h"
#include "api/session.h"
#include "base/i18n.h"
#include "measured/error_entry.h"

#include <inttypes.h>
#include <string.h>

enum { NEIGHBOURS = 4, MAX_LISTED_ERRORS = 20 };

typedef struct {
    Arena *arena;
    LIST(const KernelFile *) files; // none if the log is read alone
    const Kernel *shown;
    const char *wanted;
    const Program *program; // of the file that was last looked at
} Search;

// Among the request's "files", which need no analysis; else in the analysed kernel's file, if there is one.
static Search read_search(Request *request) {
    Arena *arena = request->arena;
    Search search = {.arena = arena,
                     .wanted = json_string_or(arena, request->name, request->json, "kernel", NULL)};
    const cJSON *ids = json_get(request->json, "files");
    bool has_analysis = !ids && (request->session->analyses.count || json_get(request->json, "analysis"));
    const KernelModel *model = has_analysis ? request_analysis(request, "analysis")->kernel : NULL;
    if (model) {
        LIST_ADD(arena, search.files, model->file);
        search.shown = model->kernel;
    }
    Inputs inputs = ids ? request_inputs(request) : (Inputs){0};
    LIST_EACH (input, inputs)
        if (input_is(*input, "kernel"))
            LIST_ADD(arena, search.files, input_kernel_file(*input));
    if (json_first_child(ids) && !search.files.count)
        fail(arena, "there is no kernel to look in; give the kernel file that failed");
    return search;
}

static ErrorEntry find_entry(const Search *search, const ErrorLine *line) {
    ErrorEntry best = {0};
    LIST_EACH (file, search->files)
        error_entry_offer(&best, line, *file, search->wanted, search->shown);
    return best;
}

static const char *kernel_name(const ErrorLine *line) {
    return line->names.count ? line->names.items[0] : NULL;
}

// The first error that is known to be about the user's kernel; else the first of all.
static ErrorLine *choose_line(const Search *search, ErrorLines lines) {
    LIST_EACH (line, lines) {
        ErrorEntry entry = find_entry(search, line);
        if (error_entry_is_named(&entry) ||
            (search->wanted && kernel_name(line) && strstr(kernel_name(line), search->wanted)))
            return line;
    }
    return lines.items;
}

static const char *reported_by(Arena *arena, const ErrorLine *line) {
    Text text = text_new(arena);
    if (line->core_id != NONE && line->names_core)
        text_add(&text, line->core == CORE_CUBE ? say(arena, "Cube core %u reported it.", line->core_id)
                                                : say(arena, "Vector core %u reported it.", line->core_id));
    if (line->block != NONE)
        text_printf(&text, "%s%s", text.count ? " " : "",
                    say(arena, "It was running block %u.", line->block));
    if (line->count > 1)
        text_printf(&text, "%s%s", text.count ? " " : "",
                    say(arena, "The log has this error %u times.", line->count));
    return text.count ? text_string(&text) : NULL;
}

static void add_report(Json json, const ErrorLine *line) {
    json_add_bool(json, "is_exact", line->is_exact);
    json_add_string(json, "method", line->method);
    json_add_string(json, "kernel", kernel_name(line));
    json_add_string(json, "cause", line->cause);
    json_add_string(json, "unit", line->unit.name);
    if (line->names_core)
        json_add_string(json, "core_kind", line->core == CORE_CUBE ? "cube" : "vector");
    if (line->core_id != NONE)
        json_add_integer(json, "core", line->core_id);
    if (line->block != NONE)
        json_add_integer(json, "block", line->block);
    json_add_integer(json, "count", line->count);
    json_add_string(json, "reported_by", reported_by(json.arena, line));
}

static const char *signed_hex(Arena *arena, uint64_t number) {
    bool is_negative = number >> 63;
    return format_string(arena, "%s0x%" PRIx64, is_negative ? "-" : "", is_negative ? -number : number);
}

// In words that need no kernel file.
static const char *logged_place(Arena *arena, const ErrorLine *line) {
    if (line->symbol)
        return format_string(arena, "%s+0x%" PRIx64, line->symbol, line->symbol_offset);
    const char *kernel = kernel_name(line) ? kernel_name(line) : say(arena, "the kernel");
    return line->has_offset
               ? say(arena, "offset %s from the entry of %s", signed_hex(arena, line->offset), kernel)
               : say(arena, "address %s in the file of %s", signed_hex(arena, line->address), kernel);
}

static void add_logged_error(Json json, const ErrorLine *line) {
    Arena *arena = json.arena;
    json_add_string(json, "place", logged_place(arena, line));
    json_add_string(json, "function", line->symbol);
    if (line->symbol || line->has_offset)
        json_add_string(json, "offset", signed_hex(arena, line->symbol ? line->symbol_offset : line->offset));
    if (line->has_address)
        json_add_hex(json, "address", line->address);
    add_report(json, line);
    Json doubts = json_add_array(json, "doubts");
    if (!line->symbol && !line->has_address && line->offset >> 63)
        json_add_string(doubts, NULL,
                        say(arena,
                            "This is before the entry: in a function that the kernel calls, or not in this "
                            "kernel at all. The kernel file would tell."));
}

static void add_located_error(Json json, Search *search, const ErrorEntry *entry, const ErrorLine *line,
                              uint64_t address) {
    const Function *function = elf_function_at(entry->file, address);
    uint64_t offset = address - function->address;
    if (!search->program || search->program->file != entry->file)
        search->program = program_decode(json.arena, entry->file, entry->file->family);
    json_add_string(
        json, "place",
        say(json.arena, "%s+%s in %s", function->name, signed_hex(json.arena, offset), entry->file->name));
    json_add_string(json, "file", entry->file->name);
    json_add_hex(json, "address", address);
    json_add_string(json, "function", function->name);
    json_add_hex(json, "offset", offset);
    add_report(json, line);
    json_add_strings(json, "doubts", error_entry_doubts(json.arena, entry, line, search->program, address));
}

static void add_code(Json list, const Program *program, uint64_t address) {
    const Function *function = elf_function_at(program->file, address);
    for (int step = -NEIGHBOURS; step <= NEIGHBOURS; step++) {
        uint64_t near = address + (uint64_t)(int64_t)step * WORD_BYTES;
        uint32_t code_index = program_index(program, near);
        if (code_index == NONE || elf_function_at(program->file, near) != function)
            continue;
        Text text = text_new(list.arena);
        program_print_instruction(&text, program, code_index);
        Json line = json_add_object(list, NULL);
        json_add_hex(line, "address", near);
        json_add_string(line, "text", text_string(&text));
    }
}

static _Noreturn void fail_on_place(Arena *arena, const ErrorEntry *entry, const ErrorLine *line) {
    if (line->symbol || line->has_address)
        fail(arena, "the error is at %s, where %s has no instruction. Another file or build must have failed",
             logged_place(arena, line), entry->file->name);
    fail(arena,
         "the error is at offset 0x%" PRIx64 " from %s, where %s has no instruction. Another file or "
         "build must have failed",
         line->current - line->start, entry->entry->name, entry->file->name);
}

static void answer_in_kernel(Json answer, Search *search, ErrorLine *line) {
    Arena *arena = answer.arena;
    ErrorEntry entry = find_entry(search, line);
    if (!entry.entry && search->wanted)
        fail(arena, "no kernel among the files is named %s", search->wanted);
    if (!entry.entry)
        fail(arena, "there is no kernel to look in; give the kernel file that failed");
    if (entry.is_tied && !line->symbol)
        fail(arena, "several kernels fit this error line. Add the log's line with \"fault kernel_name=\", "
                    "or choose the kernel");
    uint64_t address;
    if (entry.is_tied || !error_entry_address(arena, &entry, line, &address))
        fail_on_place(arena, &entry, line);
    add_located_error(answer, search, &entry, line, address);
    add_code(json_add_array(answer, "code"), search->program, address);
    const char *advice;
    source_frames_to_json(source_debug_info(arena, entry.file, &advice), address, answer);
    json_add_string(answer, "advice", advice);
}

static void answer_from_log(Json answer, const ErrorLine *line) {
    add_logged_error(answer, line);
    json_add_array(answer, "code");
    json_add_array(answer, "frames");
    json_add_string(
        answer, "advice",
        say(answer.arena, "With the kernel's file too, this gives the instruction and its source line."));
}

// An error of another kernel is left as the log has it.
static void add_other(Json json, Search *search, ErrorLine *line) {
    ErrorEntry entry = find_entry(search, line);
    bool is_here = entry.entry && !entry.is_tied &&
                   (error_entry_is_named(&entry) || (!line->names.count && !line->symbol));
    uint64_t address;
    if (is_here && error_entry_address(json.arena, &entry, line, &address))
        add_located_error(json, search, &entry, line, address);
    else
        add_logged_error(json, line);
}

static void add_others(Json answer, Search *search, ErrorLog log, const ErrorLine *chosen) {
    Json others = json_add_array(answer, "others");
    size_t count = 0;
    LIST_EACH (line, log.lines)
        if (line != chosen && count++ < MAX_LISTED_ERRORS)
            add_other(json_add_object(others, NULL), search, line);
    if (log.is_cut)
        json_add_string(answer, "unlisted",
                        say(answer.arena, "Only the log's first %d reports were read.", MAX_ERROR_REPORTS));
    else if (count > MAX_LISTED_ERRORS)
        json_add_string(answer, "unlisted",
                        say(answer.arena, "Other places, not listed: %zu.", count - MAX_LISTED_ERRORS));
}

static void locate_error(Request *request) {
    Arena *arena = request->arena;
    ErrorLog log = error_log_read(arena, json_string_or(arena, request->name, request->json, "name", NULL),
                                  json_required_string(arena, request->name, request->json, "text"));
    Search search = read_search(request);
    ErrorLine *line = choose_line(&search, log.lines);
    if (search.files.count)
        answer_in_kernel(request->answer, &search, line);
    else
        answer_from_log(request->answer, line);
    add_others(request->answer, &search, log, line);
}

const RequestType error_line_requests[] = {{"locate_error", locate_error}, {0}};
