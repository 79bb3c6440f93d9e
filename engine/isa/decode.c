#include "isa/decode.h"

#include "isa/program.h"

enum { INDEX_BITS = 10, BUCKETS = 1 << INDEX_BITS };

typedef struct {
    uint32_t mask, value;
    const Row *row;
    uint16_t number;
} Candidate;

struct Decoder {
    Family family;
    CodeContext context;
    uint16_t starts[BUCKETS + 2]; // of each bucket in `candidates`
    Candidate *candidates;
};

unsigned instruction_length(Family family, CodeContext context, uint32_t first_word) {
    if (context == CONTEXT_SIMT)
        return first_word & 1 ? 16 : 8;
    return context == CONTEXT_MAIN && first_word >> 23 == 0x2a && family_has_vector_functions(family) ? 8 : 4;
}

static Pipe special_register_pipe(int32_t number) {
    static const uint8_t PIPES[] = {
        [10] = PIPE_MTE1,   [13] = PIPE_MTE1,   [15] = PIPE_MTE1,   [22] = PIPE_MTE1,   [53] = PIPE_MTE1,
        [54] = PIPE_MTE1,   [58] = PIPE_MTE1,   [92] = PIPE_MTE1,   [52] = PIPE_CUBE,   [12] = PIPE_VECTOR,
        [17] = PIPE_VECTOR, [19] = PIPE_VECTOR, [48] = PIPE_VECTOR, [49] = PIPE_VECTOR, [50] = PIPE_VECTOR,
        [51] = PIPE_VECTOR, [55] = PIPE_VECTOR, [56] = PIPE_VECTOR, [57] = PIPE_VECTOR, [60] = PIPE_VECTOR,
        [63] = PIPE_VECTOR, [69] = PIPE_VECTOR,
    };
    return (size_t)number < COUNT_OF(PIPES) ? PIPES[number] : PIPE_SCALAR;
}

// MOVK counts 16-bit lanes. The constant of INSERT fills a byte, or as many bits as it needs.
static void complete_insert(Instruction *instruction) {
    if (!(instruction->flags & HAS_IMMEDIATE))
        return;
    if (instruction->variant == 16)
        instruction->offset *= 16;
    else
        instruction->variant = instruction->variant ? 8 : 32 - __builtin_clz(instruction->immediate | 1);
}

// Adds what follows from the operation and not from one field.
static void complete(Instruction *instruction) {
    switch (instruction->operation) {
    case OP_MOV_IMMEDIATE: instruction->immediate *= instruction->word >> 24 == 0x10 ? 8 : 1; break;
    case OP_INSERT: complete_insert(instruction); break;
    case OP_STORE: instruction->immediate = instruction->immediate == 2 ? -1 : instruction->immediate; break;
    case OP_WRITE_SPECIAL: instruction->pipe = special_register_pipe(instruction->offset); break;
    case OP_CALL:
    case OP_CALLR: instruction->writes |= 1U << LINK_REGISTER; break;
    case OP_RET: instruction->reads |= 1U << LINK_REGISTER; break;
    case OP_SET_FLAG: instruction->pipe = instruction->type; break;
    case OP_WAIT_FLAG: instruction->pipe = instruction->variant; break;
    default: break;
    }
}

static void read_meaning(const Field *field, Instruction *instruction) {
    uint32_t raw = field_extract(field, instruction->word);
    uint8_t meaning = field->meanings ? field->meanings[raw] : (uint8_t)raw;
    if (field->role == ROLE_SOURCE_TYPE)
        instruction->source_type = instruction->result_type = meaning;
    else if (field->role == ROLE_RESULT_TYPE)
        instruction->result_type = meaning;
    else if (field->role == ROLE_MODE)
        instruction->mode = meaning;
}

static void read_types_and_mode(const Row *row, Instruction *instruction) {
    for (const Field *const *field = row->fields; *field; field++)
        read_meaning(*field, instruction);
    for (size_t i = 0; i < COUNT_OF(row->implied) && row->implied[i]; i++)
        read_meaning(row->implied[i], instruction);
}

// False if a field holds a value that the row does not have.
static bool read_fields(const Row *row, uint16_t number, uint64_t word, Instruction *instruction) {
    int32_t values[ROLE_COUNT] = {
        [ROLE_TYPE] = row->type, [ROLE_VARIANT] = row->variant, [ROLE_PIPE] = row->pipe};
    uint32_t reads = 0, writes = 0, roles = 0;
    for (const Field *const *each = row->fields; *each; each++) {
        const Field *field = *each;
        uint32_t raw = field_extract(field, word);
        if (field->choices && !field->choices[raw])
            return false;
        values[field->role] = (int32_t)field_number(field, raw);
        roles |= 1U << field->role;
        reads |= (uint32_t)(field->traits & IS_READ) << (raw & 31);
        writes |= (uint32_t)((field->traits & IS_WRITTEN) != 0) << (raw & 31);
    }
    *instruction = (Instruction){
        .word = (uint32_t)word,
        .reads = reads,
        .writes = writes,
        .immediate = values[ROLE_IMMEDIATE],
        .offset = values[ROLE_OFFSET],
        .row = number,
        .length = row_length(row),
        .operation = row->operation,
        .pipe = values[ROLE_PIPE],
        .type = values[ROLE_TYPE],
        .variant = values[ROLE_VARIANT],
        .flags = row->flags | (roles >> ROLE_IMMEDIATE & 1 ? HAS_IMMEDIATE : 0) |
                 (values[ROLE_SIGNED] ? SIGN_EXTENDS : 0),
        .d = values[ROLE_D],
        .n = values[ROLE_N],
        .m = values[ROLE_M],
        .t = values[ROLE_T],
    };
    complete(instruction);
    if (operation_has(row->operation, MOVES_DATA))
        read_types_and_mode(row, instruction);
    return true;
}

static bool try_row(const Row *row, uint16_t number, uint64_t word, Instruction *instruction) {
    return ((word ^ row->value) & row->mask) == 0 && read_fields(row, number, word, instruction);
}

static Instruction unknown(Family family, CodeContext context, uint64_t word) {
    return (Instruction){.word = (uint32_t)word,
                         .length = instruction_length(family, context, (uint32_t)word),
                         .pipe = PIPE_NONE};
}

Instruction decode_in_context(Family family, CodeContext context, uint64_t word) {
    Instruction instruction;
    for (uint16_t number = row_next(family, context, 0); number; number = row_next(family, context, number))
        if (try_row(row_by_number(number), number, word, &instruction))
            return instruction;
    return unknown(family, context, word);
}

Instruction instruction_decode(Family family, uint32_t word) {
    return decode_in_context(family, CONTEXT_MAIN, word);
}

// Counts each row into every bucket that it can match, or places it there once `candidates` exists.
static void spread_rows(Decoder *decoder) {
    uint16_t number = 0;
    while ((number = row_next(decoder->family, decoder->context, number))) {
        const Row *row = row_by_number(number);
        Candidate candidate = {(uint32_t)row->mask, (uint32_t)(row->value & row->mask), row, number};
        uint32_t fixed = candidate.value >> (32 - INDEX_BITS), free = ~candidate.mask >> (32 - INDEX_BITS);
        uint32_t subset = 0;
        do {
            if (decoder->candidates)
                decoder->candidates[decoder->starts[(fixed | subset) + 1]++] = candidate;
            else
                decoder->starts[(fixed | subset) + 2]++;
            subset = (subset - free) & free;
        } while (subset);
    }
}

const Decoder *decoder_new(Arena *arena, Family family, CodeContext context) {
    Decoder *decoder = NEW(arena, Decoder);
    decoder->family = family;
    decoder->context = context;
    spread_rows(decoder);
    for (size_t bucket = 2; bucket < COUNT_OF(decoder->starts); bucket++)
        decoder->starts[bucket] += decoder->starts[bucket - 1];
    decoder->candidates = NEW_ARRAY(arena, Candidate, decoder->starts[BUCKETS + 1] + 1);
    spread_rows(decoder);
    return decoder;
}

void decoder_decode(const Decoder *decoder, uint64_t word, Instruction *instruction) {
    const uint16_t *start = &decoder->starts[(uint32_t)word >> (32 - INDEX_BITS)];
    const Candidate *end = decoder->candidates + start[1];
    for (const Candidate *each = decoder->candidates + start[0]; each < end; each++)
        if ((word & each->mask) == each->value && try_row(each->row, each->number, word, instruction))
            return;
    *instruction = unknown(decoder->family, decoder->context, word);
}
