#include "cli/runs.h"

#include "base/map.h"

const cJSON *cli_list_runs(Cli *cli, const cJSON *analyze, bool is_analysed) {
    Json request = cli_new_request(cli, "runs");
    json_add_copy(request, "files", json_get(analyze, "files"));
    json_add_copy(request, "setup", json_get(analyze, "setup"));
    json_add_copy(request, "analysis", is_analysed ? json_get(analyze, "analysis") : NULL);
    return cli_ask(cli, request);
}

size_t cli_count_runs(const cJSON *listed) {
    size_t count = 0;
    JSON_EACH (run, json_get(listed, "runs"))
        count += !json_get(run, "is_superseded");
    return count;
}

const char *cli_run_name(Cli *cli, const cJSON *run) {
    const char *id = cli_string(cli, run, "id"), *launch = cli_string(cli, run, "launch_file");
    return *launch ? format_string(cli->arena, "%s with %s", id, launch) : id;
}

Strings cli_unused_files(Cli *cli, const cJSON *listed) {
    Names operands = {0};
    LIST_EACH (operand, cli->operands)
        names_add(cli->arena, &operands, cli_shown_path(cli, *operand));
    Strings causes = {0};
    JSON_EACH (file, json_get(listed, "unused")) {
        const char *path = json_get(file, "path")->valuestring, *kind = json_get(file, "kind")->valuestring;
        bool is_stray = same_word(kind, "unknown") || same_word(kind, "review");
        if (!is_stray || cli_is_named_as_input(path) || names_find(&operands, path) != NONE)
            LIST_ADD(cli->arena, causes, cli_string(cli, file, "message"));
    }
    return causes;
}
