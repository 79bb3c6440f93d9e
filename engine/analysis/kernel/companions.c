#include "analysis/kernel/companions.h"

#include "elf/declaration.h"
#include "kernel/kernel.h"

#include <string.h>

const Input *inputs_companion(Arena *arena, Inputs inputs, const Input *kernel) {
    Inputs best = {0};
    int best_fit = 1;
    LIST_EACH (input, inputs) {
        int fit = input_is(*input, "companion") ? companion_fit((*input)->parsed, kernel->parsed) : 0;
        if (fit > best_fit)
            best.count = 0;
        best_fit = MAX(best_fit, fit);
        if (fit == best_fit)
            LIST_ADD(arena, best, *input);
    }
    return inputs_nearest(best, "companion", kernel);
}

// A cache has many kernels of one name, each in a folder of its own.
static bool declares(Arena *arena, const Input *declaration, const Input *kernel) {
    const Input *file = kernel;
    while (file->container && !input_is(file->container, "archive"))
        file = file->container;
    size_t folder = (size_t)(file->name - file->path);
    const char *name = ((const Companion *)declaration->parsed)->kernel_name;
    if (!*name || (size_t)(declaration->name - declaration->path) != folder ||
        strncmp(declaration->path, file->path, folder) != 0)
        return false;
    const KernelFile *kernels = kernel->parsed;
    return kernels->kernels.count == 1 && kernel_find(arena, kernels, name);
}

const Companion *kernel_companion(Arena *arena, Inputs inputs, const Input *kernel) {
    const Input *of_operator = inputs_companion(arena, inputs, kernel);
    if (of_operator)
        return of_operator->parsed;
    Companion *whole = NULL;
    LIST_EACH (input, inputs) {
        if (!input_is(*input, "declaration") || !declares(arena, *input, kernel))
            continue;
        whole = whole ? whole : NEW(arena, Companion);
        companion_join(arena, whole, (*input)->parsed);
    }
    return whole && whole->arguments.count ? whole : NULL;
}
