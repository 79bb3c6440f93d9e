#include "base/i18n.h"
#include "cli/cli.h"

#include <stdio.h>

static void print(Cli *cli, const cJSON *report) {
    const cJSON *breakdown = json_get(report, "breakdown");
    double total = cli_number(breakdown, "cycles");
    if (total <= 0)
        return;
    printf("\nWhere the time goes, along the critical path (%s)\n", cli_string(cli, breakdown, "basis"));
    JSON_EACH (part, json_get(breakdown, "parts")) {
        double cycles = cli_number(part, "cycles");
        printf("  %13s %-6s  %5.1f%%  %s\n", grouped(cli->arena, (uint64_t)cycles),
               (uint64_t)cycles == 1 ? "cycle" : "cycles", 100 * cycles / total,
               cli_string(cli, part, "words"));
    }
    if (cli_went_wrong(json_get(report, "run")))
        return;
    const cJSON *overlap = json_get(breakdown, "perfect_overlap");
    if (overlap)
        cli_print_wrapped("  ", say(cli->arena, "Perfect overlap would take %s cycles: the work of %s on %s.",
                                    cli_count(cli, overlap, "cycles"), cli_string(cli, overlap, "lane"),
                                    cli_string(cli, overlap, "group")));
    JSON_EACH (roofline, json_get(report, "rooflines"))
        cli_print_wrapped("  Roofline: ", cli_string(cli, roofline, "sentence"));
}

const ReportSection breakdown_section = {35, print};
