#include "base/words.h"
#include "cli/analysis.h"

#include <stdio.h>

static void print_subjects(Cli *cli) {
    const char *answer = cli_send(cli, cli_new_request(cli, "files"));
    if (cli_option(cli, "--json")) {
        puts(answer);
        return;
    }
    const cJSON *subjects = json_get(json_parse(cli->arena, "answer", answer), "subjects");
    if (!json_first_child(subjects))
        fputs("pipescope: the files hold no kernel, task graph or profile\n", stderr);
    JSON_EACH (subject, subjects)
        printf("%-9s %s  %s\n", cli_string(cli, subject, "kind"), cli_string(cli, subject, "id"),
               cli_string(cli, subject, "detail"));
}

static const char *const SEVERITIES[] = {"error", "warning", "advice"};

// COUNT_OF(SEVERITIES) for any other word.
static size_t rank_of(const char *severity) {
    size_t rank = 0;
    while (rank < COUNT_OF(SEVERITIES) && !same_word(SEVERITIES[rank], severity))
        rank++;
    return rank;
}

static int apply_gate(Cli *cli, const cJSON *report, const char *gate) {
    int status = EXIT_ANALYSED;
    JSON_EACH (finding, json_get(report, "findings")) {
        const char *severity = cli_string(cli, finding, "severity");
        if (rank_of(severity) > rank_of(gate))
            continue;
        fprintf(
            stderr, "pipescope: %s\n",
            say(cli->arena, "the gate trips on the %s \"%s\"", severity, cli_string(cli, finding, "rule")));
        status = EXIT_GATE_TRIPPED;
    }
    return status;
}

static int run(Cli *cli) {
    const char *gate = cli_option(cli, "--fail-on");
    if (gate && rank_of(gate) == COUNT_OF(SEVERITIES))
        fail(cli->arena, "--fail-on takes error, warning or advice, not \"%s\"", gate);
    const Review *review = cli_read_review(cli, cli->operands);
    Json request = review ? cli_review_request(cli, review, SIDE_MAIN, "main")
                          : cli_analyze_request(cli, cli->operands, "main");
    if (cli_option(cli, "--list")) {
        print_subjects(cli);
        return EXIT_ANALYSED;
    }
    Report answer = cli_analyze(cli, request);
    const cJSON *report = answer.tree;
    if (cli_option(cli, "--json"))
        puts(answer.text);
    else
        cli_print_report(cli, report);
    if (review && !cli_option(cli, "--json"))
        cli_print_comments(cli, review);
    if (review)
        cli_check_review(cli, review, SIDE_MAIN, "main");
    return gate ? apply_gate(cli, report, gate) : EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--json", NULL, "print the report as JSON"},
    {"--list", NULL, "list what the files hold, and analyse nothing"},
    {"--fail-on", "SEVERITY", "exit with 1 on a finding this grave: error, warning or advice"},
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
