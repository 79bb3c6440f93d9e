// Chrome trace JSON: the simulator's trace.json and dump2trace files, our own exports, and any other.
#pragma once

#include "measured/recording.h"

// One pass. A file that is cut off is read as far as it goes. The result points into `text`.
// `size` is about the length of the text, for showing progress.
Recording *chrome_trace_read(Arena *arena, const char *path, const char *text, size_t size);
