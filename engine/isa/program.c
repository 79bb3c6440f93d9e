// Code is decoded from function symbols and launch targets, because a word does not tell its context.
#include "isa/program.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "isa/decode.h"
#include "isa/simd.h"
#include "isa/tracker.h"

#include <string.h>

typedef enum { WORD_ABSENT, WORD_WAITING, WORD_DECODED } WordState;

typedef struct {
    Program *program;
    Arena *scratch;
    uint8_t *states;
    const Decoder *decoders[CONTEXT_COUNT];
} Sweep;

static bool has_code(const Section *section) {
    return section->is_code && section->bytes.size >= WORD_BYTES;
}

static void measure(Arena *arena, Program *program) {
    uint64_t first = UINT64_MAX, last = 0;
    LIST_EACH (section, program->file->sections) {
        if (!has_code(section))
            continue;
        uint64_t end = section->address + section->bytes.size;
        first = MIN(first, section->address);
        last = MAX(last, end < section->address ? UINT64_MAX : end);
    }
    if (first >= last)
        return;
    if (last - first > LIMIT_CODE_BYTES)
        fail_as(arena, FAILURE_LIMIT, "%s: its code spans more than the limit of %s.", program->file->name,
                byte_size(arena, LIMIT_CODE_BYTES));
    program->base = first;
    program->code_words = (last - first) / WORD_BYTES;
}

static void load_words(Sweep *sweep) {
    Program *program = sweep->program;
    LIST_EACH (section, program->file->sections) {
        uint32_t first = has_code(section) ? program_index(program, section->address) : NONE;
        if (first == NONE || sweep->states[first] != WORD_ABSENT)
            continue;
        const uint8_t *bytes = section->bytes.data;
        size_t end = first + section->bytes.size / WORD_BYTES;
        for (size_t code_index = first; code_index < end && !sweep->states[code_index];
             code_index++, bytes += WORD_BYTES) {
            program->code[code_index].word =
                bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
            program->code[code_index].pipe = PIPE_NONE;
            sweep->states[code_index] = WORD_WAITING;
        }
    }
}

// Returns the code index after the instruction. One that is cut off becomes an unknown word.
static uint32_t decode_at(Sweep *sweep, CodeContext context, uint32_t code_index) {
    Program *program = sweep->program;
    Instruction *instruction = &program->code[code_index];
    if (!sweep->decoders[context])
        sweep->decoders[context] = decoder_new(sweep->scratch, program->family, context);
    // One spare entry follows the last.
    decoder_decode(sweep->decoders[context], instruction->word | (uint64_t)instruction[1].word << 32,
                   instruction);
    uint32_t end = code_index + instruction->length / WORD_BYTES;
    // Every row of 16 bytes also has bit 64 set.
    if (instruction->length == 16 && code_index + 2 < program->code_words && !(instruction[2].word & 1))
        *instruction = (Instruction){.word = instruction->word, .length = 16, .pipe = PIPE_NONE};
    for (uint32_t tail = code_index + 1; tail < end; tail++) {
        if (sweep->states[tail] == WORD_WAITING)
            continue;
        *instruction = (Instruction){.word = instruction->word, .length = WORD_BYTES, .pipe = PIPE_NONE};
        end = code_index + 1;
    }
    while (code_index < end)
        sweep->states[code_index++] = WORD_DECODED;
    program->instructions++;
    program->unknown += instruction->operation == OP_UNKNOWN;
    return end;
}

static void decode_body(Sweep *sweep, CodeContext context, uint32_t code_index, uint32_t words) {
    const Program *program = sweep->program;
    uint32_t end = words ? code_index + MIN(words, program->code_words - code_index) : program->code_words;
    while (code_index < end && sweep->states[code_index] == WORD_WAITING) {
        const Instruction *instruction = &program->code[code_index];
        code_index = decode_at(sweep, context, code_index);
        if (!words && (context == CONTEXT_SIMT || instruction->variant == SIMD_END))
            break;
    }
}

// A body may have no symbol, so that only the code that launches it tells where it is.
static void follow_launches(Sweep *sweep, uint32_t first, uint32_t end) {
    const Program *program = sweep->program;
    Tracker tracker = {0};
    for (uint32_t code_index = first; code_index < end; code_index++) {
        const Instruction *instruction = &program->code[code_index];
        uint64_t target;
        if (instruction->operation == OP_VECTOR_FUNCTION &&
            tracker_target(&tracker, program, code_index, &target) && program_index(program, target) != NONE)
            decode_body(sweep, instruction->variant ? CONTEXT_SIMT : CONTEXT_SIMD,
                        program_index(program, target), instruction->immediate);
        tracker_step(&tracker, program, code_index);
    }
}

static void decode_range(Sweep *sweep, CodeContext context, uint32_t first, uint32_t end) {
    uint32_t code_index = first;
    while (code_index < end && sweep->states[code_index] == WORD_WAITING)
        code_index = decode_at(sweep, context, code_index);
    if (context == CONTEXT_MAIN && family_has_vector_functions(sweep->program->family))
        follow_launches(sweep, first, code_index);
}

static CodeContext context_of(const Program *program, const Function *function) {
    if (!family_has_vector_functions(program->family))
        return CONTEXT_MAIN;
    if (function->is_simt || (program->family == FAMILY_A5 && ends_with_word(function->name, "_simt_entry")))
        return CONTEXT_SIMT;
    return strstr(function->name, SIMD_FUNCTION_SUFFIX) ? CONTEXT_SIMD : CONTEXT_MAIN;
}

static void decode_functions(Sweep *sweep, bool bodies, bool globals) {
    const Program *program = sweep->program;
    LIST_EACH (function, program->file->functions) {
        CodeContext context = context_of(program, function);
        uint32_t first = program_index(program, function->address);
        if (first != NONE && (context != CONTEXT_MAIN) == bodies && (function->is_global || !globals))
            decode_range(sweep, context, first,
                         first + MIN(function->size / WORD_BYTES, program->code_words - first));
    }
}

static bool is_filler(uint32_t word) {
    return word == NOP_WORD || word == 0 || word == UINT32_MAX;
}

// On the 310B each SIMD body follows a word of all ones, even one that nothing is seen to launch.
static void decode_gap(Sweep *sweep, uint32_t code_index, uint32_t end) {
    const Instruction *code = sweep->program->code;
    while (code_index < end && code_index > 0 && code[code_index - 1].word == UINT32_MAX &&
           family_has_vector_functions(sweep->program->family)) {
        decode_body(sweep, CONTEXT_SIMD, code_index, 0);
        while (code_index < end &&
               (sweep->states[code_index] == WORD_DECODED || is_filler(code[code_index].word)))
            code_index++;
    }
    decode_range(sweep, CONTEXT_MAIN, code_index, end);
}

// What no symbol covers is main code too, but for the filler at each end.
static void decode_gaps(Sweep *sweep) {
    const Program *program = sweep->program;
    const uint8_t *next;
    for (uint32_t code_index = 0;
         (next = memchr(sweep->states + code_index, WORD_WAITING, program->code_words - code_index));) {
        uint32_t first = next - sweep->states, end = first;
        while (sweep->states[end] == WORD_WAITING)
            end++;
        code_index = end;
        while (first < end && is_filler(program->code[first].word))
            first++;
        while (first < end && is_filler(program->code[end - 1].word))
            end--;
        decode_gap(sweep, first, end);
    }
}

Program *program_decode(Arena *arena, const KernelFile *file, Family family) {
    Program *program = NEW(arena, Program);
    program->file = file;
    program->family = family;
    measure(arena, program);
    program->code = NEW_ARRAY(arena, Instruction, program->code_words + 1);
    Sweep sweep = {.program = program, .scratch = arena_new(arena)};
    sweep.states = NEW_ARRAY(sweep.scratch, uint8_t, program->code_words + 1);
    load_words(&sweep);
    // Kernels go before local functions, which may turn out to be the bodies that they launch.
    decode_functions(&sweep, true, false);
    decode_functions(&sweep, false, true);
    decode_functions(&sweep, false, false);
    decode_gaps(&sweep);
    arena_free(sweep.scratch);
    return program;
}

bool program_has(const Program *program, Operation operation) {
    for (uint32_t code_index = 0; code_index < program->code_words; code_index++)
        if (program->code[code_index].operation == operation)
            return true;
    return false;
}
