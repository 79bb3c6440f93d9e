// Whole files are printed, so this writes straight into reserved room and never calls printf.
#include "isa/print.h"

#include "isa/program.h"

#include <string.h>

enum { LONGEST_LINE = 320 };

static char *reserve(Text *text, size_t extra) {
    LIST_RESERVE(text->arena, *text, text->count + LONGEST_LINE + extra);
    return text->items + text->count;
}

static void commit(Text *text, const char *end) {
    text->count = end - text->items;
}

static inline char *put(char *out, const char *string) {
    while (*string)
        *out++ = *string++;
    return out;
}

static inline char *put_hex(char *out, uint64_t value, unsigned least_digits) {
    unsigned needed = (67 - __builtin_clzll(value | 1)) / 4;
    *out++ = '0';
    *out++ = 'x';
    for (unsigned digit = MAX(needed, least_digits); digit-- > 0;)
        *out++ = "0123456789abcdef"[value >> 4 * digit & 15];
    return out;
}

// Below 1000.
static inline char *put_decimal(char *out, uint32_t value) {
    *out = (char)('0' + value / 100);
    out += value >= 100;
    *out = (char)('0' + value / 10 % 10);
    out += value >= 10;
    *out = (char)('0' + value % 10);
    return out + 1;
}

static inline char *put_number(char *out, int64_t value) {
    *out = '-';
    out += value < 0;
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    return size < 256 ? put_decimal(out, size) : put_hex(out, size, 1);
}

static inline char *put_field(char *out, const Field *field, uint32_t raw, uint64_t address) {
    switch (field->kind) {
    case FIELD_REGISTER: return put_decimal(put(out, field->prefix), raw + field->bias);
    case FIELD_SUFFIX:
    case FIELD_CHOICE: return put(out, field->choices[raw]);
    case FIELD_SCALAR: return put_decimal(put(out, "S"), scalar_field_register(raw));
    case FIELD_TARGET: return put_hex(out, address + ((uint64_t)field_number(field, raw) << field->shift), 1);
    case FIELD_SPECIAL: {
        const char *name = special_register_name(raw);
        return name ? put(out, name) : put_decimal(put(out, "SPR"), raw);
    }
    default: return put_number(out, field_number(field, raw));
    }
}

static inline char *put_separator(char *out, bool *has_operand) {
    *out = ',';
    out += *has_operand;
    *out = ' ';
    *has_operand = true;
    return out + 1;
}

static char *put_words(char *out, const Encoded *encoded) {
    out = put(out, ".word");
    bool has_operand = false;
    for (unsigned word = 0; word < encoded->length / WORD_BYTES; word++) {
        uint64_t half = word < 2 ? encoded->low : encoded->high;
        out = put_hex(put_separator(out, &has_operand), (uint32_t)(half >> 32 * (word % 2)), 8);
    }
    return out;
}

static bool takes_label(const Row *row, const Field *field) {
    bool builds_constant = operation_has(row->operation, BUILDS_CONSTANT);
    return field->kind == FIELD_TARGET || (builds_constant && field->role == ROLE_IMMEDIATE);
}

static char *put_instruction(char *out, const Encoded *encoded, uint64_t address, const char *label) {
    const Row *row = encoded->row;
    uint64_t explained = row->mask;
    bool has_operand = false;
    out = put(out, row->name);
    for (const Field *const *each = row->fields; *each; each++) {
        const Field *field = *each;
        uint32_t raw = field_extract(field, encoded->low);
        explained |= field_bits(field);
        if (field->kind == FIELD_SUFFIX) {
            *out++ = '.';
        } else if (field->kind != FIELD_OPTION) {
            out = put_separator(out, &has_operand);
        } else if (raw) {
            out = put(put_separator(out, &has_operand), field->name);
            *out++ = '=';
        } else {
            continue;
        }
        *out = '[';
        out += (field->traits & OPENS_BRACKET) != 0;
        out = label && takes_label(row, field) ? put(out, label) : put_field(out, field, raw, address);
        *out = ']';
        out += (field->traits & CLOSES_BRACKET) != 0;
    }
    bool is_usual = !((encoded->low ^ row->value) & ~explained);
    if (row_is_opaque(row) && (!is_usual || row->operation == OP_OPAQUE))
        out = put_hex(put(put_separator(out, &has_operand), "word="), encoded->low, 8);
    else if (!is_usual)
        out = put_hex(put(put_separator(out, &has_operand), "other="), encoded->low & ~explained, 1);
    if (encoded->length == 16)
        out = put_hex(put(put_separator(out, &has_operand), "upper="), encoded->high, 1);
    return out;
}

void print_instruction(Text *text, const Encoded *encoded, uint64_t address, const char *label) {
    char *out = reserve(text, label ? strlen(label) : 0);
    commit(text, encoded->row ? put_instruction(out, encoded, address, label) : put_words(out, encoded));
}

void print_field(Text *text, const Field *field, uint64_t word, uint64_t address) {
    commit(text, put_field(reserve(text, 0), field, field_extract(field, word), address));
}

void print_hex(Text *text, uint64_t value, unsigned digits) {
    commit(text, put_hex(reserve(text, 0), value, digits));
}

void print_encoded_bits(Text *text, Encoded encoded) {
    if (encoded.length < 16) {
        print_hex(text, encoded.low, 2 * encoded.length);
        return;
    }
    print_hex(text, encoded.high, 16);
    text_printf(text, "%016llx", (unsigned long long)encoded.low);
}

static void add_choices(Text *text, const Field *field) {
    enum { MAX_LISTED = 4 };
    uint32_t count = 0;
    for (uint32_t raw = 0; raw < 1U << field_width(field); raw++)
        count += field->choices[raw] != NULL;
    text_add(text, count > 1 ? "{" : "");
    for (uint32_t raw = 0, shown = 0; shown < count && count <= MAX_LISTED; raw++)
        if (field->choices[raw])
            text_printf(text, shown++ ? "|%s" : "%s", field->choices[raw]);
    text_add(text, count > MAX_LISTED ? field->name : "");
    text_add(text, count > 1 ? "}" : "");
}

void row_syntax(Text *text, const Row *row) {
    const char *separator = " ";
    text_add(text, row->name);
    for (const Field *const *each = row->fields; *each; each++) {
        const Field *field = *each;
        text_add(text, field->kind == FIELD_SUFFIX ? "." : separator);
        separator = field->kind == FIELD_SUFFIX ? " " : ", ";
        text_add(text, field->traits & OPENS_BRACKET ? "[" : "");
        if (field->choices)
            add_choices(text, field);
        else
            text_printf(text, field->kind == FIELD_OPTION ? "%s=N" : "%s", field->name);
        text_add(text, field->traits & CLOSES_BRACKET ? "]" : "");
    }
    text_add(text, row->operation == OP_OPAQUE && row_is_opaque(row) ? " word=N" : "");
}

const char *instruction_name(Arena *arena, Family family, const Instruction *instruction) {
    const Row *row = row_by_number(instruction->row);
    if (!row)
        return ".word";
    char name[LONGEST_LINE], *out = put(name, row->name);
    for (const Field *const *field = row->fields; *field && (*field)->kind == FIELD_SUFFIX; field++)
        out = put_field(put(out, "."), *field, field_extract(*field, instruction->word), 0);
    if (row_is_borrowed(family, row))
        *out++ = '?';
    return arena_substring(arena, name, out - name);
}

Encoded program_encoded(const Program *program, uint32_t code_index) {
    const Instruction *code = &program->code[code_index];
    Encoded encoded = {code->word, 0, MAX(code->length, WORD_BYTES), row_by_number(code->row)};
    if (code->length >= 8)
        encoded.low |= (uint64_t)code[1].word << 32;
    if (code->length == 16)
        encoded.high = code[2].word | (uint64_t)code[3].word << 32;
    return encoded;
}

void program_print_instruction(Text *text, const Program *program, uint32_t code_index) {
    Encoded encoded = program_encoded(program, code_index);
    print_instruction(text, &encoded, program_address(program, code_index), NULL);
    if (program->family != FAMILY_A2 && encoded.row && row_is_borrowed(program->family, encoded.row))
        text_add(text, " ; ?");
}
