#include "base/i18n.h"
#include "cli/cli.h"

#include <stdio.h>

enum { LINES_SHOWN = 8 };

static int compare_cycles(const void *a, const void *b) {
    return COMPARE(cli_number(*(const cJSON *const *)b, "cycles"),
                   cli_number(*(const cJSON *const *)a, "cycles"));
}

static void print(Cli *cli, const cJSON *report) {
    if (!json_get(json_get(report, "code"), "functions") || !json_get(json_get(report, "run"), "cycles"))
        return;
    Json request = cli_new_request(cli, "code");
    json_add_bool(request, "executed_only", true);
    LIST(const cJSON *) lines = {0};
    JSON_EACH (line, json_get(cli_ask(cli, request), "lines"))
        LIST_ADD(cli->arena, lines, line);
    LIST_SORT(cli->arena, lines, compare_cycles);
    printf("\nCostliest instructions, over all cores\n  %-9s %14s %11s  %-9s Instruction\n", "Address",
           "Cycles", "Executions", "Pipe");
    for (size_t i = 0; i < MIN(lines.count, (size_t)LINES_SHOWN); i++) {
        const cJSON *line = lines.items[i];
        printf("  %-9s %14s %11s  %-9s %s\n", cli_string(cli, line, "address"),
               cli_count(cli, line, "cycles"), cli_count(cli, line, "executions"),
               cli_string(cli, line, "pipe"), cli_string(cli, line, "text"));
    }
}

const ReportSection hot_code_section = {60, print};
