#include "cli/analysis.h"
#include "cli/run_table.h"
#include "cli/runs.h"

#include <stdio.h>
#include <string.h>

static void print_subjects(Cli *cli) {
    const char *answer = cli_send(cli, cli_new_request(cli, "files"));
    if (cli_option(cli, "--json")) {
        puts(answer);
        return;
    }
    const cJSON *contents = json_parse(cli->arena, "answer", answer),
                *subjects = json_get(contents, "subjects");
    JSON_EACH (file, json_get(contents, "files")) {
        if (json_get(file, "encoding_advice")) {
            fprintf(stderr, "pipescope: %s\n", cli_string(cli, file, "encoding_advice"));
            break;
        }
    }
    if (!json_first_child(subjects))
        fputs("pipescope: the files hold no kernel, task graph or profile\n", stderr);
    JSON_EACH (subject, subjects)
        printf("%-9s %s  %s\n", cli_string(cli, subject, "kind"), cli_string(cli, subject, "id"),
               cli_string(cli, subject, "detail"));
}

// The report is of one run. Returns the results of all, if there are more.
static const cJSON *apply_gate(Gate *gate, const Review *review, Json request, const cJSON *report) {
    Cli *cli = gate->cli;
    const cJSON *listed = review ? NULL : cli_list_runs(cli, request.node, true);
    gate_judge_files(gate, listed);
    size_t count = cli_count_runs(listed);
    bool is_listed = false;
    JSON_EACH (run, json_get(listed, "runs"))
        is_listed |=
            !json_get(run, "is_superseded") &&
            strcmp(cli_string(cli, run, "id"), cli_string(cli, json_get(report, "subject"), "id")) == 0;
    if (count <= 1 || !is_listed)
        gate_judge(gate, NULL, report);
    if (count <= is_listed)
        return NULL;
    Json results = json_add_array(json_new_object(cli->arena), "runs");
    cli_analyze_runs(cli, listed, gate, results);
    return results.node;
}

static int run(Cli *cli) {
    Gate *gate = gate_on_findings(cli);
    if (gate && cli_option(cli, "--list"))
        fail(cli->arena, "--list checks nothing, so it cannot go with --fail-on");
    const Review *review = cli_read_review(cli, cli->operands);
    Json request = review ? cli_review_request(cli, review, SIDE_MAIN, "main")
                          : cli_analyze_request(cli, cli->operands, "main");
    if (cli_option(cli, "--list")) {
        print_subjects(cli);
        return EXIT_ANALYSED;
    }
    if (gate)
        gate_deepen_checks(gate, request);
    Report report = gate ? cli_analyze_quietly(cli, request) : cli_analyze(cli, request);
    const cJSON *all_runs = gate ? apply_gate(gate, review, request, report.tree) : NULL;
    if (cli_option(cli, "--json")) {
        puts(report.text);
    } else {
        cli_print_report(cli, report.tree);
        if (review)
            cli_print_comments(cli, review);
        if (all_runs) {
            puts("\nAll that the gate covers");
            cli_print_runs(cli, all_runs);
        }
    }
    if (review)
        cli_check_review(cli, review, SIDE_MAIN, "main");
    return gate ? gate_close(gate) : EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--json", NULL, "print the report as JSON"},
    {"--list", NULL, "list what the files hold, and analyse nothing"},
    FAIL_ON_OPTION,
    {0},
};

const Command analyze_command = {
    .name = "analyze",
    .operands = "FILE... [OPTIONS]",
    .summary = "Time a kernel, task graph or profile, and say what holds it back.",
    .options = OPTIONS,
    .shared_options = SETUP_OPTIONS,
    .examples = "  pipescope analyze add.o\n"
                "  pipescope analyze add.o --launch add.launch.json --fail-on error\n"
                "  pipescope analyze build_out --list\n",
    .run = run,
};
