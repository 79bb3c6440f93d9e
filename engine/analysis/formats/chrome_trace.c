#include "measured/chrome_trace.h"
#include "analysis/measured/profiles.h"

static const char *recognise(Arena *scratch, const Input *input) {
    (void)scratch;
    return input->text && chrome_trace_recognise(input->text) ? KIND_CHROME_TRACE : NULL;
}

static const void *read_trace(Arena *arena, const Input *input) {
    return chrome_trace_read(arena, input->path, input->text, input->bytes.size);
}

// Formats that know a particular kind of trace, such as a task graph's, come first.
const Format chrome_trace_format = {25, recognise, read_trace};
