#pragma once

#include "cli/cli.h"

// The setup's member "edits", from --blocks, --set and the other options that correct a launch.
void cli_add_edits(Cli *cli, Json setup);
// If --write-launch was given, writes the launch of the analysis "main" there.
void cli_write_launch(Cli *cli);
