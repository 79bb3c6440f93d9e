// Fills in what a launch leaves out.
#pragma once

#include "arguments/hints.h"
#include "isa/program.h"
#include "run/launch.h"

// `given` is never NULL, but may have no arguments and no block count; `companion` may be NULL.
// Each choice is listed as an assumption. The same file always gets the same choices.
const Launch *arguments_complete(Arena *arena, const Program *program, const Kernel *kernel, const Chip *chip,
                                 const Launch *given, const Companion *companion);
