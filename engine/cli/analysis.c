#include "cli/analysis.h"

#include "base/map.h"
#include "cli/runs.h"

#include <stdio.h>
#include <string.h>

enum { MAX_NAMED_UNREAD = 3 };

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

static Json request_for(Cli *cli, const Review *review, ReviewSide side, Strings paths,
                        const char *analysis_id) {
    Json request = cli_new_request(cli, "analyze");
    json_add_string(request, "analysis", analysis_id);
    Json ids = json_add_array(request, "files");
    add_files(cli, review, side, paths, ids);
    Json setup = json_add_object(request, "setup");
    cli_add_setup(cli, setup);
    LIST_EACH (id, cli->array_ids)
        json_add_integer(ids, NULL, *id);
    if (review)
        cli_add_review_setup(cli, review, side, setup);
    return request;
}

Json cli_analyze_request(Cli *cli, Strings paths, const char *analysis_id) {
    return request_for(cli, cli_read_review(cli, paths), SIDE_MAIN, paths, analysis_id);
}

Json cli_review_request(Cli *cli, const Review *review, ReviewSide side, const char *analysis_id) {
    return request_for(cli, review, side, (Strings){0}, analysis_id);
}

void cli_replace_in_setup(Json request, const char *key, const cJSON *value) {
    Json setup = json_object_member(request, "setup");
    cJSON_DetachItemFromObjectCaseSensitive(setup.node, key);
    json_add_copy(setup, key, value);
}

// A folder holds much that is of no use, so only what was named is told of.
static void tell_of_unread_files(Cli *cli, const cJSON *analysis_id) {
    Names operands = {0};
    LIST_EACH (operand, cli->operands)
        names_add(cli->arena, &operands, cli_shown_path(cli, *operand));
    Json request = cli_new_request(cli, "unread_files");
    json_add_copy(request, "analysis", analysis_id);
    size_t count = 0;
    JSON_EACH (file, json_get(cli_ask(cli, request), "files"))
        if (names_find(&operands, json_get(file, "path")->valuestring) != NONE && count++ < MAX_NAMED_UNREAD)
            fprintf(stderr, "pipescope: %s\n", cli_string(cli, file, "message"));
    if (count > MAX_NAMED_UNREAD)
        fprintf(stderr, "pipescope: In all, %zu files were left out.\n", count);
}

// The report itself tells of the other kernels of one file, and of other profiles.
static void tell_of_other_subjects(Cli *cli, const cJSON *analyze, const cJSON *report) {
    const cJSON *setup = json_get(analyze, "setup"), *files = json_get(analyze, "files");
    if (json_get(setup, "subject") || json_get(setup, "kernel") || json_get(report, "host") ||
        json_get(json_get(setup, "launch"), "kernel"))
        return;
    const cJSON *chosen = json_get(report, "subject");
    const char *kind = cli_string(cli, chosen, "kind"), *file = json_get(chosen, "file")->valuestring;
    bool is_only_file = (size_t)cJSON_GetArraySize(files) == 1 + cli->array_ids.count &&
                        strcmp(file, cli_shown_path(cli, cli->operands.items[0])) == 0;
    if (is_only_file || same_word(kind, "measured"))
        return;
    Json request = cli_new_request(cli, "files");
    json_add_copy(request, "files", files);
    const char *own_prefix = format_string(cli->arena, "%s#", file);
    size_t others = 0;
    JSON_EACH (subject, json_get(cli_ask(cli, request), "subjects"))
        others += same_word(cli_string(cli, subject, "kind"), kind) &&
                  !starts_with_word(json_get(subject, "id")->valuestring, own_prefix);
    if (others)
        fprintf(stderr,
                "pipescope: this is %s, and other files hold %zu more. \"pipescope analyze --list\" shows "
                "them, and "
                "--subject chooses one.\n",
                cli_string(cli, chosen, "id"), others);
}

static void tell_of_other_launches(Cli *cli, const cJSON *analyze, const cJSON *report) {
    const cJSON *chosen = json_get(report, "subject"), *listed = cli_list_runs(cli, analyze, true);
    const cJSON *stated = json_get(json_get(analyze, "setup"), "launch");
    JSON_EACH (run, json_get(listed, "runs")) {
        const char *launch = cli_string(cli, run, "launch_file");
        if (*launch && strcmp(cli_string(cli, run, "id"), cli_string(cli, chosen, "id")) == 0 &&
            (stated || strcmp(launch, cli_string(cli, chosen, "launch_file")) != 0))
            fprintf(stderr,
                    "pipescope: %s is another launch of this kernel. --launch chooses one, and \"pipescope "
                    "summary\" runs all.\n",
                    launch);
    }
    JSON_EACH (file, json_get(listed, "unused"))
        if (same_word(cli_string(cli, file, "kind"), "launch"))
            fprintf(stderr, "pipescope: %s\n", cli_string(cli, file, "message"));
}

Report cli_analyze_quietly(Cli *cli, Json request) {
    Report report = {arena_string(cli->arena, cli_send(cli, request))};
    report.tree = json_parse(cli->arena, "answer", report.text);
    return report;
}

Report cli_analyze(Cli *cli, Json request) {
    Report report = cli_analyze_quietly(cli, request);
    tell_of_unread_files(cli, json_get(request.node, "analysis"));
    tell_of_other_subjects(cli, request.node, report.tree);
    if (cli->launch_files)
        tell_of_other_launches(cli, request.node, report.tree);
    return report;
}
