#include "cli/analysis.h"

#include "base/map.h"

#include <stdio.h>

enum { MOST_NAMED_UNREAD = 3 };

static void add_files(Cli *cli, const Review *review, ReviewSide side, Strings paths, Json ids) {
    cli_require_operands(cli);
    cli_follow_progress(cli);
    if (review)
        LIST_EACH (file, review->files[side])
            cli_add_bytes(cli, file->path, file->bytes, ids);
    else
        LIST_EACH (path, paths)
            cli_add_path(cli, *path, ids);
}

void cli_add_operands(Cli *cli, Json ids) {
    add_files(cli, cli_read_review(cli, cli->operands), SIDE_MAIN, cli->operands, ids);
}

static Json request_for(Cli *cli, const Review *review, ReviewSide side, Strings paths, const char *slot) {
    Json request = cli_new_request(cli, "analyze");
    json_add_string(request, "analysis", slot);
    add_files(cli, review, side, paths, json_add_array(request, "files"));
    Json setup = json_add_object(request, "setup");
    cli_add_setup(cli, setup);
    if (review)
        cli_add_review_setup(cli, review, side, setup);
    return request;
}

Json cli_analyze_request(Cli *cli, Strings paths, const char *slot) {
    return request_for(cli, cli_read_review(cli, paths), SIDE_MAIN, paths, slot);
}

Json cli_review_request(Cli *cli, const Review *review, ReviewSide side, const char *slot) {
    return request_for(cli, review, side, (Strings){0}, slot);
}

void cli_replace_in_setup(Json request, const char *key, const cJSON *value) {
    Json setup = json_object_member(request, "setup");
    cJSON_DetachItemFromObjectCaseSensitive(setup.node, key);
    json_add_copy(setup, key, value);
}

// A folder holds much that is of no use, so only what was named is told of.
static void tell_of_unread_files(Cli *cli, const cJSON *slot) {
    Names operands = {0};
    LIST_EACH (operand, cli->operands)
        names_add(cli->arena, &operands, text_as_utf8(cli->arena, *operand));
    Json request = cli_new_request(cli, "unread_files");
    json_add_copy(request, "analysis", slot);
    size_t count = 0;
    JSON_EACH (file, json_get(cli_ask(cli, request), "files"))
        if (names_find(&operands, json_get(file, "path")->valuestring) != NONE && count++ < MOST_NAMED_UNREAD)
            fprintf(stderr, "pipescope: %s\n", cli_string(cli, file, "message"));
    if (count > MOST_NAMED_UNREAD)
        fprintf(stderr, "pipescope: In all, %zu files were left out.\n", count);
}

const char *cli_analyze(Cli *cli, Json request) {
    const char *report = arena_string(cli->arena, cli_send(cli, request));
    tell_of_unread_files(cli, json_get(request.node, "analysis"));
    return report;
}
