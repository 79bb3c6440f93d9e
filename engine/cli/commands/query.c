#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

static bool is_line_end(int character) {
    return character == '\n' || character == '\r';
}

static void answer_line(Cli *cli, const char *line) {
    line += starts_with_word(line, "\xef\xbb\xbf") ? 3 : 0;
    if (line[strspn(line, " \t")] == 0)
        return;
    puts(pipescope_request(cli->session, line));
    fflush(stdout); // the caller may wait for each answer
}

static void answer_as_lines_come(Cli *cli) {
    Text line = text_new(cli->arena);
    for (int character = 0; character != EOF; line.count = 0) {
        while ((character = getchar()) != EOF && !is_line_end(character))
            text_add_char(&line, (char)character);
        answer_line(cli, text_string(&line));
    }
}

// A UTF-16 stream cannot be cut into lines byte by byte, so it is read whole.
static void answer_wide_stream(Cli *cli) {
    const char *text = cli_read_text(cli, "-");
    for (size_t length; *text; text += length + (text[length] != 0)) {
        length = strcspn(text, "\n");
        answer_line(cli, arena_substring(cli->arena, text, length));
    }
}

static int run(Cli *cli) {
    LIST_EACH (path, cli->operands)
        cli_add_path(cli, *path, (Json){0});
    int first = ungetc(getchar(), stdin);
    if (first == 0xff || first == 0xfe)
        answer_wide_stream(cli);
    else if (first != EOF)
        answer_as_lines_come(cli);
    return EXIT_ANALYSED;
}

const Command query_command = {
    .name = "query",
    .operands = "[FILE...]",
    .summary = "Answer JSON requests from standard input, one a line (docs/api.md).",
    .examples = "  echo '{\"query\": \"files\"}' | pipescope query build_out\n",
    .run = run,
};
