#include "cli/tensors.h"

#include "tensor/array.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool looks_like_shape(const char *text) {
    const char *sizes = starts_with_word(text, "torch.Size") ? text + strlen("torch.Size") : text;
    return !strpbrk(sizes, "./\\") && !((*sizes | ' ') >= 'a' && (*sizes | ' ') <= 'z');
}

// A word that is no type and no file is taken as a misspelt type, unless a file must follow.
static TensorOption read_tensor_option(Cli *cli, const char *name, const char *text, bool needs_file) {
    TensorOption tensor = {name};
    const char *part = arena_substring(cli->arena, text, strcspn(text, ":"));
    bool is_last = !text[strlen(part)];
    if (strchr(text, '.') && access(text, F_OK) == 0)
        return (TensorOption){name, .file = text};
    if (!(is_last && needs_file) &&
        (type_find(part) || (!looks_like_shape(part) && !strpbrk(part, "./\\") && access(text, F_OK) != 0))) {
        tensor.dtype = part;
        if (is_last)
            return tensor;
        text += strlen(part) + 1;
        part = arena_substring(cli->arena, text, strcspn(text, ":"));
        is_last = !text[strlen(part)];
    }
    if (!(is_last && needs_file) && looks_like_shape(part)) {
        tensor.shape = part;
        if (is_last)
            return tensor;
        text += strlen(part) + 1;
    }
    tensor.file = text;
    return tensor;
}

TensorOptions cli_tensor_options(Cli *cli, const char *option) {
    bool needs_file = same_word(option, "--output") || same_word(option, "--expect");
    Strings pairs = cli_option_values(cli, option);
    TensorOptions tensors = {0};
    LIST_EACH (pair, pairs) {
        const char *equals = strchr(*pair, '=');
        if (!equals || equals == *pair || !equals[1])
            fail(cli->arena, "%s takes a pair such as %s, not \"%s\"", option,
                 needs_file ? "z=z.npy" : "x=float16:8x2048", *pair);
        LIST_ADD(cli->arena, tensors,
                 read_tensor_option(cli, arena_substring(cli->arena, *pair, (size_t)(equals - *pair)),
                                    equals + 1, needs_file));
    }
    return tensors;
}

Json cli_add_tensor(TensorOptions all, const TensorOption *tensor, Json side) {
    size_t count = 0;
    LIST_EACH (other, all)
        count += strcmp(other->name, tensor->name) == 0;
    cJSON *list = cJSON_GetObjectItemCaseSensitive(side.node, tensor->name);
    Json json =
        count == 1
            ? json_add_object(side, tensor->name)
            : json_add_object(list ? (Json){side.arena, list} : json_add_array(side, tensor->name), NULL);
    json_add_string(json, "dtype", tensor->dtype);
    json_add_string(json, "shape", tensor->shape);
    return json;
}

bool cli_computes_values(Cli *cli) {
    static const char *const ASKING[] = {"--seed", "--range", "--expect", "--rtol", "--atol", "--saturate"};
    bool computes = same_word(cli->command->name, "run");
    for (size_t i = 0; i < COUNT_OF(ASKING); i++)
        computes |= cli_option_values(cli, ASKING[i]).count > 0;
    TensorOptions inputs = cli_tensor_options(cli, "--input");
    LIST_EACH (input, inputs)
        computes |= input->file != NULL;
    return computes;
}

// The session borrows the bytes, which last as long as the command.
static const char *add_array(Cli *cli, const char *file) {
    const char *path = cli_shown_path(cli, file);
    LIST_EACH (added, cli->array_paths)
        if (strcmp(*added, path) == 0)
            return path;
    Bytes bytes = cli_map_file(cli, file);
    if (ends_with_word(file, ".npy") && !npy_is_start_of(bytes))
        fail(cli->arena, "%s is named as a .npy file, but does not start as one", path);
    if (MATCHES_ANY(ends_with_word, file, ".npz", ".pt", ".pth", ".pkl", ".safetensors"))
        fail(cli->arena, "%s is not read. Save each tensor with numpy.save, or as raw bytes", path);
    const char *answer = pipescope_add_array(cli->session, path, NULL, NULL, bytes.data, bytes.size, true);
    cli_fail_if_refused(cli, answer);
    const cJSON *entry = json_first_child(json_get(json_parse(cli->arena, "answer", answer), "files"));
    LIST_ADD(cli->arena, cli->array_ids, (uint32_t)cli_number(entry, "id"));
    LIST_ADD(cli->arena, cli->array_paths, path);
    return path;
}

static void add_tensors(Cli *cli, const char *option, Json data, const char *key) {
    TensorOptions tensors = cli_tensor_options(cli, option);
    LIST_EACH (tensor, tensors) {
        Json json = cli_add_tensor(tensors, tensor, json_object_member(data, key));
        if (tensor->file && !same_word(option, "--output"))
            json_add_string(json, "file", add_array(cli, tensor->file));
    }
}

// "x=-1:1"
static void add_range(Cli *cli, const char *pair, Json data) {
    const char *equals = strchr(pair, '=');
    char *colon = NULL, *end = NULL;
    double low = equals ? strtod(equals + 1, &colon) : 0;
    double high = colon && colon != equals + 1 && *colon == ':' ? strtod(colon + 1, &end) : 0;
    if (!end || end == colon + 1 || *end || !isfinite(low) || !isfinite(high))
        fail(cli->arena, "%s takes a pair such as %s, not \"%s\"", "--range", "indices=0:512", pair);
    Json inputs = json_object_member(data, "inputs");
    const char *name = arena_substring(cli->arena, pair, (size_t)(equals - pair));
    cJSON *given = cJSON_GetObjectItemCaseSensitive(inputs.node, name);
    given = given ? given : json_add_object(inputs, name).node;
    for (cJSON *item = cJSON_IsArray(given) ? given->child : given; item;
         item = item == given ? NULL : item->next) {
        json_add_number((Json){cli->arena, item}, "low", low);
        json_add_number((Json){cli->arena, item}, "high", high);
    }
}

static void add_tolerance(Cli *cli, const char *option, Json data) {
    const char *text = cli_option(cli, option);
    char *end;
    if (!text)
        return;
    double tolerance = strtod(text, &end);
    if (end == text || *end || !isfinite(tolerance) || tolerance < 0)
        fail(cli->arena, "%s takes a number from 0, such as 1e-3, not \"%s\"", option, text);
    json_add_number(data, option + strlen("--"), tolerance);
}

void cli_add_data(Cli *cli, Json setup) {
    Json data = json_add_object(setup, "data");
    Strings ranges = cli_option_values(cli, "--range");
    uint64_t seed;
    add_tensors(cli, "--input", data, "inputs");
    add_tensors(cli, "--output", data, "outputs");
    add_tensors(cli, "--expect", data, "expect");
    LIST_EACH (range, ranges)
        add_range(cli, *range, data);
    if (cli_whole_option(cli, "--seed", 0, UINT32_MAX, &seed))
        json_add_integer(data, "seed", (int64_t)seed);
    add_tolerance(cli, "--rtol", data);
    add_tolerance(cli, "--atol", data);
    if (cli_option(cli, "--saturate"))
        json_add_bool(data, "saturate", true);
}

static Bytes column_of(Cli *cli, const cJSON *answer, const char *name) {
    Bytes bytes;
    size_t index = (size_t)cli_number(json_get(json_get(answer, "columns"), name), "index");
    bytes.data = pipescope_column(cli->session, index, &bytes.size);
    return bytes;
}

void cli_write_outputs(Cli *cli) {
    TensorOptions outputs = cli_tensor_options(cli, "--output");
    LIST_EACH (output, outputs) {
        int64_t place = 0;
        for (const TensorOption *earlier = outputs.items; earlier < output; earlier++)
            place += strcmp(earlier->name, output->name) == 0;
        Json request = cli_new_request(cli, "tensor");
        json_add_string(request, "name", output->name);
        json_add_integer(request, "place", place);
        json_add_string(request, "columns", "binary");
        const cJSON *answer = cli_ask(cli, request);
        bool is_npy = ends_with_word(output->file, ".npy");
        if (is_npy && !cJSON_IsTrue(json_get(answer, "is_typed")))
            fprintf(stderr,
                    "pipescope: nothing gives %s a dtype, so %s holds its bytes. --output "
                    "%s=DTYPE:SHAPE:FILE gives one.\n",
                    cli_printable(cli, output->name), cli_printable(cli, output->file),
                    cli_printable(cli, output->name));
        cli_write_parts(cli, output->file, is_npy ? column_of(cli, answer, "npy_header") : (Bytes){0},
                        column_of(cli, answer, "elements"));
    }
}
