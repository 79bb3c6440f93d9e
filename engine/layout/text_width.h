// The engine has no fonts, so it estimates a common sans-serif, and errs on the wide side.
#pragma once

#include "base/arena.h"

// 0 for NULL.
double text_width(const char *text, double font_size);
// The text itself, or its start and an ellipsis. One long name also keeps its end, where such names differ.
const char *text_cut(Arena *arena, const char *text, double font_size, double width);
