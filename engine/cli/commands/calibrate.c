#include "cli/analysis.h"

#include <stdio.h>

static double percent_off(const cJSON *launch, const char *key) {
    return 100 * (cli_number(launch, key) / cli_number(launch, "measured") - 1);
}

static void print_result(Cli *cli, const cJSON *result) {
    printf("Task Duration on %s, in us\n", cli_string(cli, result, "chip"));
    printf("%10s %18s %18s  %s\n", "measured", "before", "after, held out", "launch");
    JSON_EACH (launch, json_get(result, "launches"))
        printf("%10.2f %10.2f %+6.1f%% %10.2f %+6.1f%%  %s %s\n", cli_number(launch, "measured"),
               cli_number(launch, "before"), percent_off(launch, "before"), cli_number(launch, "held_out"),
               percent_off(launch, "held_out"), cli_string(cli, launch, "name"),
               cli_string(cli, launch, "detail"));
    printf("\n%-22s %9s %9s\n", "constant", "before", "after");
    JSON_EACH (constant, json_get(result, "fitted"))
        printf("%-22s %9g %9g\n", cli_string(cli, constant, "name"), cli_number(constant, "before"),
               cli_number(constant, "after"));
    putchar('\n');
    cli_print_wrapped("", cli_string(cli, result, "sentence"));
    JSON_EACH (note, json_get(result, "notes"))
        cli_print_wrapped("- ", cli_printable(cli, note->valuestring));
}

static int run(Cli *cli) {
    const char *path = cli_option(cli, "-o");
    Json analyze = cli_analyze_request(cli, cli->operands, "main"),
         request = cli_new_request(cli, "calibrate");
    if (path)
        cli_check_output(cli, path);
    json_add_copy(request, "files", json_get(analyze.node, "files"));
    json_add_copy(request, "setup", json_get(analyze.node, "setup"));
    const char *text = arena_string(cli->arena, cli_send(cli, request));
    const cJSON *result = json_parse(cli->arena, "answer", text);
    if (path)
        cli_write_json(cli, path, json_get(result, "constants"));
    if (path && text_equals(path, "-"))
        return EXIT_ANALYSED;
    if (cli_option(cli, "--json")) {
        puts(text);
        return EXIT_ANALYSED;
    }
    print_result(cli, result);
    if (path)
        printf("Saved. Use it with --constants %s\n", cli_printable(cli, path));
    else
        puts("-o FILE saves the constants.");
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"-o", "FILE", "save the constants there, for --constants"},
    {"--json", NULL, "print the launches, the errors and the constants as JSON"},
    {0},
};

const Command calibrate_command = {
    .name = "calibrate",
    .operands = "FILE... [OPTIONS]",
    .summary = "Fit the constants that differ between boards to a profile of your own.",
    .options = OPTIONS,
    .shared_options = SETUP_OPTIONS,
    .examples =
        "  pipescope calibrate custom_opp.run kernel_details.csv --chip Ascend910B3 -o board.json\n"
        "  pipescope calibrate profiles/ -o board.json    # OPPROF folders, each with its launch file\n",
    .run = run,
};
