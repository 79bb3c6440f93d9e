#include "cli/analysis.h"

#include <stdio.h>

static Json graph_request(Cli *cli, const char *name, const char *format) {
    Json request = cli_new_request(cli, "graph");
    json_add_string(request, "graph", name);
    json_add_string(request, "format", format);
    Json open = json_add_array(request, "open");
    Strings ids = cli_option_values(cli, "--open");
    LIST_EACH (id, ids)
        json_add_string(open, NULL, *id);
    return request;
}

static void print_choices(Cli *cli, const cJSON *offered, const char *name) {
    puts("Graphs, for --graph");
    JSON_EACH (graph, offered)
        printf("  %-24s %s\n", cli_string(cli, graph, "id"), cli_string(cli, graph, "title"));
    const cJSON *graph = cli_ask(cli, graph_request(cli, name, "json"));
    printf("\nFolded in %s, for --open\n", cli_printable(cli, name));
    JSON_EACH (group, json_get(graph, "groups"))
        if (json_get(group, "opens"))
            printf("  %-24s %s\n", cli_string(cli, group, "opens"), cli_string(cli, group, "label"));
    JSON_EACH (node, json_get(graph, "nodes"))
        if (json_get(node, "folded"))
            printf("  %-24s %s\n", cli_string(cli, node, "id"), cli_string(cli, node, "label"));
}

static const char *format_for(Cli *cli, const char *path) {
    if (ends_with_word(path, ".png") || ends_with_word(path, ".pdf") || ends_with_word(path, ".jpg"))
        fprintf(stderr,
                "pipescope: %s gets DOT text, of which Graphviz makes pictures; a .svg is one already\n",
                cli_printable(cli, path));
    if (ends_with_word(path, ".svg"))
        return "svg";
    return ends_with_word(path, ".json") ? "json" : "dot";
}

static int run(Cli *cli) {
    const cJSON *report = cli_analyze(cli, cli_analyze_request(cli, cli->operands, "main")).tree;
    const cJSON *offered = json_get(report, "graphs");
    if (!json_first_child(offered))
        fail(cli->arena, "%s has no graph to draw", cli_string(cli, json_get(report, "subject"), "title"));
    const char *name = cli_option(cli, "--graph");
    if (!name)
        name = json_required_string(cli->arena, "answer", json_first_child(offered), "id");
    if (cli_option(cli, "--list")) {
        print_choices(cli, offered, name);
        return EXIT_ANALYSED;
    }
    const char *path = cli_option(cli, "-o") ? cli_option(cli, "-o") : "-";
    const char *format = cli_option(cli, "--format") ? cli_option(cli, "--format") : format_for(cli, path);
    Json request = graph_request(cli, name, format);
    const char *text = same_word(format, "json")
                           ? format_string(cli->arena, "%s\n", cli_send(cli, request))
                           : json_required_string(cli->arena, "answer", cli_ask(cli, request), "text");
    cli_write_text(cli, path, text);
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"-o", "FILE", "where to write it; standard output if absent"},
    {"--format", "FORMAT", "svg, dot or json; by the ending of FILE, else dot"},
    {"--graph", "ID", "which graph; the first that --list prints if absent"},
    {"--open", "ID", "show what a folded node or a loop holds; may be repeated"},
    {"--list", NULL, "list the graphs, and what can be opened"},
    {0},
};

const Command graph_command = {
    .name = "graph",
    .operands = "FILE... [OPTIONS]",
    .summary = "Draw a dependency, control-flow or task graph, as SVG or DOT.",
    .options = OPTIONS,
    .shared_options = SETUP_OPTIONS,
    .examples = "  pipescope graph add.o --launch add.launch.json -o add.svg\n"
                "  pipescope graph add.o --list\n",
    .run = run,
};
