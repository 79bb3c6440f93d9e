#include "base/map.h"
#include "cli/tiling_text.h"
#include "tiling/memory.h"
#include "tiling/plan.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static Strings split(Cli *cli, const char *text, const char *separators) {
    Strings fields = {0};
    for (size_t length;; text += length + 1) {
        length = strcspn(text, separators);
        LIST_ADD(cli->arena, fields, arena_substring(cli->arena, text, length));
        if (!text[length])
            return fields;
    }
}

static const char *join_operands(Cli *cli, size_t first) {
    Text text = text_new(cli->arena);
    for (size_t i = first; i < cli->operands.count; i++)
        text_printf(&text, "%s%s", i > first ? " " : "", cli->operands.items[i]);
    return text_string(&text);
}

// Prints the answer, as JSON if that was asked for.
static const cJSON *ask_and_print(Cli *cli, Json request, void (*print)(Cli *, const cJSON *)) {
    const char *text = cli_send(cli, request);
    const cJSON *answer = json_parse(cli->arena, "answer", text);
    if (cli_option(cli, "--json"))
        puts(text);
    else
        print(cli, answer);
    return answer;
}

// NAME=VALUE[:STEP[:MOST]]
static void add_variable(Cli *cli, const char *text, Json variables) {
    static const char *const KEYS[] = {"name", "value", "step", "most"};
    Strings fields = split(cli, text, "=:");
    if (fields.count > COUNT_OF(KEYS))
        fail(cli->arena,
             "cannot read the variable \"%s\": write NAME=VALUE, NAME=VALUE:STEP or NAME=VALUE:STEP:MOST",
             text);
    Json variable = json_add_object(variables, NULL);
    for (size_t i = 0; i < fields.count; i++)
        json_add_string(variable, KEYS[i], i == 0 || *fields.items[i] ? fields.items[i] : NULL);
}

static void add_buffer_field(const char *field, Json buffer) {
    if (isdigit((unsigned char)*field))
        json_add_string(buffer, "depth", field);
    else if (same_word(field, "pad"))
        json_add_bool(buffer, "pad_rows", true);
    else if (starts_with_word(field, "shares="))
        json_add_string(buffer, "shares", strchr(field, '=') + 1);
    else
        json_add_string(buffer, memory_find(field) == SPACE_NONE ? "type" : "memory", field);
}

// NAME[,NAME...]:SHAPE[:FIELD...]
static void add_buffers(Cli *cli, const GivenOption *option, Json buffers) {
    Strings fields = split(cli, option->value, ":");
    if (fields.count < 2)
        fail(cli->arena, "%s: cannot read \"%s\": write NAME:SHAPE:TYPE, as in x,y:MxN:half", option->name,
             option->value);
    Strings names = split(cli, fields.items[0], ",");
    LIST_EACH (name, names) {
        Json buffer = json_add_object(buffers, NULL);
        json_add_string(buffer, "name", *name);
        json_add_string(buffer, "shape", fields.items[1]);
        for (size_t i = 2; i < fields.count; i++)
            add_buffer_field(fields.items[i], buffer);
        if (strcmp(option->name, "--queue") == 0 && !json_get(buffer.node, "depth"))
            json_add_integer(buffer, "depth", 2);
    }
}

static const cJSON *read_plan_file(Cli *cli, Json request) {
    const cJSON *file = NULL;
    for (size_t i = 1; i < cli->operands.count; i++) {
        const char *path = cli->operands.items[i];
        if (strchr(path, '='))
            continue;
        if (file)
            fail(cli->arena, "%s: only one plan file can be given", path);
        file = cli_read_json(cli, path);
        if (!cJSON_IsObject(file))
            fail(cli->arena, "%s is no plan: it must hold a JSON object", path);
        plan_check_members(cli->arena, path, file); // before options take the place of any
        json_add_string(request, "name", path);
    }
    return file;
}

// A variable on the command line takes the place of the file's.
static void add_variables(Cli *cli, const cJSON *file, Json variables) {
    Names given = {0};
    for (size_t i = 1; i < cli->operands.count; i++) {
        const char *operand = cli->operands.items[i];
        if (strchr(operand, '=')) {
            add_variable(cli, operand, variables);
            names_add_substring(cli->arena, &given, operand, strcspn(operand, "="));
        }
    }
    JSON_EACH (variable, json_array_or_null(cli->arena, "plan", file, "variables"))
        if (names_find(&given, cli_string(cli, variable, "name")) == NONE)
            json_add_copy(variables, NULL, variable);
}

// --scratch holds for every call, the file's too.
static void add_call(Cli *cli, const char *words, const cJSON *members, Json calls) {
    const char *scratch = cli_option(cli, "--scratch");
    Json call = json_add_object(calls, NULL);
    json_add_string(call, "call", words);
    json_add_string(call, "scratch", scratch);
    JSON_EACH (member, members)
        if (!scratch || !same_word(member->string, "scratch"))
            json_add_copy(call, member->string, member);
}

static void build_plan(Cli *cli, const cJSON *file, Json plan) {
    bool reserves = cli_option(cli, "--api-reserve"), frees = cli_option(cli, "--no-api-reserve");
    if (reserves && frees)
        fail(cli->arena, "--api-reserve and --no-api-reserve cannot both be given");
    json_add_string(plan, "chip", cli_option(cli, "--chip"));
    if (reserves || frees)
        json_add_bool(plan, "api_reserve", reserves);
    add_variables(cli, file, json_add_array(plan, "variables"));
    Json buffers = json_add_array(plan, "buffers"), calls = json_add_array(plan, "calls");
    JSON_EACH (buffer, json_array_or_null(cli->arena, "plan", file, "buffers"))
        json_add_copy(buffers, NULL, buffer);
    JSON_EACH (call, json_array_or_null(cli->arena, "plan", file, "calls"))
        add_call(cli, cJSON_GetStringValue(call), cJSON_IsObject(call) ? call : NULL, calls);
    LIST_EACH (option, cli->options) {
        if (strcmp(option->name, "--buffer") == 0 || strcmp(option->name, "--queue") == 0)
            add_buffers(cli, option, buffers);
        if (strcmp(option->name, "--call") == 0)
            add_call(cli, option->value, NULL, calls);
    }
    JSON_EACH (member, file)
        if (!json_get(plan.node, member->string))
            json_add_copy(plan, member->string, member);
}

static bool is_set_by_operand(const Cli *cli, const char *variable) {
    LIST_EACH (operand, cli->operands)
        if (strncmp(*operand, variable, strlen(variable)) == 0 && (*operand)[strlen(variable)] == '=')
            return true;
    return false;
}

// 1 for what is known not to fit, and 2 for what could not be checked.
static int gate_status(Cli *cli, const cJSON *answer) {
    JSON_EACH (memory, json_get(answer, "memories"))
        if (cli_number(memory, "over") > 0)
            return EXIT_GATE_TRIPPED;
    if (cJSON_IsTrue(json_get(json_get(answer, "message"), "is_failure")))
        return EXIT_GATE_TRIPPED;
    if (!cJSON_IsTrue(json_get(answer, "certain")))
        fail(cli->arena, "--fail-if-over cannot pass: %s", cli_string(cli, answer, "verdict"));
    JSON_EACH (solution, json_get(answer, "solutions"))
        if (!cJSON_IsTrue(json_get(solution, "used")) &&
            is_set_by_operand(cli, cli_string(cli, solution, "variable")))
            fail(cli->arena, "--fail-if-over cannot pass: %s", cli_string(cli, solution, "limit"));
    return EXIT_ANALYSED;
}

static void add_message(Cli *cli, const char *message, Json request) {
    json_add_string(request, "message",
                    message && strcmp(message, "-") == 0 ? cli_read_text(cli, "-") : message);
}

static int run_plan(Cli *cli) {
    const char *message = cli_option(cli, "--message");
    bool is_gate = cli_option(cli, "--fail-if-over");
    Json request = cli_new_request(cli, "buffer_plan");
    Json plan = json_add_object(request, "plan");
    build_plan(cli, read_plan_file(cli, request), plan);
    bool has_buffers = json_first_child(json_get(plan.node, "buffers"));
    if (!has_buffers && !json_first_child(json_get(plan.node, "calls")) && (is_gate || !message))
        fail(cli->arena, "the plan is empty: give --queue, --buffer, --call or a plan file");
    add_message(cli, message, request);
    const cJSON *answer = ask_and_print(cli, request, print_budget);
    return is_gate ? gate_status(cli, answer) : EXIT_ANALYSED;
}

static int run_message(Cli *cli) {
    Json request = cli_new_request(cli, "buffer_plan");
    json_add_string(json_add_object(request, "plan"), "chip", cli_option(cli, "--chip"));
    add_message(cli, cli->operands.count > 1 ? join_operands(cli, 1) : "-", request);
    ask_and_print(cli, request, print_budget);
    return EXIT_ANALYSED;
}

static void refuse_options_of_plan(const Cli *cli) {
    for (const Option *option = cli->command->options; option->name; option++)
        if (starts_with_word(option->help, "plan:") && cli_option_values(cli, option->name).count)
            fail(cli->arena, "%s belongs to \"pipescope tiling plan\"", option->name);
}

static int run_calculator(Cli *cli) {
    Json request = cli_new_request(cli, "scratch_explain");
    json_add_string(request, "name", "tiling");
    json_add_string(request, "call", join_operands(cli, 0));
    json_add_string(request, "chip", cli_option(cli, "--chip"));
    const cJSON *answer = ask_and_print(cli, request, print_scratch);
    if (strcmp(cli_string(cli, answer, "status"), "trap") == 0)
        JSON_EACH (remark, json_get(answer, "remarks"))
            if (strcmp(cli_string(cli, remark, "kind"), "refusal") == 0)
                fail(cli->arena, "%s: %s", cli_string(cli, answer, "call"),
                     cli_string(cli, remark, "message"));
    return EXIT_ANALYSED;
}

static int run(Cli *cli) {
    if (cli->operands.count == 0)
        fail(cli->arena,
             "name an API, as in \"pipescope tiling Broadcast 32x1 32x32 half\", or plan, message or list");
    const char *first = cli->operands.items[0];
    if (same_word(first, "plan"))
        return run_plan(cli);
    refuse_options_of_plan(cli);
    if (same_word(first, "message"))
        return run_message(cli);
    if (!same_word(first, "list"))
        return run_calculator(cli);
    ask_and_print(cli, cli_new_request(cli, "scratch_calculators"), print_calculators);
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--chip", "NAME", "a chip, or 910B (the default), 950, 310P or 310B"},
    {"--json", NULL, "print the answer as JSON"},
    {"--buffer", "NAMES:SHAPE:...",
     "plan: tensors. After the shape, in any order: a type, a depth, a memory (UB, L1, L0A, L0B, L0C), pad, "
     "shares=NAME"},
    {"--queue", "NAMES:SHAPE:...", "plan: the same, with a depth of 2 unless one is given"},
    {"--call", "WORDS",
     "plan: an API that is called, such as \"Power x y\" or \"Sort n=4096 float shares=x\""},
    {"--scratch", "SIZE",
     "plan: what the calls get: min (the default), max, or tilelang for what TileLang allocates"},
    {"--api-reserve", NULL, "plan: keep the 910B's top 8 KiB free, even if no call is known to use it"},
    {"--no-api-reserve", NULL, "plan: never keep it free"},
    {"--message", "TEXT", "plan: a compiler's overflow message to compare with; - reads standard input"},
    {"--fail-if-over", NULL, "plan: exit with status 1 if it does not fit, and with 2 if that is not known"},
    {0},
};

const Command tiling_command = {
    .name = "tiling",
    .operands = "API ARGUMENT... | plan [FILE] [VARIABLE=VALUE...] | message TEXT | list",
    .summary = "Size an API's scratch, check that buffers fit, and find the largest tile.",
    .options = OPTIONS,
    .examples =
        "  pipescope tiling Broadcast 32x1 32x32 half\n"
        "  pipescope tiling ReduceSum 64x256 float RA --chip 950\n"
        "  pipescope tiling plan M=128 N=127 --queue x,y,z:MxN:half --call 'Power x y'\n"
        "  pipescope tiling message 'ub overflow, requires 3072000 bits while 1572864 bits available'\n",
    .run = run,
};
