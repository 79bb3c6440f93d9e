// The --vary options of `sweep` and `tune`, as a request's "vary".
#pragma once

#include "cli/cli.h"

// `values` may be NULL.
void cli_add_axis(Json vary, const char *field, const char *values);
// False if there are none.
bool cli_add_varied(Cli *cli, Json vary);
