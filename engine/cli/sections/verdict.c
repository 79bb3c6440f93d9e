#include "base/words.h"
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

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
            "            ",
            strcmp(rests_on, "assumed") == 0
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
    const cJSON *band = json_get(run, "error_band");
    if (band)
        cli_print_wrapped("Likely      ",
                          format_string(cli->arena, "%s to %s cycles. %s", cli_count(cli, band, "low_cycles"),
                                        cli_count(cli, band, "high_cycles"),
                                        cli_string(cli, band, "reason")));
    if (json_get(run, "unchecked"))
        cli_print_wrapped("Error       ", cli_string(cli, run, "unchecked"));
    if (json_get(run, "bound"))
        cli_print_wrapped("Limit       ", cli_string(cli, json_get(run, "bound"), "sentence"));
}

static void print_work(Cli *cli, const cJSON *report, const cJSON *run) {
    if (json_get(run, "gm_read_bytes"))
        printf("Work        %s read, %s written, %s multiply-accumulates\n",
               byte_size(cli->arena, (uint64_t)cli_number(run, "gm_read_bytes")),
               byte_size(cli->arena, (uint64_t)cli_number(run, "gm_write_bytes")),
               cli_count(cli, run, "macs"));
    const cJSON *code = json_get(report, "code");
    if (code)
        printf("Code        %s instructions, %s unknown; %s executed\n", cli_count(cli, code, "instructions"),
               cli_count(cli, code, "unknown"), cli_count(cli, run, "instructions"));
}

static void print_assumptions(Cli *cli, const cJSON *run) {
    const char *lead = "Assumed     ";
    JSON_EACH (assumption, json_get(run, "assumed")) {
        cli_print_wrapped(lead, cli_printable(cli, assumption->valuestring));
        lead = "            ";
    }
    lead = "On data     ";
    JSON_EACH (branch, json_get(run, "data_branches")) {
        printf("%sthe branch at %s depends on tensor contents: taken %s of %s times\n", lead,
               cli_string(cli, branch, "address"), cli_count(cli, branch, "taken"),
               cli_count(cli, branch, "executions"));
        lead = "            ";
    }
}

static void print(Cli *cli, const cJSON *report) {
    const cJSON *run = json_get(report, "run");
    print_heading(cli, report, run);
    print_outcome(cli, run);
    print_time(cli, run);
    print_work(cli, report, run);
    print_assumptions(cli, run);
}

const ReportSection verdict_section = {10, print};
