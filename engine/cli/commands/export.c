#include "cli/analysis.h"

#include <stdio.h>

static int run(Cli *cli) {
    const char *output = cli_option(cli, "-o"), *format = cli_option(cli, "--format");
    Json analyze = cli_analyze_request(cli, cli->operands, "main"),
         setup = json_object_member(analyze, "setup");
    if (!json_get(setup.node, "folding") && !json_get(setup.node, "zoom"))
        json_add_string(setup, "folding", "keep-events");
    cli_analyze(cli, analyze);
    Json request = cli_new_request(cli, "export_timeline");
    json_add_string(request, "schedule", cli_option(cli, "--timeline"));
    json_add_string(request, "format",
                    format                                     ? format
                    : output && ends_with_word(output, ".csv") ? "csv"
                                                               : "trace");
    const cJSON *answer = cli_ask_into_file(cli, request, output);
    JSON_EACH (note, json_get(answer, "notes"))
        fprintf(stderr, "pipescope: %s\n", cli_printable(cli, note->valuestring));
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"-o", "FILE", "write here, not to standard output"},
    {"--format", "NAME", "trace or csv; by default csv for a FILE.csv, else trace"},
    {"--timeline", "ID", "which timeline, such as measured; by default the first"},
    {0},
};

const Command export_command = {
    .name = "export",
    .operands = "FILE... [OPTIONS]",
    .summary = "Write a timeline as Chrome trace JSON, for Perfetto and MindStudio Insight, or as CSV.",
    .options = OPTIONS,
    .shared_options = SETUP_OPTIONS,
    .examples = "  pipescope export add.o --launch add.launch.json -o add.trace.json\n",
    .run = run,
};
