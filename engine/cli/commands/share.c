#include "base/i18n.h"
#include "cli/analysis.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAMED = 10 };

static void add_comments(Cli *cli, Json comments) {
    Strings texts = cli_option_values(cli, "--comment");
    LIST_EACH (text, texts) {
        Json comment = json_add_object(comments, NULL);
        size_t digits = starts_with_word(*text, "0x") ? strspn(*text + 2, "0123456789abcdefABCDEF") : 0;
        uint64_t address;
        bool is_pinned = digits && (*text)[2 + digits] == ':' &&
                         parse_integer(arena_substring(cli->arena, *text, 2 + digits), &address);
        const char *words = is_pinned ? *text + 3 + digits : *text;
        json_add_string(comment, "text", words + strspn(words, " "));
        if (is_pinned)
            json_add_hex(json_add_object(comment, "pin"), "address", address);
    }
}

// A review that is shared again, as a file or with another base, keeps what its author wrote and looked at.
static void add_review(Cli *cli, const Review *review, Json request, Json comments) {
    for (ReviewSide side = 0; side < SIDE_COUNT; side++)
        if (review->files[side].count && (side == SIDE_MAIN || !cli_option(cli, "--baseline"))) {
            cli_analyze(cli, cli_review_request(cli, review, side, review_side_name(side)));
            json_add_string(request, review_side_name(side), review_side_name(side));
        }
    json_add_copy(request, "view", json_get(review->document, "view"));
    if (!cli_option(cli, "--title"))
        json_add_copy(request, "title", json_get(review->document, "title"));
    JSON_EACH (comment, json_get(review->document, "comments"))
        json_add_copy(comments, NULL, comment);
}

static void add_files(Cli *cli, Json request) {
    cli_analyze(cli, cli_analyze_request(cli, cli->operands, "main"));
    json_add_string(request, "main", "main");
}

static void add_baseline(Cli *cli, Strings paths, Json request) {
    cli_analyze(cli, cli_analyze_request(cli, paths, "baseline"));
    json_add_string(request, "baseline", "baseline");
    if (!json_get(request.node, "view"))
        json_add_string(json_add_object(request, "view"), "tab", "compare");
}

static void tell_about_link(Cli *cli, const cJSON *made, size_t length) {
    Arena *arena = cli->arena;
    const char *limit = cli_string(cli, made, "too_long_for"), *count = grouped(arena, length);
    fprintf(
        stderr, "%s\n",
        cJSON_IsTrue(json_get(json_get(made, "main"), "has_code"))
            ? say(arena, "The link has %s characters, and contains the kernel's code.", count)
            : say(arena, "The link has %s characters, and contains the files that were analysed.", count));
    if (*limit)
        fprintf(stderr, "%s\n",
                strcmp(limit, "chat") == 0
                    ? say(arena, "Chat programs may cut it short. -o NAME.pipescope writes a file instead.")
                    : say(arena, "That is too long for a browser. -o NAME.pipescope writes a file instead."));
}

static void tell_of_exposed(Cli *cli, const cJSON *made, bool are_paths, const char *heading) {
    size_t count = 0;
    JSON_EACH (entry, json_get(made, "exposed")) {
        if ((bool)cJSON_IsTrue(json_get(entry, "is_path")) != are_paths)
            continue;
        if (count == 0)
            fprintf(stderr, "pipescope: %s\n", heading);
        if (count++ < MAX_NAMED)
            fprintf(stderr, "  %s: %s\n", cli_string(cli, entry, "file"), cli_string(cli, entry, "text"));
    }
    if (count > MAX_NAMED)
        fprintf(stderr, "  %s\n",
                say(cli->arena, "Not shown: %s more.", grouped(cli->arena, count - MAX_NAMED)));
}

static int run(Cli *cli) {
    const char *output = cli_option(cli, "-o"), *page = cli_option(cli, "--page"),
               *base = cli_option(cli, "--base");
    if (output && ends_with_word(output, ".html") && !page)
        fail(cli->arena, "%s needs the page to put the review in: add --page index.html", output);
    Json request = cli_new_request(cli, "review_make"), comments = json_add_array(request, "comments");
    const Review *review = cli_read_review(cli, cli->operands);
    if (review)
        add_review(cli, review, request, comments);
    else
        add_files(cli, request);
    if (cli_option(cli, "--baseline"))
        add_baseline(cli, cli_option_values(cli, "--baseline"), request);
    add_comments(cli, comments);
    json_add_string(request, "title", cli_option(cli, "--title"));
    json_add_string(request, "base", base ? base : getenv("PIPESCOPE_BASE"));
    json_add_bool(request, "with_source", cli_option(cli, "--with-source"));
    json_add_bool(request, "with_tensors", cli_option(cli, "--with-tensors"));
    json_add_string(request, "page", page ? cli_read_text(cli, page) : NULL);
    json_add_string(request, "page_name", page);
    const cJSON *made = cli_ask(cli, request);
    tell_of_exposed(cli, made, true,
                    say(cli->arena, "The review holds these local paths, which are in the kernel's constant "
                                    "data or settings and cannot be removed:"));
    tell_of_exposed(cli, made, false,
                    say(cli->arena, "The review holds this text, which is in the kernel's constant data:"));
    const char *text = json_required_string(cli->arena, "answer", made,
                                            page     ? "page"
                                            : output ? "file"
                                                     : "link");
    if (output || page) {
        cli_write_text(cli, output, text);
    } else {
        tell_about_link(cli, made, strlen(text));
        puts(text);
    }
    return EXIT_ANALYSED;
}

static const Option OPTIONS[] = {
    {"--title", "TEXT", "the review's title"},
    {"--comment", "TEXT", "may be repeated; \"0x1c: words\" pins it to that instruction"},
    {"--baseline", "FILE", "an earlier version to compare with; may be repeated"},
    {"--with-source", NULL, "keep source text, debug information and its paths"},
    {"--with-tensors", NULL, "carry the inputs and the expected arrays too"},
    {"--base", "URL", "where the page is hosted; by default $PIPESCOPE_BASE"},
    {"-o", "FILE", "write a review file, not a link"},
    {"--page", "FILE", "write a copy of this index.html that opens the review by itself"},
    {0},
};

const Command share_command = {
    .name = "share",
    .operands = "FILE... [OPTIONS]",
    .summary = "Print a link that opens this analysis in the page. Nothing is uploaded.",
    .options = OPTIONS,
    .shared_options = SETUP_OPTIONS,
    .examples = "  pipescope share add.o --launch add.launch.json --comment \"0x1c4: why this barrier?\"\n"
                "  pipescope share new.o --baseline old.o -o change.pipescope\n",
    .run = run,
};
