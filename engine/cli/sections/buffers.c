#include "base/i18n.h"
#include "cli/cli.h"

#include <stdio.h>

static void print(Cli *cli, const cJSON *report) {
    const cJSON *buffers = json_get(report, "buffers");
    if (json_first_child(buffers))
        puts("\nOn-chip memory, on the core that uses most");
    JSON_EACH (buffer, buffers) {
        double peak = cli_number(buffer, "peak_bytes"), capacity = cli_number(buffer, "capacity_bytes");
        double excess = cli_number(buffer, "top_bytes") - capacity;
        printf("  %-4s %10s of %-8s %5.1f%%%s", cli_string(cli, buffer, "memory"),
               byte_size(cli->arena, (uint64_t)peak), byte_size(cli->arena, (uint64_t)capacity),
               100 * peak / MAX(capacity, 1), json_get(buffer, "is_lower_bound") ? " or more" : "");
        if (excess > 0)
            printf("  reaches %s past the end", byte_size(cli->arena, (uint64_t)excess));
        putchar('\n');
    }
}

const ReportSection buffers_section = {40, print};
