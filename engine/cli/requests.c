#include "cli/cli.h"

#include <string.h>

Json cli_new_request(Cli *cli, const char *query) {
    Json request = json_new_object(cli->arena);
    json_add_string(request, "query", query);
    return request;
}

void cli_fail_if_refused(Cli *cli, const char *answer) {
    static const char REFUSAL[] = "{\"failed\":";
    if (strncmp(answer, REFUSAL, sizeof REFUSAL - 1) != 0)
        return;
    const cJSON *refusal = json_parse(cli->arena, "answer", answer);
    fail_as(cli->arena, json_get(refusal, "is_foreign") ? FAILURE_FOREIGN : FAILURE_INPUT, "%s",
            json_required_string(cli->arena, "answer", refusal, "error"));
}

const char *cli_send(Cli *cli, Json request) {
    const char *answer = pipescope_request(cli->session, json_print(cli->arena, request.node, false));
    cli_clear_progress(cli);
    cli_fail_if_refused(cli, answer);
    return answer;
}

const cJSON *cli_ask(Cli *cli, Json request) {
    return json_parse(cli->arena, "answer", cli_send(cli, request));
}
