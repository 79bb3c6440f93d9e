#include "cli/cli.h"

#include <string.h>
#include <unistd.h>

// Every other command reads its --launch, so a file that is there may well be the user's own.
static void refuse_to_replace(Cli *cli, const char *path, const cJSON *launch) {
    if (access(path, F_OK) != 0)
        return;
    const char *there = (const char *)cli_read_whole(cli->arena, path).data;
    if (*there && strcmp(there, format_string(cli->arena, "%s\n", json_print(cli->arena, launch, true))) != 0)
        fail(cli->arena, "asm writes its --launch, and %s holds something else. --write-launch replaces it",
             path);
}

static int run(Cli *cli) {
    const char *output = cli_option(cli, "-o"), *new_path = cli_option(cli, "--launch");
    const char *launch_path = new_path ? new_path : cli_option(cli, "--write-launch");
    if (new_path && cli_option(cli, "--write-launch"))
        fail(cli->arena, "choose one of --launch and --write-launch");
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
    if (launch_path && strcmp(launch_path, output) == 0)
        fail(cli->arena, "the kernel and its launch cannot both be written to %s", output);
    cli_check_output(cli, launch_path);
    if (new_path)
        refuse_to_replace(cli, new_path, launch);
    Bytes elf;
    bytes_from_hex(cli->arena, json_required_string(cli->arena, "answer", answer, "elf"), &elf);
    cli_write_file(cli, output, elf);
    if (launch_path)
        cli_write_json(cli, launch_path, launch);
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"-o", "FILE", "the kernel ELF to write"},
    {"--write-launch", "FILE", "also write the launch that the text carries"},
    {"--launch", "FILE", "the same, but never in place of another file"},
    {0},
};

const Command asm_command = {
    .name = "asm",
    .operands = "FILE.s -o FILE.o",
    .summary = "Assemble a kernel (docs/assembly.md).",
    .options = OPTIONS,
    .run = run,
};
