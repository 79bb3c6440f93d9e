#include "base/encoding.h"
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

// The next line. A UTF-16 stream cannot be cut into lines byte by byte, so all of it comes at once.
static Bytes read_on(Arena *arena) {
    Text text = text_new(arena);
    for (int character; (character = getchar()) != EOF;) {
        text_add_char(&text, (char)character);
        bool ends_line = character == '\n' || character == '\r';
        if (ends_line &&
            !word_in(encoding_marked_in((Bytes){(const uint8_t *)text.items, text.count}), "utf-16"))
            break;
    }
    const char *data = text_string(&text);
    return (Bytes){(const uint8_t *)data, text.count};
}

static void answer_lines(Cli *cli, Arena *scratch, const char *text) {
    for (size_t length; *text; text += length + (text[length] != 0)) {
        length = strcspn(text, "\n");
        if (strspn(text, " \t") < length)
            puts(pipescope_request(cli->session, arena_substring(scratch, text, length)));
    }
    fflush(stdout); // the caller may wait for each answer
}

static int run(Cli *cli) {
    LIST_EACH (path, cli->operands)
        cli_add_path(cli, *path, (Json){0});
    while (!feof(stdin) && !ferror(stdin)) {
        Arena *scratch = arena_new(cli->arena);
        Bytes bytes = read_on(scratch);
        const char *text = text_decode(scratch, bytes, cli_option(cli, "--encoding"));
        answer_lines(cli, scratch, text ? text : (const char *)bytes.data);
        arena_free(scratch);
    }
    return EXIT_ANALYSED;
}

const Command query_command = {
    .name = "query",
    .operands = "[FILE...]",
    .summary = "Answer JSON requests from standard input, one a line (docs/api.md).",
    .examples = "  echo '{\"query\": \"files\"}' | pipescope query build_out\n",
    .run = run,
};
