#include "cli/analysis.h"
#include "cli/spread.h"
#include "cli/sweep_text.h"
#include "cli/vary.h"

#include <stdio.h>

static const cJSON *plan_sweep(Cli *cli) {
    Json request = cli_new_request(cli, "sweep_values"), vary = json_add_array(request, "vary");
    if (!cli_add_varied(cli, vary))
        cli_add_axis(vary, "blocks", NULL);
    return cli_ask(cli, request);
}

static const char *point_request(Cli *cli, const cJSON *axes, const cJSON *values) {
    Json request = cli_new_request(cli, "sweep"), vary = json_add_array(request, "vary");
    int index = 0;
    JSON_EACH (axis, axes)
        cli_add_axis(vary, cJSON_GetStringValue(json_get(axis, "field")),
                     cJSON_GetStringValue(cJSON_GetArrayItem(values, index++)));
    return json_print(cli->arena, request.node, false);
}

static void add_points(Cli *cli, const cJSON *plan, Json points) {
    Strings requests = {0};
    JSON_EACH (values, json_get(plan, "grid"))
        LIST_ADD(cli->arena, requests, point_request(cli, json_get(plan, "axes"), values));
    Strings answers = cli_spread(cli, requests, (JobTally){"Sweeping", 0, requests.count});
    LIST_EACH (answer, answers) {
        cli_fail_if_refused(cli, *answer);
        json_add_copy(points, NULL,
                      json_first_child(json_get(json_parse(cli->arena, "answer", *answer), "points")));
    }
}

static int run(Cli *cli) {
    cli_analyze(cli, cli_analyze_request(cli, cli->operands, "main"));
    const cJSON *plan = plan_sweep(cli);
    Json result = json_new_object(cli->arena);
    json_add_copy(result, "field", json_get(json_first_child(json_get(plan, "axes")), "field"));
    json_add_copy(result, "axes", json_get(plan, "axes"));
    json_add_copy(result, "notes", json_get(plan, "notes"));
    add_points(cli, plan, json_add_array(result, "points"));
    const char *text = json_print(cli->arena, result.node, false);
    if (cli_option(cli, "--json"))
        puts(text);
    else
        cli_print_sweep(cli, json_parse(cli->arena, "answer", text));
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--vary", "WHAT[=VALUES]",
     "a dimension such as x.1, several that move together such as x.1,gamma.0, an attribute, a field, or "
     "blocks (the default); values as 1,2,4 or 1..48 or 0..4096+512 or 64..65536x2; repeat it for a grid"},
    JOBS_OPTION,
    {"--json", NULL, "print the points as JSON"},
    {0},
};

const Command sweep_command = {
    .name = "sweep",
    .operands = "FILE... [OPTIONS]",
    .summary = "Time a kernel over many shapes, attributes, field values or block counts.",
    .options = OPTIONS,
    .shared_options = SETUP_OPTIONS,
    .examples = "  pipescope sweep custom_opp.run --input x=float16:8x2048 --vary x.1=64..65536x2\n"
                "  pipescope sweep add.o --launch add.launch.json --vary blocks=1..48\n"
                "  pipescope sweep add.o --struct add_tiling.h --vary tileNum=1..64x2 --vary blocks=8,16\n",
    .run = run,
};
