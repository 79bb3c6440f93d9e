#include "cli/analysis.h"

#include <stdio.h>
#include <string.h>

// Its path inside the operand. Files in two folders may have one name.
static const char *member_name(Cli *cli, const cJSON *file) {
    const char *path = cli_string(cli, file, "path"), *operand = cli->operands.items[0];
    const char *inner = starts_with_word(path, operand) ? path + strlen(operand) : "";
    return *inner ? inner + strspn(inner, "/") : base_name(path);
}

// A host file may hold several device files. The first that can be read is the default.
static const cJSON *choose_file(Cli *cli, const cJSON *files) {
    const char *wanted = cli_option(cli, "--member");
    const cJSON *chosen = NULL;
    Text others = text_new(cli->arena);
    JSON_EACH (file, files) {
        if (strcmp(cli_string(cli, file, "kind"), "kernel") != 0)
            continue;
        const char *name = member_name(cli, file);
        if (!chosen && (wanted ? strcmp(name, wanted) == 0 || strcmp(base_name(name), wanted) == 0
                               : !json_get(file, "problem")))
            chosen = file;
        else
            text_printf(&others, " %s", name);
    }
    if (!chosen && wanted)
        fail(cli->arena, "%s has no member %s; it has:%s", cli->operands.items[0], wanted,
             text_string(&others));
    if (!chosen)
        fail(cli->arena, "%s is not a kernel file, and holds none that can be read", cli->operands.items[0]);
    if (others.count && !wanted)
        fprintf(stderr, "pipescope: this is %s; choose another with --member:%s\n", member_name(cli, chosen),
                text_string(&others));
    return chosen;
}

static int run(Cli *cli) {
    if (cli->operands.count != 1)
        fail(cli->arena, "disasm needs one file");
    cli_add_operands(cli, (Json){0});
    const cJSON *file = choose_file(cli, json_get(cli_ask(cli, cli_new_request(cli, "files")), "files"));
    Json request = cli_new_request(cli, "disassemble");
    json_add_number(request, "file", cli_number(file, "id"));
    json_add_string(request, "chip", cli_option(cli, "--chip"));
    const char *text = json_required_string(cli->arena, "answer", cli_ask(cli, request), "text");
    const char *output = cli_option(cli, "-o");
    cli_write_text(cli, output, text);
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"-o", "FILE", "write the text there, not to standard output"},
    {"--member", "NAME", "which device file of a host file, archive or folder that holds several"},
    {"--chip", "NAME", "decode for this chip, whatever the file's flags say"},
    {0},
};

const Command disasm_command = {
    .name = "disasm",
    .operands = "FILE [OPTIONS]",
    .summary = "Print a kernel file as text that asm accepts.",
    .options = OPTIONS,
    .run = run,
};
