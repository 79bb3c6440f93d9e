#include "cli/run_table.h"

#include "cli/runs.h"
#include "cli/spread.h"

#include <stdio.h>

static void add_result(Cli *cli, const cJSON *run, const char *answer, Gate *gate, Json entry) {
    static const char *const OF_RUN[] = {"id", "title", "launch_file", "is_superseded"};
    static const char *const OF_REPORT[] = {"error", "run", "findings", "incomplete"};
    Arena *scratch = arena_new(cli->arena);
    const cJSON *report = json_parse(scratch, "answer", answer);
    for (size_t i = 0; i < COUNT_OF(OF_RUN); i++)
        json_add_copy(entry, OF_RUN[i], json_get(run, OF_RUN[i]));
    for (size_t i = 0; i < COUNT_OF(OF_REPORT); i++)
        json_add_copy(entry, OF_REPORT[i], json_get(report, OF_REPORT[i]));
    if (gate && !json_get(run, "is_superseded"))
        gate_judge(gate, cli_run_name(cli, run), report);
    arena_free(scratch);
}

static bool is_wanted(const cJSON *run, const Gate *gate) {
    return gate || same_word(json_get(run, "kind")->valuestring, "kernel");
}

void cli_analyze_runs(Cli *cli, const cJSON *listed, Gate *gate, Json results) {
    Strings requests = {0};
    JSON_EACH (run, json_get(listed, "runs"))
        if (is_wanted(run, gate))
            LIST_ADD(cli->arena, requests, json_print(cli->arena, json_get(run, "request"), false));
    const char **answer =
        cli_spread(cli, requests, (JobTally){"Analysing launches", 0, requests.count}).items;
    JSON_EACH (run, json_get(listed, "runs"))
        if (is_wanted(run, gate))
            add_result(cli, run, *answer++, gate, json_add_object(results, NULL));
}

// A count of 0 would read as a pass where not all was checked.
static const char *errors_of(Cli *cli, const cJSON *result) {
    int errors = 0;
    bool is_open = json_get(result, "error") || json_first_child(json_get(result, "incomplete"));
    JSON_EACH (finding, json_get(result, "findings")) {
        errors += same_word(cli_string(cli, finding, "severity"), "error");
        is_open |= json_get(finding, "is_suspected_error") != NULL;
    }
    return !errors && is_open ? "?" : format_string(cli->arena, "%d", errors);
}

static void print_result(Cli *cli, const cJSON *result) {
    const cJSON *run = json_get(result, "run");
    bool is_timed = json_get(run, "cycles");
    printf("%13s%c %9s %6s %-7s %-11s %6s  %s\n", cli_count_or_dash(cli, run, "cycles"),
           is_timed && json_first_child(json_get(run, "assumed")) ? '*' : ' ',
           is_timed ? format_string(cli->arena, "%.2f", cli_number(run, "microseconds")) : "-",
           is_timed ? cli_count_or_dash(cli, run, "blocks") : "-",
           cli_string(cli, json_get(run, "bound"), "pipe"),
           json_get(result, "error") ? "refused" : cli_string(cli, run, "outcome"), errors_of(cli, result),
           cli_run_name(cli, result));
    if (json_get(result, "is_superseded"))
        cli_print_wrapped("               ",
                          "This is an empty or partial build; another file has the whole kernel.");
    else if (json_get(result, "error"))
        cli_print_wrapped("               ", cli_string(cli, result, "error"));
}

void cli_print_runs(Cli *cli, const cJSON *results) {
    printf("%13s  %9s %6s %-7s %-11s %6s  %s\n", "cycles", "us", "blocks", "busiest", "outcome", "errors",
           "kernel");
    JSON_EACH (result, json_parse(cli->arena, "answer", json_print(cli->arena, results, false)))
        print_result(cli, result);
    puts("\nTimes are modelled. Those with a * rest on assumptions, and a ? marks what could not be checked "
         "in full:\n"
         "\"pipescope analyze\" lists both.");
}
