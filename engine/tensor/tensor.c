#include "tensor/tensor.h"

#include "base/failure.h"
#include "base/text.h"
#include "tensor/typed_shape.h"

#include <inttypes.h>

static const char *const ROLE_NAMES[] = {NULL, "input", "output", "inout", "workspace"};

const char *shape_text(Arena *arena, const Shape *shape) {
    Text text = text_new(arena);
    for (uint32_t i = 0; i < shape->rank; i++)
        text_printf(&text, "%s%" PRId64, i ? "x" : "", shape->sizes[i]);
    return shape->rank ? text_string(&text) : "[]";
}

bool shape_from_json(const cJSON *list, Shape *shape) {
    Shape read = {0};
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) > MAX_DIMENSIONS)
        return false;
    JSON_EACH (size, list)
        if (!json_integer(size, (uint64_t *)&read.sizes[read.rank++]))
            return false;
    *shape = read.rank ? read : (Shape){1, {1}};
    return true;
}

static bool has_sizes_from(const Shape *shape, int64_t least) {
    for (uint32_t i = 0; i < shape->rank; i++)
        if (shape->sizes[i] < least)
            return false;
    return shape->rank > 0;
}

bool shape_is_fixed(const Shape *shape) {
    return has_sizes_from(shape, 0);
}

bool tensor_has_indexes(const Tensor *tensor) {
    return tensor && tensor->type && has_sizes_from(&tensor->shape, 1);
}

bool tensor_size(const Tensor *tensor, uint64_t *bytes) {
    const uint64_t most_bits = (uint64_t)1 << 40;
    uint64_t bits = type_bits(tensor->type);
    if (!bits || !shape_is_fixed(&tensor->shape))
        return false;
    for (uint32_t i = 0; i < tensor->shape.rank && bits; i++) {
        if ((uint64_t)tensor->shape.sizes[i] > most_bits / bits)
            return false;
        bits *= (uint64_t)tensor->shape.sizes[i];
    }
    *bytes = divide_up(bits, 8);
    return true;
}

bool tensor_is_workspace(const Tensor *tensor) {
    return tensor->role ? tensor->role == ROLE_WORKSPACE : word_in(tensor->name, "workspace") != NULL;
}

const char *role_name(TensorRole role) {
    return ROLE_NAMES[role];
}

static TensorRole role_require(Arena *arena, const char *where, const char *name) {
    for (TensorRole role = ROLE_INPUT; role < COUNT_OF(ROLE_NAMES); role++)
        if (same_word(name, ROLE_NAMES[role]))
            return role;
    fail(arena, "%s: \"role\" must be input, output, inout or workspace, not \"%.40s\"", where, name);
}

static void read_type_and_role(Arena *arena, const char *where, const cJSON *object, Tensor *tensor) {
    const char *type = json_string_or(arena, where, object, "dtype", NULL);
    const char *role = json_string_or(arena, where, object, "role", NULL);
    if (type)
        tensor->type = type_require(arena, where, type);
    if (role)
        tensor->role = role_require(arena, where, role);
}

void tensor_read_members(Arena *arena, const char *where, const cJSON *object, Tensor *tensor) {
    const cJSON *shape = json_get(object, "shape");
    read_type_and_role(arena, where, object, tensor);
    if (shape)
        tensor->shape_source =
            json_bool_or(arena, where, object, "is_shape_inferred", false) ? SHAPE_INFERRED : SHAPE_GIVEN;
    if (shape && !(shape_from_json(shape, &tensor->shape) && shape_is_fixed(&tensor->shape)))
        fail(arena, "%s: \"shape\" must be a list of at most %d whole numbers", where, MAX_DIMENSIONS);
}

void tensor_read_edit(Arena *arena, const char *where, const cJSON *object, Tensor *tensor) {
    const char *typed = cJSON_GetStringValue(json_get(object, "shape"));
    if (typed) {
        read_type_and_role(arena, where, object, tensor);
        tensor->shape = shape_from_text(arena, where, typed);
        tensor->shape_source = SHAPE_GIVEN;
    } else {
        tensor_read_members(arena, where, object, tensor);
    }
}

void tensor_write_members(const Tensor *tensor, Json object) {
    json_add_string(object, "dtype", type_numpy_name(tensor->type));
    if (shape_is_fixed(&tensor->shape)) {
        Json sizes = json_add_array(object, "shape");
        for (uint32_t i = 0; i < tensor->shape.rank; i++)
            json_add_integer(sizes, NULL, tensor->shape.sizes[i]);
    }
    if (tensor->shape_source != SHAPE_GIVEN)
        json_add_bool(object, "is_shape_inferred", true);
    json_add_string(object, "role", ROLE_NAMES[tensor->role]);
}
