#include "base/i18n.h"
#include "cli/cli.h"

#include <stdio.h>

enum { BAR_WIDTH = 30 };

static void print(Cli *cli, const cJSON *report) {
    const cJSON *schedule = json_first_child(json_get(report, "schedules")),
                *pipes = json_get(schedule, "pipes");
    double total = cli_number(schedule, "cycles");
    if (!json_first_child(pipes) || total <= 0)
        return;
    printf("\nBusy cycles (%s)\n  %-10s %6s %14s %14s  Share of the time\n",
           cli_string(cli, schedule, "basis"), "Lane", "Cores", "Mean", "Most");
    JSON_EACH (pipe, pipes) {
        double share = MIN(cli_number(pipe, "busy_max") / total, 1.0);
        printf("  %-10s %6.0f %14s %14s  ", cli_string(cli, pipe, "name"), cli_number(pipe, "lanes"),
               cli_count(cli, pipe, "busy_mean"), cli_count(cli, pipe, "busy_max"));
        for (int i = 0; i < BAR_WIDTH; i++)
            putchar(i + 0.5 < share * BAR_WIDTH ? '#' : '.');
        printf(" %3.0f%%\n", 100 * share);
    }
    if (json_get(schedule, "note"))
        cli_print_wrapped("  ", cli_string(cli, schedule, "note"));
}

const ReportSection pipes_section = {20, print};
