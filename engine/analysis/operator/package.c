#include "analysis/operator/package.h"

#include "analysis/kernel/kernel.h"
#include "base/failure.h"
#include "base/text.h"

#include <string.h>

enum { HASH_DIGITS = 32 };

typedef struct {
    Arena *arena;
    const Input *input;
    const HostLibrary *library;
} Loading;

static void load(void *argument) {
    Loading *loading = argument;
    loading->library = host_library_load(loading->arena, loading->input->path, loading->input->bytes);
}

// Its constructors run once for each session, and what they leave is kept with the file.
const TilingLibrary *tiling_library_of(Arena *arena, const Input *input) {
    TilingLibrary *kept = input_is(input, "host") ? (TilingLibrary *)input->parsed : NULL;
    if (!kept || kept->library || kept->problem)
        return kept;
    Loading loading = {arena_new(arena), input};
    Failure failure;
    if (attempt_input(arena, load, &loading, &failure)) {
        arena_adopt(input->arena, loading.arena);
        kept->library = loading.library;
    } else {
        arena_free(loading.arena);
        kept->problem = arena_string(input->arena, failure.message);
    }
    return kept;
}

// A build is called NAME_HASH.
static bool is_build_of(const Companion *companion, const char *name) {
    size_t length = strlen(name);
    if (strncmp(companion->kernel_name, name, length) != 0 || companion->kernel_name[length] != '_')
        return false;
    return strspn(companion->kernel_name + length + 1, "0123456789abcdef") == HASH_DIGITS;
}

static const Input *kernel_file_of(Arena *arena, Inputs inputs, const Input *companion) {
    Inputs fitting = {0};
    LIST_EACH (input, inputs)
        if (input_is(*input, "kernel") && companion_fit(companion->parsed, input_kernel_file(*input)) > 1)
            LIST_ADD(arena, fitting, *input);
    return inputs_nearest(fitting, "kernel", companion);
}

OperatorBuilds operator_builds(Arena *arena, Inputs inputs, const Input *library, const char *name) {
    OperatorBuilds builds = {0};
    size_t best = 0;
    LIST_EACH (input, inputs) {
        if (!input_is(*input, "companion") || !is_build_of((*input)->parsed, name))
            continue;
        size_t closeness = inputs_closeness(library, *input);
        const Input *kernel_file = closeness >= best ? kernel_file_of(arena, inputs, *input) : NULL;
        if (!kernel_file)
            continue;
        builds.count = closeness > best ? 0 : builds.count;
        best = closeness;
        LIST_ADD(arena, builds, (OperatorBuild){kernel_file, *input});
    }
    return builds;
}

static bool lists_all(const Companion *companion, HostTensors tensors, TensorRole role) {
    LIST_EACH (given, tensors)
        LIST_EACH (built, companion->tensors) {
            size_t length = strlen(built->name);
            bool is_its = length && built->role == role &&
                          strncmp(given->tensor.name, built->name, length) == 0 &&
                          (!given->tensor.name[length] || given->tensor.name[length] == '#');
            if (is_its && built->type != given->tensor.type)
                return false;
        }
    return true;
}

bool build_takes(const OperatorBuild *build, HostTensors inputs, HostTensors outputs) {
    const Companion *companion = build->companion->parsed;
    return lists_all(companion, inputs, ROLE_INPUT) && lists_all(companion, outputs, ROLE_OUTPUT);
}

static const char *text_of(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(json_get(object, key));
    return text ? text : "";
}

// An optional port that a build leaves out is null there, and a dynamic one is a list.
static void add_ports(Arena *arena, OperatorPorts *ports, const cJSON *list, size_t build) {
    size_t index = 0;
    JSON_EACH (item, list) {
        const cJSON *json = cJSON_IsArray(item) ? item->child : item;
        if (index == ports->count)
            LIST_ADD(arena, *ports, (OperatorPort){"", PRESENCE_OPTIONAL});
        OperatorPort *port = &ports->items[index++];
        const char *kind = text_of(json, "paramType");
        if (*text_of(json, "name")) {
            port->name = text_of(json, "name");
            port->presence = same_word(kind, "dynamic")    ? PRESENCE_DYNAMIC
                             : same_word(kind, "optional") ? PRESENCE_OPTIONAL
                                                           : PRESENCE_REQUIRED;
        }
        while (port->types.count <= build)
            LIST_ADD(arena, port->types, type_find(text_of(json, "dtype")));
    }
}

static const char *attribute_type(const char *as_built) {
    static const char *const NAMES[][2] = {{"string", "str"},           {"list_int", "listInt"},
                                           {"list_float", "listFloat"}, {"list_bool", "listBool"},
                                           {"list_string", "listStr"},  {"list_list_int", "listListInt"}};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (same_word(as_built, NAMES[i][0]))
            return NAMES[i][1];
    return as_built;
}

// The values of attributes in a build's description are placeholders, and so no defaults.
const HostOperator *operator_completed(Arena *arena, const HostOperator *registered, OperatorBuilds builds) {
    if (registered->inputs.count || registered->outputs.count)
        return registered;
    HostOperator *whole = arena_copy(arena, registered, sizeof *registered);
    for (size_t i = 0; i < builds.count; i++) {
        const Input *file = builds.items[i].companion;
        const cJSON *support = json_get(json_parse(arena, file->path, file->text), "supportInfo");
        add_ports(arena, &whole->inputs, json_get(support, "inputs"), i);
        add_ports(arena, &whole->outputs, json_get(support, "outputs"), i);
        JSON_EACH (item, i == 0 ? json_get(support, "attrs") : NULL)
            LIST_ADD(arena, whole->attributes,
                     (OperatorAttribute){text_of(item, "name"), attribute_type(text_of(item, "dtype"))});
    }
    return whole;
}
