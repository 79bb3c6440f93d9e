#include "cli/analysis.h"

#include <stdio.h>
#include <string.h>

static void print_frames(Cli *cli, const cJSON *answer) {
    const cJSON *frames = json_get(answer, "frames");
    if (json_first_child(frames))
        puts("\nSource, from the innermost call outwards");
    JSON_EACH (frame, frames)
        printf("  %s %s:%.0f  %s\n", json_get(frame, "is_charged") ? ">" : " ",
               cli_string(cli, frame, "path"), cli_number(frame, "line"), cli_string(cli, frame, "function"));
    if (json_get(answer, "advice")) {
        putchar('\n');
        cli_print_wrapped("", cli_string(cli, answer, "advice"));
    }
}

static void print_failure(Cli *cli, const cJSON *error) {
    puts(cli_string(cli, error, "place"));
    if (json_get(error, "cause"))
        cli_print_wrapped("Cause: ", cli_string(cli, error, "cause"));
    if (json_get(error, "reported_by"))
        cli_print_wrapped("", cli_string(cli, error, "reported_by"));
    cli_print_wrapped("", cli_string(cli, error, "method"));
    JSON_EACH (doubt, json_get(error, "doubts"))
        cli_print_wrapped("Warning: ", cli_printable(cli, doubt->valuestring));
}

static void print_code(Cli *cli, const cJSON *answer) {
    const char *address = cli_string(cli, answer, "address");
    if (json_first_child(json_get(answer, "code")))
        putchar('\n');
    JSON_EACH (line, json_get(answer, "code")) {
        const char *own = cli_string(cli, line, "address");
        printf("  %s %8s  %s\n", strcmp(own, address) == 0 ? ">" : " ", own, cli_string(cli, line, "text"));
    }
}

static void print_others(Cli *cli, const cJSON *answer) {
    const cJSON *others = json_get(answer, "others");
    if (json_first_child(others))
        puts("\nAlso in the log");
    JSON_EACH (other, others) {
        printf("  %s%s\n", cli_string(cli, other, "place"),
               cJSON_IsTrue(json_get(other, "is_exact")) ? "" : " (not exact)");
        if (json_get(other, "cause"))
            cli_print_wrapped("    ", cli_string(cli, other, "cause"));
        if (json_get(other, "reported_by"))
            cli_print_wrapped("    ", cli_string(cli, other, "reported_by"));
        JSON_EACH (doubt, json_get(other, "doubts"))
            cli_print_wrapped("    Warning: ", cli_printable(cli, doubt->valuestring));
    }
    if (json_get(answer, "unlisted"))
        cli_print_wrapped("  ", cli_string(cli, answer, "unlisted"));
}

static void print_answer(Cli *cli, const cJSON *answer) {
    print_failure(cli, answer);
    print_code(cli, answer);
    print_frames(cli, answer);
    print_others(cli, answer);
}

static int run(Cli *cli) {
    const char *text = cli_option(cli, "--error"), *log = cli_option(cli, "--log");
    if (!text == !log)
        fail(cli->arena, "give the error line with --error, or a file that holds it with --log");
    Json request = cli_new_request(cli, "locate_error");
    json_add_string(request, "text", text ? text : cli_read_text(cli, log));
    json_add_string(request, "name", log && strcmp(log, "-") != 0 ? log : NULL);
    json_add_string(request, "kernel", cli_option(cli, "--kernel"));
    if (cli->operands.count)
        cli_add_operands(cli, json_add_array(request, "files"));
    if (cli_option(cli, "--json"))
        puts(cli_send(cli, request));
    else
        print_answer(cli, cli_ask(cli, request));
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--error", "TEXT", "the runtime's line with \"pc start\" and \"current\""},
    {"--log", "FILE", "a log that holds such a line; - is standard input"},
    {"--kernel", "NAME", "which kernel, if the log does not say"},
    {"--json", NULL, "print the answer as JSON"},
    {0},
};

const Command locate_command = {
    .name = "locate",
    .operands = "[FILE...] (--error TEXT | --log FILE)",
    .summary = "Find the cause, instruction and source line of an AI Core error.",
    .options = OPTIONS,
    .examples = "  pipescope locate kernel.o --error 'pc start: 0x124000000000, current: 0x124000000254'\n"
                "  pipescope locate build_out --log plog-1234.log\n"
                "  pipescope locate --log plog-1234.log\n",
    .run = run,
};
