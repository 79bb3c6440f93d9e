#include "measured/chrome_trace.h"
#include "analysis/measured/profiles.h"

static const char *recognise(const FileContent *file) {
    return file_has_key(file, ".traceEvents") || file_has_key(file, "[].ph") ? KIND_CHROME_TRACE : NULL;
}

static const void *read_trace(Arena *arena, const Input *input) {
    return chrome_trace_read(arena, input->path, input->text, input->bytes.size);
}

// Formats that know a particular kind of trace, such as a task graph's, come first.
const Format chrome_trace_format = {25, recognise, read_trace};
