#pragma once

#include "fusion/fusion.h"

// Each option's effective value and meaning, the warnings, what the lists match, and the forms to write.
void fusion_options_to_json(const FusionOptions *options, Strings kernels, Json json);
// The report's members `run` and `fusion`.
void fusion_to_json(const Fusion *fusion, Json report);
