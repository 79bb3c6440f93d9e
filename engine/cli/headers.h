// The headers that --struct names, with those that they include.
#pragma once

#include "cli/cli.h"

// As one text (arguments/header/files.h), which holds no path but those from one header to another.
const char *cli_read_headers(Cli *cli, Strings paths);
