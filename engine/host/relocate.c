// Dynamic relocations. A symbol that the library defines is bound to the library itself.
#include "base/failure.h"
#include "host/image.h"

#include <inttypes.h>
#include <string.h>

enum { WORD = 8, RELOCATION_BYTES = 24 };

typedef enum {
    NOTHING,
    SYMBOL,
    RELATIVE,
    INDIRECT,
    THREAD_MODULE,
    THREAD_DATA_RELATIVE,
    THREAD_POINTER_RELATIVE,
    THREAD_DESCRIPTOR,
} Effect;

static const struct {
    uint32_t aarch64, x86_64;
    Effect effect;
} TYPES[] = {
    {1027, 8, RELATIVE},
    {257, 1, SYMBOL},
    {1025, 6, SYMBOL},
    {1026, 7, SYMBOL},
    {1028, 16, THREAD_MODULE},
    {1029, 17, THREAD_DATA_RELATIVE},
    {1030, 18, THREAD_POINTER_RELATIVE},
    {1031, 36, THREAD_DESCRIPTOR},
    {1032, 37, INDIRECT},
    {0, 0, NOTHING},
};

static Effect effect_of(HostProcess *process, uint64_t type) {
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (type == (process->architecture == &HOST_AARCH64 ? TYPES[i].aarch64 : TYPES[i].x86_64))
            return TYPES[i].effect;
    fail(process->arena, "%s has a relocation of type %" PRIu64 ", which Pipescope does not apply",
         process->name, type);
}

static uint8_t *word_in_image(HostProcess *process, uint64_t offset) {
    if (!bytes_hold((Bytes){NULL, process->memory.regions[REGION_IMAGE].size}, offset, WORD))
        image_fail_as_damaged(process, "r_offset");
    return process->memory.regions[REGION_IMAGE].bytes + offset;
}

static void put(HostProcess *process, uint64_t offset, uint64_t value) {
    store_little_endian(word_in_image(process, offset), value, WORD);
}

static void put_later(HostProcess *process, uint64_t offset, uint64_t resolver, uint64_t addend) {
    put(process, offset, 0);
    LIST_ADD(process->arena, process->image->indirect_words,
             (IndirectWord){region_start(REGION_IMAGE) + offset, resolver, addend});
}

// A descriptor's function gets it in the result register, and may change no other.
static uint64_t read_descriptor(HostProcess *process) {
    process->second_result = process->cpu.x[process->architecture == &HOST_AARCH64 ? 1 : 2];
    return host_load(&process->memory, process->cpu.x[0] + WORD, WORD);
}

static void apply(HostProcess *process, const uint8_t *entry, uint64_t descriptor_function) {
    uint64_t offset = load_little_endian(entry, WORD), index = load_little_endian(entry + 12, 4);
    uint64_t addend = load_little_endian(entry + 16, WORD);
    Effect effect = effect_of(process, load_little_endian(entry + 8, 4));
    if (index >= process->image->symbols.count)
        image_fail_as_damaged(process, "r_info");
    ImageSymbol *symbol = &process->image->symbols.items[index];
    if (index && !symbol->is_defined && !symbol->address) {
        symbol->address = import_address(process, symbol);
        // One that stays null is not looked for again.
        symbol->is_defined = !symbol->address;
    }
    uint64_t thread = region_start(REGION_THREAD), thread_data = thread + THREAD_DATA_OFFSET;
    uint64_t variable = (index ? symbol->address : thread_data) + addend;
    switch (effect) {
    case NOTHING: break;
    case SYMBOL:
        if (symbol->is_indirect)
            put_later(process, offset, symbol->address, addend);
        else
            put(process, offset, symbol->address + addend);
        break;
    case RELATIVE: put(process, offset, region_start(REGION_IMAGE) + addend); break;
    case INDIRECT: put_later(process, offset, region_start(REGION_IMAGE) + addend, 0); break;
    case THREAD_MODULE: put(process, offset, 1); break;
    case THREAD_DATA_RELATIVE: put(process, offset, variable - thread_data); break;
    case THREAD_POINTER_RELATIVE: put(process, offset, variable - thread); break;
    case THREAD_DESCRIPTOR:
        put(process, offset, descriptor_function);
        put(process, offset + WORD, variable - thread);
        break;
    }
}

static void add_base(HostProcess *process, uint64_t offset) {
    put(process, offset,
        load_little_endian(word_in_image(process, offset), WORD) + region_start(REGION_IMAGE));
}

// RELR: an even entry is a place, and an odd one a bitmap of the 63 words that follow.
static void apply_packed(HostProcess *process, Bytes table) {
    uint64_t next = 0;
    for (size_t at = 0; at + WORD <= table.size; at += WORD) {
        uint64_t entry = load_little_endian(table.data + at, WORD);
        if (entry & 1) {
            for (unsigned bit = 1; bit < 64; bit++, next += WORD)
                if (entry >> bit & 1)
                    add_base(process, next);
        } else if (entry >= next) {
            add_base(process, entry);
            next = entry + WORD;
        } else {
            image_fail_as_damaged(process, "DT_RELR");
        }
    }
}

void image_relocate(HostProcess *process) {
    LoadedImage *image = process->image;
    uint64_t descriptor_function = import_add_stub(process, "TLSDESC", read_descriptor);
    apply_packed(process, image_table(process, image->packed_relocations));
    Bytes tables[] = {image_table(process, image->relocations),
                      image_table(process, image->call_relocations)};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (size_t at = 0; at + RELOCATION_BYTES <= tables[i].size; at += RELOCATION_BYTES)
            apply(process, tables[i].data + at, descriptor_function);
    Bytes thread_data = image_table(process, image->thread_data);
    memcpy(process->memory.regions[REGION_THREAD].bytes + THREAD_DATA_OFFSET, thread_data.data,
           thread_data.size);
}
