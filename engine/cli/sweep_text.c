#include "cli/sweep_text.h"

#include "base/i18n.h"

#include <stdio.h>
#include <string.h>

enum { BAR_WIDTH = 16, MIN_VALUE_WIDTH = 8 };

// What the lines have in common.
typedef struct {
    const cJSON *axes;
    int key_width; // 0 where no tiling function ran
    bool shows_blocks, has_assumptions, has_lower_bound, passes_memory_limit;
    double longest;
    const cJSON *bandwidth; // of any sound point, for the limits
} SweepTable;

static const char *problem_of(Cli *cli, const cJSON *point) {
    return cli_string(cli, point, json_get(point, "problem") ? "problem" : "stop_cause");
}

// One that only writes other bytes still has a time worth showing.
static bool has_figures(Cli *cli, const cJSON *point) {
    return !*problem_of(cli, point) || json_get(point, "writes_other_bytes");
}

static double share_of_limit(const cJSON *bandwidth) {
    return bandwidth ? cli_number(bandwidth, "achieved") / cli_number(bandwidth, "memory_limit") : 0;
}

static SweepTable survey_points(Cli *cli, const cJSON *sweep) {
    SweepTable table = {json_get(sweep, "axes"), .shows_blocks = true, .longest = 1};
    JSON_EACH (axis, table.axes)
        table.shows_blocks &= !same_word(cli_string(cli, axis, "kind"), "blocks");
    JSON_EACH (point, json_get(sweep, "points")) {
        table.has_assumptions |= cli_number(point, "assumptions") > 0;
        if (!has_figures(cli, point))
            continue;
        if (json_get(point, "tiling_key"))
            table.key_width = MAX(table.key_width, MAX((int)strlen(cli_string(cli, point, "tiling_key")), 3));
        table.longest = MAX(table.longest, cli_number(point, "cycles"));
        table.has_lower_bound |= json_get(point, "is_lower_bound") != NULL;
        table.bandwidth = json_get(point, "gb_per_second");
        table.passes_memory_limit |= share_of_limit(table.bandwidth) > 1;
    }
    return table;
}

static int value_width(Cli *cli, const cJSON *axis) {
    size_t width = MAX(strlen(cli_string(cli, axis, "field")), (size_t)MIN_VALUE_WIDTH);
    JSON_EACH (value, json_get(axis, "values"))
        width = MAX(width, strlen(value->valuestring));
    return (int)width;
}

static void print_heading(Cli *cli, const SweepTable *table) {
    JSON_EACH (axis, table->axes)
        printf("%*s ", value_width(cli, axis), cli_string(cli, axis, "field"));
    if (table->key_width)
        printf(" %*s ", table->key_width, "key");
    if (table->shows_blocks)
        printf("%6s ", "blocks");
    printf("%12s %9s %10s  %-*s %8s  %s\n", "cycles", "us", "written", BAR_WIDTH, "time", "GB/s",
           "of the memory's limit");
}

static void print_bar(double share, char rest) {
    for (int i = 0; i < BAR_WIDTH; i++)
        putchar(i + 0.5 <= BAR_WIDTH * share ? '#' : rest);
}

static void print_figures(Cli *cli, const SweepTable *table, const cJSON *point) {
    const cJSON *bandwidth = json_get(point, "gb_per_second");
    double written = cli_number(point, "gm_write_bytes") + cli_number(point, "gm_scalar_write_bytes");
    if (table->key_width)
        printf(" %*s ", table->key_width, cli_string(cli, point, "tiling_key"));
    if (table->shows_blocks)
        printf("%6s ", cli_count(cli, point, "blocks"));
    printf("%12s%c%9.2f %10s  ", cli_count(cli, point, "cycles"),
           json_get(point, "is_lower_bound") ? '+' : ' ', cli_number(point, "microseconds"),
           byte_size(cli->arena, (uint64_t)written));
    print_bar(cli_number(point, "cycles") / table->longest, ' ');
    printf(" %8.1f  ", cli_number(bandwidth, "achieved"));
    print_bar(share_of_limit(bandwidth), '.');
    printf("| %3.0f%%%s%s\n", 100 * share_of_limit(bandwidth), *problem_of(cli, point) ? "  BROKEN: " : "",
           problem_of(cli, point));
}

static void print_point(Cli *cli, const SweepTable *table, const cJSON *point) {
    const cJSON *axis = json_first_child(table->axes);
    JSON_EACH (value, json_get(point, "values")) {
        printf("%*s ", value_width(cli, axis), cli_printable(cli, value->valuestring));
        axis = axis ? axis->next : NULL;
    }
    if (!has_figures(cli, point))
        printf(" -  %s\n", problem_of(cli, point));
    else
        print_figures(cli, table, point);
}

static void print_footnotes(Cli *cli, const SweepTable *table, const cJSON *notes) {
    putchar('\n');
    JSON_EACH (note, notes)
        cli_print_wrapped("", cli_printable(cli, note->valuestring));
    if (table->bandwidth)
        printf("GB/s counts bytes read and written. Main memory's limit is %.0f GB/s.\n",
               cli_number(table->bandwidth, "memory_limit"));
    if (table->passes_memory_limit)
        printf("A point passes it where the L2 cache serves, whose limit is %.0f GB/s.\n",
               cli_number(table->bandwidth, "l2_limit"));
    if (table->has_lower_bound)
        puts("+ marks a lower bound: some operations could not be timed.");
    puts(table->has_assumptions
             ? "Times are modelled, and rest on assumptions: \"pipescope analyze\" lists them."
             : "Times are modelled.");
}

void cli_print_sweep(Cli *cli, const cJSON *sweep) {
    SweepTable table = survey_points(cli, sweep);
    print_heading(cli, &table);
    JSON_EACH (point, json_get(sweep, "points"))
        print_point(cli, &table, point);
    print_footnotes(cli, &table, json_get(sweep, "notes"));
}
