#include "base/words.h"
#include "cli/analysis.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// --old-chip, --new-launch and the like win over the options for both.
static void add_own_options(Cli *cli, const char *slot, Json request) {
    const char *launch = cli_option(cli, format_string(cli->arena, "--%s-launch", slot));
    Json own = json_new_object(cli->arena);
    json_add_string(own, "chip", cli_option(cli, format_string(cli->arena, "--%s-chip", slot)));
    json_add_string(own, "kernel", cli_option(cli, format_string(cli->arena, "--%s-kernel", slot)));
    json_add_string(own, "launch_name", launch);
    if (launch)
        json_add_copy(own, "launch", cli_read_json(cli, launch));
    JSON_EACH (member, own.node)
        cli_replace_in_setup(request, member->string, member);
}

static void analyse_side(Cli *cli, size_t operand, ReviewSide side, const char *slot) {
    Strings paths = {&cli->operands.items[operand], 1, 1};
    const Review *review = cli_read_review(cli, paths);
    if (cli->operands.count == 1 && (!review || review->files[SIDE_BASELINE].count == 0))
        fail(cli->arena, "diff takes two files, the old and the new, or one review of a comparison");
    Json request =
        review ? cli_review_request(cli, review, side, slot) : cli_analyze_request(cli, paths, slot);
    add_own_options(cli, slot, request);
    cli_analyze(cli, request);
}

static double read_allowance(Cli *cli, const char *text) {
    char *end;
    double percent = strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0)
        fail(cli->arena, "--fail-if-slower takes a percentage, such as 5, not \"%s\"", text);
    return percent;
}

// Why the gate trips, or NULL. A kernel that hangs must not pass for a fast one.
static const char *objection(Cli *cli, const cJSON *comparison, double allowance) {
    const char *outcome = cli_string(cli, json_get(comparison, "new"), "outcome");
    if (!json_get(json_get(comparison, "old"), "cycles") || !json_get(json_get(comparison, "new"), "cycles"))
        fail(cli->arena, "--fail-if-slower needs a time for both, and one of them cannot be timed");
    if (*outcome && strcmp(outcome, "ends") != 0)
        return say(cli->arena, "the new one does not run to its end (%s)", outcome);
    double percent = cli_number(comparison, "change_percent");
    return percent > allowance ? say(cli->arena, "the new one takes %.2f%% more time, and %g%% is allowed",
                                     percent, allowance)
                               : NULL;
}

static int run(Cli *cli) {
    const char *gate = cli_option(cli, "--fail-if-slower");
    double allowance = gate ? read_allowance(cli, gate) : 0;
    bool as_json = cli_option(cli, "--json"), as_markdown = cli_option(cli, "--markdown");
    if (as_json && as_markdown)
        fail(cli->arena, "choose one of --json and --markdown");
    if (cli->operands.count == 0 || cli->operands.count > 2)
        fail(cli->arena, "diff takes two files, the old and the new, or one review of a comparison");
    analyse_side(cli, 0, cli->operands.count == 1 ? SIDE_BASELINE : SIDE_MAIN, "old");
    analyse_side(cli, cli->operands.count - 1, SIDE_MAIN, "new");
    Json request = cli_new_request(cli, "compare");
    json_add_string(request, "old", "old");
    json_add_string(request, "new", "new");
    json_add_string(request, "format", as_json ? NULL : as_markdown ? "markdown" : "text");
    const char *answer = cli_send(cli, request);
    const cJSON *comparison = json_parse(cli->arena, "answer", answer);
    if (as_json)
        puts(answer);
    else
        fputs(cli_mend_controls(json_get(comparison, "text")->valuestring, true), stdout);
    const char *tripped = gate ? objection(cli, comparison, allowance) : NULL;
    if (tripped)
        fprintf(stderr, "pipescope: %s\n", tripped);
    return tripped ? EXIT_GATE_TRIPPED : EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--json", NULL, "print the comparison as JSON"},
    {"--markdown", NULL, "print it for a pull request"},
    {"--fail-if-slower", "PERCENT", "exit with 1 if NEW takes more than this much longer, or does not end"},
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
