// Names for the places that code refers to, so that the text can be edited.
#include "isa/disassembler/listing.h"

#include <inttypes.h>
#include <string.h>

enum { PAGE_BITS = 12 };

static uint64_t place_key(uint32_t section, uint64_t offset) {
    return (uint64_t)section << 40 | offset;
}

bool holds_code(const ObjectSection *section) {
    return section->flags & OBJECT_EXECUTABLE && section->bytes;
}

const char *label_at(const Listing *listing, uint32_t section, uint64_t offset) {
    uint32_t number = map_get(&listing->labels, place_key(section, offset));
    return number == NONE ? NULL : listing->names.list.items[number];
}

// The instruction whose decoding tells this word's context and length, or NULL for code that is never loaded.
static const Instruction *index_at(const Listing *listing, const ObjectSection *section, uint64_t offset) {
    uint32_t code_index =
        section->origin->is_code ? program_index(listing->program, section->origin->address + offset) : NONE;
    return code_index == NONE ? NULL : &listing->program->code[code_index];
}

CodeContext context_at(const Listing *listing, const ObjectSection *section, uint64_t offset) {
    const Instruction *code_index = index_at(listing, section, offset);
    return code_index && code_index->row ? row_context(code_index->row) : listing->context;
}

Encoded encoded_at(Listing *listing, const ObjectSection *section, uint64_t offset) {
    const Instruction *code_index = index_at(listing, section, offset);
    CodeContext context = context_at(listing, section, offset);
    Encoded encoded = {.length =
                           code_index && code_index->length && code_index->length <= section->size - offset
                               ? code_index->length
                               : WORD_BYTES};
    encoded.low = load_little_endian(section->bytes + offset, MIN(encoded.length, 8));
    encoded.high = encoded.length == 16 ? load_little_endian(section->bytes + offset + 8, 8) : 0;
    if (code_index && code_index->length && !code_index->row)
        return encoded;
    if (!listing->decoders[context])
        listing->decoders[context] = decoder_new(listing->scratch, listing->program->family, context);
    Instruction instruction;
    decoder_decode(listing->decoders[context], encoded.low, &instruction);
    encoded.row = instruction.length == encoded.length ? row_by_number(instruction.row) : NULL;
    return encoded;
}

bool is_plain_name(const char *name) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$");
    bool may_be_register = !strpbrk(name, "abcdefghijklmnopqrstuvwyz") || (*name == 'x' && length <= 4);
    return !name[length] && !strchr("0123456789.", *name) && !may_be_register;
}

// As an offset in the instruction's section; UINT64_MAX if it has no target.
static uint64_t target_of(const Encoded *encoded, uint64_t offset) {
    for (const Field *const *field = encoded->row ? encoded->row->fields : NULL; field && *field; field++)
        if ((*field)->kind == FIELD_TARGET)
            return offset +
                   ((uint64_t)field_number(*field, field_extract(*field, encoded->low)) << (*field)->shift);
    return UINT64_MAX;
}

static const Distance *distance_at(const Listing *listing, const ObjectSection *section, uint64_t offset) {
    const Instruction *code_index = index_at(listing, section, offset);
    uint32_t number = code_index ? map_get(&listing->distance_at, code_index - listing->program->code) : NONE;
    return number == NONE ? NULL : &listing->distances.items[number];
}

// Labels start with a dot, and so cannot be the name of a function that is written plainly.
static void want_label(Listing *listing, uint32_t index, uint64_t offset) {
    const ObjectSection *section = &listing->object.sections.items[index];
    bool starts_instruction = holds_code(section) && offset < section->size && offset % WORD_BYTES == 0;
    for (uint64_t back = WORD_BYTES; starts_instruction && back < 16 && back <= offset; back += WORD_BYTES) {
        const Instruction *before = index_at(listing, section, offset - back);
        starts_instruction = !before || before->length <= back;
    }
    if (!starts_instruction || label_at(listing, index, offset))
        return;
    const char *name = format_string(listing->scratch, ".L%" PRIx64, section->origin->address + offset);
    if (names_find(&listing->names, name) != NONE)
        name = format_string(listing->scratch, "%s_%u", name, index);
    map_put(listing->scratch, &listing->labels, place_key(index, offset),
            names_add(listing->scratch, &listing->names, name));
}

// The assembler makes a label of the first function with each name, unless that overlaps another.
static void label_functions(Listing *listing) {
    uint64_t free_from = 0;
    LIST_EACH (function, listing->object.functions) {
        uint64_t key = place_key(function->section, function->offset);
        if (key < free_from || !function->size || function->size % WORD_BYTES)
            continue;
        free_from = key + function->size;
        if (is_plain_name(function->name) && names_find(&listing->names, function->name) == NONE)
            map_put(listing->scratch, &listing->labels, key,
                    names_add(listing->scratch, &listing->names, function->name));
    }
}

static uint32_t find_first_data(const Listing *listing) {
    uint64_t code_end = program_address(listing->program, listing->program->code_words);
    for (uint32_t index = 0; index < listing->object.sections.count && !listing->object.is_relocatable;
         index++) {
        const Section *section = listing->object.sections.items[index].origin;
        if (section->is_loaded && section->address >= code_end)
            return index;
    }
    return NONE;
}

void find_labels(Listing *listing) {
    listing->first_data = find_first_data(listing);
    label_functions(listing);
    find_distances(listing);
    for (uint32_t index = 0; index < listing->object.sections.count; index++) {
        const ObjectSection *section = &listing->object.sections.items[index];
        LIST_EACH (relocation, section->relocations)
            if (relocation->section != NONE)
                want_label(listing, relocation->section, relocation->addend);
        for (uint64_t offset = 0; holds_code(section) && offset + WORD_BYTES <= section->size;) {
            Encoded encoded = encoded_at(listing, section, offset);
            want_label(listing, index, target_of(&encoded, offset));
            const Distance *distance = distance_at(listing, section, offset);
            if (distance) {
                want_label(listing, index, distance->origin - section->origin->address);
                want_label(listing, index, distance->target - section->origin->address);
            }
            offset += encoded.length;
        }
    }
}

static const char *label_within(const Listing *listing, uint32_t section, uint64_t offset) {
    return offset < listing->object.sections.items[section].size ? label_at(listing, section, offset) : NULL;
}

// All data moves together when the code grows, so its first section's label serves for all of it.
static const char *data_address(const Listing *listing, uint64_t address, unsigned ignored_bits) {
    uint32_t index = listing->first_data;
    uint64_t start = index == NONE ? 0 : listing->object.sections.items[index].address;
    if (index == NONE || address >> ignored_bits < start >> ignored_bits)
        return format_string(listing->scratch, "0x%" PRIx64, address);
    return format_string(listing->scratch, ".S%u + 0x%" PRIx64, index, MAX(address, start) - start);
}

static const char *distance_text(Listing *listing, uint32_t index, const Distance *distance) {
    uint64_t start = listing->object.sections.items[index].origin->address;
    const char *origin = label_within(listing, index, distance->origin - start);
    const char *target = label_within(listing, index, distance->target - start);
    if (!target && !listing->object.is_relocatable)
        target = data_address(listing, distance->target, 0);
    unsigned shift = distance->shift + 16 * distance->lane;
    return origin && target
               ? format_string(listing->scratch, "(%s - %s) >> %u & 0xffff", target, origin, shift)
               : NULL;
}

static const char *page_text(const Listing *listing, uint64_t place, int64_t pages) {
    uint64_t page = ((place >> PAGE_BITS) + pages) << PAGE_BITS;
    return format_string(listing->scratch, "(%s >> %d) - (. >> %d)", data_address(listing, page, PAGE_BITS),
                         PAGE_BITS, PAGE_BITS);
}

const char *symbolic_operand(Listing *listing, uint32_t index, uint64_t offset, const Encoded *encoded) {
    const ObjectSection *section = &listing->object.sections.items[index];
    const Instruction *code_index = index_at(listing, section, offset);
    const Distance *distance = distance_at(listing, section, offset);
    if (distance && code_index->word == encoded->low)
        return distance_text(listing, index, distance);
    if (code_index && code_index->operation == OP_ADRP && !listing->object.is_relocatable &&
        !listing->program->file->page_base)
        return page_text(listing, section->address + offset, code_index->immediate);
    return label_within(listing, index, target_of(encoded, offset));
}
