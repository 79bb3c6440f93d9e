#include "elf/companion.h"

#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"

#include <string.h>

enum { MAX_WORKSPACES = 64 };

// A negative number means "chosen at launch".
static uint32_t fixed_count(const cJSON *item, uint64_t most) {
    uint64_t value;
    return item && json_integer(item, &value) && value <= most ? (uint32_t)value : 0;
}

static const char *text_member(Arena *arena, const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(json_get(object, key));
    return arena_string(arena, text ? text : "");
}

// A list of tensors is described by its first. Its pointer may lead to a table and not to elements, so it
// has no shape. An absent optional tensor is null.
static void add_tensors(Arena *arena, Companion *companion, const cJSON *list, TensorRole role) {
    JSON_EACH (item, list) {
        const cJSON *json = cJSON_IsArray(item) ? item->child : item;
        Tensor tensor = {.name = text_member(arena, json, "name"),
                         .type = type_find(text_member(arena, json, "dtype")),
                         .role = role};
        if (!cJSON_IsArray(item))
            shape_from_json(json_get(json, "shape"), &tensor.shape);
        LIST_ADD(arena, companion->tensors, tensor);
    }
}

const Companion *companion_read(Arena *arena, const char *name, const char *text) {
    Arena *scratch = arena_new(arena);
    const cJSON *root = json_parse(scratch, name, text), *support = json_get(root, "supportInfo");
    Companion *companion = NEW(arena, Companion);
    companion->file_name = arena_string(arena, json_required_string(arena, name, root, "binFileName"));
    companion->kernel_name = arena_string(arena, json_required_string(arena, name, root, "kernelName"));
    companion->blocks = fixed_count(json_get(root, "blockDim"), LIMIT_BLOCKS);
    companion->tiling_bytes = fixed_count(json_get(root, "opParaSize"), UINT32_MAX);
    companion->pointers = (uint32_t)cJSON_GetArraySize(json_get(root, "parameters"));
    companion->workspaces = fixed_count(json_get(json_get(root, "workspace"), "num"), MAX_WORKSPACES);
    companion->syncs_across_cores = fixed_count(json_get(root, "intercoreSync"), 1);
    add_tensors(arena, companion, json_get(support, "inputs"), ROLE_INPUT);
    add_tensors(arena, companion, json_get(support, "outputs"), ROLE_OUTPUT);
    arena_free(scratch);
    return companion;
}

// Whether `name` is `stem`, or goes on from it with this separator.
static bool continues(const char *name, const char *stem, char separator) {
    size_t length = strlen(stem);
    return length && strncmp(name, stem, length) == 0 && (!name[length] || name[length] == separator);
}

int companion_fit(const Companion *companion, const KernelFile *file) {
    bool names_a_kernel = false;
    LIST_EACH (kernel, file->kernels)
        names_a_kernel |= continues(kernel->name, companion->kernel_name, '_') ||
                          continues(kernel->name, companion->file_name, '_');
    return 2 * names_a_kernel + continues(base_name(file->name), companion->file_name, '.');
}
