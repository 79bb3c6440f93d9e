#include "cli/comparison.h"

#include "cli/runs.h"

#include <string.h>

static const char *const ANALYSIS_IDS[SIDES] = {"old", "new"};

typedef LIST(const cJSON *) Runs;

// From the surest likeness to the loosest.
typedef enum { BY_PATHS, BY_NAME_AND_LAUNCH, BY_NAME, LIKENESSES } Likeness;

static const char *below_operand(Cli *cli, size_t side, const char *path) {
    const char *operand = cli_shown_path(cli, cli->operands.items[MIN(side, cli->operands.count - 1)]);
    path += starts_with_word(path, operand) ? strlen(operand) : 0;
    return path + strspn(path, "/");
}

static const char *key_of(Cli *cli, const cJSON *run, size_t side, Likeness likeness) {
    const char *id = json_get(run, "id")->valuestring, *launch = cli_string(cli, run, "launch_file");
    if (likeness == BY_PATHS)
        return format_string(cli->arena, "%s %s", below_operand(cli, side, id),
                             below_operand(cli, side, launch));
    return format_string(cli->arena, "%s %s", strrchr(id, '#'), likeness == BY_NAME ? "" : base_name(launch));
}

static Json request_of(Cli *cli, const cJSON *run, size_t side) {
    const cJSON *listed = json_get(run, "request");
    Json request = cli_new_request(cli, "analyze"), setup = json_add_object(request, "setup");
    json_add_string(request, "analysis", ANALYSIS_IDS[side]);
    json_add_copy(request, "files", json_get(listed, "files"));
    JSON_EACH (member, json_get(listed, "setup"))
        json_add_copy(setup, member->string, member);
    return request;
}

// Those that it pairs become NULL.
static void pair_by(Cli *cli, Runs runs[SIDES], Likeness likeness, Pairs *pairs) {
    Strings new_keys = {0};
    LIST_EACH (new, runs[NEW_ONE])
        LIST_ADD(cli->arena, new_keys, *new ? key_of(cli, *new, NEW_ONE, likeness) : NULL);
    LIST_EACH (old, runs[OLD]) {
        const char *key = *old ? key_of(cli, *old, OLD, likeness) : NULL;
        for (size_t i = 0; *old && i < new_keys.count; i++) {
            const cJSON **new = &runs[NEW_ONE].items[i];
            if (!*new || strcmp(key, new_keys.items[i]) != 0)
                continue;
            LIST_ADD(cli->arena, *pairs,
                     (Pair){{request_of(cli, *old, OLD), request_of(cli, *new, NEW_ONE)},
                            cli_run_name(cli, *new)});
            *old = *new = NULL;
        }
    }
}

Pairs cli_pair_runs(Cli *cli, const cJSON *const listed[SIDES], Strings *unpaired) {
    Runs runs[SIDES] = {0};
    for (size_t side = 0; side < SIDES; side++)
        JSON_EACH (run, json_get(listed[side], "runs"))
            if (!json_get(run, "is_superseded"))
                LIST_ADD(cli->arena, runs[side], run);
    Pairs pairs = {0};
    for (Likeness likeness = 0; likeness < LIKENESSES; likeness++)
        pair_by(cli, runs, likeness, &pairs);
    for (size_t side = 0; side < SIDES; side++)
        LIST_EACH (run, runs[side])
            if (*run)
                LIST_ADD(cli->arena, *unpaired, cli_run_name(cli, *run));
    return pairs;
}

static const cJSON *launch_answer(Cli *cli, size_t side) {
    Json request = cli_new_request(cli, "launch");
    json_add_string(request, "analysis", ANALYSIS_IDS[side]);
    return cli_ask(cli, request);
}

// The taker keeps what its own files stated, and what belongs to its code.
static const cJSON *shared_launch(Cli *cli, const cJSON *giver, const cJSON *taker, bool shares_chip) {
    Json launch = json_new_object(cli->arena);
    bool keeps_blocks = !json_get(taker, "blocks_assumed");
    JSON_EACH (member, taker) {
        const char *key = member->string;
        bool is_of_arguments = same_word(key, "args") || same_word(key, "partial");
        if (!is_of_arguments && (keeps_blocks || !starts_with_word(key, "blocks")))
            json_add_copy(launch, key, member);
    }
    JSON_EACH (member, giver) {
        const char *key = member->string;
        bool is_own = same_word(key, "branches") || same_word(key, "entry") ||
                      (same_word(key, "chip") && !shares_chip) ||
                      (keeps_blocks && starts_with_word(key, "blocks"));
        if (!is_own && !json_get(launch.node, key))
            json_add_copy(launch, key, member);
    }
    return launch.node;
}

void cli_share_arguments(Cli *cli, Pair pair, const cJSON *const reports[SIDES]) {
    const cJSON *answers[SIDES];
    for (size_t side = 0; side < SIDES; side++) {
        if (!json_get(reports[side], "code") || !json_get(json_get(reports[side], "run"), "blocks") ||
            !same_word(cli_string(cli, json_get(reports[side], "subject"), "kind"), "kernel"))
            return;
        answers[side] = launch_answer(cli, side);
    }
    size_t taker = json_get(answers[NEW_ONE], "found") ? NEW_ONE : OLD;
    const cJSON *own = json_get(answers[taker], "found"), *found = json_get(answers[!taker], "found");
    const cJSON *given = found ? found : json_get(answers[!taker], "launch");
    bool has_own_option = cli_option(cli, format_string(cli->arena, "--%s-launch", ANALYSIS_IDS[!taker]));
    if (!own || has_own_option)
        return;
    bool shares_chip = !json_get(json_get(pair.requests[!taker].node, "setup"), "chip") &&
                       same_word(cli_string(cli, json_get(reports[OLD], "code"), "family"),
                                 cli_string(cli, json_get(reports[NEW_ONE], "code"), "family"));
    cli_replace_in_setup(pair.requests[taker], "launch", shared_launch(cli, given, own, shares_chip));
    // If it refuses them, its first analysis stays, and the comparison says that the arguments differ.
    pipescope_request(cli->session, json_print(cli->arena, pair.requests[taker].node, false));
    cli_clear_progress(cli);
}
