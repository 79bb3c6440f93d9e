// From an AI Core error line to its instruction and source line (docs/source-lines.md).
#include "measured/error_line.h"

#include "api/session.h"
#include "api/source_lines.h"
#include "base/words.h"

#include <inttypes.h>

enum { NEIGHBOURS = 4 };

// Among the request's "files", which need no analysis; else in the analysed kernel's file.
static ErrorEntry find_entry(Request *request, const ErrorLine *line) {
    const char *wanted = json_string_or(request->arena, request->name, request->json, "kernel", NULL);
    ErrorEntry best = {0};
    if (json_get(request->json, "files")) {
        Inputs inputs = request_inputs(request);
        LIST_EACH (input, inputs)
            if (input_is(*input, "kernel"))
                error_entry_offer(&best, line, input_kernel_file(*input), wanted, NULL);
    } else {
        const KernelModel *model = analysis_kernel(request_analysis(request, "analysis"));
        if (model)
            error_entry_offer(&best, line, model->file, wanted, model->kernel);
    }
    if (!best.entry && wanted)
        fail(request->arena, "no kernel among the files is named %s", wanted);
    if (!best.entry)
        fail(request->arena, "there is no kernel to look in; give the kernel file that failed");
    if (best.is_tied)
        fail(request->arena,
             "several kernels fit this error line. Add the log's line with \"fault kernel_name=\", "
             "or choose the kernel");
    return best;
}

static bool is_instruction(const ErrorEntry *entry, uint64_t offset) {
    return offset % WORD_BYTES == 0 && elf_function_at(entry->file, entry->entry->address + offset);
}

static uint64_t settle_address(Arena *arena, const ErrorEntry *entry, ErrorLine *line) {
    if (is_instruction(entry, line->offset))
        return entry->entry->address + line->offset;
    if (!is_instruction(entry, line->raw_offset))
        fail(arena,
             "the error is at offset 0x%" PRIx64 " from %s, where %s has no instruction. Another file or "
             "build must have failed",
             line->raw_offset, entry->entry->name, entry->file->name);
    line->is_exact = false;
    line->method = say(arena, "The address that the failing unit recorded is outside this kernel, so this is "
                              "\"current\". The failing instruction may be an earlier one.");
    return entry->entry->address + line->raw_offset;
}

static void add_code(Json list, const KernelFile *file, const Function *function, uint64_t address) {
    const Program *program = program_decode(list.arena, file, file->family);
    for (int step = -NEIGHBOURS; step <= NEIGHBOURS; step++) {
        uint64_t near = address + (uint64_t)(int64_t)step * WORD_BYTES;
        uint32_t slot = program_slot(program, near);
        if (slot == NONE || elf_function_at(file, near) != function)
            continue;
        Text text = text_new(list.arena);
        program_print_slot(&text, program, slot);
        Json line = json_add_object(list, NULL);
        json_add_hex(line, "address", near);
        json_add_string(line, "text", text_string(&text));
    }
}

static void locate_error(Request *request) {
    Arena *arena = request->arena;
    Json answer = request->answer;
    ErrorLine line =
        error_line_read(arena, json_required_string(arena, request->name, request->json, "text"));
    ErrorEntry entry = find_entry(request, &line);
    uint64_t address = settle_address(arena, &entry, &line);
    const Function *function = elf_function_at(entry.file, address);
    json_add_string(answer, "file", entry.file->name);
    json_add_hex(answer, "address", address);
    json_add_string(answer, "function", function->name);
    json_add_hex(answer, "offset", address - function->address);
    json_add_bool(answer, "is_exact", line.is_exact);
    json_add_string(answer, "method", line.method);
    Strings doubts = error_entry_doubts(arena, &entry, &line);
    Json list = json_add_array(answer, "doubts");
    LIST_EACH (doubt, doubts)
        json_add_string(list, NULL, *doubt);
    add_code(json_add_array(answer, "code"), entry.file, function, address);
    const char *advice;
    source_frames_to_json(source_debug_info(arena, entry.file, &advice), address, answer);
    json_add_string(answer, "advice", advice);
}

const RequestType error_line_requests[] = {{"locate_error", locate_error}, {0}};
