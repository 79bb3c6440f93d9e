// Many runs at once, a line for each.
#pragma once

#include "cli/gate.h"

// Analyses the runs of `listed` (cli/runs.h), and has the gate judge them if there is one. Each gets an entry
// in `results`, as `summary --json` prints it.
void cli_analyze_runs(Cli *cli, const cJSON *listed, Gate *gate, Json results);
void cli_print_runs(Cli *cli, const cJSON *results);
