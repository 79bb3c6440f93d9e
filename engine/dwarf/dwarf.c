#include "base/failure.h"
#include "base/i18n.h"
#include "dwarf/reading.h"

#include <string.h>

enum { FLAG_COMPRESSED = 0x800, WORK_PER_FILE_BYTE = 32, MIN_WORK = 1 << 20 };

void dwarf_fail(const DwarfReader *reader, const char *section) {
    fail(reader->arena, "%s is damaged, or of a version after DWARF 5", section);
}

void dwarf_spend(DwarfReader *reader, uint64_t work) {
    if (work > reader->work_left)
        fail(reader->arena, "its tables repeat far more than a compiler's would");
    reader->work_left -= work;
}

Reader dwarf_cursor(const DwarfReader *reader, const char *section, Bytes bytes, uint64_t offset) {
    Reader cursor = {.arena = reader->arena, .name = section, .bytes = bytes};
    reader_seek(&cursor, offset);
    return cursor;
}

Reader dwarf_enter_unit(Reader *cursor, Unit *unit) {
    uint64_t length = read_unsigned(cursor, 4);
    unit->offset_bytes = length == UINT32_MAX ? 8 : 4;
    if (length == UINT32_MAX)
        length = read_unsigned(cursor, 8);
    Reader inside = *cursor;
    read_bytes(cursor, length);
    inside.bytes.size = cursor->offset;
    return inside;
}

void dwarf_mark_range(DwarfReader *reader, uint32_t *marks, AddressRange range, uint32_t value) {
    const DebugInfo *info = reader->info;
    if (range.start < info->code_start || range.end <= range.start)
        return;
    uint64_t first = divide_up(range.start - info->code_start, CODE_WORD_BYTES);
    uint64_t end = MIN(divide_up(range.end - info->code_start, CODE_WORD_BYTES), info->code_words);
    if (first < end)
        dwarf_spend(reader, (end - first) / 4);
    for (uint64_t word = first; word < end; word++)
        marks[word] = value;
}

bool dwarf_range_was_dropped(const DwarfReader *reader, AddressRange range) {
    const KernelFile *file = reader->file;
    if (file->is_relocatable || range.start != 0 || file->functions.count == 0)
        return false;
    const Function *last = elf_function_at(file, range.end - 1);
    return last && last->address + last->size != range.end;
}

static Bytes section_bytes(const DwarfReader *reader, const char *name) {
    const Section *section = elf_section(reader->file, name);
    if (section && (section->flags & FLAG_COMPRESSED))
        fail(reader->arena, "%s is compressed; build without -gz", name);
    return section ? section->bytes : (Bytes){0};
}

static uint32_t *unmarked_words(DwarfReader *reader) {
    size_t count = (size_t)reader->info->code_words;
    return memset(NEW_ARRAY(reader->arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

static void measure_code(DwarfReader *reader) {
    DebugInfo *info = reader->info;
    uint64_t start = UINT64_MAX, end = 0;
    LIST_EACH (section, reader->file->sections)
        if (section->is_code) {
            start = MIN(start, section->address);
            end = MAX(end, section->address + section->size);
        }
    info->code_start = MIN(start, end);
    info->code_words = (end - info->code_start) / CODE_WORD_BYTES;
    info->row_at = unmarked_words(reader);
    info->scope_at = unmarked_words(reader);
}

static void read_all(void *argument) {
    DwarfReader *reader = argument;
    reader->strings = section_bytes(reader, ".debug_str");
    reader->line_strings = section_bytes(reader, ".debug_line_str");
    reader->string_offsets = section_bytes(reader, ".debug_str_offsets");
    reader->addresses = section_bytes(reader, ".debug_addr");
    reader->ranges = section_bytes(reader, ".debug_ranges");
    reader->range_lists = section_bytes(reader, ".debug_rnglists");
    reader->lines = section_bytes(reader, ".debug_line");
    reader->abbreviations = section_bytes(reader, ".debug_abbrev");
    measure_code(reader);
    dwarf_read_entries(reader, section_bytes(reader, ".debug_info"));
    // An assembler may write line tables with no entries to point at them.
    for (uint64_t offset = 0; reader->info->entries.count == 0 && offset < reader->lines.size;)
        offset = dwarf_read_line_table(reader, &(Unit){.address_bytes = 8}, offset);
}

const DebugInfo *dwarf_read(Arena *arena, const KernelFile *file, const char **problem) {
    *problem = NULL;
    if (!elf_section(file, ".debug_line"))
        return NULL;
    Arena *own = arena_new(arena);
    DwarfReader reader = {.arena = own,
                          .file = file,
                          .info = NEW(own, DebugInfo),
                          .work_left = MIN_WORK + WORK_PER_FILE_BYTE * (uint64_t)file->bytes.size};
    Failure failure;
    bool is_read = attempt_input(own, read_all, &reader, &failure);
    if (is_read && reader.info->rows.count)
        return reader.info;
    arena_free(own);
    if (!is_read)
        *problem = say(arena, "The debug information of %s cannot be read: %s.", file->name, failure.message);
    return NULL;
}

const SourceFiles *dwarf_files(const DebugInfo *info) {
    return &info->files;
}

static uint32_t enclosing_scope(const DebugInfo *info, uint32_t entry) {
    const Entry *entries = info->entries.items;
    do
        entry = entries[entry].parent;
    while (entry != NONE && entries[entry].tag != TAG_INLINED && entries[entry].tag != TAG_SUBPROGRAM);
    return entry;
}

void dwarf_frames(Arena *arena, const DebugInfo *info, uint64_t address, SourceFrames *frames) {
    uint64_t word = (address - info->code_start) / CODE_WORD_BYTES;
    frames->count = 0;
    if (word >= info->code_words || (info->row_at[word] == NONE && info->scope_at[word] == NONE))
        return;
    LineRow row = info->row_at[word] == NONE ? (LineRow){.file = NONE} : info->rows.items[info->row_at[word]];
    uint32_t scope = info->scope_at[word];
    LIST_ADD(arena, *frames, (SourceFrame){row.file, row.line, row.column, entry_name(info, scope)});
    while (scope != NONE && info->entries.items[scope].tag == TAG_INLINED) {
        const Entry *call = &info->entries.items[scope];
        scope = enclosing_scope(info, scope);
        LIST_ADD(arena, *frames,
                 (SourceFrame){call->call_file, call->call_line, call->call_column, entry_name(info, scope)});
    }
}

const SourceFrame *dwarf_charged_frame(const DebugInfo *info, SourceFrames frames) {
    const SourceFrame *outermost = NULL;
    LIST_EACH (frame, frames) {
        if (frame->file == NONE || frame->line == 0)
            continue;
        if (!info->files.items[frame->file].is_library)
            return frame;
        outermost = frame;
    }
    return outermost;
}
