// A whole file as text. Words are printed as they are stored, so a relocatable file keeps its relocations.
#include "base/i18n.h"
#include "isa/disassembler/listing.h"

#include <inttypes.h>

enum { COMMENT_COLUMN = 56, HEX_LINE_BYTES = 32 };

// Where a walk through one section has got to.
typedef struct {
    uint32_t section;
    uint64_t offset, function_end; // the last is 0 outside a function
    size_t relocation;
} Cursor;

static const ObjectSection *section_at(const Listing *listing, const Cursor *cursor) {
    return &listing->object.sections.items[cursor->section];
}

static void print_name(Text *text, const char *name, bool may_be_plain) {
    if (may_be_plain && is_plain_name(name)) {
        text_add(text, name);
        return;
    }
    text_add_char(text, '"');
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        text_printf(text, *at < ' ' || *at > '~' || *at == '"' || *at == '\\' ? "\\x%02x" : "%c", *at);
    text_add_char(text, '"');
}

static void print_functions(Listing *listing, Cursor *cursor) {
    Text *text = listing->text;
    if (cursor->function_end && cursor->offset >= cursor->function_end) {
        text_add(text, ".end\n");
        cursor->function_end = 0;
        listing->context = CONTEXT_MAIN;
    }
    for (const ObjectFunction *function;
         (function = listing->function) < listing->last_function && function->section == cursor->section &&
         function->offset <= cursor->offset;
         listing->function++) {
        bool is_alias = cursor->function_end || !function->size || function->size % WORD_BYTES;
        text_add(text, is_alias ? ".alias " : "\n.function ");
        print_name(text, function->name, true);
        if (is_alias)
            text_printf(text, ", %" PRIu64, function->size);
        text_printf(text, "%s%s\n",
                    function->is_weak     ? ", weak"
                    : function->is_global ? ", global"
                                          : "",
                    function->is_simt ? ", simt" : "");
        if (!is_alias) {
            cursor->function_end = function->offset + function->size;
            listing->context = function->is_simt ? CONTEXT_SIMT : CONTEXT_MAIN;
        }
    }
}

// Those that patch the next `size` bytes.
static void print_relocations(Listing *listing, Cursor *cursor, uint64_t size) {
    const ObjectSection *section = section_at(listing, cursor);
    Text *text = listing->text;
    for (; cursor->relocation < section->relocations.count; cursor->relocation++) {
        const ObjectRelocation *relocation = &section->relocations.items[cursor->relocation];
        if (relocation->offset >= cursor->offset + size)
            break;
        bool is_placed = relocation->section != NONE;
        const char *label = is_placed && relocation->addend <= UINT32_MAX
                                ? label_at(listing, relocation->section, relocation->addend)
                                : NULL;
        text_printf(text, "    .relocate %u, %s", relocation->type, label ? label : "");
        if (!label && is_placed)
            text_printf(text, ".S%u + ", relocation->section);
        if (!label)
            print_hex(text, relocation->addend, 1);
        if (relocation->undefined) {
            text_add(text, ", symbol=");
            print_name(text, relocation->undefined, true);
        }
        if (relocation->offset > cursor->offset)
            text_printf(text, ", at=%" PRIu64, relocation->offset - cursor->offset);
        text_add_char(text, '\n');
    }
}

static void print_comment(Text *text, size_t line_start, uint64_t address, const Encoded *encoded,
                          Family family) {
    static const char SPACES[COMMENT_COLUMN + 1] = "                                                        ";
    size_t used = MIN(text->count - line_start, COMMENT_COLUMN - 1);
    text_add_bytes(text, SPACES, COMMENT_COLUMN - used);
    text_add_bytes(text, "; ", 2);
    print_hex(text, address, 4);
    text_add_char(text, ' ');
    print_hex(text, encoded->low, encoded->length > WORD_BYTES ? 16 : 8);
    text_add(text, encoded->row && row_is_borrowed(family, encoded->row) ? " ?\n" : "\n");
}

static void print_code_line(Listing *listing, Cursor *cursor) {
    const ObjectSection *section = section_at(listing, cursor);
    Text *text = listing->text;
    print_functions(listing, cursor);
    Encoded encoded = encoded_at(listing, section, cursor->offset);
    if (context_at(listing, section, cursor->offset) != listing->context) {
        listing->context = context_at(listing, section, cursor->offset);
        text_printf(text, ".context %s\n", context_name(listing->context));
    }
    const char *label = label_at(listing, cursor->section, cursor->offset);
    if (label && *label == '.')
        text_printf(text, "%s:\n", label);
    print_relocations(listing, cursor, encoded.length);
    size_t line_start = text->count;
    text_add_bytes(text, "    ", 4);
    print_instruction(text, &encoded, section->address + cursor->offset,
                      symbolic_operand(listing, cursor->section, cursor->offset, &encoded));
    print_comment(text, line_start, section->origin->address + cursor->offset, &encoded,
                  listing->program->family);
    cursor->offset += encoded.length;
}

static void print_data_line(Listing *listing, Cursor *cursor) {
    const ObjectSection *section = section_at(listing, cursor);
    uint64_t left = section->size - cursor->offset, zeros = section->bytes ? 0 : left;
    while (zeros < left && !section->bytes[cursor->offset + zeros])
        zeros++;
    bool is_blank = zeros == left || zeros >= HEX_LINE_BYTES;
    uint64_t size = is_blank ? zeros : MIN(left, HEX_LINE_BYTES);
    print_relocations(listing, cursor, size);
    if (is_blank)
        text_printf(listing->text, "    .space %" PRIu64 "\n", size);
    else
        text_printf(listing->text, "    .hex \"%s\"\n",
                    bytes_to_hex(listing->scratch, (Bytes){section->bytes + cursor->offset, size}));
    cursor->offset += size;
}

static void print_section(Listing *listing, uint32_t index) {
    Cursor cursor = {.section = index};
    const ObjectSection *section = section_at(listing, &cursor);
    Text *text = listing->text;
    text_add(text, "\n.section ");
    print_name(text, section->name, false);
    text_printf(text, ", type=%u, flags=0x%" PRIx64 ", align=%" PRIu64, section->type, section->flags,
                section->alignment);
    if (!listing->object.is_relocatable && section->flags & OBJECT_ALLOCATED)
        text_printf(text, ", address=0x%" PRIx64, section->address);
    text_add_char(text, '\n');
    if (listing->object.is_relocatable || index == listing->first_data)
        text_printf(text, ".S%u:\n", index);
    listing->context = CONTEXT_MAIN;
    while (holds_code(section) && cursor.offset + WORD_BYTES <= section->size)
        print_code_line(listing, &cursor);
    print_functions(listing, &cursor);
    while (cursor.offset < section->size)
        print_data_line(listing, &cursor);
    print_functions(listing, &cursor);
}

void disassemble(Text *text, const Program *program) {
    Listing listing = {.text = text, .scratch = arena_new(text->arena), .program = program};
    listing.object = object_read(listing.scratch, program->file);
    if (listing.object.functions.count) {
        listing.function = listing.object.functions.items;
        listing.last_function = listing.function + listing.object.functions.count;
    }
    find_labels(&listing);
    Family family = program->family;
    if (family == FAMILY_UNKNOWN)
        text_printf(
            text, "; %s\n",
            say(text->arena, "The chip is not known, so no word is decoded. Name it to see instructions."));
    else if (family != FAMILY_A2 && family != FAMILY_A5)
        text_printf(
            text, "; %s\n",
            say(text->arena,
                "A line marked ? has another chip's name for its word, which is unconfirmed on this one."));
    text_printf(text, ".chip %s\n.flags 0x%x\n%s", chip_default(family ? family : FAMILY_A2)->name,
                listing.object.flags, listing.object.is_relocatable ? ".relocatable\n" : "");
    for (uint32_t index = 0; index < listing.object.sections.count; index++)
        print_section(&listing, index);
    arena_free(listing.scratch);
}
