// A fused kernel's JSON, the dump of its task queues, and a graph dump that holds its options.
#include "api/inputs.h"
#include "fusion/scope.h"

#include <string.h>

static const char *recognise(Arena *scratch, const Input *input) {
    (void)scratch;
    const char *text = input->text;
    if (!text || text[strspn(text, " \t\n")] != '{')
        return NULL;
    if (strstr(text, "\"SuperkernelInfo\"") || strstr(text, "\"taskQueues\""))
        return "fusion";
    bool has_options = strstr(text, "\"super_kernel_optimize_options\"") ||
                       (strstr(text, "\"preload_code\"") && strstr(text, "\"dcci_disable_on_kernel\""));
    return has_options && !strstr(text, "\"fusion\"") ? "fusion-options" : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    return input_is(input, "fusion") ? scopes_read(arena, input->path, input->text) : NULL;
}

// Asked before the operator's companion JSON, of which a fused kernel's is one.
const Format fusion_format = {.rank = 19, .recognise = recognise, .read = read};
