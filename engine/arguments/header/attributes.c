// What changes a member's alignment: attributes, and #pragma pack.
#include "arguments/header/reader.h"
#include "base/i18n.h"
#include "base/text.h"

enum { MAX_ALIGNMENT = 4096, WIDEST_ALIGNMENT = 16 };

// A constant or a type, in brackets.
static void read_alignment(HeaderReader *reader, Attributes *attributes) {
    const CToken *bracket = reader->at++;
    const Type *type = type_try(reader);
    Constant value =
        type ? (Constant){type->alignment, .problem = type->problem} : constant_read(reader, SCALAR_I32);
    if (!value.problem && header_sees(reader, ")") && value.bits <= MAX_ALIGNMENT)
        attributes->alignment = MAX(attributes->alignment, (uint32_t)value.bits);
    else
        attributes->unknown_alignment = header_problem(
            reader, bracket,
            say(reader->arena, "this field's alignment cannot be computed: write it as a number"));
    reader->at = token_after(bracket);
}

// At the first of two opening brackets.
static void read_attribute_list(HeaderReader *reader, Attributes *attributes) {
    const CToken *end = token_after(reader->at);
    for (reader->at += 2; reader->at < end;) {
        if (header_takes(reader, "packed __packed__"))
            attributes->is_packed = true;
        else if (!header_takes(reader, "aligned __aligned__"))
            reader->at = token_after(reader->at);
        else if (header_sees(reader, "("))
            read_alignment(reader, attributes);
        else
            attributes->alignment = MAX(attributes->alignment, (uint32_t)WIDEST_ALIGNMENT);
    }
    reader->at = end;
}

void attributes_read(HeaderReader *reader, Attributes *attributes) {
    for (;;) {
        const CToken *at = reader->at;
        if (token_is(at, "alignas") && token_is(at + 1, "(")) {
            reader->at++;
            read_alignment(reader, attributes);
        } else if (token_is(at, "__attribute__") && token_is(at + 1, "(") && token_is(at + 2, "(")) {
            reader->at++;
            read_attribute_list(reader, attributes);
        } else if (token_is(at, "[") && token_is(at + 1, "[")) {
            read_attribute_list(reader, attributes);
        } else {
            return;
        }
    }
}

// `(4)`, `()`, `(push)`, `(push, 4)` or `(pop)`, each perhaps with a label.
void attributes_read_pack(HeaderReader *reader) {
    CPacking *packing = &reader->packing;
    const CToken *first = reader->at - 1,
                 *end = header_sees(reader, "(") ? token_after(reader->at) : reader->at;
    uint32_t before = packing->bytes;
    header_takes(reader, "(");
    if (header_takes(reader, "push"))
        LIST_ADD(reader->arena, packing->pushed, packing->bytes);
    else if (header_takes(reader, "pop") && packing->pushed.count)
        packing->bytes = packing->pushed.items[--packing->pushed.count];
    else
        packing->bytes = 0;
    const Branch *undecided = first->branch;
    // A last word that is no number is a macro that we do not know, which may stand for any packing.
    for (uint64_t bytes; reader->at < end; reader->at++) {
        if (parse_integer(reader->at->text, &bytes))
            packing->bytes = bytes <= LIMIT_TILING_BYTES ? (uint32_t)bytes : 0;
        if (token_is_word(reader->at) && token_is(reader->at + 1, ")") && !reader->has_first_rules) {
            Branch unknown = {first->branch,
                              reader->at->branch ? reader->at->branch->macro : reader->at->text};
            undecided = arena_copy(reader->arena, &unknown, sizeof unknown);
            before = 1;
        }
    }
    if (!undecided)
        return;
    uint32_t least = MIN(before ? before : NONE, packing->bytes ? packing->bytes : NONE);
    packing->undecided_bytes = packing->undecided ? MIN(packing->undecided_bytes, least) : least;
    packing->undecided = undecided;
}
