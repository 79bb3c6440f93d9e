// --input, --output-shape, --values and --attr.
#include "cli/setup.h"
#include "cli/tensors.h"

#include <string.h>

typedef struct {
    const char *name, *value;
} NamedValue;

static NamedValue split_pair(Cli *cli, const char *option, const char *pair, const char *example) {
    const char *equals = strchr(pair, '=');
    if (!equals || equals == pair)
        fail(cli->arena, "%s takes a pair such as %s, not \"%s\"", option, example, pair);
    return (NamedValue){arena_substring(cli->arena, pair, (size_t)(equals - pair)), equals + 1};
}

static Json member_of_shapes(Json setup, const char *key) {
    return json_object_member(json_object_member(setup, "shapes"), key);
}

static void add_tensors(Cli *cli, Json setup, const char *option, const char *key) {
    TensorOptions tensors = cli_tensor_options(cli, option);
    LIST_EACH (tensor, tensors) {
        if (tensor->file)
            fail(cli->arena, "%s takes a pair such as %s, not \"%s\"", option, "z=float16:8x2048",
                 tensor->file);
        cli_add_tensor(tensors, tensor, member_of_shapes(setup, key));
    }
}

void cli_add_shapes(Cli *cli, Json setup) {
    if (cli_computes_values(cli))
        cli_add_data(cli, setup);
    else
        add_tensors(cli, setup, "--input", "inputs");
    add_tensors(cli, setup, "--output-shape", "outputs");
    Strings values = cli_option_values(cli, "--values"), attributes = cli_option_values(cli, "--attr");
    LIST_EACH (pair, values) {
        NamedValue given = split_pair(cli, "--values", *pair, "paddings=1,1,2,2");
        const char *list = *given.value == '[' ? given.value : format_string(cli->arena, "[%s]", given.value);
        json_add_copy(json_object_member(member_of_shapes(setup, "inputs"), given.name), "values",
                      json_parse(cli->arena, "--values", list));
    }
    LIST_EACH (pair, attributes) {
        NamedValue given = split_pair(cli, "--attr", *pair, "axis=-1");
        json_add_string(member_of_shapes(setup, "attrs"), given.name, given.value);
    }
}
