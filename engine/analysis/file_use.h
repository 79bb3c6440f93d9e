// What an analysis makes of the files that it was given.
#pragma once

#include "analysis/analysis.h"

// Those whose code or times it has: the subject's own, and its profile, leaves or sub-kernels.
Inputs analysis_parts(Arena *arena, const Analysis *analysis);
// Whether the kernel's debug information names this file. Source text need have none of the signs by which a
// source file is told.
bool source_is_shown(const Analysis *analysis, const Input *input);
// A sentence, or NULL for a file that was read. `analysis` may be NULL.
const char *why_unread(Arena *arena, const Analysis *analysis, const Input *input);
