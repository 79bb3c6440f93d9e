// The symbol table, and the functions that it names.
#include "base/failure.h"
#include "base/map.h"
#include "base/text.h"
#include "elf/loader.h"

#include <string.h>

enum { SYMBOL_BYTES = 24, SYMBOL_FUNCTION = 2, FIRST_RESERVED_SECTION = 0xff00, SECTION_ABSOLUTE = 0xfff1 };
enum { MAX_NAME_SHARING = 8 };

static Symbol read_symbol(const Loader *loader, const uint8_t *at, Bytes names) {
    const KernelFile *file = loader->file;
    uint64_t name_offset = load_little_endian(at, 4);
    uint32_t section = (uint32_t)load_little_endian(at + 6, 2);
    bool has_section = section != 0 && section < FIRST_RESERVED_SECTION;
    Symbol symbol = {.name = name_offset ? elf_string(names, name_offset) : "",
                     .address = load_little_endian(at + 8, 8),
                     .size = load_little_endian(at + 16, 8),
                     .section = has_section ? section : NONE,
                     .binding = (Binding)MIN(at[4] >> 4, BINDING_WEAK),
                     .is_function = bits(at[4], 3, 0) == SYMBOL_FUNCTION,
                     .is_defined = has_section || section == SECTION_ABSOLUTE};
    if (!symbol.name || (has_section && section >= file->sections.count))
        fail(loader->arena, "%s is damaged: symbol %zu has a name or a section that is not in the file",
             file->name, loader->symbols.count);
    if (has_section && file->is_relocatable)
        symbol.address += file->sections.items[section].address;
    return symbol;
}

static void read_table(Loader *loader, size_t index) {
    const KernelFile *file = loader->file;
    uint32_t link = loader->headers[index].link;
    if (link >= file->sections.count)
        fail(loader->arena, "%s is damaged: its symbols have no table of names", file->name);
    Bytes table = file->sections.items[index].bytes;
    uint64_t name_bytes = 0;
    for (size_t offset = 0; offset + SYMBOL_BYTES <= table.size; offset += SYMBOL_BYTES) {
        Symbol symbol = read_symbol(loader, table.data + offset, file->sections.items[link].bytes);
        LIST_ADD(loader->arena, loader->symbols, symbol);
        name_bytes += strlen(symbol.name);
        if (name_bytes > MAX_NAME_SHARING * (uint64_t)file->bytes.size)
            fail(loader->arena, "%s is damaged: the names of its symbols overlap", file->name);
    }
}

static bool lies_in_code(const Loader *loader, const Symbol *symbol) {
    return symbol->section != NONE && loader->file->sections.items[symbol->section].is_code;
}

static Function function_of(const Loader *loader, const Symbol *symbol) {
    const Section *section = &loader->file->sections.items[symbol->section];
    const char *name = text_as_utf8(loader->arena, symbol->name);
    uint64_t offset = symbol->address - section->address;
    if (!bytes_hold(section->bytes, offset, symbol->size) || offset % 4)
        fail(loader->arena, "%s is damaged: function %s does not lie within section %s", loader->file->name,
             name, section->name);
    return (Function){.name = name,
                      .address = symbol->address,
                      .size = symbol->size,
                      .section = symbol->section,
                      .is_global = symbol->binding == BINDING_GLOBAL,
                      .is_weak = symbol->binding == BINDING_WEAK};
}

static int by_address(const void *a, const void *b) {
    return COMPARE(((const Function *)a)->address, ((const Function *)b)->address);
}

// A function written in assembly may have no size: it runs to the next one, or to its section's end.
static void fill_missing_sizes(KernelFile *file) {
    uint64_t next = UINT64_MAX;
    for (size_t i = file->functions.count; i-- > 0;) {
        Function *function = &file->functions.items[i];
        const Section *section = &file->sections.items[function->section];
        if (i + 1 < file->functions.count && function[1].address > function->address)
            next = function[1].address;
        if (function->size == 0)
            function->size = MIN(next, section->address + section->size) - function->address;
    }
}

static void list_functions(Loader *loader) {
    KernelFile *file = loader->file;
    Map simt_starts = {0};
    LIST_EACH (symbol, loader->symbols) {
        if (!lies_in_code(loader, symbol))
            continue;
        if (symbol->is_function)
            LIST_ADD(loader->arena, file->functions, function_of(loader, symbol));
        else if (strncmp(symbol->name, "$t", 2) == 0)
            map_put(loader->arena, &simt_starts, symbol->address, 0);
    }
    LIST_SORT(loader->arena, file->functions, by_address);
    fill_missing_sizes(file);
    // One mark covers a run of functions, up to the next mark of ordinary code.
    LIST_EACH (symbol, loader->symbols)
        if (simt_starts.count && lies_in_code(loader, symbol) && strncmp(symbol->name, "$x", 2) == 0 &&
            map_get(&simt_starts, symbol->address) == NONE)
            map_put(loader->arena, &simt_starts, symbol->address, 1);
    bool is_simt = false;
    LIST_EACH (function, file->functions) {
        uint32_t mark = map_get(&simt_starts, function->address);
        is_simt = mark == NONE ? is_simt && !function->is_global : mark == 0;
        function->is_simt = is_simt && file->family == FAMILY_A5;
    }
}

void loader_read_symbols(Loader *loader) {
    for (size_t i = 0; i < loader->file->sections.count && loader->symbols.count == 0; i++)
        if (loader->headers[i].type == SECTION_SYMBOLS)
            read_table(loader, i);
    list_functions(loader);
}

const Function *elf_function_at(const KernelFile *file, uint64_t address) {
    size_t low = 0, high = file->functions.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (file->functions.items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const Function *function = low ? &file->functions.items[low - 1] : NULL;
    return function && address - function->address < function->size ? function : NULL;
}
