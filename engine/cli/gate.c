#include "cli/gate.h"

#include "cli/runs.h"

#include <stdio.h>

enum { MAX_TOLD = 20 };

static const char *const SEVERITIES[] = {"error", "warning", "advice"};

// COUNT_OF(SEVERITIES) for any other word.
static size_t rank_of(const char *severity) {
    size_t rank = 0;
    while (rank < COUNT_OF(SEVERITIES) && !same_word(SEVERITIES[rank], severity))
        rank++;
    return rank;
}

Gate *gate_on_findings(Cli *cli) {
    const char *severity = cli_option(cli, "--fail-on");
    if (!severity)
        return NULL;
    if (rank_of(severity) == COUNT_OF(SEVERITIES))
        fail(cli->arena, "--fail-on takes error, warning or advice, not \"%s\"", severity);
    Gate *gate = NEW(cli->arena, Gate);
    *gate = (Gate){cli, rank_of(severity)};
    return gate;
}

static void add_cause(Gate *gate, Strings *causes, const char *name, const char *cause) {
    Arena *arena = gate->cli->arena;
    LIST_ADD(arena, *causes,
             cli_printable(gate->cli, name ? format_string(arena, "%s: %s", name, cause) : cause));
    gate->cli->fails_gate = true;
}

void gate_trip(Gate *gate, const char *name, const char *cause) {
    add_cause(gate, &gate->trips, name, cause);
}

void gate_doubt(Gate *gate, const char *name, const char *cause) {
    add_cause(gate, &gate->doubts, name, cause);
}

void gate_judge(Gate *gate, const char *name, const cJSON *answer) {
    Cli *cli = gate->cli;
    size_t earlier_trips = gate->trips.count;
    if (json_get(answer, "failed"))
        gate_doubt(gate, name, cli_string(cli, answer, "error"));
    JSON_EACH (finding, json_get(answer, "findings")) {
        const char *severity = cli_string(cli, finding, "severity");
        const char *words =
            format_string(cli->arena, "the %s \"%s\": %s", severity, cli_string(cli, finding, "rule"),
                          cli_string(cli, finding, "message"));
        if (rank_of(severity) <= gate->least_rank)
            gate_trip(gate, name, words);
        else if (json_get(finding, "is_suspected_error"))
            gate_doubt(gate, name, words);
    }
    if (gate->trips.count > earlier_trips)
        return;
    if (json_get(json_get(answer, "run"), "stop_cause"))
        gate_doubt(gate, name, cli_string(cli, json_get(answer, "run"), "stop_cause"));
    JSON_EACH (gap, json_get(answer, "incomplete"))
        gate_doubt(gate, name, gap->valuestring);
}

void gate_judge_files(Gate *gate, const cJSON *listed) {
    Strings unused = cli_unused_files(gate->cli, listed);
    LIST_EACH (cause, unused)
        gate_doubt(gate, NULL, *cause);
    LIST_EACH (cause, gate->cli->passed_over)
        gate_doubt(gate, NULL, *cause);
    gate->cli->passed_over.count = 0;
}

void gate_deepen_checks(const Gate *gate, Json analyze) {
    Json setup = json_object_member(analyze, "setup");
    if (gate->least_rank == rank_of("advice") && !json_get(setup.node, "checks"))
        json_add_string(setup, "checks", "thorough");
}

static void tell(const char *lead, Strings causes) {
    for (size_t i = 0; i < MIN(causes.count, MAX_TOLD); i++)
        fprintf(stderr, "pipescope: %s %s\n", lead, causes.items[i]);
    if (causes.count > MAX_TOLD)
        fprintf(stderr, "pipescope: and %zu more\n", causes.count - MAX_TOLD);
}

int gate_close(Gate *gate) {
    fflush(stdout);
    tell("the gate trips on", gate->trips);
    tell("the gate cannot pass:", gate->doubts);
    return gate->trips.count ? EXIT_GATE_TRIPPED : gate->doubts.count ? EXIT_BAD_INPUT : EXIT_ANALYSED;
}
