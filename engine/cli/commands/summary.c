#include "base/words.h"
#include "cli/analysis.h"
#include "cli/spread.h"

#include <stdio.h>
#include <string.h>

static bool has_kind(const cJSON *entry, const char *kind) {
    return strcmp(json_get(entry, "kind")->valuestring, kind) == 0;
}

// Other kernels' files are left out, or each analysis would list them all again.
static const char *request_for(Cli *cli, const cJSON *subject, const cJSON *setup, Indexes companions) {
    Json request = cli_new_request(cli, "analyze"), files = json_add_array(request, "files");
    json_add_copy(files, NULL, json_get(subject, "file"));
    LIST_EACH (id, companions)
        json_add_integer(files, NULL, *id);
    Json own = json_add_object(request, "setup");
    json_add_copy(own, "subject", json_get(subject, "id"));
    JSON_EACH (member, setup)
        json_add_copy(own, member->string, member);
    return json_print(cli->arena, request.node, false);
}

static void add_result(Cli *cli, const char *answer, Json entry) {
    Arena *scratch = arena_new(cli->arena);
    const cJSON *report = json_parse(scratch, "answer", answer);
    json_add_copy(entry, "error", json_get(report, "error"));
    json_add_copy(entry, "run", json_get(report, "run"));
    json_add_copy(entry, "findings", json_get(report, "findings"));
    arena_free(scratch);
}

static void add_kernels(Cli *cli, const cJSON *setup, Json kernels) {
    const cJSON *contents = cli_ask(cli, cli_new_request(cli, "files"));
    Indexes companions = {0};
    JSON_EACH (file, json_get(contents, "files"))
        if (has_kind(file, "launch") || has_kind(file, "companion"))
            LIST_ADD(cli->arena, companions, (uint32_t)cli_number(file, "id"));
    Strings requests = {0};
    JSON_EACH (subject, json_get(contents, "subjects"))
        if (has_kind(subject, "kernel"))
            LIST_ADD(cli->arena, requests, request_for(cli, subject, setup, companions));
    if (!requests.count)
        fail(cli->arena, "%s holds no kernel", cli->operands.items[0]);
    const char **answer = cli_spread(cli, requests).items;
    JSON_EACH (subject, json_get(contents, "subjects")) {
        if (!has_kind(subject, "kernel"))
            continue;
        Json entry = json_add_object(kernels, NULL);
        json_add_copy(entry, "id", json_get(subject, "id"));
        json_add_copy(entry, "title", json_get(subject, "title"));
        add_result(cli, *answer++, entry);
    }
}

static void print_kernel(Cli *cli, const cJSON *kernel) {
    const cJSON *run = json_get(kernel, "run");
    int errors = 0;
    JSON_EACH (finding, json_get(kernel, "findings"))
        errors += same_word(cli_string(cli, finding, "severity"), "error");
    bool is_timed = json_get(run, "cycles");
    printf("%13s%c %9s %6s %-7s %-11s %6d  %s\n", cli_count_or_dash(cli, run, "cycles"),
           is_timed && json_first_child(json_get(run, "assumed")) ? '*' : ' ',
           is_timed ? format_string(cli->arena, "%.2f", cli_number(run, "microseconds")) : "-",
           is_timed ? cli_count(cli, run, "blocks") : "-", cli_string(cli, json_get(run, "bound"), "pipe"),
           run ? cli_string(cli, run, "outcome") : "refused", errors, cli_string(cli, kernel, "id"));
    if (!run)
        cli_print_wrapped("               ", cli_string(cli, kernel, "error"));
}

static int run(Cli *cli) {
    Json request = cli_analyze_request(cli, cli->operands, "main"), result = json_new_object(cli->arena);
    add_kernels(cli, json_get(request.node, "setup"), json_add_array(result, "kernels"));
    const char *text = json_print(cli->arena, result.node, false);
    if (cli_option(cli, "--json")) {
        puts(text);
        return EXIT_ANALYSED;
    }
    printf("%13s  %9s %6s %-7s %-11s %6s  %s\n", "cycles", "us", "blocks", "busiest", "outcome", "errors",
           "kernel");
    JSON_EACH (kernel, json_get(json_parse(cli->arena, "answer", text), "kernels"))
        print_kernel(cli, kernel);
    puts("\nTimes are modelled. Those with a * rest on assumptions: \"pipescope analyze\" lists them.");
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--chip", "NAME", "such as Ascend910B3"},
    {"--constants", "SET", "board (the default), simulator, or a JSON file of overrides"},
    {"--instruction-limit", "N", "stop a launch after so many instructions"},
    JOBS_OPTION,
    {"--json", NULL, "print each kernel's run and findings as JSON"},
    {0},
};

const Command summary_command = {
    .name = "summary",
    .operands = "FOLDER|FILE... [OPTIONS]",
    .summary = "Time every kernel in a folder or archive, one line for each.",
    .options = OPTIONS,
    .examples = "  pipescope summary build_out\n",
    .run = run,
};
