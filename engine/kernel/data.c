#include "kernel/data.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "base/text.h"

const GivenTensor *data_find(const KernelData *data, bool is_input, const char *port, uint32_t place) {
    const GivenTensor *found = NULL;
    LIST_EACH (given, data->tensors)
        if ((given->use == DATA_INPUT) == is_input && given->place == place && same_word(given->port, port) &&
            (!found || given->use == DATA_EXPECTED))
            found = given;
    return found;
}

Tolerance data_tolerance(const KernelData *data, DataType type) {
    Tolerance usual = usual_tolerance(type), given = data->tolerance;
    if (type_is_integer(type) || !number_type_is_known(type))
        return usual;
    return (Tolerance){given.rtol < 0 ? usual.rtol : given.rtol, given.atol < 0 ? usual.atol : given.atol};
}

uint32_t data_area(Arena *arena, const Launch *launch, const char *name, uint32_t place) {
    const char *numbered = format_string(arena, "%s#%u", name, place);
    LIST_EACH (area, launch->areas)
        if (text_equals(area->tensor.name, numbered))
            return (uint32_t)(area - launch->areas.items);
    uint32_t area = launch_require_buffer(arena, launch, name);
    if (place)
        fail(arena, "%s is one buffer, and is given several tensors", name);
    return area;
}

static const char *description(Arena *arena, const Tensor *tensor) {
    return format_string(arena, "%s%s%s", tensor->type ? type_numpy_name(tensor->type) : "",
                         tensor->type && tensor->shape.rank ? ":" : "",
                         tensor->shape.rank ? shape_text(arena, &tensor->shape) : "");
}

// NumPy lacks some types, which travel as others of their size. Integers of one size have the same bits.
static bool can_carry(DataType carrier, DataType type) {
    bool is_foreign = type == TYPE_BF16 || type_bits(type) < 8 || !number_type_is_known(type);
    return type == carrier || (unpacked_bytes(type) == type_bytes(carrier) &&
                               (is_foreign || (type_is_integer(type) && type_is_integer(carrier))));
}

DataType data_array_type(const GivenTensor *given, DataType of_buffer) {
    DataType own = given->array->tensor.type;
    return !own || can_carry(own, of_buffer) ? of_buffer : own;
}

static void check_array(Arena *arena, const GivenTensor *given, const Tensor *tensor) {
    const Array *array = given->array;
    DataType type = tensor->type ? data_array_type(given, tensor->type) : TYPE_UINT8;
    // A reference may be more precise than the kernel.
    bool compares_by_value = given->use == DATA_EXPECTED && number_type_is_known(tensor->type) &&
                             number_type_is_known(type) &&
                             type_is_integer(type) == type_is_integer(tensor->type);
    if (tensor->type && type != tensor->type && !compares_by_value)
        fail(arena, "%s holds %s, but the buffer %s is %s", array->tensor.name, type_numpy_name(type),
             tensor->name, type_numpy_name(tensor->type));
    if (array->bytes.size * 8ULL % type_bits(type))
        fail(arena, "%s has %s bytes, which is no whole number of %s elements", array->tensor.name,
             grouped(arena, array->bytes.size), type_numpy_name(type));
    Tensor room = {.shape = tensor->shape, .type = type};
    bool is_stated = given->stated.shape.rank > 0;
    if (tensor->type && (array->bytes.size > tensor_byte_count(&room) ||
                         (is_stated && array->bytes.size < tensor_byte_count(&room))))
        fail(arena, "%s has %s elements, but the buffer %s is %s", array->tensor.name,
             grouped(arena, array->bytes.size * 8ULL / type_bits(type)), tensor->name,
             description(arena, tensor));
}

static void take_stated(const GivenTensor *given, Tensor *tensor) {
    tensor->type = given->stated.type ? given->stated.type : tensor->type;
    if (given->stated.shape.rank) {
        tensor->shape = given->stated.shape;
        tensor->shape_source = SHAPE_GIVEN;
    }
}

// Raw bytes of a known type are a vector.
static void take_from_array(const Array *array, Tensor *tensor) {
    tensor->type = tensor->type ? tensor->type : array->tensor.type;
    if (shape_is_fixed(&tensor->shape) || !tensor->type)
        return;
    bool has_shape = array->tensor.shape.rank && type_bytes(tensor->type);
    tensor->shape = has_shape ? array->tensor.shape
                              : (Shape){1, {(int64_t)(array->bytes.size * 8ULL / type_bits(tensor->type))}};
}

static Bytes draw(Arena *arena, const KernelData *data, const GivenTensor *given, const Tensor *tensor) {
    if (!tensor->type || !shape_is_fixed(&tensor->shape))
        fail(arena, "%s needs a dtype and a shape to be drawn at random, as in %s=float16:8x2048",
             tensor->name, tensor->name);
    if (!number_type_is_known(tensor->type))
        fail(arena, "%s cannot be drawn at random, because it is %s", tensor->name,
             type_numpy_name(tensor->type));
    if (tensor_byte_count(tensor) > LIMIT_FILE_BYTES)
        fail_as(arena, FAILURE_LIMIT, "%s is larger than the limit of %zu MiB", tensor->name,
                LIMIT_FILE_BYTES / MEBIBYTE);
    return array_drawn(arena, tensor, given && given->has_range ? given->range : usual_range(tensor->type),
                       data->seed);
}

// Where the launch has bytes of its own for the buffer, such as tiling data, the input replaces them.
static void replace_launch_bytes(Arena *arena, LaunchArea *area, Bytes contents) {
    if (area->pointers.count)
        fail(arena, "%s holds pointers, so it cannot take an input", area->tensor.name);
    size_t size = launch_area_is_tiling(area) ? contents.size : MIN(contents.size, area->bytes.count);
    launch_put(arena, area, 0, (Bytes){contents.data, size}, false);
}

static void fill_area(Arena *arena, const KernelData *data, LaunchArea *area, BoundTensor *bound,
                      Bytes *contents) {
    Tensor *tensor = &area->tensor;
    const GivenTensor *with_arrays[] = {bound->input, bound->expected};
    for (size_t i = 0; i < COUNT_OF(with_arrays); i++)
        if (with_arrays[i] && with_arrays[i]->array)
            take_from_array(with_arrays[i]->array, tensor);
    for (size_t i = 0; i < COUNT_OF(with_arrays); i++)
        if (with_arrays[i] && with_arrays[i]->array)
            check_array(arena, with_arrays[i], tensor);
    if (!tensor->role && (bound->input || bound->is_asked_for))
        tensor->role = !bound->input ? ROLE_OUTPUT : bound->is_asked_for ? ROLE_INOUT : ROLE_INPUT;
    else if (tensor->role == ROLE_OUTPUT && bound->input)
        tensor->role = ROLE_INOUT;
    bool is_input = tensor->role == ROLE_INPUT || tensor->role == ROLE_INOUT;
    bound->is_drawn = bound->input ? !bound->input->array : data->draws_all && is_input && !area->bytes.count;
    if (!bound->input && !bound->is_drawn)
        return;
    *contents = bound->is_drawn ? draw(arena, data, bound->input, tensor) : bound->input->array->bytes;
    replace_launch_bytes(arena, area, *contents);
}

const BoundData *data_bind(Arena *arena, const KernelData *data, Launch *launch) {
    BoundData *bound = NEW(arena, BoundData);
    Bytes *contents = NEW_ARRAY(arena, Bytes, launch->areas.count);
    *bound =
        (BoundData){data, NEW_ARRAY(arena, BoundTensor, launch->areas.count), {contents, data->saturates}};
    LIST_EACH (given, data->tensors) {
        uint32_t index = data_area(arena, launch, given->port, given->place);
        BoundTensor *area = &bound->areas[index];
        const GivenTensor **use = given->use == DATA_INPUT ? &area->input : &area->expected;
        if (given->use != DATA_OUTPUT && *use)
            fail(arena, "%s is one buffer, and is given several tensors", given->port);
        if (given->use != DATA_OUTPUT)
            *use = given;
        area->is_asked_for |= given->use != DATA_INPUT;
        take_stated(given, &launch->areas.items[index].tensor);
    }
    bool has_input = false;
    for (size_t index = ARGUMENT_BLOCK + 1; index < launch->areas.count; index++) {
        fill_area(arena, data, &launch->areas.items[index], &bound->areas[index], &contents[index]);
        has_input |= bound->areas[index].input || bound->areas[index].is_drawn;
    }
    if (data->draws_all && !has_input)
        fail(arena,
             "there is nothing to draw with the seed: no buffer is known as an input. Name each, as in "
             "--input x=float16:8x2048");
    return bound;
}
