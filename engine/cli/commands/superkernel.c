#include "base/i18n.h"
#include "cli/fusion_text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The members that "fusion_explain" and the setup's "fusion" share.
static void add_options(Cli *cli, const char *text, Json json) {
    const char *path = cli_option(cli, "--options-file");
    if (path && text)
        fail(cli->arena, "give --options or --options-file, not both");
    json_add_string(json, "options", path ? cli_read_text(cli, path) : text);
    json_add_string(json, "options_name", path);
    json_add_string(json, "release", cli_option(cli, "--release"));
    json_add_string(json, "path", cli_option(cli, "--path"));
}

static double number_in(Cli *cli, const char *option, const char *text) {
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !isfinite(number))
        fail(cli->arena, "%s: \"%s\" is not a number", option, text);
    return number;
}

static void add_costs(Cli *cli, Json costs) {
    Strings given = cli_option_values(cli, "--cost");
    LIST_EACH (cost, given) {
        const char *equals = strchr(*cost, '=');
        if (!equals)
            fail(cli->arena, "--cost: cannot read \"%s\": write NAME=MICROSECONDS, as in flush=2", *cost);
        json_add_number(costs, arena_substring(cli->arena, *cost, (size_t)(equals - *cost)),
                        number_in(cli, "--cost", equals + 1));
    }
}

// [NAME][,stream=N][,us=TIME]
static void add_kernel(Cli *cli, const char *text, Json kernel) {
    for (size_t length; *text; text += length + (text[length] != 0)) {
        length = strcspn(text, ",");
        const char *field = arena_substring(cli->arena, text, length), *value = strchr(field, '=');
        if (starts_with_word(field, "stream="))
            json_add_number(kernel, "stream", number_in(cli, "--kernel", value + 1));
        else if (starts_with_word(field, "us="))
            json_add_number(kernel, "microseconds", number_in(cli, "--kernel", value + 1));
        else if (length)
            json_add_string(kernel, "kernel", field);
    }
}

static void print_explanation(Cli *cli, const cJSON *answer) {
    print_fusion_options(cli, answer, true);
    if (json_first_child(json_get(answer, "warnings")))
        printf("\n%s\n", say(cli->arena, "Warnings"));
    JSON_EACH (warning, json_get(answer, "warnings"))
        cli_print_wrapped("  - ", cli_string(cli, warning, "message"));
}

static void explain_options(Cli *cli, const char *text) {
    Json request = cli_new_request(cli, "fusion_explain");
    add_options(cli, text, request);
    json_add_string(request, "chip", cli_option(cli, "--chip"));
    Json names = json_add_array(request, "names");
    Strings given = cli_option_values(cli, "--name");
    LIST_EACH (name, given)
        json_add_string(names, NULL, *name);
    const char *printed = cli_send(cli, request);
    const cJSON *answer = json_parse(cli->arena, "answer", printed),
                *vendor = json_get(answer, "vendor_json");
    if (cli_option(cli, "--vendor-json") && !vendor)
        fail(cli->arena,
             "only the captured-graph path has a JSON form; these are the compiled-graph path's options");
    if (cli_option(cli, "--vendor-json"))
        puts(json_print(cli->arena, vendor, true));
    else if (cli_option(cli, "--json"))
        puts(printed);
    else
        print_explanation(cli, answer);
}

// A file's scope comes before the what-if over the open kernels, which is listed last. NULL if there is none.
static const char *first_fused_subject(Cli *cli) {
    JSON_EACH (subject, json_get(cli_ask(cli, cli_new_request(cli, "files")), "subjects"))
        if (strcmp(cli_string(cli, subject, "kind"), "fusion") == 0)
            return json_get(subject, "id")->valuestring;
    return NULL;
}

static void draw_queues(Cli *cli, const char *subject) {
    Json request = cli_new_request(cli, "analyze");
    Json setup = json_add_object(request, "setup");
    json_add_string(setup, "subject", subject);
    json_add_string(setup, "chip", cli_option(cli, "--chip"));
    Json fusion = json_add_object(setup, "fusion");
    add_options(cli, cli_option(cli, "--options"), fusion);
    add_costs(cli, json_add_object(fusion, "costs"));
    Json kernels = json_add_array(fusion, "kernels");
    Strings given = cli_option_values(cli, "--kernel");
    LIST_EACH (kernel, given)
        add_kernel(cli, *kernel, json_add_object(kernels, NULL));
    const char *answer = cli_send(cli, request);
    if (cli_option(cli, "--json"))
        puts(answer);
    else
        cli_print_report(cli, json_parse(cli->arena, "answer", answer));
}

// Options may stand in place of the files.
static bool looks_like_options(const char *operand) {
    return strpbrk(operand, "={") != NULL && !strchr(operand, '/') && !ends_with_word(operand, ".json");
}

static int run(Cli *cli) {
    const char *options = cli_option(cli, "--options");
    if (cli->operands.count == 1 && !options && looks_like_options(cli->operands.items[0])) {
        explain_options(cli, cli->operands.items[0]);
        return EXIT_ANALYSED;
    }
    cli_follow_progress(cli);
    LIST_EACH (path, cli->operands)
        cli_add_path(cli, *path, (Json){0});
    const char *subject =
        cli_option(cli, "--subject") ? cli_option(cli, "--subject") : first_fused_subject(cli);
    if (cli_option(cli, "--vendor-json") || cli_option(cli, "--explain") || cli->operands.count == 0)
        explain_options(cli, options);
    else if (subject)
        draw_queues(cli, subject);
    else
        fail(cli->arena,
             "there is nothing to fuse: give two or more kernels, a fused kernel's JSON or "
             "sk_task_queue.json. "
             "To read options, use --options or --options-file; to try them on one kernel, add --explain");
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--options", "TEXT", "Python dicts, a key=value:... string, or the vendor's JSON dump"},
    {"--options-file", "FILE", "the same, from a file; - is standard input"},
    {"--release", "DATE", "2026-05, or 2026-07 (the default)"},
    {"--path", "NAME", "captured (aclgraph) or compiled (GE), if the options' form does not tell"},
    {"--chip", "NAME", "such as Ascend910B3"},
    {"--name", "SYMBOL", "a kernel's name to try the patterns on"},
    {"--explain", NULL, "explain the options and what they match, and draw no queues"},
    {"--vendor-json", NULL, "print the options in the vendor's JSON form"},
    {"--kernel", "NAME,stream=N,us=T",
     "the next sub-kernel: an open kernel or its file, its stream, its time; each is optional"},
    {"--cost", "NAME=US",
     "launch_gap, flush, barrier, preload, miss, contention, marked_overlap or unknown_kernel"},
    {"--subject", "ID", "which scope, by the id that \"analyze --list\" prints"},
    {"--json", NULL, "print the answer as JSON"},
    {0},
};

const Command superkernel_command = {
    .name = "superkernel",
    .operands = "[FILE...] [OPTIONS]",
    .summary = "Check SuperKernel options, and compare a fused kernel's queues with separate launches.",
    .options = OPTIONS,
    .examples =
        "  pipescope superkernel --options '{\"dcci_disable_on_kernel\": [\".*\"]}'\n"
        "  pipescope superkernel te_superkernel_0.json --options debug-dcci-all=1\n"
        "  pipescope superkernel matmul.o add.o --kernel matmul.o --kernel add.o,stream=1 --cost flush=2\n",
    .run = run,
};
