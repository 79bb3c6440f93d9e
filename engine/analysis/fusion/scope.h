// From the open files and the setup's "fusion" to a scope with times (docs/superkernel.md).
#pragma once

#include "analysis/analysis.h"
#include "fusion/fusion.h"

// The kernels that the files hold, as the kernel source lists them.
Subjects open_kernels(Arena *arena, Inputs inputs);

// `stored` is NULL for a scope made of the open kernels. Fills in `scope` and `chip`.
void fusion_gather(Analysis *analysis, const FusionScope *stored, Fusion *fusion);
// From the members "options", "release" and "path".
WrittenOptions written_options(Arena *arena, const char *where, const cJSON *json, const Chip *chip);
