#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

static bool read_line(Text *line) {
    line->count = 0;
    int character;
    while ((character = getchar()) != EOF && character != '\n')
        text_add_char(line, (char)character);
    return character != EOF || line->count > 0;
}

static void answer_line(Cli *cli, const char *line) {
    if (line[strspn(line, " \t\r\n")] == 0)
        return;
    puts(pipescope_request(cli->session, line));
    fflush(stdout); // the caller may wait for each answer
}

// A UTF-16 stream cannot be cut into lines byte by byte, so it is read whole.
static void answer_wide_stream(Cli *cli, Text *stream) {
    text_add_char(stream, '\n');
    for (int character; (character = getchar()) != EOF;)
        text_add_char(stream, (char)character);
    const char *data = text_string(stream);
    const char *text = text_decode(cli->arena, (Bytes){(const uint8_t *)data, stream->count});
    if (!text)
        fail(cli->arena, "standard input is not text");
    for (size_t length; *text; text += length + (text[length] != 0)) {
        length = strcspn(text, "\n");
        answer_line(cli, arena_substring(cli->arena, text, length));
    }
}

static int run(Cli *cli) {
    LIST_EACH (path, cli->operands)
        cli_add_path(cli, *path, (Json){0});
    Text line = text_new(cli->arena);
    while (read_line(&line)) {
        const char *text = text_string(&line);
        if (starts_with_word(text, "\xff\xfe") || starts_with_word(text, "\xfe\xff"))
            answer_wide_stream(cli, &line);
        else
            answer_line(cli, starts_with_word(text, "\xef\xbb\xbf") ? text + 3 : text);
    }
    return EXIT_ANALYSED;
}

const Command query_command = {
    .name = "query",
    .operands = "[FILE...]",
    .summary = "Answer JSON requests from standard input, one a line (docs/api.md).",
    .run = run,
};
