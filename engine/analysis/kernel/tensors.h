// What the checks of global memory say of each tensor.
#pragma once

#include "analysis/kernel/kernel.h"
#include "check/global.h"

// NULL unless a kernel was executed and checked.
const GlobalCheck *analysis_global_check(const Analysis *analysis);
// Of an analysis that has that check.
const Run *analysis_checked_run(const Analysis *analysis);
// Whether it is an output that is known to be all written, or known to have gaps.
bool tensor_gaps_are_known(const Analysis *analysis, const Tensor *tensor);
