// Reads the launch of `msprof op simulator --config`. Each entry of "param_desc" is one pointer argument.
#include "base/failure.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "run/launch.h"

#include <inttypes.h>

typedef struct {
    const char *name;
    TensorRole role;
} ParameterType;

// In the order in which the launcher passes them, whatever their order in the file.
static const ParameterType PARAMETER_TYPES[] = {{"fftsAddr", ROLE_WORKSPACE},
                                                {"input", ROLE_INPUT},
                                                {"output", ROLE_OUTPUT},
                                                {"workspace", ROLE_WORKSPACE},
                                                {"tiling", ROLE_UNKNOWN}};

static const ParameterType *parameter_type(Arena *arena, const char *where, const cJSON *parameter) {
    const char *type = json_required_string(arena, where, parameter, "param_type");
    for (size_t i = 0; i < COUNT_OF(PARAMETER_TYPES); i++)
        if (same_word(type, PARAMETER_TYPES[i].name))
            return &PARAMETER_TYPES[i];
    fail(arena, "%s: \"param_type\" must be input, output, workspace, tiling or fftsAddr, not \"%s\"", where,
         type);
}

// The kernel runs the same without a type or a shape, so one that cannot be read is only left unknown.
static void describe_tensor(Tensor *tensor, TensorRole role, const cJSON *parameter) {
    const char *type = cJSON_GetStringValue(json_get(parameter, "type"));
    tensor->role = role;
    tensor->type = type ? type_find(type) : TYPE_NONE;
    shape_from_json(json_get(parameter, "shape"), &tensor->shape);
}

static void read_parameter(Arena *arena, Launch *launch, Names *names, const char *where,
                           const cJSON *parameter) {
    uint32_t offset = (uint32_t)launch->areas.items[ARGUMENT_BLOCK].bytes.count;
    const ParameterType *type = parameter_type(arena, where, parameter);
    const char *name = type->name;
    // This is how an optional input is left out.
    if (same_word(json_string_or(arena, where, parameter, "data_path", ""), "null")) {
        const uint8_t null[sizeof(uint64_t)] = {0};
        launch_put(arena, &launch->areas.items[ARGUMENT_BLOCK], offset, (Bytes){null, sizeof null}, false);
        return;
    }
    if (same_word(name, "tiling"))
        launch->tiling_file = json_required_string(arena, where, parameter, "tiling_data_path");
    else
        name = json_string_or(arena, where, parameter, "name", name);
    if (names_find(names, name) != NONE)
        name = format_string(arena, "%s#%u", name, offset / 8);
    names_add(arena, names, name);
    uint32_t target = launch_add_area(arena, launch, name);
    describe_tensor(&launch->areas.items[target].tensor, type->role, parameter);
    launch_put_pointer(arena, &launch->areas.items[ARGUMENT_BLOCK], offset, target);
}

static void read_parameters(Arena *arena, Launch *launch, const cJSON *parameters) {
    Names names = {0};
    for (size_t i = 0; i < COUNT_OF(PARAMETER_TYPES); i++) {
        unsigned index = 0;
        JSON_EACH (parameter, parameters) {
            const char *where = format_string(arena, "%s: param_desc[%u]", launch->name, index++);
            if (parameter_type(arena, where, parameter) == &PARAMETER_TYPES[i])
                read_parameter(arena, launch, &names, where, parameter);
        }
    }
}

bool launch_is_of_msprof(const cJSON *json) {
    return json_get(json, "test_cases") != NULL;
}

Launch *launch_from_msprof(Arena *arena, const char *name, const cJSON *json) {
    Launch *launch = launch_new(arena);
    launch->name = name;
    launch->kernel = json_string_or(arena, name, json, "kernel_name", NULL);
    launch->tiling_key =
        format_string(arena, "%" PRIu64, json_count_or(arena, name, json, "tiling_key", 0, UINT64_MAX));
    launch->blocks = (uint32_t)json_count_or(arena, name, json, "blockdim", 1, LIMIT_BLOCKS);
    if (!launch->blocks)
        fail(arena, "%s: \"blockdim\" must be at least 1", name);
    // The simulator too runs only one case.
    const cJSON *first = json_first_child(json_array_or_null(arena, name, json, "test_cases"));
    launch->case_count = (uint32_t)cJSON_GetArraySize(json_get(json, "test_cases"));
    const cJSON *parameters = json_array_or_null(arena, name, first, "param_desc");
    if (!parameters)
        fail(arena, "%s: \"test_cases\" holds no case with a \"param_desc\"", name);
    read_parameters(arena, launch, parameters);
    launch->has_arguments = true;
    return launch;
}
