#include "measured/error_entry.h"

#include "base/i18n.h"

#include <string.h>

// Each sign outweighs all those before it.
enum { FITS_AT_ALL = 1, FITS_SHOWN = 2, FITS_ADDRESS = 4, FITS_CORE = 8, FITS_NAME = 16, FITS_SYMBOL = 32 };

static bool is_named(const ErrorLine *line, const Kernel *kernel) {
    size_t length = strlen(kernel->name);
    LIST_EACH (name, line->names)
        if (name_length_without_half(*name) == length && strncmp(*name, kernel->name, length) == 0)
            return true;
    return false;
}

static bool fits_address(const ErrorLine *line, const KernelFile *file, const Function *entry) {
    if (line->has_address && line->has_offset)
        return entry->address == line->address - line->offset;
    if (line->has_address)
        return entry == elf_function_at(file, line->address);
    return line->start && (line->start - entry->address) % LOAD_ALIGNMENT == 0;
}

static Bytes code_of(const ErrorEntry *entry) {
    const Section *section = &entry->file->sections.items[entry->entry->section];
    uint64_t start = MIN(entry->entry->address - section->address, section->bytes.size);
    return (Bytes){section->bytes.data + start, (size_t)MIN(entry->entry->size, section->bytes.size - start)};
}

static void offer(ErrorEntry *best, const ErrorLine *line, ErrorEntry entry) {
    if (!best->entry || entry.fit > best->fit)
        *best = entry;
    else if (entry.fit < best->fit || (line->has_address && entry.file == best->file))
        return; // an address in the file needs no entry
    else if (strcmp(entry.entry->name, best->entry->name) != 0)
        best->is_tied = true;
    else if (entry.file != best->file && !bytes_equal(code_of(best), code_of(&entry)))
        best->rival = entry.file;
}

// Several files may have a function of that name. The right one has it where the log says.
static int symbol_fit(const ErrorLine *line, const Function *function) {
    bool is_in_place = line->has_address && function->address + line->symbol_offset == line->address;
    return FITS_SYMBOL + FITS_ADDRESS * is_in_place;
}

void error_entry_offer(ErrorEntry *best, const ErrorLine *line, const KernelFile *file, const char *wanted,
                       const Kernel *shown) {
    LIST_EACH (function, file->functions)
        if (line->symbol && strcmp(function->name, line->symbol) == 0)
            offer(best, line,
                  (ErrorEntry){.file = file, .entry = function, .fit = symbol_fit(line, function)});
    LIST_EACH (kernel, file->kernels)
        for (CoreKind core = 0; core < CORE_KIND_COUNT; core++) {
            if (kernel->entries[core] == NONE)
                continue;
            const Function *entry = &LIST_AT(file->functions, kernel->entries[core]);
            if (wanted && !strstr(entry->name, wanted))
                continue;
            int fit = FITS_AT_ALL + FITS_SHOWN * (kernel == shown) +
                      FITS_ADDRESS * fits_address(line, file, entry) +
                      FITS_CORE * (line->names_core && line->core == core) +
                      FITS_NAME * is_named(line, kernel);
            offer(best, line, (ErrorEntry){.file = file, .entry = entry, .fit = fit});
        }
}

bool error_entry_is_named(const ErrorEntry *entry) {
    return entry->fit & (FITS_NAME | FITS_SYMBOL);
}

static bool is_instruction(const KernelFile *file, uint64_t address) {
    return address % WORD_BYTES == 0 && elf_function_at(file, address);
}

bool error_entry_address(Arena *arena, const ErrorEntry *entry, ErrorLine *line, uint64_t *address) {
    if (entry->fit & FITS_SYMBOL) {
        *address = entry->entry->address + line->symbol_offset;
        return line->symbol_offset < entry->entry->size && is_instruction(entry->file, *address);
    }
    *address = line->has_address ? line->address : entry->entry->address + line->offset;
    if (line->has_address || !line->has_offset)
        return line->has_address && is_instruction(entry->file, *address);
    if (is_instruction(entry->file, *address))
        return true;
    *address = entry->entry->address + line->current - line->start;
    if (!is_instruction(entry->file, *address))
        return false;
    line->is_exact = false;
    line->method = say(arena, "The address that the failing unit recorded is outside this kernel, so this is "
                              "\"current\". The failing instruction may be an earlier one.");
    return true;
}

static void doubt_entry(Arena *arena, const ErrorEntry *entry, const ErrorLine *line, Strings *doubts) {
    const char *name = entry->entry->name;
    if (line->symbol || (line->names.count && !(entry->fit & FITS_NAME)))
        LIST_ADD(arena, *doubts,
                 say(arena, "The log names %s, but this kernel is %s.",
                     line->symbol ? line->symbol : line->names.items[0], name));
    if (line->start && !(entry->fit & FITS_ADDRESS))
        LIST_ADD(arena, *doubts,
                 say(arena,
                     "\"pc start\" does not end like the address of %s, so another build may have failed.",
                     name));
    if (line->names_core && !(entry->fit & FITS_CORE) && entry->file->family == FAMILY_A2)
        LIST_ADD(arena, *doubts, say(arena, "The log is from a kind of core that %s does not run on.", name));
}

// A unit records the address of an instruction of its own.
static void doubt_unit(Arena *arena, const ErrorLine *line, const Program *program, uint64_t address,
                       Strings *doubts) {
    uint32_t code_index = program_index(program, address);
    if (!line->is_exact || !line->unit.name || code_index == NONE)
        return;
    const Instruction *instruction = &program->code[code_index];
    if (instruction->operation != OP_UNKNOWN && !(line->unit.pipes >> instruction->pipe & 1))
        LIST_ADD(arena, *doubts,
                 say(arena,
                     "The %s unit failed, but %s is not one of its instructions, so another build may have "
                     "failed.",
                     line->unit.name, instruction_name(arena, program->family, instruction)));
}

Strings error_entry_doubts(Arena *arena, const ErrorEntry *entry, const ErrorLine *line,
                           const Program *program, uint64_t address) {
    Strings doubts = {0};
    if (!(entry->fit & FITS_SYMBOL))
        doubt_entry(arena, entry, line, &doubts);
    else if (line->start && line->has_address && !(entry->fit & FITS_ADDRESS))
        LIST_ADD(
            arena, doubts,
            say(arena, "The log has %s at another address, so another build may have failed.", line->symbol));
    doubt_unit(arena, line, program, address, &doubts);
    if (entry->rival)
        LIST_ADD(arena, doubts,
                 say(arena, "%s has another build of %s, which fits the log as well.", entry->rival->name,
                     entry->entry->name));
    return doubts;
}
