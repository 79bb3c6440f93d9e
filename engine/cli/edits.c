#include "cli/edits.h"

#include "base/limits.h"
#include "cli/headers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Json edits_of(Json setup) {
    return json_object_member(setup, "edits");
}

static void add_text(Cli *cli, Json setup, const char *option, const char *key) {
    if (cli_option(cli, option))
        json_add_string(edits_of(setup), key, cli_option(cli, option));
}

static void add_pairs(Cli *cli, Json setup, const char *option, const char *key, const char *example) {
    Strings pairs = cli_option_values(cli, option);
    LIST_EACH (pair, pairs) {
        const char *equals = strchr(*pair, '=');
        if (!equals)
            fail(cli->arena, "%s takes a pair such as %s, not \"%s\"", option, example, *pair);
        json_add_string(json_object_member(edits_of(setup), key),
                        arena_substring(cli->arena, *pair, (size_t)(equals - *pair)), equals + 1);
    }
}

static double read_number(Cli *cli, const char *option, const char **at, char stop) {
    char *end;
    double number = strtod(*at, &end);
    if (end == *at || *end != stop)
        fail(cli->arena, "%s cannot take \"%s\"; --help shows its form", option, cli_option(cli, option));
    *at = end + 1;
    return number;
}

static void add_conditions(Cli *cli, Json setup) {
    const char *mhz = cli_option(cli, "--mhz"), *busy = cli_option(cli, "--busy-cores");
    uint64_t blocks;
    if (cli_whole_option(cli, "--blocks", 1, LIMIT_BLOCKS, &blocks))
        add_text(cli, setup, "--blocks", "blocks");
    add_text(cli, setup, "--l2", "l2");
    if (mhz)
        json_add_number(edits_of(setup), "mhz", read_number(cli, "--mhz", &mhz, '\0'));
    if (busy) {
        Json cores = json_add_object(edits_of(setup), "busy_cores");
        json_add_number(cores, "cube", read_number(cli, "--busy-cores", &busy, ','));
        json_add_number(cores, "vector", read_number(cli, "--busy-cores", &busy, '\0'));
    }
}

// The vendor's launch names its tiling file, from its own folder or from the one that msprof was run in.
static const char *tiling_path_of_launch(Cli *cli, Json setup) {
    const char *launch = cli_option(cli, "--launch");
    const cJSON *first = json_first_child(json_get(json_get(setup.node, "launch"), "test_cases"));
    JSON_EACH (parameter, json_get(first, "param_desc")) {
        const char *path = cJSON_GetStringValue(json_get(parameter, "tiling_data_path"));
        if (!path)
            continue;
        int folder = (int)(base_name(launch) - launch);
        const char *const places[] = {format_string(cli->arena, "%.*s%s", folder, launch, path), path,
                                      format_string(cli->arena, "%.*s%s", folder, launch, base_name(path))};
        for (size_t i = 0; i < COUNT_OF(places); i++)
            if (access(places[i], R_OK) == 0)
                return places[i];
    }
    return NULL;
}

// A choice that a review made among its own structs does not hold for other headers.
static void add_struct(Cli *cli, Json setup) {
    Strings headers = cli_option_values(cli, "--struct");
    const char *type = cli_option(cli, "--struct-type");
    if (headers.count) {
        json_add_string(edits_of(setup), "struct", cli_read_headers(cli, headers));
        json_add_string(edits_of(setup), "struct_name", cli_shown_path(cli, headers.items[0]));
    }
    if (headers.count || type)
        json_add_string(edits_of(setup), "struct_type", type ? type : "");
}

void cli_add_edits(Cli *cli, Json setup) {
    const char *tiling = cli_option(cli, "--tiling");
    tiling = tiling ? tiling : tiling_path_of_launch(cli, setup);
    if (tiling) {
        json_add_string(edits_of(setup), "tiling", bytes_to_hex(cli->arena, cli_read_file(cli, tiling)));
        json_add_string(edits_of(setup), "tiling_name", cli_shown_path(cli, tiling));
    }
    add_struct(cli, setup);
    add_text(cli, setup, "--matmul", "matmul");
    add_pairs(cli, setup, "--set", "values", "tiling+4=8");
    add_pairs(cli, setup, "--branch", "branches", "0x1a4=taken");
    add_conditions(cli, setup);
}

void cli_write_launch(Cli *cli) {
    const char *path = cli_option(cli, "--write-launch");
    if (!path)
        return;
    const cJSON *launch = json_get(cli_ask(cli, cli_new_request(cli, "launch")), "launch");
    cli_write_json(cli, path, launch);
}
