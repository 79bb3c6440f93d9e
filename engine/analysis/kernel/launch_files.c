#include "analysis/kernel/launch_files.h"

#include "base/text.h"

#include <string.h>

// The vendor's launch gives a kernel's name and its tiling key apart.
const Kernel *launch_kernel_in(Arena *arena, const Launch *launch, const Input *file) {
    const KernelFile *kernels = input_kernel_file(file);
    const Kernel *kernel = launch->kernel ? kernel_find(arena, kernels, launch->kernel) : NULL;
    if (kernel || !launch->kernel || !launch->tiling_key)
        return kernel;
    return kernel_find(arena, kernels, format_string(arena, "%s_%s", launch->kernel, launch->tiling_key));
}

bool launch_suits(Arena *arena, const Launch *launch, const Subject *kernel) {
    const Kernel *named = launch_kernel_in(arena, launch, kernel->input);
    if (launch->shapes)
        return false;
    return !launch->kernel || (named && strcmp(named->name, kernel->name) == 0);
}

// A build that can run counts for more than any path.
Inputs launch_closest_files(Arena *arena, Inputs inputs, const Input *launch) {
    const size_t for_whole_build = 1 << 20;
    const Launch *parsed = launch->parsed;
    Inputs closest = {0};
    if (parsed->shapes)
        return closest;
    size_t best = 0;
    LIST_EACH (file, inputs) {
        const Kernel *kernel = input_is(*file, "kernel") ? launch_kernel_in(arena, parsed, *file) : NULL;
        if (!input_is(*file, "kernel") || (parsed->kernel && !kernel))
            continue;
        bool is_whole = kernel && !launch_is_carried(launch) && !kernel->lacks_partner &&
                        kernel_can_work(input_kernel_file(*file), kernel);
        size_t closeness = inputs_closeness(launch, *file) + (is_whole ? for_whole_build : 0);
        if (closeness > best)
            closest.count = 0;
        best = MAX(best, closeness);
        if (closeness == best)
            LIST_ADD(arena, closest, *file);
    }
    return closest;
}

bool inputs_have_copy(Inputs inputs, const Input *file) {
    LIST_EACH (input, inputs)
        if (*input == file || ((*input)->bytes.size == file->bytes.size &&
                               memcmp((*input)->bytes.data, file->bytes.data, file->bytes.size) == 0))
            return true;
    return false;
}

bool launch_is_carried(const Input *launch) {
    return launch->container && input_is(launch->container, "assembly");
}
