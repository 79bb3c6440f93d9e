#include "cli/setup.h"

#include <stdio.h>

static int compare_order(const void *a, const void *b) {
    return COMPARE((*(const ReportSection *const *)a)->order, (*(const ReportSection *const *)b)->order);
}

static void print_report(Cli *cli, const cJSON *report) {
    LIST(const ReportSection *) sections = {0};
    for (const ReportSection *const *section = SECTIONS; *section; section++)
        LIST_ADD(cli->arena, sections, *section);
    LIST_SORT(cli->arena, sections, compare_order);
    LIST_EACH (section, sections)
        (*section)->print(cli, report);
}

static void print_subjects(Cli *cli) {
    const char *answer = cli_send(cli, cli_new_request(cli, "files"));
    if (cli_option(cli, "--json")) {
        puts(answer);
        return;
    }
    JSON_EACH (subject, json_get(json_parse(cli->arena, "answer", answer), "subjects"))
        printf("%-9s %s  %s\n", cli_string(cli, subject, "kind"), cli_string(cli, subject, "id"),
               cli_string(cli, subject, "detail"));
}

static int run(Cli *cli) {
    Json request = cli_analyze_request(cli, cli->operands, "main");
    if (cli_option(cli, "--list")) {
        print_subjects(cli);
        return EXIT_ANALYSED;
    }
    const char *answer = cli_send(cli, request);
    const cJSON *report = json_parse(cli->arena, "answer", answer);
    if (cli_option(cli, "--json"))
        puts(answer);
    else
        print_report(cli, report);
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--json", NULL, "print the report as JSON"},
    {"--list", NULL, "list what the files hold, and analyse nothing"},
    {0},
};

const Command analyze_command = {
    .name = "analyze",
    .operands = "FILE... [OPTIONS]",
    .summary = "Time a kernel, task graph or profile, and say what holds it back.",
    .options = OPTIONS,
    .shared_options = SETUP_OPTIONS,
    .run = run,
};
