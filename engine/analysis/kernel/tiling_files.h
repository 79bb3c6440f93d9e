// Tiling data has no signature, so it is known by its looks and by the company that it keeps.
#pragma once

#include "analysis/inputs.h"

// The one small binary of no known kind that can be this kernel's tiling data, or NULL.
const Input *tiling_file_beside(Inputs inputs, const Input *kernel);
// The latest file with the last part of this path as its name, or NULL.
const Input *tiling_file_named(Inputs inputs, const char *path);
