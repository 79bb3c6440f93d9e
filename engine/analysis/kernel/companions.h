#pragma once

#include "analysis/inputs.h"
#include "elf/companion.h"

// The input of kind "companion" (its `parsed` is a Companion) that goes with an input of kind "kernel".
// Among several that fit equally, the one whose path is nearest. NULL if there is none.
const Input *inputs_companion(Arena *arena, Inputs inputs, const Input *kernel);
// What that file says; failing that, what a compiler's cache declares beside the kernel. Or NULL.
const Companion *kernel_companion(Arena *arena, Inputs inputs, const Input *kernel);
