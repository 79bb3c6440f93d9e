// Relocations. No source names them: each meaning comes from comparing linked files with their objects.
#include "base/failure.h"
#include "elf/loader.h"

#include <inttypes.h>

enum {
    ENTRY_BYTES = 24,
    ABSOLUTE_64 = 257,
    ABSOLUTE_32 = 258,
    CALL_WORDS = 283,
    PAGE_DISTANCE = 285,
    PAGE_OFFSET = 286,
    PER_CORE_OFFSET = 291,
    WORDS_LOW = 296,
    WORDS_MIDDLE = 297,
    WORDS_HIGH = 298,
    ADD_32 = 322,
    ADD_16 = 324,
    SUBTRACT_32 = 326,
    SUBTRACT_16 = 328,
    NEWER_ADD_16 = 338,
    NEWER_SUBTRACT_16 = 342,
    DISTANCE_64 = 348,
};

typedef struct {
    uint8_t *at;
    uint32_t type;
    uint64_t place, target;
} Patch;

// 0 for a type that is not known.
static size_t patched_bytes(uint32_t type) {
    switch (type) {
    case ADD_16:
    case SUBTRACT_16:
    case NEWER_ADD_16:
    case NEWER_SUBTRACT_16: return 2;
    case ABSOLUTE_32:
    case ADD_32:
    case SUBTRACT_32:
    case CALL_WORDS:
    case PAGE_DISTANCE:
    case PAGE_OFFSET:
    case PER_CORE_OFFSET:
    case WORDS_LOW:
    case WORDS_MIDDLE:
    case WORDS_HIGH: return 4;
    case ABSOLUTE_64: return 8;
    case DISTANCE_64: return 16;
    default: return 0;
    }
}

static void set_low_bits(uint8_t *word, unsigned count, uint64_t value) {
    uint64_t kept = load_little_endian(word, 4) >> count << count;
    store_little_endian(word, kept | bits(value, count - 1, 0), 4);
}

// False if the value does not fit its field.
static bool apply(Patch patch, size_t size) {
    uint64_t distance = patch.target - patch.place;
    switch (patch.type) {
    case CALL_WORDS:
        set_low_bits(patch.at, 16, distance >> 2);
        return sign_extend(distance, 18) == (int64_t)distance;
    case PAGE_DISTANCE:
        set_low_bits(patch.at, 16, patch.target / ELF_PAGE_BYTES - patch.place / ELF_PAGE_BYTES);
        return true;
    case PAGE_OFFSET: set_low_bits(patch.at, 12, patch.target); return true;
    case PER_CORE_OFFSET: set_low_bits(patch.at, 12, patch.target); return patch.target < ELF_PAGE_BYTES;
    case WORDS_LOW:
    case WORDS_MIDDLE:
    case WORDS_HIGH: {
        // The program counter is read by the instruction before the three.
        uint64_t piece = patch.type - WORDS_LOW;
        set_low_bits(patch.at, 16, (distance + 4 * (piece + 1)) >> (2 + 16 * piece));
        return true;
    }
    case DISTANCE_64:
        // The program counter is read by the instruction after the four.
        for (size_t piece = 0; piece < 4; piece++)
            set_low_bits(patch.at + 4 * piece, 16, (distance - size) >> (16 * piece));
        return true;
    case ADD_16:
    case ADD_32:
    case NEWER_ADD_16:
        store_little_endian(patch.at, load_little_endian(patch.at, size) + patch.target, size);
        return true;
    case SUBTRACT_16:
    case SUBTRACT_32:
    case NEWER_SUBTRACT_16:
        store_little_endian(patch.at, load_little_endian(patch.at, size) - patch.target, size);
        return true;
    default: store_little_endian(patch.at, patch.target, size); return true;
    }
}

static bool relocate_one(const Loader *loader, const uint8_t *entry, const Section *section, uint8_t *bytes) {
    uint64_t offset = load_little_endian(entry, 8), index = load_little_endian(entry + 12, 4);
    uint32_t type = (uint32_t)load_little_endian(entry + 8, 4);
    size_t size = patched_bytes(type);
    if (index >= loader->symbols.count || !bytes_hold(section->bytes, offset, size))
        fail(loader->arena,
             "%s is damaged: the relocation at offset %" PRIu64 " of %s points outside the file",
             loader->file->name, offset, section->name);
    const Symbol *symbol = &loader->symbols.items[index];
    if (size == 0 || (index != 0 && !symbol->is_defined))
        return type == 0;
    return apply((Patch){.at = bytes + offset,
                         .type = type,
                         .place = section->address + offset,
                         .target = symbol->address + load_little_endian(entry + 16, 8)},
                 size);
}

void loader_relocate(Loader *loader) {
    KernelFile *file = loader->file;
    uint8_t **copies = NEW_ARRAY(loader->arena, uint8_t *, file->sections.count);
    for (size_t i = 0; i < file->sections.count; i++) {
        uint32_t target = loader->headers[i].info;
        if (loader->headers[i].type != SECTION_RELOCATIONS)
            continue;
        if (target >= file->sections.count)
            fail(loader->arena, "%s is damaged: %s is for a section that is not in the file", file->name,
                 file->sections.items[i].name);
        Bytes table = file->sections.items[i].bytes;
        Section *section = &file->sections.items[target];
        if (!copies[target])
            section->bytes.data = copies[target] =
                arena_copy(loader->arena, section->bytes.data, section->bytes.size);
        for (size_t offset = 0; offset + ENTRY_BYTES <= table.size; offset += ENTRY_BYTES)
            if (!relocate_one(loader, table.data + offset, section, copies[target]) && section->is_code)
                file->unresolved_relocations++;
    }
}
