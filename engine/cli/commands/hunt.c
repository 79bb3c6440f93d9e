#include "base/limits.h"
#include "cli/analysis.h"
#include "cli/setup.h"
#include "cli/spread.h"

#include <stdio.h>
#include <string.h>

static const char INDENT[] = "    ";

static const struct {
    const char *key, *words;
} VERDICTS[] = {{"failed", "failed"},
                {"suspected", "may fail"},
                {"passed", "passed"},
                {"refused", "refused"},
                {"too_long", "over the instruction limit"},
                {"unchecked", "not checked in full"}};

// Names come from the package, and the line may be pasted into a shell.
static void add_word(Cli *cli, Text *command, const char *word) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@";
    bool is_quoted = !*word || word[strspn(word, PLAIN)];
    text_add(command, is_quoted ? " '" : " ");
    for (const char *at = cli_printable(cli, word); *at; at++)
        if (*at == '\'')
            text_add(command, "'\\''");
        else
            text_add_char(command, *at);
    text_add(command, is_quoted ? "'" : "");
}

static const char *command_for(Cli *cli, const cJSON *kind) {
    Text command = text_new(cli->arena);
    text_add(&command, "pipescope analyze");
    LIST_EACH (operand, cli->operands)
        add_word(cli, &command, *operand);
    LIST_EACH (option, cli->options) {
        if (MATCHES_ANY(text_equals, option->name, "--json", "--jobs", "--input", "--output-shape"))
            continue;
        add_word(cli, &command, option->name);
        add_word(cli, &command, option->value);
    }
    JSON_EACH (word, json_get(kind, "options"))
        add_word(cli, &command, word->valuestring);
    return text_string(&command);
}

static void print_kind(Cli *cli, const cJSON *kind, const char *words) {
    const char *rule = cli_string(cli, kind, "rule");
    printf("\n%s%s%s%s: %s, the smallest at", words, *rule ? " [" : "", rule, *rule ? "]" : "",
           cli_count(cli, kind, "count"));
    JSON_EACH (word, json_get(kind, "options"))
        if (!text_starts_with(word->valuestring, "--"))
            printf(" %s", cli_printable(cli, word->valuestring));
    putchar('\n');
    // A refusal goes on with the lines of its log.
    const char *message = cJSON_GetStringValue(json_get(kind, "message"));
    for (const char *line = message; line && *line; line += strspn(line, "\n")) {
        size_t length = strcspn(line, "\n");
        cli_print_wrapped(INDENT, cli_printable(cli, arena_substring(cli->arena, line, length)));
        line += length;
    }
    if (json_get(kind, "remedy"))
        cli_print_wrapped(INDENT, format_string(cli->arena, "Remedy: %s", cli_string(cli, kind, "remedy")));
    printf("%s%s\n", INDENT, command_for(cli, kind));
}

static void print_hunt(Cli *cli, const cJSON *hunt) {
    const cJSON *counts = json_get(hunt, "counts");
    printf("%s, shapes tried: %s", cli_string(cli, hunt, "op"), cli_count(cli, hunt, "total"));
    for (size_t i = 0; i < COUNT_OF(VERDICTS); i++)
        if (cli_number(counts, VERDICTS[i].key) > 0)
            printf("; %s %s", cli_count(cli, counts, VERDICTS[i].key), VERDICTS[i].words);
    putchar('\n');
    for (size_t i = 0; i < COUNT_OF(VERDICTS); i++)
        JSON_EACH (kind, json_get(hunt, "smallest"))
            if (text_equals(cli_string(cli, kind, "verdict"), VERDICTS[i].key))
                print_kind(cli, kind, VERDICTS[i].words);
    if (json_first_child(json_get(hunt, "notes")))
        puts("\nNotes");
    JSON_EACH (note, json_get(hunt, "notes"))
        cli_print_wrapped("  - ", cli_printable(cli, note->valuestring));
}

static void print_json(Cli *cli, const cJSON *hunt) {
    Json result = json_new_object(cli->arena);
    JSON_EACH (member, hunt)
        if (!MATCHES_ANY(text_equals, member->string, "smallest", "next"))
            json_add_copy(result, member->string, member);
    Json smallest = json_add_array(result, "smallest");
    JSON_EACH (kind, json_get(hunt, "smallest")) {
        Json entry = json_add_object(smallest, NULL);
        JSON_EACH (member, kind)
            json_add_copy(entry, member->string, member);
        json_add_string(entry, "command", command_for(cli, kind));
    }
    puts(json_print(cli->arena, result.node, false));
}

// Shapes that earlier ones show to be too long are tried in vain, so only some are tried at a time.
static const cJSON *hunt_on_all_cores(Cli *cli) {
    enum { SHAPES_FOR_EACH_JOB = 16 };
    const cJSON *hunt = NULL;
    for (Strings answers = {0};;) {
        Json request = cli_new_request(cli, "hunt"), tried = json_add_array(request, "tried");
        json_add_copy(request, "after", hunt);
        json_add_integer(request, "count", (int64_t)(SHAPES_FOR_EACH_JOB * cli_count_jobs(cli)));
        LIST_EACH (answer, answers) {
            cli_fail_if_refused(cli, *answer);
            json_add_raw(tried, NULL, *answer);
        }
        hunt = cli_ask(cli, request);
        Strings requests = {0};
        JSON_EACH (trial, json_get(hunt, "next")) {
            Json one = cli_new_request(cli, "hunt_trial");
            json_add_copy(one, "trial", trial);
            LIST_ADD(cli->arena, requests, json_print(cli->arena, one.node, false));
        }
        if (!requests.count)
            return hunt;
        JobTally tally = {"Trying shapes", (size_t)cli_number(hunt, "done"),
                          (size_t)cli_number(hunt, "total")};
        answers = cli_spread(cli, requests, tally);
    }
}

static int run(Cli *cli) {
    // The first launch only shows how the work is divided, so it need not end.
    Json request = cli_analyze_request(cli, cli->operands, "main"),
         setup = json_object_member(request, "setup");
    if (!json_get(setup.node, "instruction_limit"))
        json_add_integer(setup, "instruction_limit", LIMIT_TRIAL_INSTRUCTIONS);
    cli_analyze(cli, request);
    const cJSON *hunt =
        cli_count_jobs(cli) > 1 ? hunt_on_all_cores(cli) : cli_ask(cli, cli_new_request(cli, "hunt"));
    const cJSON *counts = json_get(hunt, "counts");
    if (cli_option(cli, "--json"))
        print_json(cli, hunt);
    else
        print_hunt(cli, hunt);
    if (cli_number(counts, "failed") > 0)
        return EXIT_GATE_TRIPPED;
    fflush(stdout);
    if (cli_number(counts, "suspected") > 0)
        fail(cli->arena, "some shapes may fail, but that rests on what was assumed");
    if (cli_number(counts, "passed") == 0)
        fail(cli->arena, "no shape could be checked in full");
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {JOBS_OPTION, {"--json", NULL, "print the result as JSON"}, {0}};

const Command hunt_command = {
    .name = "hunt",
    .operands = "PACKAGE... [OPTIONS]",
    .summary = "Try an operator on awkward shapes, and give the smallest that fails.",
    .options = OPTIONS,
    .shared_options = SETUP_OPTIONS,
    .examples = "  pipescope hunt custom_opp.run\n"
                "  pipescope hunt custom_opp.run --input x=float16:8x2048 --input gamma=float16:2048\n",
    .run = run,
};
