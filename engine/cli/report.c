#include "cli/cli.h"

static int compare_order(const void *a, const void *b) {
    return COMPARE((*(const ReportSection *const *)a)->order, (*(const ReportSection *const *)b)->order);
}

void cli_print_report(Cli *cli, const cJSON *report) {
    cli_print_sections(cli, report, false);
}

void cli_print_sections(Cli *cli, const cJSON *report, bool only_essential) {
    LIST(const ReportSection *) sections = {0};
    for (const ReportSection *const *section = SECTIONS; *section; section++)
        if (!only_essential || (*section)->is_essential)
            LIST_ADD(cli->arena, sections, *section);
    LIST_SORT(cli->arena, sections, compare_order);
    LIST_EACH (section, sections)
        (*section)->print(cli, report);
}
