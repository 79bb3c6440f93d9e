#include "base/i18n.h"
#include "cli/fusion_text.h"

#include <stdio.h>
#include <string.h>

enum { MAX_TASKS_PRINTED = 120 };

static void print_kernels(Cli *cli, const cJSON *fusion) {
    printf("\n%s\n", say(cli->arena, "Sub-kernels: number, stream, cube and vector cores, time"));
    int number = 0;
    JSON_EACH (kernel, json_get(fusion, "kernels"))
        printf("  %3d  %3.0f  %3.0f %3.0f  %9.2f us  %-8s  %s\n", ++number, cli_number(kernel, "stream"),
               cli_number(kernel, "cube_cores"), cli_number(kernel, "vector_cores"),
               cli_number(kernel, "microseconds"), cli_string(cli, kernel, "basis"),
               cli_string(cli, kernel, "title"));
}

static void print_queue(Cli *cli, const char *heading, const cJSON *tasks, double mhz) {
    if (json_first_child(tasks))
        printf("\n%s\n", heading);
    int count = 0;
    JSON_EACH (task, tasks) {
        if (++count > MAX_TASKS_PRINTED)
            continue;
        const char *indent = strcmp(cli_string(cli, task, "kind"), "kernel") == 0 ? "" : "  ";
        if (json_get(task, "event"))
            printf("  %9.2f %9.2f", cli_number(task, "start") / mhz, cli_number(task, "end") / mhz);
        else
            printf("  %19s", say(cli->arena, "never"));
        printf("  %s%s\n", indent, cli_string(cli, task, "label"));
    }
    if (count > MAX_TASKS_PRINTED)
        printf("  %s\n", say(cli->arena, "... and %d more, which --json lists", count - MAX_TASKS_PRINTED));
}

static void print_summary(Cli *cli, const cJSON *fusion) {
    const cJSON *counts = json_get(fusion, "counts");
    printf("\n%s\n", say(cli->arena, "Fusion"));
    cli_print_wrapped("  ", cli_string(cli, fusion, "verdict"));
    JSON_EACH (bound, json_get(fusion, "bounds"))
        cli_print_wrapped("  ", cli_printable(cli, bound->valuestring));
    cli_print_wrapped(
        "  ",
        say(cli->arena,
            "Flushes: %.0f. Barriers: %.0f. Full barriers: %.0f. Signals: %.0f. Copies of the code: %.0f.",
            cli_number(counts, "flushes"), cli_number(counts, "barriers"),
            cli_number(counts, "full_barriers"), cli_number(counts, "signals"),
            cli_number(counts, "copies")));
    if (json_get(counts, "code_bytes") && json_get(counts, "preloaded_bytes"))
        cli_print_wrapped("  ", say(cli->arena, "The copies come to %s, and %s is preloaded.",
                                    byte_size(cli->arena, (uint64_t)cli_number(counts, "code_bytes")),
                                    byte_size(cli->arena, (uint64_t)cli_number(counts, "preloaded_bytes"))));
}

static void print(Cli *cli, const cJSON *report) {
    const cJSON *fusion = json_get(report, "fusion"), *queues = json_get(fusion, "queues");
    if (!fusion)
        return;
    double mhz = cli_number(json_get(report, "run"), "mhz");
    print_summary(cli, fusion);
    print_kernels(cli, fusion);
    print_queue(cli, say(cli->arena, "Cube queue: start and end in us"), json_get(queues, "cube"), mhz);
    print_queue(cli, say(cli->arena, "Vector queue: start and end in us"), json_get(queues, "vector"), mhz);
    putchar('\n');
    print_fusion_options(cli, json_get(fusion, "options"), false);
}

const ReportSection fusion_section = {15, print};
