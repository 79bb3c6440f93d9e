// Getting two analyses ready to be compared like with like.
#pragma once

#include "cli/analysis.h"

enum { OLD, NEW_ONE, SIDES };

// Two "analyze" requests, for the ids "old" and "new".
typedef struct {
    Json requests[SIDES];
    const char *name; // among several pairs; else NULL
} Pair;

typedef LIST(Pair) Pairs;

// Each run of one side with its like on the other. `listed` is from cli_list_runs. The names of the runs that
// have none go to `unpaired`.
Pairs cli_pair_runs(Cli *cli, const cJSON *const listed[SIDES], Strings *unpaired);
// Analyses a side whose arguments had to be searched for again, with the other's. `reports` are those that
// the pair gave.
void cli_share_arguments(Cli *cli, Pair pair, const cJSON *const reports[SIDES]);
