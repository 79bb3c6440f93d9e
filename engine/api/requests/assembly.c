// What an editor needs: assembling, disassembling, help, and the bits of a word (docs/assembly.md).
#include "analysis/kernel/kernel.h"
#include "api/session.h"
#include "base/i18n.h"
#include "isa/assemble.h"
#include "isa/decode.h"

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
            uint32_t code_index = program_index(program, address);
            if (code_index == NONE || !program->code[code_index].length)
                continue;
            Json entry = json_add_object(instructions, NULL);
            json_add_hex(entry, "address", address);
            text.count = 0;
            print_encoded_bits(&text, program_encoded(program, code_index));
            json_add_string(entry, "word", text_string(&text));
            text.count = 0;
            program_print_instruction(&text, program, code_index);
            json_add_string(entry, "text", text_string(&text));
            json_add_string(entry, "pipe", pipe_name(program->code[code_index].pipe));
        }
    }
}

static void answer_assemble(Request *request) {
    Arena *arena = request->arena;
    const char *given = json_required_string(arena, request->name, request->json, "text");
    Job job = {arena, json_string_or(arena, request->name, request->json, "name", "program.s"),
               text_as_typed(arena, given)};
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

// These requests also take "slot" for what all others call "analysis".
static const Analysis *requested_analysis(Request *request) {
    return request_analysis(request, json_get(request->json, "slot") ? "slot" : "analysis");
}

static const Input *requested_kernel(Request *request) {
    if (json_get(request->json, "file"))
        return request_kernel_input(request);
    const Input *input = requested_analysis(request)->subject.input;
    if (!input_is(input, "kernel"))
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

static void answer_help(Request *request) {
    assembly_help(requested_family(request, FAMILY_A2), json_add_array(request->answer, "entries"));
    Json specials = json_add_array(request->answer, "special_registers");
    for (unsigned number = 0; number < SPECIAL_REGISTER_COUNT; number++)
        json_add_string(specials, NULL, special_register_name(number));
}

// Hexadecimal, with the first word in the lowest digits.
static Encoded requested_bits(Request *request) {
    Arena *arena = request->arena;
    const char *word = json_required_string(arena, request->name, request->json, "word");
    word += strspn(word, " \t");
    word += starts_with_word(word, "0x") ? 2 : 0;
    size_t digits = strspn(word, "0123456789abcdefABCDEF");
    if (digits == 0 || digits > 32 || word[digits + strspn(word + digits, " \t\r\n")])
        fail(arena, "%s: a word is 1 to 32 hexadecimal digits, such as 0x85401008", request->name);
    Encoded encoded = {0};
    for (size_t i = 0; i < digits; i++) {
        encoded.high = encoded.high << 4 | encoded.low >> 60;
        encoded.low =
            encoded.low << 4 | (uint64_t)(word[i] <= '9' ? word[i] - '0' : (word[i] | 0x20) - 'a' + 10);
    }
    return encoded;
}

static CodeContext requested_context(Request *request) {
    const char *name = json_string_or(request->arena, request->name, request->json, "context", "main");
    for (CodeContext context = CONTEXT_MAIN; context < CONTEXT_COUNT; context++)
        if (same_word(name, context_name(context)))
            return context;
    fail(request->arena, "%s: the context is main, simd or simt, not %s", request->name, name);
}

// With no word, the one at "address" in the kernel that is being analysed.
static void answer_encoding_at(Request *request) {
    const KernelModel *model = requested_analysis(request)->kernel;
    uint64_t address;
    uint32_t code_index = model && json_integer(json_get(request->json, "address"), &address)
                              ? program_index(model->program, address)
                              : NONE;
    if (code_index == NONE || !model->program->code[code_index].length)
        fail(request->arena, "%s: no instruction starts at this address", request->name);
    encoding_to_json(model->program->family, row_context(model->program->code[code_index].row),
                     program_encoded(model->program, code_index), address, request->answer);
}

static void answer_encoding(Request *request) {
    if (!json_get(request->json, "word") && json_get(request->json, "address")) {
        answer_encoding_at(request);
        return;
    }
    Family family = requested_family(request, FAMILY_A2);
    CodeContext context = requested_context(request);
    Encoded encoded = requested_bits(request);
    unsigned length = instruction_length(family, context, (uint32_t)encoded.low);
    if ((length < 16 && encoded.high) || (length < 8 && encoded.low >> 32))
        fail(request->arena, "%s: an instruction that starts so has %u bits, but more are given",
             request->name, 8 * length);
    encoded.length = length;
    encoding_to_json(family, context, encoded, 0, request->answer);
}

const RequestType assembly_requests[] = {
    {"assemble", answer_assemble},
    {"disassemble", answer_disassemble},
    {"instruction_help", answer_help},
    {"encoding", answer_encoding},
    {0},
};
