// Answers many independent requests on all the machine's cores.
#pragma once

#include "cli/cli.h"

#define JOBS_OPTION                                                                                          \
    { "--jobs", "N", "how many processes to use; the default is one for each core" }

// For the progress line: how many requests came before these, of how many. `total` is 0 if it is not known.
typedef struct {
    const char *stage;
    size_t done, total;
} JobTally;

size_t cli_count_jobs(Cli *cli);
// The answers, refusals included, in the order of the requests. Each is answered in a copy of the session as
// it is now, so none may depend on another. With WebAssembly they are answered one by one.
Strings cli_spread(Cli *cli, Strings requests, JobTally tally);
