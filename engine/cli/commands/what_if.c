#include "base/i18n.h"
#include "cli/analysis.h"

#include <stdio.h>

static void print_gain(Cli *cli, double total, double gain, const char *name) {
    printf("%13s  %5.1f%%  %s\n", grouped(cli->arena, (uint64_t)(total - gain)), 100 * gain / total, name);
}

static void print_offers(Cli *cli, const cJSON *report, double total) {
    bool offers_any = false;
    JSON_EACH (finding, json_get(report, "findings")) {
        if (json_get(finding, "what_if")) {
            print_gain(cli, total, cli_number(finding, "gain_cycles"), cli_string(cli, finding, "what_if"));
            offers_any = true;
        }
    }
    if (!offers_any)
        puts(say(cli->arena, "No finding offers a what-if."));
}

static void print_pipes(Cli *cli, const cJSON *schedule) {
    printf("\n%s\n", cli_string(cli, schedule, "title"));
    JSON_EACH (pipe, json_get(schedule, "pipes"))
        printf("  %-9s %s\n", cli_string(cli, pipe, "name"),
               say(cli->arena, "busy %5.1f%%",
                   100 * cli_number(pipe, "busy_mean") / cli_number(schedule, "cycles")));
}

static void print_report(Cli *cli, const cJSON *report) {
    const cJSON *applied = json_get(report, "what_if");
    double total = cli_number(json_get(report, "run"), "cycles");
    printf("%13s  %6s  %s\n", say(cli->arena, "cycles"), say(cli->arena, "gain"),
           say(cli->arena, "what-if (modelled)"));
    print_gain(cli, total, 0, say(cli->arena, "(as it is)"));
    if (!applied) {
        print_offers(cli, report, total);
        return;
    }
    print_gain(cli, total, total - cli_number(applied, "cycles"), cli_string(cli, applied, "title"));
    JSON_EACH (schedule, json_get(report, "schedules"))
        print_pipes(cli, schedule);
}

static int run(Cli *cli) {
    Json request = cli_analyze_request(cli, cli->operands, "main"), own = json_new_object(cli->arena);
    Strings ids = cli_option_values(cli, "--apply");
    json_add_string(own, "checks", "thorough");
    Json chosen = json_add_array(own, "what_if");
    LIST_EACH (id, ids)
        json_add_string(chosen, NULL, *id);
    JSON_EACH (member, own.node)
        if (!cli_option(cli, "--setup") || !json_get(json_get(request.node, "setup"), member->string))
            cli_replace_in_setup(request, member->string, member);
    Report answer = cli_analyze(cli, request);
    const cJSON *report = answer.tree;
    if (!json_get(report, "checks") || cli_number(json_get(report, "run"), "cycles") <= 0)
        fail(cli->arena, "%s is no kernel that can be timed",
             cli_string(cli, json_get(report, "subject"), "title"));
    LIST_EACH (id, ids) {
        bool is_applied = false;
        JSON_EACH (applied, json_get(json_get(report, "what_if"), "ids"))
            is_applied = is_applied || same_word(applied->valuestring, *id);
        if (!is_applied)
            fail(cli->arena,
                 "no finding of this launch offers the what-if \"%s\"; leave out --apply to list them", *id);
    }
    if (cli_option(cli, "--json"))
        puts(answer.text);
    else
        print_report(cli, report);
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--apply", "ID", "time the kernel with this what-if; may be given more than once"},
    {"--json", NULL, "print the whole report as JSON"},
    {0},
};

const Command what_if_command = {
    .name = "what-if",
    .operands = "FILE... [OPTIONS]",
    .summary = "Simulate the gain of each piece of advice, or of several together.",
    .options = OPTIONS,
    .shared_options = SETUP_OPTIONS,
    .examples = "  pipescope what-if add.o --launch add.launch.json\n"
                "  pipescope what-if add.o --launch add.launch.json --apply no-double-buffering:UB\n",
    .run = run,
};
