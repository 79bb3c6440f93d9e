// --input, --output-shape, --values and --attr.
#include "cli/setup.h"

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

// "float16:8x2048", or either part alone.
static void add_tensor(Cli *cli, const char *text, Json tensor) {
    const char *colon = strchr(text, ':');
    bool starts_with_type = (*text | ' ') >= 'a' && (*text | ' ') <= 'z';
    if (colon || starts_with_type)
        json_add_string(tensor, "dtype", arena_substring(cli->arena, text, strcspn(text, ":")));
    if (colon || !starts_with_type)
        json_add_string(tensor, "shape", colon ? colon + 1 : text);
}

// A name that is given several times is a dynamic input.
static void add_tensors(Cli *cli, Json setup, const char *option, const char *key) {
    Strings pairs = cli_option_values(cli, option);
    LIST(NamedValue) tensors = {0};
    LIST_EACH (pair, pairs)
        LIST_ADD(cli->arena, tensors, split_pair(cli, option, *pair, "x=float16:8x2048"));
    LIST_EACH (tensor, tensors) {
        Json side = member_of_shapes(setup, key);
        if (cJSON_GetObjectItemCaseSensitive(side.node, tensor->name))
            continue;
        size_t count = 0;
        LIST_EACH (other, tensors)
            count += strcmp(other->name, tensor->name) == 0;
        Json list = count > 1 ? json_add_array(side, tensor->name) : side;
        LIST_EACH (other, tensors)
            if (strcmp(other->name, tensor->name) == 0)
                add_tensor(cli, other->value, json_add_object(list, count > 1 ? NULL : tensor->name));
    }
}

void cli_add_shapes(Cli *cli, Json setup) {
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
