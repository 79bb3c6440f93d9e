#include "cli/cli.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const Option COMMON_OPTIONS[] = {
    {"--encoding", "NAME", "of text and file names that are not UTF-8, such as gb18030"},
    {0},
};

static const Option *find_option(const Command *command, const char *name,
                                 bool (*matches)(const char *, const char *)) {
    const Option *const lists[] = {command->options, command->shared_options, COMMON_OPTIONS};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const Option *option = lists[i]; option && option->name; option++)
            if (matches(name, option->name))
                return option;
    return NULL;
}

static bool is_same(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static const Option *require_option(const Cli *cli, const char *name) {
    const Option *option = find_option(cli->command, name, is_same);
    const char *command = cli->command->name;
    if (option)
        return option;
    option = find_option(cli->command, name, is_slip_for);
    if (option)
        fail(cli->arena, "%s has no option %s; did you mean %s?", command, name, option->name);
    fail(cli->arena, "%s has no option %s; \"pipescope %s --help\" lists them", command, name, command);
}

static bool is_option(const char *argument) {
    return argument[0] == '-' && argument[1] && !isdigit((unsigned char)argument[1]);
}

void cli_read_arguments(Cli *cli, int count, char **arguments) {
    bool only_operands = false;
    for (int i = 0; i < count; i++) {
        if (only_operands || !is_option(arguments[i])) {
            LIST_ADD(cli->arena, cli->operands, arguments[i]);
            continue;
        }
        if (strcmp(arguments[i], "--") == 0) {
            only_operands = true;
            continue;
        }
        size_t length = strcspn(arguments[i], "=");
        const char *name = arena_substring(cli->arena, arguments[i], length);
        const char *value = arguments[i][length] ? arguments[i] + length + 1 : NULL;
        const Option *option = require_option(cli, name);
        if (value && !option->value)
            fail(cli->arena, "%s takes no value", name);
        if (!value && option->value) {
            // Any other value, such as a comment, may be spelt like an option.
            bool takes_file = is_same(option->value, "FILE");
            if (++i == count || (takes_file && find_option(cli->command, arguments[i], is_same)))
                fail(cli->arena, "%s needs a value: %s", name, option->value);
            value = arguments[i];
        }
        LIST_ADD(cli->arena, cli->options, (GivenOption){name, value ? value : ""});
    }
}

static void print_options(const Option *options) {
    for (; options && options->name; options++) {
        char lead[64];
        snprintf(lead, sizeof lead, "  %s %-*s ", options->name, 25 - (int)strlen(options->name),
                 options->value ? options->value : "");
        cli_print_wrapped(lead, options->help);
    }
}

void cli_print_help(const Command *command) {
    printf("Usage: pipescope %s %s\n\n%s\n\n", command->name, command->operands, command->summary);
    print_options(command->shared_options);
    print_options(command->options);
    print_options(COMMON_OPTIONS);
    if (command->examples)
        printf("\nExamples:\n%s", command->examples);
}

Strings cli_option_values(const Cli *cli, const char *name) {
    Strings values = {0};
    LIST_EACH (option, cli->options)
        if (strcmp(option->name, name) == 0)
            LIST_ADD(cli->arena, values, option->value);
    return values;
}

const char *cli_option(const Cli *cli, const char *name) {
    Strings values = cli_option_values(cli, name);
    LIST_EACH (value, values)
        if (!is_same(*value, values.items[0]))
            fail(cli->arena, "%s is given twice, as \"%.80s\" and as \"%.80s\"; it takes one value", name,
                 values.items[0], *value);
    return values.count ? values.items[0] : NULL;
}

bool cli_whole_option(const Cli *cli, const char *name, uint64_t least, uint64_t most, uint64_t *value) {
    const char *given = cli_option(cli, name);
    if (given && (!parse_integer(given, value) || *value < least || *value > most))
        fail(cli->arena, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", name, least,
             most, given);
    return given;
}

void cli_require_operands(const Cli *cli) {
    if (cli->operands.count == 0)
        fail(cli->arena, "no file was given. Usage: pipescope %s %s", cli->command->name,
             cli->command->operands);
}
