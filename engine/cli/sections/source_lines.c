#include "base/i18n.h"
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_QUOTE = 56 };

static const char *place_of(Cli *cli, const cJSON *line) {
    return format_string(cli->arena, "%s:%.0f", base_name(cli_string(cli, line, "path")),
                         cli_number(line, "line"));
}

static const char *shortened(Cli *cli, const char *text) {
    size_t length = LONGEST_QUOTE;
    if (strlen(text) <= length)
        return text;
    while (length && ((unsigned char)text[length] & 0xc0) == 0x80) // within a UTF-8 character
        length--;
    return format_string(cli->arena, "%.*s...", (int)length, text);
}

static void print(Cli *cli, const cJSON *report) {
    const cJSON *part = json_get(report, "source_lines"), *hottest = json_get(part, "hottest");
    double total = cli_number(part, "cycles");
    if (json_get(part, "advice") && json_get(json_get(report, "run"), "cycles")) {
        puts("\nSource lines");
        cli_print_wrapped("  ", cli_string(cli, part, "advice"));
    }
    if (!json_first_child(hottest) || total <= 0)
        return;
    size_t width = 0;
    JSON_EACH (line, hottest)
        width = MAX(width, strlen(place_of(cli, line)));
    puts("\nHottest source lines (modelled cycles, added up over all pipes and cores)");
    printf("  %13s  %6s  %9s  %-8s  %s\n", "cycles", "share", "runs", "pipe", "line");
    JSON_EACH (line, hottest) {
        double cycles = cli_number(line, "cycles");
        printf("  %13s  %5.1f%%  %9s  %-8s  %-*s  %s\n", grouped(cli->arena, (uint64_t)cycles),
               100 * cycles / total, cli_count(cli, line, "executions"), cli_string(cli, line, "pipe"),
               (int)width, place_of(cli, line),
               shortened(cli, cli_string(cli, line, json_get(line, "text") ? "text" : "function")));
    }
}

const ReportSection source_lines_section = {60, print};
