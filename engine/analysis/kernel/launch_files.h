// Which launch file is meant for which kernel.
#pragma once

#include "analysis/kernel/kernel.h"

// The kernel of this file that the launch names; NULL if it names none of them.
const Kernel *launch_kernel_in(Arena *arena, const Launch *launch, const Input *file);
// It names that kernel, or no kernel at all.
bool launch_suits(Arena *arena, const Launch *launch, const Subject *kernel);
// The kernel files that an input of kind "launch" suits and lies closest to.
Inputs launch_closest_files(Arena *arena, Inputs inputs, const Input *launch);
// Whether these hold the file, or a copy of it.
bool inputs_have_copy(Inputs inputs, const Input *file);
// Assembly text carries one, which any other overrides.
bool launch_is_carried(const Input *launch);
