// Answers many independent requests on all the machine's cores.
#pragma once

#include "cli/cli.h"

#define JOBS_OPTION                                                                                          \
    { "--jobs", "N", "how many processes to use; the default is one for each core" }

// The answers, refusals included, in the order of the requests. Each is answered in a copy of the session as
// it is now, so none may depend on another. With WebAssembly they are answered one by one.
Strings cli_spread(Cli *cli, Strings requests);
