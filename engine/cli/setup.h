// The options that say how to analyse, shared by every command that does.
#pragma once

#include "cli/cli.h"

extern const Option SETUP_OPTIONS[];

void cli_add_setup(Cli *cli, Json setup);
void cli_add_shapes(Cli *cli, Json setup);
// The member "constants", from --constants and --constant.
void cli_add_constants(Cli *cli, Json setup);
