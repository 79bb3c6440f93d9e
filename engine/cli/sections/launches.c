// A table of launches: its operators by total time, or the groups of one operator's launches.
#include "base/i18n.h"
#include "cli/grid.h"

#include <stdio.h>
#include <string.h>

// A name is cut late, since it is typed again to choose its operator.
enum { SHOWN_ROWS = 20, MAX_NAME_COLUMNS = 96, MAX_INPUTS_COLUMNS = 56 };

static void add_heading(Cli *cli, Grid *grid, const char *const *titles, size_t count) {
    grid_add_line(cli, grid);
    for (size_t i = 0; i < count; i++)
        grid_add_text(cli, grid, titles[i]);
}

static void add_time(Cli *cli, Grid *grid, const cJSON *entry, const char *key) {
    grid_add_figure(cli, grid, format_string(cli->arena, "%.2f", cli_number(entry, key)));
}

static void print_rest(Cli *cli, double count) {
    if (count > SHOWN_ROWS)
        printf("  %s\n", say(cli->arena, "and %s more", grouped(cli->arena, (uint64_t)count - SHOWN_ROWS)));
}

static void print_operators(Cli *cli, const cJSON *measured) {
    Arena *arena = cli->arena;
    double total = cli_number(measured, "total_microseconds");
    const char *const titles[] = {say(arena, "Operator"), say(arena, "Total us"), say(arena, "Share"),
                                  say(arena, "Launches"), say(arena, "Core")};
    Grid grid = {.max_cell_columns = MAX_NAME_COLUMNS};
    add_heading(cli, &grid, titles, COUNT_OF(titles));
    JSON_EACH (entry, json_get(measured, "operators")) {
        if (grid.lines.count > SHOWN_ROWS)
            break;
        grid_add_line(cli, &grid);
        grid_add_text(cli, &grid, cli_string(cli, entry, "name"));
        add_time(cli, &grid, entry, "total_microseconds");
        grid_add_figure(
            cli, &grid,
            total > 0 ? format_string(arena, "%.1f%%", 100 * cli_number(entry, "total_microseconds") / total)
                      : "-");
        grid_add_figure(cli, &grid, cli_count(cli, entry, "launches"));
        grid_add_text(cli, &grid, cli_string(cli, entry, "core"));
    }
    printf("  %s\n\n",
           say(arena, "%s launches of %s operators take %.2f us, if none overlap.",
               cli_count(cli, measured, "launches"), cli_count(cli, measured, "operator_count"), total));
    grid_print(cli, &grid, COUNT_OF(titles));
    print_rest(cli, cli_number(measured, "operator_count"));
    printf("\n  %s\n",
           say(arena, "--kernel shows one operator, by its name or its type, and --list has them all."));
}

static void add_group(Cli *cli, Grid *grid, const cJSON *group, bool is_shown) {
    grid_add_line(cli, grid);
    grid_add_figure(cli, grid,
                    format_string(cli->arena, "%s%s", is_shown ? "* " : "", cli_count(cli, group, "number")));
    grid_add_figure(cli, grid, cli_count(cli, group, "launches"));
    add_time(cli, grid, group, "total_microseconds");
    add_time(cli, grid, group, "min_microseconds");
    add_time(cli, grid, group, "median_microseconds");
    add_time(cli, grid, group, "max_microseconds");
    grid_add_figure(cli, grid, cli_count_or_dash(cli, group, "blocks"));
    grid_add_text(cli, grid, cli_string(cli, group, "inputs"));
    grid_add_text(cli, grid, cli_string(cli, group, "name"));
}

// A type of operator may have several.
static bool has_several_names(Cli *cli, const cJSON *groups) {
    JSON_EACH (group, groups)
        if (strcmp(cli_string(cli, group, "name"), cli_string(cli, groups->child, "name")) != 0)
            return true;
    return false;
}

static void print_groups(Cli *cli, const cJSON *measured) {
    Arena *arena = cli->arena;
    const char *const titles[] = {say(arena, "Group"),  say(arena, "Launches"), say(arena, "Total us"),
                                  say(arena, "Least"),  say(arena, "Median"),   say(arena, "Most"),
                                  say(arena, "Blocks"), say(arena, "Inputs"),   say(arena, "Operator")};
    Grid grid = {.max_cell_columns = MAX_INPUTS_COLUMNS};
    add_heading(cli, &grid, titles, COUNT_OF(titles));
    JSON_EACH (group, json_get(measured, "launch_groups"))
        if (grid.lines.count <= SHOWN_ROWS)
            add_group(cli, &grid, group, cli_number(group, "number") == cli_number(measured, "launch_group"));
    printf("\n  %s\n", say(arena, "Launches with the same shapes, types and blocks"));
    grid_print(cli, &grid, COUNT_OF(titles) - !has_several_names(cli, json_get(measured, "launch_groups")));
    print_rest(cli, cli_number(measured, "launch_group_count"));
    if (cli_number(measured, "launch_group_count") == 1)
        return;
    if (json_get(measured, "launch_group"))
        printf("  %s\n",
               say(arena, "The figures above are of group %s.", cli_count(cli, measured, "launch_group")));
    printf("  %s\n", say(arena, "--launch-group N chooses a group."));
}

static void print(Cli *cli, const cJSON *report) {
    const cJSON *measured = json_get(report, "measured");
    if (json_get(measured, "operators"))
        print_operators(cli, measured);
    else if (cli_number(measured, "launches") > 1)
        print_groups(cli, measured);
}

const ReportSection launches_section = {41, print};
