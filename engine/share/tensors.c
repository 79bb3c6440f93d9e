// The tensors of a run with values, which travel only when they are asked for. Each goes as a .npy file.
#include "base/text.h"
#include "share/packing.h"

// What the array was read as, which raw bytes and NumPy's stand-ins for other types do not say.
static Tensor carried_tensor(const ReviewPacking *packing, const GivenTensor *given) {
    const Launch *launch = packing->model->launch;
    const Tensor *buffer =
        &launch->areas.items[data_area(packing->arena, launch, given->port, given->place)].tensor;
    const size_t size = given->array->bytes.size;
    Tensor tensor = given->array->tensor;
    if (!tensor.type) {
        tensor.type = type_bytes(buffer->type) ? buffer->type : TYPE_UINT8;
        tensor.shape = tensor.type == buffer->type && tensor_byte_count(buffer) == size
                           ? buffer->shape
                           : (Shape){1, {(int64_t)(size / type_bytes(tensor.type))}};
    }
    return tensor;
}

static const char *carry_array(ReviewPacking *packing, const GivenTensor *given) {
    Arena *arena = packing->arena;
    Tensor tensor = carried_tensor(packing, given);
    Bytes header = npy_header(arena, &tensor), elements = given->array->bytes;
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, header.size + elements.size);
    memcpy(bytes, header.data, header.size);
    if (elements.size)
        memcpy(bytes + header.size, elements.data, elements.size);
    const char *path = format_string(arena, "%s-%zu.npy", given->use == DATA_INPUT ? "input" : "expected",
                                     (size_t)(given - packing->analysis->data->tensors.items) + 1);
    LIST_ADD(arena, packing->contents.files, (ReviewFile){path, {bytes, header.size + elements.size}});
    return path;
}

static void add_given(ReviewPacking *packing, const GivenTensor *given, Json json) {
    Tensor stated = {.type = given->stated.type, .shape = given->stated.shape};
    if (!stated.type && given->array && given->array->tensor.type == TYPE_BF16)
        stated.type = TYPE_BF16;
    tensor_write_members(&stated, json);
    json_add_string(json, "file", given->array ? carry_array(packing, given) : NULL);
    if (given->has_range) {
        json_add_number(json, "low", given->range.low);
        json_add_number(json, "high", given->range.high);
    }
}

void pack_tensors(ReviewPacking *packing, Json setup) {
    static const char *const SIDES[] = {
        [DATA_INPUT] = "inputs", [DATA_OUTPUT] = "outputs", [DATA_EXPECTED] = "expect"};
    static const char *const SETTINGS[] = {"seed", "rtol", "atol", "saturate"};
    Json data = json_add_object(setup, "data"), port = {0};
    LIST_EACH (given, packing->analysis->data->tensors) {
        if (given->place == 0)
            port = json_add_array(json_object_member(data, SIDES[given->use]),
                                  redact(packing->redactor, packing->arena, given->port));
        add_given(packing, given, json_add_object(port, NULL));
    }
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
        json_add_copy(data, SETTINGS[i], json_get(json_get(packing->analysis->setup, "data"), SETTINGS[i]));
}
