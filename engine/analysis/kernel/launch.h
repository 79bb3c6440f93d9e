#pragma once

#include "analysis/kernel/kernel.h"
#include "arguments/edits.h"

// What the setup and the files say about how to start the analysis's kernel, with the setup's edits applied.
KernelRequest analysis_kernel_request(Analysis *analysis);

// The launch of a kernel analysis as its editor shows it. NULL if the kernel was not run.
const EditedLaunch *analysis_edited_launch(Arena *arena, const Analysis *analysis);
// The files that were taken for the launch and for tiling data, or NULL.
const Input *analysis_launch_file(const Analysis *analysis);
const Input *analysis_tiling_file(const Analysis *analysis);
// Before the edits; NULL unless its arguments were searched for. As the setup's "launch" it saves the search.
const Launch *analysis_found_launch(Arena *arena, const Analysis *analysis);
