#include "cli/setup.h"

#include <stdio.h>

static int run(Cli *cli) {
    if (cli->operands.count)
        fprintf(stderr,
                "pipescope: \"%s\" was left out: constants takes only options, such as --chip Ascend910B3\n",
                cli_printable(cli, cli->operands.items[0]));
    Json request = cli_new_request(cli, "constants");
    json_add_string(request, "chip", cli_option(cli, "--chip"));
    cli_add_constants(cli, request);
    if (cli_option(cli, "--json")) {
        puts(cli_send(cli, request));
        return EXIT_ANALYSED;
    }
    const cJSON *answer = cli_ask(cli, request);
    printf("%s, set \"%s\". Times are cycles at its own clock, and rates bytes a cycle.\n\n",
           cli_string(cli, answer, "chip"), cli_string(cli, answer, "set"));
    JSON_EACH (constant, json_get(answer, "constants"))
        printf("%-21s %7g  %s [%s]\n", cli_string(cli, constant, "name"), cli_number(constant, "value"),
               cli_string(cli, constant, "meaning"), cli_string(cli, constant, "source"));
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--chip", "NAME", "such as Ascend910B3"},
    {"--constants", "SET", "board (the default), simulator, or a JSON file of overrides"},
    {"--json", NULL, "print them as JSON"},
    {0},
};

const Command constants_command = {
    .name = "constants",
    .operands = "[OPTIONS]",
    .summary = "List the timing constants, each with its source.",
    .options = OPTIONS,
    .run = run,
};
