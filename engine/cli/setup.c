#include "cli/setup.h"

#include "cli/edits.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const Option SETUP_OPTIONS[] = {
    {"--launch", "FILE", "the kernel's arguments and block count"},
    {"--op", "NAME", "which operator, if the package holds several"},
    {"--input", "NAME=DTYPE:SHAPE",
     "an input, such as x=float16:8x2048, or x=x.npy to compute values; may be repeated"},
    {"--expect", "NAME=FILE", "what an output should hold, as .npy or raw bytes; may be repeated"},
    {"--rtol", "R", "the relative error that a value may have"},
    {"--atol", "A", "the absolute error that it may have as well"},
    {"--seed", "N", "compute values, on random inputs where no file is given"},
    {"--range", "NAME=LOW:HIGH", "the range of a random input; may be repeated"},
    {"--saturate", NULL, "16-bit floats start out saturating, and not as IEEE's"},
    {"--attr", "NAME=VALUE", "an attribute of the operator; may be repeated"},
    {"--output-shape", "NAME=DTYPE:SHAPE", "an output, where it is not inferred rightly; may be repeated"},
    {"--values", "NAME=LIST", "the contents of an input that the tiling function reads; may be repeated"},
    {"--kernel", "NAME", "which kernel, if the files hold several"},
    {"--chip", "NAME", "such as Ascend910B3"},
    {"--blocks", "N", "how many blocks to launch"},
    {"--set", "FIELD=VALUE", "set a field, by its name or as tiling+4; may be repeated"},
    {"--struct", "FILE", "a header with the tiling struct, which names the fields; may be repeated"},
    {"--struct-type", "NAME", "which struct of the header, if it does not say"},
    {"--tiling", "FILE", "the tiling data, such as a tiling.bin"},
    {"--matmul", "MxNxK", "fill the Matmul API's TCubeTiling from these sizes"},
    {"--branch", "ADDRESS=WAY", "send a branch on tensor contents one way: taken or not-taken"},
    {"--l2", "STATE", "cold (the default), or warm if the data is in the L2 cache already"},
    {"--mhz", "N", "the clock, if it is not the chip's own"},
    {"--busy-cores", "CUBE,VECTOR", "how many cores share the chip's bandwidth"},
    {"--constants", "SET", "board (the default), simulator, or a JSON file of overrides"},
    {"--constant", "NAME=VALUE", "override one timing constant; may be repeated"},
    {"--instruction-limit", "N", "stop a launch after so many instructions"},
    {"--step", NULL, "execute and time every trip and block, however many are alike"},
    {"--subject", "ID", "what to analyse, by the id that --list prints"},
    {"--launch-group", "N", "which group of a profiled operator's launches"},
    {"--setup", "JSON", "any further members of the setup (docs/api.md)"},
    {0},
};

static void add_launch(Cli *cli, const char *path, Json setup) {
    json_add_copy(setup, "launch", cli_read_json(cli, path));
    json_add_string(setup, "launch_name", cli_shown_path(cli, path));
}

static void add_override(Cli *cli, const char *override, Json constants) {
    const char *equals = strchr(override, '=');
    char *end = NULL;
    double value = equals ? strtod(equals + 1, &end) : 0;
    if (!equals || end == equals + 1 || *end)
        fail(cli->arena, "--constant takes NAME=NUMBER, not \"%s\"", override);
    json_add_number(constants, arena_substring(cli->arena, override, (size_t)(equals - override)), value);
}

void cli_add_constants(Cli *cli, Json setup) {
    const char *set = cli_option(cli, "--constants");
    Strings overrides = cli_option_values(cli, "--constant");
    if (!set && !overrides.count)
        return;
    Json overridden = json_new_object(cli->arena), constants = json_add_object(setup, "constants");
    LIST_EACH (override, overrides)
        add_override(cli, *override, overridden);
    const cJSON *in_file = NULL;
    if (!set || same_word(set, "board") || same_word(set, "simulator"))
        json_add_string(constants, "set", set);
    else if (strcmp(set, "-") != 0 && access(set, F_OK) != 0)
        fail(cli->arena, "--constants takes board, simulator or a JSON file, and there is no file %s", set);
    else
        in_file = cli_read_json(cli, set);
    JSON_EACH (member, in_file)
        if (!member->string || !json_get(overridden.node, member->string))
            json_add_copy(constants, member->string ? member->string : "", member);
    JSON_EACH (member, overridden.node)
        json_add_copy(constants, member->string, member);
}

void cli_add_setup(Cli *cli, Json setup) {
    uint64_t limit, group;
    const char *op = cli_option(cli, "--op"), *kernel = cli_option(cli, "--kernel");
    if (op && kernel)
        fail(cli->arena, "choose one of --op and --kernel: an operator's tiling function picks its kernel");
    json_add_string(setup, "kernel", op ? op : kernel);
    json_add_string(setup, "chip", cli_option(cli, "--chip"));
    json_add_string(setup, "subject", cli_option(cli, "--subject"));
    if (cli_whole_option(cli, "--instruction-limit", 1, UINT32_MAX, &limit))
        json_add_integer(setup, "instruction_limit", (int64_t)limit);
    if (cli_option(cli, "--step"))
        json_add_string(setup, "folding", "off");
    if (cli_whole_option(cli, "--launch-group", 1, UINT32_MAX, &group))
        json_add_integer(setup, "launch_group", (int64_t)group);
    cli_add_constants(cli, setup);
    if (cli_option(cli, "--launch"))
        add_launch(cli, cli_option(cli, "--launch"), setup);
    cli_add_shapes(cli, setup);
    cli_add_edits(cli, setup);
    if (cli_option(cli, "--setup")) {
        const cJSON *members = json_parse(cli->arena, "--setup", cli_option(cli, "--setup"));
        if (!cJSON_IsObject(members))
            fail(cli->arena, "--setup must be a JSON object");
        JSON_EACH (member, members)
            json_add_copy(setup, member->string, member);
    }
}
