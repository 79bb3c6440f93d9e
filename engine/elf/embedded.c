#include "elf/embedded.h"

#include "base/failure.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "elf/loader.h"

#include <string.h>

enum { LIMIT_BROKEN_FILES = 100 };

// Where an ELF ends: the furthest of its section table and its sections. 0 if that is past `bytes`.
static size_t elf_extent(Bytes bytes) {
    if (bytes.size < ELF_HEADER_BYTES)
        return 0;
    FileHeader header = elf_file_header(bytes.data);
    size_t table_bytes = (size_t)header.section_count * SECTION_HEADER_BYTES;
    if (!bytes_hold(bytes, header.table_offset, table_bytes))
        return 0;
    size_t table = (size_t)header.table_offset, end = MAX(table + table_bytes, ELF_HEADER_BYTES);
    for (size_t offset = 0; offset < table_bytes; offset += SECTION_HEADER_BYTES) {
        SectionHeader section = elf_section_header(bytes.data + table + offset);
        if (section.type == SECTION_NOBITS || section.type == SECTION_NULL)
            continue;
        if (!bytes_hold(bytes, section.offset, section.size))
            return 0;
        end = MAX(end, (size_t)(section.offset + section.size));
    }
    return end;
}

static EmbeddedFiles scan(Arena *arena, const char *name, Bytes bytes, size_t *broken) {
    EmbeddedFiles found = {0};
    Map by_hash = {0};
    for (size_t offset = 0; *broken < LIMIT_BROKEN_FILES;) {
        const uint8_t *at = bytes_find((Bytes){bytes.data + offset, bytes.size - offset}, "\177ELF", 4);
        if (!at)
            break;
        size_t start = (size_t)(at - bytes.data);
        Bytes file = {at, bytes.size - start};
        offset = start + 4;
        if (!elf_is_device(file))
            continue;
        file.size = elf_extent(file);
        if (file.size == 0) {
            ++*broken;
            continue;
        }
        offset = start + file.size;
        uint64_t hash = hash_bytes(file.data, file.size);
        uint32_t twin = map_get(&by_hash, hash);
        if (twin < found.count && found.items[twin].bytes.size == file.size &&
            memcmp(found.items[twin].bytes.data, at, file.size) == 0)
            continue;
        if (found.count == LIMIT_FILES)
            fail_as(arena, FAILURE_LIMIT, "%s holds more than the limit of %d files", name, LIMIT_FILES);
        map_put(arena, &by_hash, hash, (uint32_t)found.count);
        LIST_ADD(arena, found, (Embedded){start, file, elf_file_header(at).type == TYPE_RELOCATABLE});
    }
    return found;
}

typedef struct {
    Arena *arena;
    const Embedded *embedded;
    Names *linked_entries;
    bool adds_nothing;
} Comparison;

static void compare_entries(void *argument) {
    Comparison *comparison = argument;
    const KernelFile *file = elf_read(comparison->arena, "", comparison->embedded->bytes);
    bool all_linked = comparison->linked_entries->list.count > 0;
    LIST_EACH (function, file->functions) {
        if (!function->is_global)
            continue;
        const char *key = format_string(comparison->arena, "%d %s", file->family, function->name);
        if (!file->is_relocatable)
            names_add(comparison->arena, comparison->linked_entries, key);
        all_linked &= names_find(comparison->linked_entries, key) != NONE;
    }
    comparison->adds_nothing = file->is_relocatable && all_linked;
}

static int linked_first(const void *a, const void *b) {
    return COMPARE(((const Embedded *)a)->is_relocatable, ((const Embedded *)b)->is_relocatable);
}

// A file that cannot be read is kept, so that its fault is reported under its own name.
static void drop_superseded_objects(Arena *arena, EmbeddedFiles *files) {
    LIST_SORT(arena, *files, linked_first);
    if (files->count == 0 || files->items[0].is_relocatable || !LIST_LAST(*files).is_relocatable)
        return;
    Arena *scratch = arena_new(arena);
    Names linked_entries = {0};
    size_t kept = 0;
    LIST_EACH (file, *files) {
        Comparison comparison = {.arena = scratch, .embedded = file, .linked_entries = &linked_entries};
        Failure failure;
        if (!attempt_input(scratch, compare_entries, &comparison, &failure) || !comparison.adds_nothing)
            files->items[kept++] = *file;
    }
    files->count = kept;
    arena_free(scratch);
}

void embedded_fail_as_empty(Arena *arena, const char *name, Bytes bytes) {
    if (!elf_is_elf(bytes))
        fail_as(arena, FAILURE_FOREIGN, "%s holds no Ascend device code", name);
    if (elf_is_64_bit_little_endian(bytes) && elf_extent(bytes) == 0)
        fail(arena,
             "%s is for another machine (%s) and is cut short: its %zu bytes hold no Ascend device code",
             name, elf_machine_name(arena, bytes), bytes.size);
    fail_as(
        arena, FAILURE_FOREIGN,
        "%s is for another machine (%s) and has no Ascend device code inside it. Give the kernel's own .o "
        "file, or the library or program that it was linked into",
        name, elf_machine_name(arena, bytes));
}

EmbeddedFiles embedded_files_find(Arena *arena, const char *name, Bytes bytes) {
    size_t broken = 0;
    EmbeddedFiles files = scan(arena, name, bytes, &broken);
    if (files.count == 0 && broken)
        fail(arena, "%s is cut short or damaged: the device code in it runs past its end", name);
    drop_superseded_objects(arena, &files);
    return files;
}
