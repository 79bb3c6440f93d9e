// Which of a file's global functions are kernels, and which one the user means.
#include "arguments/hints.h"
#include "dwarf/parameters.h"
#include "kernel/kernel.h"

#include <string.h>

static bool is_launched(const KernelFile *file, const Kernel *kernel) {
    CoreKind kind = kernel->entries[CORE_CUBE] == NONE ? CORE_VECTOR : CORE_CUBE;
    return function_is_launched(file, &file->functions.items[kernel->entries[kind]]);
}

KernelChoices kernel_choices(Arena *arena, const KernelFile *file) {
    KernelChoices launched = {0}, tasks = {0}, all = {0};
    LIST_EACH (kernel, file->kernels) {
        if (is_launched(file, kernel))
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
