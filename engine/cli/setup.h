// The options that say how to analyse, shared by every command that does.
#pragma once

#include "cli/cli.h"

extern const Option SETUP_OPTIONS[];

// Adds the files, and returns the "analyze" request for them with the options as its setup.
Json cli_analyze_request(Cli *cli, Strings paths, const char *slot);
// The member "constants", from --constants and --constant.
void cli_add_constants(Cli *cli, Json setup);
