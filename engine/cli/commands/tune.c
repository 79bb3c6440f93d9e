#include "cli/analysis.h"
#include "cli/spread.h"
#include "cli/vary.h"

#include <stdio.h>

static const cJSON *ask_for_next(Cli *cli, Json points) {
    Json request = cli_new_request(cli, "tune");
    cli_add_varied(cli, json_add_array(request, "vary"));
    json_add_copy(request, "tried", points.node);
    return cli_ask(cli, request);
}

static void try_next(Cli *cli, const cJSON *plan, Json points) {
    Strings requests = {0};
    JSON_EACH (values, json_get(plan, "next")) {
        Json request = cli_new_request(cli, "tune_point");
        json_add_copy(request, "values", values);
        LIST_ADD(cli->arena, requests, json_print(cli->arena, request.node, false));
    }
    const char *stage = format_string(cli->arena, "Tuning, best %s cycles; points tried",
                                      cli_count(cli, json_get(plan, "best"), "cycles"));
    Strings answers = cli_spread(cli, requests, (JobTally){stage, (size_t)cJSON_GetArraySize(points.node)});
    LIST_EACH (answer, answers) {
        cli_fail_if_refused(cli, *answer);
        json_add_copy(points, NULL, json_parse(cli->arena, "answer", *answer));
    }
}

static void print_result(Cli *cli, const cJSON *result) {
    const cJSON *baseline = json_get(result, "baseline"), *best = json_get(result, "best");
    printf("%-24s %14s %14s\n", "", "given", "best");
    const cJSON *chosen = json_first_child(json_get(best, "values"));
    JSON_EACH (given, json_get(baseline, "values")) {
        printf("%-24s %14.0f %14.0f\n", cli_printable(cli, given->string), cJSON_GetNumberValue(given),
               cJSON_GetNumberValue(chosen));
        chosen = chosen ? chosen->next : NULL;
    }
    printf("%-24s %14s %14s\n\n", "cycles", cli_count(cli, baseline, "cycles"),
           cli_count(cli, best, "cycles"));
    cli_print_wrapped("", cli_string(cli, result, "sentence"));
    int tried = 0, broken = 0, faster = 0;
    JSON_EACH (point, json_get(result, "points")) {
        tried++;
        broken += json_get(point, "problem") != NULL;
        faster += json_get(point, "cycles") && cli_number(point, "cycles") < cli_number(best, "cycles");
    }
    printf("Points tried: %d. Broken: %d, of which %d would be faster; --json says why.\n", tried, broken,
           faster);
    JSON_EACH (note, json_get(result, "notes"))
        cli_print_wrapped("", cli_printable(cli, note->valuestring));
}

static int run(Cli *cli) {
    cli_analyze(cli, cli_analyze_request(cli, cli->operands, "main"));
    Json result = json_new_object(cli->arena), points = json_add_array(json_new_object(cli->arena), "points");
    const cJSON *plan = ask_for_next(cli, points);
    for (; json_first_child(json_get(plan, "next")); plan = ask_for_next(cli, points))
        try_next(cli, plan, points);
    JSON_EACH (member, plan)
        if (!text_equals(member->string, "next"))
            json_add_copy(result, member->string, member);
    json_add_copy(result, "points", points.node);
    const char *text = json_print(cli->arena, result.node, false);
    if (cli_option(cli, "--json"))
        puts(text);
    else
        print_result(cli, json_parse(cli->arena, "answer", text));
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--vary", "FIELD[=VALUES]",
     "a tiling field, or blocks; repeat it for several. Values are written as for sweep. Whatever you leave "
     "out, "
     "the search chooses"},
    JOBS_OPTION,
    {"--json", NULL, "print the best point, the baseline and all points as JSON"},
    {0},
};

const Command tune_command = {
    .name = "tune",
    .operands = "FILE... [OPTIONS]",
    .summary = "Search tiling fields and the block count for the fastest launch that is still sound.",
    .options = OPTIONS,
    .shared_options = SETUP_OPTIONS,
    .examples = "  pipescope tune custom_opp.run --input x=float16:8x2048 --input y=float16:8x2048\n"
                "  pipescope tune add.o add.launch.json --vary tileNum=1..64x2 --vary blocks\n",
    .run = run,
};
