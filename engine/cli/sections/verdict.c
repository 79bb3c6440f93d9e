#include "base/i18n.h"
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

enum { MAX_LISTED = 8 };
static const char INDENT[] = "            ";

static void print_heading(Cli *cli, const cJSON *report, const cJSON *run) {
    const cJSON *subject = json_get(report, "subject");
    printf("%s\n%s\n%s", cli_string(cli, subject, "title"), cli_string(cli, subject, "file"),
           run ? "\n" : "");
    if (!json_get(run, "blocks"))
        return;
    printf("Launch      %s block%s on %s", cli_count(cli, run, "blocks"),
           cli_number(run, "blocks") == 1 ? "" : "s", cli_string(cli, run, "chip"));
    if (json_get(run, "mhz"))
        printf(" at %g MHz", cli_number(run, "mhz"));
    putchar('\n');
}

static void print_outcome(Cli *cli, const cJSON *run) {
    if (!json_get(run, "stop_cause"))
        return;
    const char *address = cli_string(cli, run, "stop_address"),
               *rests_on = cli_string(cli, run, "stop_rests_on");
    cli_print_wrapped("Outcome     ",
                      format_string(cli->arena, "%s%s%s. %s", cli_string(cli, run, "outcome"),
                                    *address ? " at " : "", address, cli_string(cli, run, "stop_cause")));
    if (*rests_on)
        cli_print_wrapped(
            INDENT, strcmp(rests_on, "assumed") == 0
                        ? "This may come from the assumed arguments, and need not be the kernel's fault."
                        : "This may come from tensor contents, which are taken as zeros.");
}

static void print_time(Cli *cli, const cJSON *run) {
    if (!json_get(run, "cycles")) {
        if (json_get(run, "unchecked"))
            cli_print_wrapped("No time     ", cli_string(cli, run, "unchecked"));
        return;
    }
    printf("Time        %s%s cycles", json_get(run, "is_lower_bound") ? "at least " : "",
           cli_count(cli, run, "cycles"));
    if (json_get(run, "microseconds"))
        printf(", %.2f us", cli_number(run, "microseconds"));
    const char *basis = cli_string(cli, run, "basis");
    bool has_assumptions = json_first_child(json_get(run, "assumed")) != NULL;
    printf(" (%s%s%s)\n", has_assumptions && strcmp(basis, "assumed") == 0 ? "modelled" : basis,
           json_get(run, "stop_cause") ? ", until it stopped" : "",
           has_assumptions ? ", for the assumed values below" : "");
    if (json_get(run, "leapt_cycles"))
        printf("Steady      %s of these were counted at a steady rate; --step times each\n",
               cli_count(cli, run, "leapt_cycles"));
    if (json_get(run, "task_microseconds"))
        printf("Task        %.2f us with dispatch, which is a profiler's Task Duration\n",
               cli_number(run, "task_microseconds"));
    const cJSON *band = json_get(run, "error_band");
    if (band)
        cli_print_wrapped("Likely      ",
                          format_string(cli->arena, "%s to %s cycles. %s", cli_count(cli, band, "low_cycles"),
                                        cli_count(cli, band, "high_cycles"),
                                        cli_string(cli, band, "reason")));
    if (json_get(run, "unchecked"))
        cli_print_wrapped("Accuracy    ", cli_string(cli, run, "unchecked"));
    if (json_get(run, "bound") && !cli_went_wrong(run))
        cli_print_wrapped("Limit       ", cli_string(cli, json_get(run, "bound"), "sentence"));
}

static void print_floor(Cli *cli, const cJSON *report) {
    const cJSON *floor = json_get(report, "floor"), *checks = json_get(report, "checks");
    if (floor)
        cli_print_wrapped("At best     ", cli_string(cli, floor, "sentence"));
    if (json_get(checks, "no_advice"))
        cli_print_wrapped("No advice   ", cli_string(cli, checks, "no_advice"));
}

static void print_work(Cli *cli, const cJSON *report, const cJSON *run) {
    uint64_t stored = (uint64_t)cli_number(run, "gm_scalar_write_bytes");
    if (json_get(run, "gm_read_bytes"))
        printf("Work        %s read, %s written%s, %s multiply-accumulates\n",
               byte_size(cli->arena, (uint64_t)cli_number(run, "gm_read_bytes")),
               byte_size(cli->arena, (uint64_t)cli_number(run, "gm_write_bytes") + stored),
               stored ? format_string(cli->arena, " (%s by scalar stores)", byte_size(cli->arena, stored))
                      : "",
               cli_count(cli, run, "macs"));
    const cJSON *code = json_get(report, "code");
    if (code)
        printf("Code        %s instructions, %s unknown; %s executed\n", cli_count(cli, code, "instructions"),
               cli_count(cli, code, "unknown"), cli_count(cli, run, "instructions"));
}

// The last is kept, since it is the number of blocks where that was assumed.
static void print_assumptions(Cli *cli, const cJSON *run) {
    const cJSON *assumed = json_get(run, "assumed");
    int count = cJSON_GetArraySize(assumed), index = 0;
    bool is_long = count > MAX_LISTED + 1;
    JSON_EACH (assumption, assumed) {
        if (!is_long || index < MAX_LISTED - 1 || !assumption->next)
            cli_print_wrapped(index ? INDENT : "Assumed     ", cli_printable(cli, assumption->valuestring));
        index++;
    }
    if (is_long)
        printf("%sand %d more, which \"pipescope launch\" lists and --set changes\n", INDENT,
               count - MAX_LISTED);
}

static void print_data_branches(Cli *cli, const cJSON *run) {
    int count = 0;
    JSON_EACH (branch, json_get(run, "data_branches"))
        if (count++ < MAX_LISTED)
            printf("%sthe branch at %s depends on tensor contents: taken %s of %s times\n",
                   count > 1 ? INDENT : "On data     ", cli_string(cli, branch, "address"),
                   cli_count(cli, branch, "taken"), cli_count(cli, branch, "executions"));
    if (count > MAX_LISTED)
        printf("%sand %d more, which --json lists\n", INDENT, count - MAX_LISTED);
}

static void print(Cli *cli, const cJSON *report) {
    const cJSON *run = json_get(report, "run");
    print_heading(cli, report, run);
    print_outcome(cli, run);
    print_time(cli, run);
    print_floor(cli, report);
    print_work(cli, report, run);
    print_assumptions(cli, run);
    print_data_branches(cli, run);
}

const ReportSection verdict_section = {10, print, true};
