// What an editor needs: assembling, disassembling, help, and the bits of a word (docs/assembly.md).
#include "api/kernel_analysis.h"
#include "api/session.h"
#include "base/words.h"
#include "isa/assemble.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const char *name, *text;
    const Assembly *assembly;
} Job;

static void run_assembler(void *argument) {
    Job *job = argument;
    job->assembly = assemble(job->arena, job->name, job->text);
}

static void add_error(Json errors, const Job *job, const Failure *failure) {
    Json error = json_add_object(errors, NULL);
    // The message alone is for showing at its line; it follows the place in every language.
    const char *place =
        say(job->arena, "%s: line %u, column %u: %s", job->name, failure->line, failure->column, "");
    bool has_place = strncmp(failure->message, place, strlen(place)) == 0;
    json_add_integer(error, "line", MAX(failure->line, 1));
    json_add_integer(error, "column", MAX(failure->column, 1));
    json_add_string(error, "message", failure->message + (has_place ? strlen(place) : 0));
    json_add_string(error, "text", failure->message);
}

static void add_listing(Json listing, const Assembly *assembly) {
    const Program *program = program_decode(listing.arena, assembly->file, assembly->file->family);
    Text text = text_new(listing.arena);
    LIST_EACH (source, assembly->lines) {
        Json line = json_add_object(listing, NULL);
        json_add_integer(line, "line", source->line);
        Json instructions = json_add_array(line, "instructions");
        for (uint64_t address = source->address; address < source->address + source->bytes;
             address += WORD_BYTES) {
            uint32_t slot = program_slot(program, address);
            if (slot == NONE || !program->code[slot].length)
                continue;
            Json entry = json_add_object(instructions, NULL);
            json_add_hex(entry, "address", address);
            text.count = 0;
            print_encoded_bits(&text, program_encoded(program, slot));
            json_add_string(entry, "word", text_string(&text));
            text.count = 0;
            program_print_slot(&text, program, slot);
            json_add_string(entry, "text", text_string(&text));
            json_add_string(entry, "pipe", pipe_name(program->code[slot].pipe));
        }
    }
}

static void answer_assemble(Request *request) {
    Arena *arena = request->arena;
    const char *given = json_required_string(arena, request->name, request->json, "text");
    const char *text = text_decode(arena, (Bytes){(const uint8_t *)given, strlen(given)});
    Job job = {arena, json_string_or(arena, request->name, request->json, "name", "program.s"),
               text ? text : given};
    Json errors = json_add_array(request->answer, "errors");
    Failure failure;
    if (!attempt_input(arena, run_assembler, &job, &failure)) {
        add_error(errors, &job, &failure);
        return;
    }
    if (job.assembly->launch)
        json_add_raw(request->answer, "launch", job.assembly->launch);
    if (json_bool_or(arena, request->name, request->json, "listing", true))
        add_listing(json_add_array(request->answer, "listing"), job.assembly);
    if (json_bool_or(arena, request->name, request->json, "elf", false))
        json_add_string(request->answer, "elf", bytes_to_hex(arena, job.assembly->elf));
}

static Family requested_family(Request *request, Family fallback) {
    const char *chip = json_string_or(request->arena, request->name, request->json, "chip", NULL);
    return chip ? chip_require(request->arena, request->name, chip)->family : fallback;
}

static const Input *requested_kernel(Request *request) {
    const Input *input = NULL;
    if (json_get(request->json, "file")) {
        uint64_t id = json_count_or(request->arena, request->name, request->json, "file", 0, UINT32_MAX);
        LIST_EACH (each, request->session->inputs)
            input = (*each)->id == id ? *each : input;
    } else {
        input = request_analysis(request, "slot")->subject.input;
    }
    if (input && input->problem)
        fail(request->arena, "%s", input->problem);
    if (!input || !input_is(input, "kernel"))
        fail(request->arena, "%s: this is not a kernel file", request->name);
    return input;
}

static void answer_disassemble(Request *request) {
    const Input *input = requested_kernel(request);
    const KernelFile *file = input_kernel_file(input);
    const Program *program = program_decode(request->arena, file, requested_family(request, file->family));
    Text text = text_new(request->arena);
    disassemble(&text, program);
    json_add_string(request->answer, "text", text_string(&text));
    if (input->container && input_is(input->container, "assembly"))
        json_add_string(request->answer, "source", input->container->text);
    json_add_integer(request->answer, "instructions", program->instructions);
    json_add_integer(request->answer, "unknown", program->unknown);
}

const RequestType assembly_requests[] = {
    {"assemble", answer_assemble},
    {"disassemble", answer_disassemble},
    {0},
};
