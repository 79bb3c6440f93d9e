// A fused kernel's JSON, the dump of its task queues, and a graph dump that holds its options.
#include "analysis/inputs.h"
#include "fusion/options.h"
#include "fusion/scope.h"
#include "tasks/json_cursor.h"

#include <string.h>

// A file too large to hold options is searched only near its start, since most such files are traces.
static bool has_key(const Input *input, const char *quoted_key) {
    return json_mentions(input->text, quoted_key) ||
           (input->bytes.size <= LIMIT_OPTION_BYTES && strstr(input->text, quoted_key));
}

static const char *recognise(Arena *scratch, const Input *input) {
    (void)scratch;
    if (!json_starts_with(input->text, '{'))
        return NULL;
    if (has_key(input, "\"SuperkernelInfo\"") || has_key(input, "\"taskQueues\""))
        return "fusion";
    bool has_options = has_key(input, "\"super_kernel_optimize_options\"") ||
                       (has_key(input, "\"preload_code\"") && has_key(input, "\"dcci_disable_on_kernel\""));
    return has_options && !has_key(input, "\"fusion\"") ? "fusion-options" : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    return input_is(input, "fusion") ? scopes_read(arena, input->path, input->text) : NULL;
}

// Asked before the operator's companion JSON, of which a fused kernel's is one.
const Format fusion_format = {.rank = 19, .recognise = recognise, .read = read};
