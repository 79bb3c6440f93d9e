#include "cli/comparison.h"
#include "cli/gate.h"
#include "cli/runs.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// --old-chip, --new-launch and the like win over the options for both.
static void add_own_options(Cli *cli, const char *analysis_id, Json request) {
    const char *launch = cli_option(cli, format_string(cli->arena, "--%s-launch", analysis_id));
    Json own = json_new_object(cli->arena);
    json_add_string(own, "chip", cli_option(cli, format_string(cli->arena, "--%s-chip", analysis_id)));
    json_add_string(own, "kernel", cli_option(cli, format_string(cli->arena, "--%s-kernel", analysis_id)));
    json_add_string(own, "launch_name", launch);
    if (launch)
        json_add_copy(own, "launch", cli_read_json(cli, launch));
    JSON_EACH (member, own.node)
        cli_replace_in_setup(request, member->string, member);
}

static Json request_of_side(Cli *cli, size_t operand, ReviewSide side, const char *analysis_id) {
    Strings paths = {&cli->operands.items[operand], 1, 1};
    const Review *review = cli_read_review(cli, paths);
    if (cli->operands.count == 1 && (!review || review->files[SIDE_BASELINE].count == 0))
        fail(cli->arena, "diff takes two files, the old and the new, or one review of a comparison");
    Json request = review ? cli_review_request(cli, review, side, analysis_id)
                          : cli_analyze_request(cli, paths, analysis_id);
    add_own_options(cli, analysis_id, request);
    return request;
}

static double read_allowance(Cli *cli, const char *text) {
    char *end;
    double percent = strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0)
        fail(cli->arena, "--fail-if-slower takes a percentage, such as 5, not \"%s\"", text);
    return percent;
}

static const char *chosen_format(Cli *cli) {
    bool as_json = cli_option(cli, "--json"), as_markdown = cli_option(cli, "--markdown");
    if (as_json && as_markdown)
        fail(cli->arena, "choose one of --json and --markdown");
    return as_json ? NULL : as_markdown ? "markdown" : "text";
}

// Two builds need not list their kernels in the same order.
static void choose_same_kernel(Cli *cli, Json request, const cJSON *old_report) {
    const cJSON *setup = json_get(request.node, "setup"),
                *name = json_get(json_get(old_report, "run"), "kernel");
    if (!name || json_get(old_report, "host") || json_get(setup, "kernel") || json_get(setup, "subject") ||
        json_get(setup, "launch"))
        return;
    const cJSON *listed = cli_list_runs(cli, request.node, false);
    JSON_EACH (run, cli_count_runs(listed) > 1 ? json_get(listed, "runs") : NULL)
        if (strcmp(strrchr(json_get(run, "id")->valuestring, '#') + 1, name->valuestring) == 0)
            cli_replace_in_setup(request, "kernel", name);
}

typedef struct {
    Cli *cli;
    Pair pair;
    bool is_gated;
    const char *answer;
} Comparing;

static void compare(void *argument) {
    Comparing *comparing = argument;
    Cli *cli = comparing->cli;
    const cJSON *reports[SIDES];
    for (size_t side = 0; side < SIDES; side++) {
        Json request = comparing->pair.requests[side];
        if (side == NEW_ONE)
            choose_same_kernel(cli, request, reports[OLD]);
        reports[side] =
            (comparing->is_gated ? cli_analyze_quietly(cli, request) : cli_analyze(cli, request)).tree;
    }
    cli_share_arguments(cli, comparing->pair, reports);
    Json request = cli_new_request(cli, "compare");
    json_add_string(request, "old", "old");
    json_add_string(request, "new", "new");
    json_add_string(request, "format", chosen_format(cli));
    comparing->answer = arena_string(cli->arena, cli_send(cli, request));
}

static void judge(Gate *gate, const char *name, const cJSON *comparison, double allowance) {
    JSON_EACH (regression, json_get(comparison, "regressions"))
        gate_trip(gate, name, format_string(gate->cli->arena, "a regression. %s", regression->valuestring));
    JSON_EACH (doubt, json_get(comparison, "doubts"))
        gate_doubt(gate, name, doubt->valuestring);
    double percent = cli_number(comparison, "change_percent");
    if (!json_first_child(json_get(comparison, "doubts")) && percent > allowance)
        gate_trip(gate, name,
                  format_string(gate->cli->arena,
                                "the time: the new one takes %.2f%% more time, and %g%% is allowed", percent,
                                allowance));
}

// The JSON is one object: the first comparison, with any others as its member.
static void print_comparisons(Cli *cli, Strings answers) {
    if (!cli_option(cli, "--json")) {
        LIST_EACH (answer, answers)
            printf("%s%s", answer == answers.items ? "" : "\n",
                   text_make_shown(json_get(json_parse(cli->arena, "answer", *answer), "text")->valuestring,
                                   true));
    } else if (answers.count > 1) {
        printf("%.*s,\"others\":[", (int)strlen(answers.items[0]) - 1, answers.items[0]);
        for (size_t i = 1; i < answers.count; i++)
            printf("%s%s", answers.items[i], i + 1 < answers.count ? "," : "]}\n");
    } else if (answers.count) {
        puts(answers.items[0]);
    }
}

static Pairs pairs_to_judge(Gate *gate, Pair given) {
    Cli *cli = gate->cli;
    const cJSON *listed[SIDES];
    for (size_t side = 0; side < SIDES; side++) {
        listed[side] = cli_list_runs(cli, given.requests[side].node, false);
        gate_judge_files(gate, listed[side]);
    }
    Pairs pairs = {0};
    Strings unpaired = {0};
    if (cli_count_runs(listed[OLD]) > 1 || cli_count_runs(listed[NEW_ONE]) > 1)
        pairs = cli_pair_runs(cli, listed, &unpaired);
    LIST_EACH (name, unpaired)
        gate_doubt(gate, *name,
                   "the other side has nothing to compare it with. --kernel chooses what to compare.");
    if (!pairs.count)
        LIST_ADD(cli->arena, pairs, given);
    return pairs;
}

static int run_gate(Cli *cli, Pair given, double allowance) {
    Gate gate = {cli};
    Pairs pairs = pairs_to_judge(&gate, given);
    Strings answers = {0};
    LIST_EACH (pair, pairs) {
        Comparing comparing = {cli, *pair, true};
        Failure failure;
        if (!attempt(cli->arena, compare, &comparing, &failure)) {
            gate_doubt(&gate, pair->name, failure.message);
            continue;
        }
        judge(&gate, pair->name, json_parse(cli->arena, "answer", comparing.answer), allowance);
        LIST_ADD(cli->arena, answers, comparing.answer);
    }
    print_comparisons(cli, answers);
    return gate_close(&gate);
}

static int run(Cli *cli) {
    const char *gate = cli_option(cli, "--fail-if-slower");
    double allowance = gate ? read_allowance(cli, gate) : 0;
    chosen_format(cli);
    if (cli->operands.count == 0 || cli->operands.count > 2)
        fail(cli->arena, "diff takes two files, the old and the new, or one review of a comparison");
    Pair pair = {0};
    pair.requests[OLD] = request_of_side(cli, 0, cli->operands.count == 1 ? SIDE_BASELINE : SIDE_MAIN, "old");
    pair.requests[NEW_ONE] = request_of_side(cli, cli->operands.count - 1, SIDE_MAIN, "new");
    if (gate)
        return run_gate(cli, pair, allowance);
    Comparing comparing = {cli, pair};
    compare(&comparing);
    print_comparisons(cli, (Strings){&comparing.answer, 1, 1});
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--json", NULL, "print the comparison as JSON"},
    {"--markdown", NULL, "print it for a pull request"},
    {"--fail-if-slower", "PERCENT",
     "exit with 1 if NEW takes more than this much longer or is broken, and with 2 if that cannot be told"},
    {"--old-launch", "FILE", "a launch for OLD alone"},
    {"--new-launch", "FILE", "a launch for NEW alone"},
    {"--old-chip", "NAME", "a chip for OLD alone"},
    {"--new-chip", "NAME", "a chip for NEW alone"},
    {"--old-kernel", "NAME", "which kernel of OLD"},
    {"--new-kernel", "NAME", "which kernel of NEW"},
    {0},
};

const Command diff_command = {
    .name = "diff",
    .operands = "OLD NEW [OPTIONS]",
    .summary = "Compare two kernels, launches or chips, and say what changed the time.",
    .options = OPTIONS,
    .shared_options = SETUP_OPTIONS,
    .examples = "  pipescope diff old.o new.o --launch add.launch.json --fail-if-slower 5\n"
                "  pipescope diff add.o add.o --old-chip Ascend910B2 --new-chip Ascend910B4\n",
    .run = run,
};
