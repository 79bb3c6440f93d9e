#include "cli/analysis.h"
#include "cli/run_table.h"
#include "cli/runs.h"
#include "cli/spread.h"

#include <stdio.h>

static int run(Cli *cli) {
    Gate *gate = gate_on_findings(cli);
    Json request = cli_analyze_request(cli, cli->operands, "main"), result = json_new_object(cli->arena);
    if (gate)
        gate_deepen_checks(gate, request);
    const cJSON *listed = cli_list_runs(cli, request.node, false);
    Json kernels = json_add_array(result, "kernels");
    cli_analyze_runs(cli, listed, gate, kernels);
    Strings unused = cli_unused_files(cli, listed);
    if (!json_first_child(kernels.node))
        fail(cli->arena, "%s holds no kernel%s%s", cli->operands.items[0], unused.count ? ": " : "",
             unused.count ? unused.items[0] : "");
    if (cli_option(cli, "--json"))
        puts(json_print(cli->arena, result.node, false));
    else
        cli_print_runs(cli, kernels.node);
    if (gate) {
        gate_judge_files(gate, listed);
        return gate_close(gate);
    }
    LIST_EACH (cause, unused)
        fprintf(stderr, "pipescope: %s\n", *cause);
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--chip", "NAME", "such as Ascend910B3"},
    {"--constants", "SET", "board (the default), simulator, or a JSON file of overrides"},
    {"--instruction-limit", "N", "stop a launch after so many instructions"},
    FAIL_ON_OPTION,
    JOBS_OPTION,
    {"--json", NULL, "print each kernel's run and findings as JSON"},
    {0},
};

const Command summary_command = {
    .name = "summary",
    .operands = "FOLDER|FILE... [OPTIONS]",
    .summary = "Time every kernel in a folder or archive, one line for each launch.",
    .options = OPTIONS,
    .examples = "  pipescope summary build_out --fail-on error\n",
    .run = run,
};
