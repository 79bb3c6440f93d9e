#include "base/i18n.h"
#include "cli/analysis.h"
#include "cli/spread.h"

#include <stdio.h>
#include <string.h>

enum { BAR_WIDTH = 30 };

static Json sweep_request(Cli *cli, const char *query, const char *field, const char *values) {
    Json request = cli_new_request(cli, query);
    json_add_string(request, "field", field);
    json_add_string(request, "values", values);
    return request;
}

static void add_points(Cli *cli, const char *field, const char *values, Json points) {
    Strings requests = {0};
    JSON_EACH (value, json_get(cli_ask(cli, sweep_request(cli, "sweep_values", field, values)), "values"))
        LIST_ADD(cli->arena, requests,
                 json_print(cli->arena, sweep_request(cli, "sweep", field, value->valuestring).node, false));
    Strings answers = cli_spread(cli, requests);
    LIST_EACH (answer, answers) {
        cli_fail_if_refused(cli, *answer);
        json_add_copy(points, NULL,
                      json_first_child(json_get(json_parse(cli->arena, "answer", *answer), "points")));
    }
}

static const char *problem_of(Cli *cli, const cJSON *point) {
    return cli_string(cli, point, json_get(point, "problem") ? "problem" : "stop_cause");
}

static void print_points(Cli *cli, const char *field, const cJSON *points) {
    double longest = 1, assumptions = 0;
    JSON_EACH (point, points) {
        longest = MAX(longest, *problem_of(cli, point) ? 0 : cli_number(point, "cycles"));
        assumptions = MAX(assumptions, cli_number(point, "assumptions"));
    }
    int width = MAX((int)strlen(field), 10);
    printf("%*s %13s %10s %10s\n", width, cli_printable(cli, field), "cycles", "us", "written");
    JSON_EACH (point, points) {
        printf("%*s ", width, cli_string(cli, point, "value"));
        if (*problem_of(cli, point)) {
            printf("%13s  %s\n", "-", problem_of(cli, point));
            continue;
        }
        printf("%13s %10.2f %10s  ", cli_count(cli, point, "cycles"), cli_number(point, "microseconds"),
               byte_size(cli->arena, (uint64_t)(cli_number(point, "gm_write_bytes") +
                                                cli_number(point, "gm_scalar_write_bytes"))));
        for (int i = 0; i < BAR_WIDTH * cli_number(point, "cycles") / longest; i++)
            putchar('#');
        putchar('\n');
    }
    puts(assumptions > 0 ? "\nTimes are modelled, and rest on assumptions: \"pipescope analyze\" lists them."
                         : "\nTimes are modelled.");
}

static int run(Cli *cli) {
    const char *varied = cli_option(cli, "--vary") ? cli_option(cli, "--vary") : "blocks";
    const char *equals = strchr(varied, '='),
               *field = arena_substring(cli->arena, varied, strcspn(varied, "="));
    cli_analyze(cli, cli_analyze_request(cli, cli->operands, "main"));
    Json result = json_new_object(cli->arena);
    json_add_string(result, "field", field);
    add_points(cli, field, equals ? equals + 1 : NULL, json_add_array(result, "points"));
    const char *text = json_print(cli->arena, result.node, false);
    if (cli_option(cli, "--json"))
        puts(text);
    else
        print_points(cli, field, json_get(json_parse(cli->arena, "answer", text), "points"));
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--vary", "FIELD[=VALUES]",
     "a field, or blocks (the default); values as 1,2,4 or 1..48 or 0..4096+512 or 64..65536x2"},
    JOBS_OPTION,
    {"--json", NULL, "print the points as JSON"},
    {0},
};

const Command sweep_command = {
    .name = "sweep",
    .operands = "FILE... [OPTIONS]",
    .summary = "Time a kernel for many values of one field, or of the block count.",
    .options = OPTIONS,
    .shared_options = SETUP_OPTIONS,
    .examples = "  pipescope sweep add.o --launch add.launch.json --vary blocks=1..48\n"
                "  pipescope sweep add.o --struct add_tiling.h --vary tileNum=1..64x2\n",
    .run = run,
};
