// SuperKernel options written again, without the Python source or the graph dump that stood around them.
#pragma once

#include "fusion/options.h"
#include "review/paths.h"

// `options` are what `text` was read as.
const char *options_filter(Redactor *redactor, const FusionOptions *options, const char *text);
