// The answers of the tiling requests, for a terminal.
#pragma once

#include "cli/cli.h"

void print_calculators(Cli *cli, const cJSON *answer);
void print_scratch(Cli *cli, const cJSON *answer);
void print_budget(Cli *cli, const cJSON *answer);
