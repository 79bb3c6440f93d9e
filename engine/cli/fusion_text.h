#pragma once

#include "cli/cli.h"

// The answer to "fusion_explain", or a report's fusion.options.
void print_fusion_options(Cli *cli, const cJSON *options, bool lists_defaults);
