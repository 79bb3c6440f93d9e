// A fused kernel's JSON, the dump of its task queues, and a graph dump that holds its options.
#include "analysis/inputs.h"
#include "fusion/scope.h"

// A graph dump has them under "options", and so has the dict that is given to the backend.
static bool has_options(const FileContent *file) {
    return file_has_key(file, ".super_kernel_optimize_options") ||
           file_has_key(file, ".options.super_kernel_optimize_options") ||
           (file_has_key(file, ".preload_code") && file_has_key(file, ".dcci_disable_on_kernel")) ||
           (file_has_key(file, ".options.preload_code") &&
            file_has_key(file, ".options.dcci_disable_on_kernel"));
}

static const char *recognise(const FileContent *file) {
    if (file_has_key(file, ".SuperkernelInfo") || file_has_key(file, ".taskQueues") ||
        file_has_key(file, ".scopes[].taskQueues"))
        return "fusion";
    return has_options(file) ? "fusion-options" : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    return input_is(input, "fusion") ? scopes_read(arena, input->path, input->text) : NULL;
}

// Asked before the operator's companion JSON, of which a fused kernel's is one.
const Format fusion_format = {.rank = 19, .recognise = recognise, .read = read};
