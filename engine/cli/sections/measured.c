#include "base/i18n.h"
#include "base/shown_text.h"
#include "cli/grid.h"

#include <stdio.h>
#include <string.h>

enum { SHOWN_ROWS = 10, SHOWN_COLUMNS = 6, WIDEST_CELL = 44, MAX_TENSORS_COLUMNS = 400 };

static const char *time_sentence(Cli *cli, const cJSON *measured) {
    Arena *arena = cli->arena;
    double microseconds = cli_number(measured, "microseconds");
    const char *cycles = cli_count_or_dash(cli, measured, "cycles");
    if (!json_get(measured, "cycles"))
        return microseconds > 0 ? say(arena, "%.3f us", microseconds) : NULL;
    if (json_get(measured, "launch_group")) // a core may run several blocks, one after another
        return microseconds > 0
                   ? say(arena, "%.2f us on the cores; the mean block takes %s cycles", microseconds, cycles)
                   : say(arena, "the mean block takes %s cycles", cycles);
    if (!json_get(measured, "mhz"))
        return microseconds > 0 ? say(arena, "%s cycles, %.2f us", cycles, microseconds)
                                : say(arena, "%s cycles", cycles);
    if (json_get(measured, "is_clock_assumed"))
        return say(arena, "%s cycles, %.2f us at an assumed %.0f MHz", cycles, microseconds,
                   cli_number(measured, "mhz"));
    return say(arena, "%s cycles, %.2f us at %.0f MHz", cycles, microseconds, cli_number(measured, "mhz"));
}

static void print_fact(Cli *cli, const char *name, const char *value) {
    if (value && *value)
        cli_print_wrapped(format_string(cli->arena, "  %-10s", name), value);
}

static void print_tensors(Cli *cli, const cJSON *measured) {
    JSON_EACH (group, json_get(measured, "launch_groups")) {
        if (cli_number(group, "number") != cli_number(measured, "launch_group"))
            continue;
        print_fact(cli, say(cli->arena, "Inputs"),
                   text_cut_to_columns(cli->arena, cli_string(cli, group, "inputs"), MAX_TENSORS_COLUMNS));
        print_fact(cli, say(cli->arena, "Outputs"),
                   text_cut_to_columns(cli->arena, cli_string(cli, group, "outputs"), MAX_TENSORS_COLUMNS));
    }
}

static void print_facts(Cli *cli, const cJSON *measured) {
    Arena *arena = cli->arena;
    print_fact(cli, say(arena, "Kernel"), cli_string(cli, measured, "kernel"));
    print_fact(cli, say(arena, "Chip"), cli_string(cli, measured, "chip"));
    print_fact(cli, json_get(measured, "is_lower_bound") ? say(arena, "At least") : say(arena, "Time"),
               time_sentence(cli, measured));
    if (json_get(measured, "task_microseconds"))
        print_fact(
            cli, say(arena, "Task"),
            say(arena, "%.2f us, with the cost of starting it", cli_number(measured, "task_microseconds")));
    if (json_get(measured, "blocks"))
        print_fact(cli, say(arena, "Blocks"), cli_count_or_dash(cli, measured, "blocks"));
    print_tensors(cli, measured);
    const cJSON *replay = json_get(measured, "replay");
    if (replay)
        print_fact(cli, say(arena, "Replay"),
                   say(arena, "%s logged values computed again, of which %s differ",
                       cli_count_or_dash(cli, replay, "compared"),
                       cli_count_or_dash(cli, replay, "mismatches")));
}

static void print_times(Cli *cli, const char *name, const cJSON *times, double whole, bool has_model,
                        bool is_largest) {
    printf("  %-10s%12s", name, cli_count_or_dash(cli, times, "measured"));
    if (whole > 0 && json_get(times, "measured"))
        printf("%7.0f%%", 100 * cli_number(times, "measured") / whole);
    else
        printf("%8s", "-");
    if (has_model)
        printf("%12s", cli_count_or_dash(cli, times, "modelled"));
    if (json_get(times, "difference_percent"))
        printf("%+11.1f%%", cli_number(times, "difference_percent"));
    puts(is_largest ? say(cli->arena, "  <- largest difference") : "");
}

static void print_core(Cli *cli, const cJSON *core, const char *largest_pipe) {
    Arena *arena = cli->arena;
    const cJSON *cycles = json_get(core, "cycles");
    bool has_model = json_get(cycles, "modelled");
    if (!json_first_child(json_get(core, "pipes")))
        return;
    printf("\n  %s\n  %-10s%12s%8s", say(arena, "Busy cycles of %s", cli_string(cli, core, "name")),
           say(arena, "Pipe"), say(arena, "Measured"), say(arena, "Share"));
    if (has_model)
        printf("%12s%12s", say(arena, "Modelled"), say(arena, "Difference"));
    putchar('\n');
    double whole = cli_number(cycles, "measured");
    JSON_EACH (pipe, json_get(core, "pipes")) {
        const char *name = cli_string(cli, pipe, "pipe");
        print_times(cli, name, pipe, whole, has_model, strcmp(name, largest_pipe) == 0);
    }
    print_times(cli, say(arena, "Whole core"), cycles, whole, has_model, false);
}

static void print_cores(Cli *cli, const cJSON *measured) {
    const cJSON *largest = json_get(measured, "largest_difference");
    bool has_single_cores = !json_get(json_first_child(json_get(measured, "cores")), "extent");
    JSON_EACH (core, json_get(measured, "cores")) {
        const char *name = cli_string(cli, core, "name");
        bool has_largest = strcmp(name, cli_string(cli, largest, "core")) == 0;
        if (has_largest || !has_single_cores || strcmp(name, cli_string(cli, measured, "slowest_core")) == 0)
            print_core(cli, core, has_largest ? cli_string(cli, largest, "pipe") : "");
    }
    int count = cJSON_GetArraySize(json_get(measured, "cores"));
    if (count > 1 && has_single_cores)
        printf("  %s\n", say(cli->arena, "The slowest of %d cores is %s; --json lists them all.", count,
                             cli_string(cli, measured, "slowest_core")));
    if (largest) {
        putchar('\n');
        cli_print_wrapped("  ", cli_string(cli, largest, "sentence"));
    }
}

static void add_cell(Cli *cli, Grid *grid, const cJSON *cell) {
    if (cJSON_IsNumber(cell))
        grid_add_figure(cli, grid, format_string(cli->arena, "%.10g", cell->valuedouble));
    else
        grid_add_text(cli, grid, cJSON_GetStringValue(cell));
}

static void print_grid(Cli *cli, const cJSON *table) {
    Grid grid = {.max_cell_columns = WIDEST_CELL};
    grid_add_line(cli, &grid);
    JSON_EACH (name, json_get(table, "columns"))
        grid_add_text(cli, &grid, name->valuestring);
    JSON_EACH (row, json_get(table, "rows")) {
        grid_add_line(cli, &grid);
        JSON_EACH (cell, json_get(row, "cells"))
            add_cell(cli, &grid, cell);
    }
    grid_print(cli, &grid, SHOWN_COLUMNS);
}

static void print_first_table(Cli *cli) {
    Json request = cli_new_request(cli, "measured_table");
    json_add_integer(request, "count", SHOWN_ROWS);
    const cJSON *table = cli_ask(cli, request);
    const char *title = cli_string(cli, table, "title");
    double total = cli_number(table, "total");
    printf("\n  %s\n", total > SHOWN_ROWS ? say(cli->arena, "%s: the first %d of %s rows", title, SHOWN_ROWS,
                                                cli_count_or_dash(cli, table, "total"))
                       : total > 0        ? title
                                          : say(cli->arena, "%s has no rows.", title));
    if (total > 0)
        print_grid(cli, table);
}

static void print(Cli *cli, const cJSON *report) {
    const cJSON *measured = json_get(report, "measured");
    if (!measured)
        return;
    const char *origin = cli_string(cli, measured, "origin");
    bool is_board = strcmp(origin, "board") == 0;
    printf("\n%s\n", is_board                       ? say(cli->arena, "Measured on a board")
                     : strcmp(origin, "trace") == 0 ? say(cli->arena, "Read from a trace")
                                                    : say(cli->arena, "Measured by the vendor's simulator"));
    print_facts(cli, measured);
    // With no model beside them, a timeline's pipes are in the table of lanes already.
    if (is_board || json_get(measured, "largest_difference"))
        print_cores(cli, measured);
    // A board's first table is what the cores above, or the section on launches, were read from.
    if (!json_get(report, "code") && !json_get(measured, "launches") &&
        json_first_child(json_get(measured, "tables")) &&
        !(is_board && json_first_child(json_get(measured, "cores"))))
        print_first_table(cli);
}

const ReportSection measured_section = {40, print};
