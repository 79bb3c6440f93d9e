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

static void print_place(Cli *cli, const cJSON *answer) {
    const char *address = cli_string(cli, answer, "address");
    printf("%s+%s in %s\n", cli_string(cli, answer, "function"), cli_string(cli, answer, "offset"),
           cli_string(cli, answer, "file"));
    cli_print_wrapped("", cli_string(cli, answer, "method"));
    JSON_EACH (doubt, json_get(answer, "doubts"))
        cli_print_wrapped("Warning: ", cli_printable(cli, doubt->valuestring));
    putchar('\n');
    JSON_EACH (line, json_get(answer, "code")) {
        const char *own = cli_string(cli, line, "address");
        printf("  %s %8s  %s\n", strcmp(own, address) == 0 ? ">" : " ", own, cli_string(cli, line, "text"));
    }
    print_frames(cli, answer);
}

static int run(Cli *cli) {
    const char *text = cli_option(cli, "--error"), *log = cli_option(cli, "--log");
    cli_require_operands(cli);
    if (!text == !log)
        fail(cli->arena, "give the error line with --error, or a file that holds it with --log");
    Json request = cli_new_request(cli, "locate_error");
    json_add_string(request, "text", text ? text : cli_read_text(cli, log));
    json_add_string(request, "kernel", cli_option(cli, "--kernel"));
    cli_add_operands(cli, json_add_array(request, "files"));
    if (cli_option(cli, "--json"))
        puts(cli_send(cli, request));
    else
        print_place(cli, cli_ask(cli, request));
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
    .operands = "FILE... (--error TEXT | --log FILE)",
    .summary = "Find the instruction and source line of an AI Core error.",
    .options = OPTIONS,
    .examples = "  pipescope locate kernel.o --error 'pc start: 0x124000000000, current: 0x124000000254'\n"
                "  pipescope locate build_out --log plog-1234.log\n",
    .run = run,
};
