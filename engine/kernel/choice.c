// Which of a file's global functions are kernels, and which one the user means.
#include "dwarf/parameters.h"
#include "isa/decode.h"
#include "kernel/kernel.h"

#include <string.h>

// A launched kernel finishes on END; an ordinary function returns.
static bool reaches_end(const KernelFile *file, const Kernel *kernel) {
    const Function *function =
        &file->functions.items[kernel->entries[kernel->entries[CORE_CUBE] == NONE ? CORE_VECTOR : CORE_CUBE]];
    const Section *section = &file->sections.items[function->section];
    uint64_t start = function->address - section->address;
    if (!bytes_hold(section->bytes, start, function->size))
        return false;
    for (uint64_t end = start + function->size; end >= start + WORD_BYTES; end -= WORD_BYTES)
        if (instruction_decode(
                FAMILY_A2, (uint32_t)load_little_endian(section->bytes.data + end - WORD_BYTES, WORD_BYTES))
                .operation == OP_END)
            return true;
    return false;
}

KernelChoices kernel_choices(Arena *arena, const KernelFile *file) {
    KernelChoices launched = {0}, tasks = {0}, all = {0};
    LIST_EACH (kernel, file->kernels) {
        if (reaches_end(file, kernel))
            LIST_ADD(arena, launched, kernel);
        else if (strcmp(kernel_title(arena, kernel), "kernel_entry") == 0)
            LIST_ADD(arena, tasks, kernel);
        LIST_ADD(arena, all, kernel);
    }
    return launched.count ? launched : tasks.count ? tasks : all;
}

const char *kernel_title(Arena *arena, const Kernel *kernel) {
    Demangled demangled;
    return demangle(arena, kernel->name, &demangled) ? demangled.name : kernel->name;
}

static bool has_symbol(const KernelFile *file, const Kernel *kernel, const char *name) {
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        if (kernel->entries[kind] != NONE &&
            strcmp(file->functions.items[kernel->entries[kind]].name, name) == 0)
            return true;
    return strcmp(kernel->name, name) == 0;
}

const Kernel *kernel_find(Arena *arena, const KernelFile *file, const char *name) {
    LIST_EACH (kernel, file->kernels)
        if (has_symbol(file, kernel, name))
            return kernel;
    uint64_t key;
    bool is_key = parse_integer(name, &key);
    LIST_EACH (kernel, file->kernels)
        if (is_key ? kernel->has_tiling_key && kernel->tiling_key == key
                   : same_word(kernel_title(arena, kernel), name))
            return kernel;
    return NULL;
}
