// A sweep in the terminal: a line for each point, with bars for its time and its bandwidth.
#pragma once

#include "cli/cli.h"

// `sweep` is what --json prints.
void cli_print_sweep(Cli *cli, const cJSON *sweep);
