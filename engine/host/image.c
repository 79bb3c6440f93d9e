// Maps a shared library's segments, and reads its dynamic section and symbols.
#include "host/image.h"

#include "base/failure.h"
#include "elf/embedded.h"

#include <string.h>

enum { SHARED_OBJECT = 3, MACHINE_X86_64 = 62, MACHINE_AARCH64 = 183 };
enum { FILE_HEADER_BYTES = 64, SEGMENT_BYTES = 56, SECTION_BYTES = 64, SYMBOL_BYTES = 24, TAG_BYTES = 16 };
enum { MOST_SEGMENTS = 64, MOST_SYMBOLS = 1 << 20 };
enum { SEGMENT_LOAD = 1, SEGMENT_DYNAMIC = 2, SEGMENT_THREAD = 7, SECTION_SYMBOL_TABLE = 2 };
enum { SYMBOL_OBJECT = 1, SYMBOL_FUNCTION = 2, SYMBOL_THREAD = 6, SYMBOL_INDIRECT = 10 };
enum { BOUND_WEAKLY = 2, SECTION_ABSOLUTE = 0xfff1 };
enum {
    TAG_CALL_RELOCATIONS_SIZE = 2,
    TAG_HASH = 4,
    TAG_STRINGS = 5,
    TAG_SYMBOLS = 6,
    TAG_RELOCATIONS = 7,
    TAG_RELOCATIONS_SIZE = 8,
    TAG_STRINGS_SIZE = 10,
    TAG_CALL_RELOCATIONS = 23,
    TAG_CONSTRUCTORS = 25,
    TAG_CONSTRUCTORS_SIZE = 27,
    TAG_PACKED_SIZE = 35,
    TAG_PACKED = 36,
    TAG_COUNT,
    TAG_GNU_HASH = 0x6ffffef5,
};

void image_fail_as_damaged(HostProcess *process, const char *part) {
    fail(process->arena, "%s is cut short or damaged, in %s", process->name, part);
}

static Bytes part_of(HostProcess *process, Bytes whole, uint64_t offset, uint64_t size, const char *part) {
    if (!bytes_hold(whole, offset, size))
        image_fail_as_damaged(process, part);
    return (Bytes){whole.data + offset, (size_t)size};
}

Bytes image_table(HostProcess *process, ImageTable table) {
    Bytes image = {process->memory.regions[REGION_IMAGE].bytes, process->memory.regions[REGION_IMAGE].size};
    return part_of(process, image, table.offset, table.size, "PT_DYNAMIC");
}

static uint64_t field(Bytes entry, size_t offset, size_t size) {
    return load_little_endian(entry.data + offset, size);
}

static const HostArchitecture *architecture_of(HostProcess *process, Bytes library) {
    if (!elf_is_64_bit_little_endian(library) || library.size < FILE_HEADER_BYTES ||
        field(library, 16, 2) != SHARED_OBJECT)
        fail(process->arena, "%s is not a 64-bit shared library", process->name);
    uint64_t machine = field(library, 18, 2);
    if (machine != MACHINE_AARCH64 && machine != MACHINE_X86_64)
        fail(process->arena, "%s is for %s, and Pipescope interprets only AArch64 and x86-64", process->name,
             elf_machine_name(process->arena, library));
    return machine == MACHINE_AARCH64 ? &HOST_AARCH64 : &HOST_X86_64;
}

typedef struct {
    uint64_t type, file_offset, address, file_size, size;
} Segment;

static Segment segment_at(Bytes table, size_t offset) {
    return (Segment){field(table, offset, 4), field(table, offset + 8, 8), field(table, offset + 16, 8),
                     field(table, offset + 32, 8), field(table, offset + 40, 8)};
}

static void grow_for(HostProcess *process, RegionName region, uint64_t offset, uint64_t size,
                     uint32_t limit) {
    if (offset > limit || size > limit - offset)
        fail_as(process->arena, FAILURE_LIMIT, "%s has a segment that ends past the limit of %u MiB",
                process->name, limit >> 20);
    host_memory_grow(&process->memory, region, (uint32_t)(offset + size));
}

// Gives the dynamic section.
static ImageTable map_segments(HostProcess *process, Bytes library) {
    uint64_t count = field(library, 56, 2);
    if (count > MOST_SEGMENTS || field(library, 54, 2) != SEGMENT_BYTES)
        image_fail_as_damaged(process, "e_phnum");
    Bytes table = part_of(process, library, field(library, 32, 8), count * SEGMENT_BYTES, "e_phoff");
    ImageTable dynamic = {0};
    uint64_t end = 0;
    for (size_t offset = 0; offset < table.size; offset += SEGMENT_BYTES) {
        Segment segment = segment_at(table, offset);
        if (segment.type == SEGMENT_DYNAMIC) {
            dynamic = (ImageTable){segment.address, segment.file_size};
        } else if (segment.type == SEGMENT_THREAD) {
            grow_for(process, REGION_THREAD, THREAD_DATA_OFFSET, MAX(segment.size, segment.file_size),
                     LIMIT_THREAD_BYTES);
            process->image->thread_data = (ImageTable){segment.address, segment.file_size};
        } else if (segment.type == SEGMENT_LOAD && segment.size) {
            Bytes bytes = part_of(process, library, segment.file_offset, segment.file_size, "PT_LOAD");
            if (segment.file_size > segment.size || segment.address < end)
                image_fail_as_damaged(process, "PT_LOAD");
            grow_for(process, REGION_IMAGE, segment.address, segment.size, LIMIT_IMAGE_BYTES);
            memcpy(process->memory.regions[REGION_IMAGE].bytes + segment.address, bytes.data, bytes.size);
            end = segment.address + segment.size;
        }
    }
    if (!end || !dynamic.size)
        image_fail_as_damaged(process, end ? "PT_DYNAMIC" : "PT_LOAD");
    return dynamic;
}

static uint64_t word_at(HostProcess *process, uint64_t offset) {
    return field(image_table(process, (ImageTable){offset, 4}), 0, 4);
}

// The table does not say it: the last symbol ends the chain of the highest bucket.
static uint64_t count_by_gnu_hash(HostProcess *process, uint64_t table) {
    uint64_t bucket_count = word_at(process, table), first_hashed = word_at(process, table + 4);
    uint64_t buckets = table + 16 + 8 * word_at(process, table + 8), last = 0;
    Bytes starts = image_table(process, (ImageTable){buckets, 4 * bucket_count});
    for (size_t offset = 0; offset < starts.size; offset += 4)
        last = MAX(last, field(starts, offset, 4));
    if (last < first_hashed)
        return first_hashed;
    while (!(word_at(process, buckets + starts.size + 4 * (last - first_hashed)) & 1))
        last++;
    return last + 1;
}

static ImageSymbols read_symbols(HostProcess *process, Bytes table, Bytes strings) {
    if (table.size / SYMBOL_BYTES > MOST_SYMBOLS)
        fail_as(process->arena, FAILURE_LIMIT, "%s has more than %d symbols", process->name, MOST_SYMBOLS);
    const char *names = bytes_as_string(process->arena, strings);
    ImageSymbols symbols = {0};
    LIST_RESERVE(process->arena, symbols, table.size / SYMBOL_BYTES);
    for (size_t at = 0; at + SYMBOL_BYTES <= table.size; at += SYMBOL_BYTES) {
        uint64_t name = field(table, at, 4), info = field(table, at + 4, 1), type = bits(info, 3, 0);
        uint64_t section = field(table, at + 6, 2);
        uint64_t base = section == SECTION_ABSOLUTE ? 0
                        : type == SYMBOL_THREAD     ? region_start(REGION_THREAD) + THREAD_DATA_OFFSET
                                                    : region_start(REGION_IMAGE);
        LIST_ADD(process->arena, symbols,
                 (ImageSymbol){.name = names + MIN(name, strings.size),
                               .address = section ? base + field(table, at + 8, 8) : 0,
                               .size = field(table, at + 16, 8),
                               .is_defined = section != 0,
                               .is_weak = bits(info, 7, 4) == BOUND_WEAKLY,
                               .is_function = type == SYMBOL_FUNCTION,
                               .is_data = type == SYMBOL_OBJECT || type == SYMBOL_THREAD,
                               .is_indirect = type == SYMBOL_INDIRECT});
    }
    return symbols;
}

static void read_dynamic_section(HostProcess *process, Bytes section) {
    uint64_t values[TAG_COUNT] = {0}, gnu_hash = 0;
    for (size_t at = 0; at + TAG_BYTES <= section.size && field(section, at, 8); at += TAG_BYTES) {
        uint64_t tag = field(section, at, 8), value = field(section, at + 8, 8);
        if (tag < TAG_COUNT)
            values[tag] = value;
        else if (tag == TAG_GNU_HASH)
            gnu_hash = value;
    }
    LoadedImage *image = process->image;
    image->relocations = (ImageTable){values[TAG_RELOCATIONS], values[TAG_RELOCATIONS_SIZE]};
    image->call_relocations = (ImageTable){values[TAG_CALL_RELOCATIONS], values[TAG_CALL_RELOCATIONS_SIZE]};
    image->packed_relocations = (ImageTable){values[TAG_PACKED], values[TAG_PACKED_SIZE]};
    image->constructors = (ImageTable){values[TAG_CONSTRUCTORS], values[TAG_CONSTRUCTORS_SIZE]};
    if (!values[TAG_HASH] && !gnu_hash)
        image_fail_as_damaged(process, "DT_HASH");
    uint64_t count =
        values[TAG_HASH] ? word_at(process, values[TAG_HASH] + 4) : count_by_gnu_hash(process, gnu_hash);
    image->symbols =
        read_symbols(process, image_table(process, (ImageTable){values[TAG_SYMBOLS], count * SYMBOL_BYTES}),
                     image_table(process, (ImageTable){values[TAG_STRINGS], values[TAG_STRINGS_SIZE]}));
}

// Empty if it is not all there.
static Bytes section_bytes(Bytes library, Bytes headers, uint64_t index) {
    if (index >= headers.size / SECTION_BYTES)
        return (Bytes){0};
    size_t at = (size_t)index * SECTION_BYTES;
    uint64_t offset = field(headers, at + 24, 8), size = field(headers, at + 32, 8);
    return bytes_hold(library, offset, size) ? (Bytes){library.data + offset, (size_t)size} : (Bytes){0};
}

// They only name places, so a library whose sections are damaged still loads.
static void read_local_symbols(HostProcess *process, Bytes library) {
    uint64_t offset = field(library, 40, 8), count = field(library, 60, 2);
    if (!bytes_hold(library, offset, count * SECTION_BYTES))
        return;
    Bytes headers = {library.data + offset, (size_t)count * SECTION_BYTES};
    for (size_t i = 0; i < count; i++) {
        if (field(headers, i * SECTION_BYTES + 4, 4) != SECTION_SYMBOL_TABLE)
            continue;
        Bytes strings = section_bytes(library, headers, field(headers, i * SECTION_BYTES + 40, 4));
        process->image->local_symbols = read_symbols(process, section_bytes(library, headers, i), strings);
        return;
    }
}

void image_map(HostProcess *process, Bytes library) {
    process->architecture = architecture_of(process, library);
    read_dynamic_section(process, image_table(process, map_segments(process, library)));
    read_local_symbols(process, library);
}
