// Every analysis that the operands call for: the answer to the request "runs" (docs/api.md).
#pragma once

#include "cli/cli.h"

// For the files and the setup of an "analyze" request. `is_analysed` says that it has been sent.
const cJSON *cli_list_runs(Cli *cli, const cJSON *analyze, bool is_analysed);
// How many are not superseded.
size_t cli_count_runs(const cJSON *listed);
// The subject's id, with its launch file if it has one.
const char *cli_run_name(Cli *cli, const cJSON *run);
// Why, for each file that was meant to be used and is not. A folder holds much else that nobody meant.
Strings cli_unused_files(Cli *cli, const cJSON *listed);
