#include "base/i18n.h"
#include "cli/cli.h"

#include <stdio.h>

enum { MAX_SPEED_UPS = 5, MAX_LEAVES = 10, NAME_WIDTH = 44 };

static void print_line(Cli *cli, const char *name, const char *text) {
    cli_print_wrapped(format_string(cli->arena, "  %-16s", name), text);
}

static void print_times(Cli *cli, const cJSON *report, const cJSON *tasks) {
    Arena *arena = cli->arena;
    Text sources = text_new(arena);
    JSON_EACH (source, json_get(tasks, "time_sources"))
        if (cli_number(source, "tasks") > 0)
            text_printf(&sources, "%s%s: %s", sources.count ? "; " : "", cli_string(cli, source, "words"),
                        cli_count_or_dash(cli, source, "tasks"));
    print_line(cli, say(arena, "Task times"), text_string(&sources));
    const cJSON *settings = json_get(tasks, "settings"), *scheduler = json_get(settings, "scheduler");
    if (!json_get(tasks, "span_cycles"))
        return;
    print_line(cli, say(arena, "Modelled"),
               say(arena, "%s cycles on %s cube and %s vector cores; %s with no scheduler overhead",
                   cli_count_or_dash(cli, json_get(report, "run"), "cycles"),
                   cli_count_or_dash(cli, settings, "cube_cores"),
                   cli_count_or_dash(cli, settings, "vector_cores"),
                   cli_count_or_dash(cli, tasks, "cycles_without_overhead")));
    print_line(cli, say(arena, "Scheduler"),
               say(arena, "%s CPUs; cycles: %s to poll a core, %s for an edge, %s to dispatch",
                   cli_count_or_dash(cli, scheduler, "count"),
                   cli_count_or_dash(cli, scheduler, "poll_cycles"),
                   cli_count_or_dash(cli, scheduler, "edge_cycles"),
                   cli_count_or_dash(cli, scheduler, "dispatch_cycles")));
}

static void print_use(Cli *cli, const cJSON *use) {
    Arena *arena = cli->arena;
    const cJSON *path = json_get(use, "critical_path");
    print_line(cli, say(arena, "Critical path"),
               say(arena, "%s tasks: %s cycles running, %s waiting (%s)",
                   cli_count_or_dash(cli, path, "tasks"), cli_count_or_dash(cli, path, "running_cycles"),
                   cli_count_or_dash(cli, path, "waiting_cycles"), cli_string(cli, use, "basis")));
    if (json_get(use, "waiting_cycles"))
        print_line(cli, say(arena, "All tasks"),
                   say(arena, "%s cycles running, %s ready but waiting",
                       cli_count_or_dash(cli, use, "running_cycles"),
                       cli_count_or_dash(cli, use, "waiting_cycles")));
    JSON_EACH (cores, json_get(use, "cores"))
        print_line(cli, say(arena, "%s cores", cli_string(cli, cores, "kind")),
                   say(arena, "%s of %s used, %.1f%% busy", cli_count_or_dash(cli, cores, "used"),
                       cli_count_or_dash(cli, cores, "count"), 100 * cli_number(cores, "busy_share")));
}

static void print_caches(Cli *cli, const cJSON *tasks) {
    Arena *arena = cli->arena;
    const cJSON *cache = json_get(tasks, "cache"), *topo = json_get(tasks, "topo");
    print_line(cli, say(arena, "Function cache"),
               say(arena, "%s leaves, hit rate %s", cli_count_or_dash(cli, cache, "leaves"),
                   cli_string(cli, cache, "hit_rate")));
    print_line(cli, say(arena, "Topo cache"),
               say(arena, "%s pure and %s mixed virtual nodes at threshold %s; %s edges become %s",
                   cli_count_or_dash(cli, topo, "pure"), cli_count_or_dash(cli, topo, "mixed"),
                   cli_count_or_dash(cli, topo, "threshold"), cli_count_or_dash(cli, topo, "edges_before"),
                   cli_count_or_dash(cli, topo, "edges_after")));
    if (json_get(topo, "refusal") && cJSON_IsTrue(json_get(topo, "is_static")))
        print_line(cli, "", cli_string(cli, topo, "refusal_words"));
}

static void print_speed_ups(Cli *cli, const cJSON *tasks) {
    Arena *arena = cli->arena;
    size_t printed = 0;
    JSON_EACH (speed_up, json_get(tasks, "speed_ups")) {
        if (printed == 0)
            printf("\n%s\n", say(arena, "Cycles saved if it took half as long (modelled)"));
        if (printed++ == MAX_SPEED_UPS)
            return;
        const char *leaf = cli_string(cli, speed_up, "leaf");
        printf("  %12s  %s\n", cli_count_or_dash(cli, speed_up, "gain_cycles"),
               json_get(speed_up, "task")
                   ? say(arena, "task %s of %s", cli_string(cli, speed_up, "task"), leaf)
                   : say(arena, "%s (tasks: %s)", leaf, cli_count_or_dash(cli, speed_up, "tasks")));
    }
}

static void print_leaves(Cli *cli) {
    Arena *arena = cli->arena;
    Json request = cli_new_request(cli, "leaf_table");
    json_add_integer(request, "count", MAX_LEAVES);
    const cJSON *table = cli_ask(cli, request);
    if (cli_number(table, "total") < 2)
        return;
    const char *row_format = "  %-*s %-5s %7s %11s %11s %11s %12s\n";
    printf("\n%s\n", say(arena, "Leaves, in cycles (setup member \"leaf\" looks inside one)"));
    printf(row_format, NAME_WIDTH, say(arena, "name"), say(arena, "core"), say(arena, "tasks"),
           say(arena, "measured"), say(arena, "its .o"), say(arena, "tile ops"), say(arena, "all tasks"));
    JSON_EACH (leaf, json_get(table, "rows"))
        printf(row_format, NAME_WIDTH, cli_string(cli, leaf, "name"), cli_string(cli, leaf, "core"),
               cli_count_or_dash(cli, leaf, "tasks"), cli_count_or_dash(cli, leaf, "measured_cycles"),
               cli_count_or_dash(cli, leaf, "kernel_cycles"), cli_count_or_dash(cli, leaf, "tile_op_cycles"),
               cli_count_or_dash(cli, leaf, "total_cycles"));
    if (cli_number(table, "total") > MAX_LEAVES)
        printf("  %s\n", say(arena, "and %.0f more", cli_number(table, "total") - MAX_LEAVES));
}

static void print(Cli *cli, const cJSON *report) {
    Arena *arena = cli->arena;
    const cJSON *tasks = json_get(report, "tasks"), *graph = json_get(report, "graph"),
                *leaf = json_get(tasks, "leaf");
    if (!tasks)
        return;
    if (leaf)
        printf("\n%s\n", say(arena, "%s has %s operations on %s tiles.", cli_string(cli, leaf, "name"),
                             cli_count_or_dash(cli, leaf, "ops"), cli_count_or_dash(cli, leaf, "tiles")));
    if (graph) {
        printf("\n%s\n", say(arena, "Task graph"));
        print_line(cli, say(arena, "Size"),
                   say(arena, "%s tasks, %s edges, %s levels", cli_count_or_dash(cli, graph, "tasks"),
                       cli_count_or_dash(cli, graph, "edges"), cli_count_or_dash(cli, graph, "depth")));
        print_times(cli, report, tasks);
        print_use(cli, json_get(tasks, "use"));
        print_caches(cli, tasks);
        print_speed_ups(cli, tasks);
    }
    print_leaves(cli);
}

const ReportSection tasks_section = {25, print};
