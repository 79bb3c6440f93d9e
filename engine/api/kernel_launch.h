#pragma once

#include "api/kernel_analysis.h"

// What the setup and the files say about how to start the analysis's kernel.
KernelRequest analysis_kernel_request(Analysis *analysis);
