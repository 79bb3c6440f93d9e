#include "cli/cli.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const Option *find_in(const Option *options, const char *name) {
    for (; options && options->name; options++)
        if (strcmp(options->name, name) == 0)
            return options;
    return NULL;
}

static bool is_option(const char *argument) {
    return argument[0] == '-' && argument[1] && !isdigit((unsigned char)argument[1]);
}

void cli_read_arguments(Cli *cli, const Command *command, int count, char **arguments) {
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
        const Option *option = find_in(command->options, name);
        if (!option)
            option = find_in(command->shared_options, name);
        if (!option)
            fail(cli->arena, "%s has no option %s; \"pipescope %s --help\" lists them", command->name, name,
                 command->name);
        if (value && !option->value)
            fail(cli->arena, "%s takes no value", name);
        if (!value && option->value && ++i == count)
            fail(cli->arena, "%s needs a value: %s", name, option->value);
        LIST_ADD(cli->arena, cli->options,
                 (GivenOption){name, value           ? value
                                     : option->value ? arguments[i]
                                                     : ""});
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
    if (command->examples)
        printf("\n%s", command->examples);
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
    return values.count ? LIST_LAST(values) : NULL;
}
