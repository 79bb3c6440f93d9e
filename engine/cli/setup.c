#include "cli/setup.h"

const Option SETUP_OPTIONS[] = {
    {"--launch", "FILE", "the kernel's arguments and block count"},
    {"--kernel", "NAME", "which kernel, if the files hold several"},
    {"--chip", "NAME", "such as Ascend910B3"},
    {"--subject", "ID", "what to analyse, by the id that --list prints"},
    {"--setup", "JSON", "any further members of the setup (docs/api.md)"},
    {0},
};

static void add_launch(Cli *cli, const char *path, Json setup) {
    json_add_copy(setup, "launch", json_parse(cli->arena, path, cli_read_text(cli, path)));
    json_add_string(setup, "launch_name", path);
}

Json cli_analyze_request(Cli *cli, Strings paths, const char *slot) {
    if (paths.count == 0)
        fail(cli->arena, "no file was given");
    Json request = cli_new_request(cli, "analyze");
    json_add_string(request, "analysis", slot);
    Json files = json_add_array(request, "files");
    cli_follow_progress(cli);
    LIST_EACH (path, paths)
        cli_add_path(cli, *path, files);
    Json setup = json_add_object(request, "setup");
    json_add_string(setup, "kernel", cli_option(cli, "--kernel"));
    json_add_string(setup, "chip", cli_option(cli, "--chip"));
    json_add_string(setup, "subject", cli_option(cli, "--subject"));
    if (cli_option(cli, "--launch"))
        add_launch(cli, cli_option(cli, "--launch"), setup);
    if (cli_option(cli, "--setup")) {
        const cJSON *members = json_parse(cli->arena, "--setup", cli_option(cli, "--setup"));
        if (!cJSON_IsObject(members))
            fail(cli->arena, "--setup must be a JSON object");
        JSON_EACH (member, members)
            json_add_copy(setup, member->string, member);
    }
    return request;
}
