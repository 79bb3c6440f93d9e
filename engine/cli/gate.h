// A gate passes only if all that it was given was checked, and is sound (docs/comparing.md).
#pragma once

#include "cli/cli.h"

#define FAIL_ON_OPTION                                                                                       \
    {                                                                                                        \
        "--fail-on", "SEVERITY",                                                                             \
            "exit with 1 on a finding this grave (error, warning or advice), and with 2 if anything was "    \
            "not checked"                                                                                    \
    }

typedef struct {
    Cli *cli;
    size_t least_rank; // of the findings that trip it; errors have 0
    Strings trips, doubts;
} Gate;

// NULL without --fail-on.
Gate *gate_on_findings(Cli *cli);
// `name` tells one run from the others, and is NULL if there is only one.
void gate_trip(Gate *gate, const char *name, const char *cause);
void gate_doubt(Gate *gate, const char *name, const char *cause);
// `answer` is a report, or the refusal to make one.
void gate_judge(Gate *gate, const char *name, const cJSON *answer);
// `listed` is from cli_list_runs.
void gate_judge_files(Gate *gate, const cJSON *listed);
// A gate on advice needs every gain simulated, unless the setup says otherwise.
void gate_deepen_checks(const Gate *gate, Json analyze);
// Tells the causes on stderr, and returns the exit status.
int gate_close(Gate *gate);
