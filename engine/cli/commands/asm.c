#include "cli/cli.h"

static int run(Cli *cli) {
    const char *output = cli_option(cli, "-o"), *launch_path = cli_option(cli, "--launch");
    if (cli->operands.count != 1 || !output)
        fail(cli->arena, "asm needs one assembly file, and -o with the kernel file to write");
    Json request = cli_new_request(cli, "assemble");
    json_add_string(request, "name", cli->operands.items[0]);
    json_add_string(request, "text", cli_read_text(cli, cli->operands.items[0]));
    json_add_bool(request, "listing", false);
    json_add_bool(request, "elf", true);
    const cJSON *answer = cli_ask(cli, request), *launch = json_get(answer, "launch");
    JSON_EACH (error, json_get(answer, "errors"))
        fail(cli->arena, "%s", cli_string(cli, error, "text"));
    if (launch_path && !launch)
        fail(cli->arena, "%s carries no launch: it has neither .blocks nor .arg", cli->operands.items[0]);
    Bytes elf;
    bytes_from_hex(cli->arena, json_required_string(cli->arena, "answer", answer, "elf"), &elf);
    cli_write_file(cli, output, elf);
    if (launch_path)
        cli_write_json(cli, launch_path, launch);
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"-o", "FILE", "the kernel ELF to write"},
    {"--launch", "FILE", "also write the launch that the text carries"},
    {0},
};

const Command asm_command = {
    .name = "asm",
    .operands = "FILE.s -o FILE.o",
    .summary = "Assemble a kernel (docs/assembly.md).",
    .options = OPTIONS,
    .run = run,
};
