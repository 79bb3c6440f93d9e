// One instruction taken apart: its mask, its fields, and how sure we are of each.
#include "isa/assemble.h"
#include "isa/decode.h"

static const char *const CERTAINTIES[] = {"confirmed", "reported", "inferred", "unknown"};

static void add_range(Json ranges, unsigned high, unsigned low) {
    Json range = json_add_array(ranges, NULL);
    json_add_integer(range, NULL, high);
    json_add_integer(range, NULL, low);
}

static Json add_part(Json parts, const char *name, const char *kind, Certainty certainty) {
    Json part = json_add_object(parts, NULL);
    json_add_string(part, "name", name);
    json_add_string(part, "kind", kind);
    json_add_string(part, "certainty", CERTAINTIES[certainty]);
    return part;
}

// Bits that are no one number: those of the opcode, or those that nothing explains.
static void add_scattered(Json part, uint64_t mask, uint64_t word, bool with_upper_half) {
    Json ranges = json_add_array(part, "bits");
    if (with_upper_half)
        add_range(ranges, 127, 64);
    for (uint64_t left = mask; left;) {
        unsigned high = 63 - __builtin_clzll(left), low = high;
        while (low > 0 && left >> (low - 1) & 1)
            low--;
        add_range(ranges, high, low);
        left &= ((uint64_t)1 << low) - 1;
    }
    json_add_hex(part, "value", word & mask);
}

static void add_field(Json parts, const Field *field, uint64_t word, uint64_t address, Certainty at_best) {
    const char *kind = field->kind == FIELD_SUFFIX   ? "suffix"
                       : field->kind == FIELD_OPTION ? "option"
                                                     : "operand";
    Json part = add_part(parts, field->name, kind, MAX(at_best, field->certainty));
    Json ranges = json_add_array(part, "bits");
    for (size_t i = COUNT_OF(field->pieces); i-- > 0;)
        if (field->pieces[i].width)
            add_range(ranges, field->pieces[i].low + field->pieces[i].width - 1, field->pieces[i].low);
    json_add_hex(part, "value", field_extract(field, word));
    Text text = text_new(parts.arena);
    print_field(&text, field, word, address);
    json_add_string(part, "text", text_string(&text));
}

static void add_parts(Json parts, Encoded encoded, uint64_t address, Certainty of_name) {
    const Row *row = encoded.row;
    uint64_t unexplained = row ? row_other_bits(row) : bits(UINT64_MAX, MIN(encoded.length, 8) * 8 - 1, 0);
    if (row) {
        Json opcode = add_part(parts, "opcode", "opcode", of_name);
        add_scattered(opcode, row->mask, encoded.low, false);
        json_add_string(opcode, "text", row->name);
        for (const Field *const *field = row->fields; *field; field++)
            if (field_width(*field))
                add_field(parts, *field, encoded.low, address, MAX(of_name, row->certainty));
    }
    if (unexplained || encoded.length == 16)
        add_scattered(add_part(parts, "other", "other", CERTAINTY_UNKNOWN), unexplained, encoded.low,
                      encoded.length == 16);
}

static void add_registers(Json answer, const char *key, uint32_t registers) {
    Json list = json_add_array(answer, key);
    for (; registers; registers &= registers - 1)
        json_add_string(list, NULL, format_string(answer.arena, "X%d", __builtin_ctz(registers)));
}

void encoding_to_json(Family family, CodeContext context, Encoded encoded, uint64_t address, Json answer) {
    Instruction instruction = decode_in_context(family, context, encoded.low);
    const Row *row = encoded.row = row_by_number(instruction.row);
    Certainty of_name = !row                           ? CERTAINTY_UNKNOWN
                        : row_is_borrowed(family, row) ? CERTAINTY_INFERRED
                                                       : CERTAINTY_CONFIRMED;
    Text text = text_new(answer.arena);
    print_encoded_bits(&text, encoded);
    json_add_string(answer, "word", text_string(&text));
    json_add_integer(answer, "width", 8 * encoded.length);
    json_add_string(answer, "name", instruction_name(answer.arena, family, &instruction));
    text.count = 0;
    print_instruction(&text, &encoded, address, NULL);
    json_add_string(answer, "text", text_string(&text));
    json_add_string(answer, "certainty", CERTAINTIES[of_name]);
    add_parts(json_add_array(answer, "fields"), encoded, address, of_name);
    if (!row)
        return;
    json_add_string(answer, "pipe", pipe_name(instruction.pipe));
    json_add_hex(answer, "mask", row->mask);
    json_add_hex(answer, "value", row->value & row->mask);
    json_add_string(answer, "summary", row_summary(answer.arena, row));
    text.count = 0;
    row_syntax(&text, row);
    json_add_string(answer, "syntax", text_string(&text));
    add_registers(answer, "reads", instruction.reads);
    add_registers(answer, "writes", instruction.writes);
}
