#include "cli/analysis.h"
#include "cli/edits.h"
#include "tensor/tensor.h"

#include <stdio.h>
#include <string.h>

static bool is_set(const cJSON *object, const char *key) {
    return cJSON_IsTrue(json_get(object, key));
}

// As --input takes it.
static void add_tensor(Cli *cli, Text *text, const cJSON *buffer) {
    Shape shape;
    if (json_get(buffer, "dtype") && shape_from_json(json_get(buffer, "shape"), &shape))
        text_printf(text, " %s:%s", cli_string(cli, buffer, "dtype"), shape_text(cli->arena, &shape));
}

static void print_buffers(Cli *cli, const cJSON *buffers) {
    Text text = text_new(cli->arena);
    JSON_EACH (buffer, buffers) {
        const char *use = is_set(buffer, "read")
                              ? (is_set(buffer, "written") ? " (read, written)" : " (read)")
                          : is_set(buffer, "written") ? " (written)"
                                                      : "";
        text_printf(&text, "%s%s", text.count ? ", " : "", cli_string(cli, buffer, "name"));
        text_add(&text, use);
        add_tensor(cli, &text, buffer);
    }
    if (text.count)
        cli_print_wrapped("Buffers  ", text_string(&text));
}

static void print_fields(Cli *cli, const cJSON *fields) {
    int width = (int)strlen("Field");
    JSON_EACH (field, fields)
        width = MAX(width, (int)strlen(cli_string(cli, field, "name")));
    if (json_first_child(fields))
        printf("\n%-*s  Type %12s           Decides\n", width, "Field", "Value");
    JSON_EACH (field, fields)
        printf("%-*s  %-4s %12s  %-7s  %s\n", width, cli_string(cli, field, "name"),
               cli_string(cli, field, "type"), cli_string(cli, field, "value"),
               is_set(field, "assumed") ? "assumed" : "", cli_string(cli, field, "decides"));
}

static void print_launch(Cli *cli, const cJSON *answer) {
    const cJSON *launch = json_get(answer, "launch");
    printf("Kernel   %s\nBlocks   %.0f%s\n", cli_string(cli, launch, "kernel"), cli_number(launch, "blocks"),
           is_set(launch, "blocks_assumed") ? " (assumed)" : "");
    print_buffers(cli, json_get(answer, "buffers"));
    if (json_get(answer, "matmul"))
        puts("Matmul   --matmul MxNxK fills its TCubeTiling");
    print_fields(cli, json_get(answer, "fields"));
}

static int run(Cli *cli) {
    const cJSON *report = cli_analyze(cli, cli_analyze_request(cli, cli->operands, "main")).tree;
    JSON_EACH (note, json_get(report, "notes"))
        fprintf(stderr, "pipescope: %s\n", cli_printable(cli, note->valuestring));
    cli_write_launch(cli);
    const char *answer = cli_send(cli, cli_new_request(cli, "launch"));
    if (cli_option(cli, "--json"))
        puts(answer);
    else if (!cli_option(cli, "--write-launch"))
        print_launch(cli, json_parse(cli->arena, "answer", answer));
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--write-launch", "FILE", "save the launch there; - is standard output"},
    {"--json", NULL, "print the fields and the launch as JSON"},
    {0},
};

const Command launch_command = {
    .name = "launch",
    .operands = "FILE... [OPTIONS]",
    .summary = "List a kernel's arguments with what each decides, or save them.",
    .options = OPTIONS,
    .shared_options = SETUP_OPTIONS,
    .examples = "  pipescope launch add.o\n"
                "  pipescope launch add.o --struct add_tiling.h --set totalLength=4096 --blocks 8 \\\n"
                "      --write-launch add.launch.json\n",
    .run = run,
};
