#include "base/encoding.h"
#include "base/limits.h"
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Cli cli;
    int count;
    char **arguments;
    int status;
} Invocation;

static void print_commands(FILE *stream) {
    fputs("Pipescope analyses Ascend NPU kernels, with no device and no CANN.\n\n"
          "Usage: pipescope COMMAND [ARGUMENTS]\n\n",
          stream);
    for (const Command *const *command = COMMANDS; *command; command++)
        fprintf(stream, "  %-12s %s\n", (*command)->name, (*command)->summary);
    fputs("\n\"pipescope COMMAND --help\" lists a command's options.\n"
          "Exit status: 0 analysed, 1 a gate tripped, 2 bad input, or a gate that could not check.\n",
          stream);
}

static bool asks_for_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static const Command *require_command(Arena *arena, const char *name) {
    for (const Command *const *command = COMMANDS; *command; command++)
        if (strcmp((*command)->name, strcmp(name, "analyse") == 0 ? "analyze" : name) == 0)
            return *command;
    for (const Command *const *command = COMMANDS; *command; command++)
        if (is_slip_for(name, (*command)->name))
            fail(arena, "there is no command \"%s\"; did you mean %s?", name, (*command)->name);
    if (access(name, F_OK) == 0)
        fail(arena, "a command comes first, as in \"pipescope analyze %s\"", name);
    if (*name == '-')
        fail(arena, "a command comes first, and %s after it; \"pipescope --help\" lists the commands", name);
    fail(arena, "there is no command \"%s\"; \"pipescope --help\" lists them", name);
}

static void run_command(void *argument) {
    Invocation *invocation = argument;
    Cli *cli = &invocation->cli;
    bool wants_help = strcmp(invocation->arguments[1], "help") == 0;
    cli->command = require_command(cli->arena, invocation->arguments[wants_help ? 2 : 1]);
    for (int i = 2; i < invocation->count; i++)
        wants_help |= asks_for_help(invocation->arguments[i]);
    if (wants_help) {
        cli_print_help(cli->command);
        return;
    }
    cli_read_arguments(cli, invocation->count - 2, invocation->arguments + 2);
    encoding_require(cli->arena, cli_option(cli, "--encoding"));
    invocation->status = cli->command->run(cli);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail(cli->arena, "the output could not be written");
}

int main(int count, char **arguments) {
    if (count < 2 || asks_for_help(arguments[1]) || (count == 2 && strcmp(arguments[1], "help") == 0)) {
        print_commands(count < 2 ? stderr : stdout);
        return count < 2 ? EXIT_BAD_INPUT : EXIT_ANALYSED;
    }
    if (strcmp(arguments[1], "--version") == 0 || strcmp(arguments[1], "version") == 0 ||
        same_word(arguments[1], "-v")) {
        puts("pipescope " PIPESCOPE_VERSION);
        return EXIT_ANALYSED;
    }
    Context context = {.memory_limit = LIMIT_MEMORY_BYTES};
    Invocation invocation = {
        {.arena = arena_new_root(&context), .session = pipescope_open()}, count, arguments, 0};
    Cli *cli = &invocation.cli;
    Failure failure = {.message = "out of memory"};
    if (!cli->arena || !cli->session || !attempt(cli->arena, run_command, &invocation, &failure)) {
        cli_clear_progress(cli);
        fprintf(stderr, "pipescope: %s\n", text_make_shown(failure.message, true));
        invocation.status = EXIT_BAD_INPUT;
    }
    pipescope_close(cli->session);
    arena_free(cli->arena);
    return invocation.status;
}
