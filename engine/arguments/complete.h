// Fills in what a launch leaves out.
#pragma once

#include "isa/program.h"
#include "run/launch.h"

// `given` is never NULL, but may have no arguments and no block count. Each choice is listed as an
// assumption.
const Launch *arguments_complete(Arena *arena, const Program *program, const Kernel *kernel, const Chip *chip,
                                 const Launch *given);
