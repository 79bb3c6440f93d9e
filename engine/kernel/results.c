#include "kernel/results.h"

#include "base/failure.h"
#include "base/limits.h"
#include "run/run.h"

#include <inttypes.h>

const RunValues *kernel_values(const KernelModel *model) {
    return model && model->run ? model->run->values : NULL;
}

const Run *kernel_observe(Arena *arena, const KernelModel *model, const ValuesObserver *observer) {
    ValuesOptions values = model->data->options;
    values.observer = observer;
    return run_launch(arena, model->program, model->kernel, model->chip, model->launch,
                      &(RunOptions){.instruction_limit = model->run->instructions + model->run->effort + 1,
                                    .is_for_verdict = true,
                                    .values = &values});
}

const KernelModel *kernel_with_values(Arena *arena, const KernelModel *model, const KernelData *data,
                                      uint64_t instruction_limit) {
    KernelModel *again = arena_copy(arena, model, sizeof *model);
    Launch *described = launch_copy(arena, model->launch);
    again->data = data_bind(arena, data, described);
    again->launch = described;
    again->run = run_launch(arena, model->program, model->kernel, model->chip, described,
                            &(RunOptions){.instruction_limit = instruction_limit,
                                          .is_for_verdict = true,
                                          .values = &again->data->options});
    again->timing = NULL;
    again->outcome = again->run->outcome;
    return again;
}

static const GlobalBuffer *buffer_of(const KernelModel *model, uint32_t area) {
    return &model->run->values->global.buffers.items[area - 1];
}

Tensor kernel_result_tensor(const KernelModel *model, uint32_t area) {
    Tensor tensor = model->launch->areas.items[area].tensor;
    if (tensor.type && shape_is_fixed(&tensor.shape))
        return tensor;
    const GivenTensor *expected = model->data->areas[area].expected;
    const GlobalBuffer *buffer = buffer_of(model, area);
    uint64_t size =
        MAX(MAX(buffer->written_end, buffer->given.size), expected ? expected->array->bytes.size : 0);
    tensor.type = tensor.type ? tensor.type : TYPE_UINT8;
    tensor.shape = (Shape){1, {(int64_t)divide_up(8 * size, type_bits(tensor.type))}};
    return tensor;
}

Tensor tensor_of_parts(Tensor tensor) {
    Shape *shape = &tensor.shape;
    if (type_of_parts(tensor.type) == tensor.type)
        return tensor;
    tensor.type = type_of_parts(tensor.type);
    if (shape->rank < MAX_DIMENSIONS)
        shape->sizes[shape->rank++] = 1;
    shape->sizes[shape->rank - 1] *= 2;
    return tensor;
}

static const uint8_t *first_bytes(Arena *arena, const KernelModel *model, uint32_t area, uint64_t size) {
    if (size > LIMIT_FILE_BYTES)
        fail_as(arena, FAILURE_LIMIT, "%s is larger than the limit of %zu MiB",
                model->launch->areas.items[area].tensor.name, LIMIT_FILE_BYTES / MEBIBYTE);
    return global_contents(arena, &model->run->values->global, area - 1, (size_t)size);
}

Array kernel_result(Arena *arena, const KernelModel *model, uint32_t area) {
    Tensor tensor = kernel_result_tensor(model, area);
    uint64_t size = tensor_byte_count(&tensor);
    return (Array){tensor, {first_bytes(arena, model, area, size), (size_t)size}};
}

static ResultCheck check_against(Arena *arena, const KernelModel *model, uint32_t area,
                                 const uint8_t *expected, DataType type, uint64_t elements) {
    Arena *scratch = arena_new(arena);
    ResultCheck check = {area, tensor_of_parts(kernel_result_tensor(model, area))};
    elements *= type_of_parts(type) == type ? 1 : 2;
    type = type_of_parts(type);
    DataType own = check.tensor.type;
    if (elements > shape_element_count(&check.tensor.shape))
        check.tensor.shape = (Shape){1, {(int64_t)elements}};
    check.tolerance = data_tolerance(model->data->given, own);
    check.mismatch =
        arrays_compare(first_bytes(scratch, model, area, divide_up(elements * type_bits(own), 8)), own,
                       expected, type, elements, check.tolerance);
    arena_free(scratch);
    return check;
}

ResultChecks results_against_expected(Arena *arena, const KernelModel *model) {
    ResultChecks checks = {0};
    for (uint32_t area = ARGUMENT_BLOCK + 1; area < model->launch->areas.count; area++) {
        const GivenTensor *expected = model->data->areas[area].expected;
        if (!expected)
            continue;
        Tensor tensor = kernel_result_tensor(model, area);
        DataType type = data_array_type(expected, tensor.type);
        uint64_t elements =
            MIN(expected->array->bytes.size * 8ULL / type_bits(type), shape_element_count(&tensor.shape));
        LIST_ADD(arena, checks,
                 check_against(arena, model, area, expected->array->bytes.data, type, elements));
    }
    return checks;
}

static bool is_result(const KernelModel *model, uint32_t area) {
    const Tensor *tensor = &model->launch->areas.items[area].tensor;
    bool is_scratch = tensor_is_workspace(tensor) || (!tensor->role && same_word(tensor->name, "sync"));
    return model->data->areas[area].is_asked_for || (buffer_of(model, area)->written_end && !is_scratch);
}

static bool has_own_size(const KernelModel *model, uint32_t area) {
    return tensor_byte_count(&model->launch->areas.items[area].tensor) > 0;
}

ResultChecks results_against_run(Arena *arena, const KernelModel *model, const KernelModel *reference,
                                 const char **unmatched) {
    ResultChecks checks = {0};
    *unmatched = NULL;
    for (uint32_t other = ARGUMENT_BLOCK + 1; other < reference->launch->areas.count; other++) {
        const char *name = reference->launch->areas.items[other].tensor.name;
        if (is_result(reference, other) && launch_find_buffer(model->launch, name) == NONE)
            *unmatched = name;
    }
    for (uint32_t area = ARGUMENT_BLOCK + 1; area < model->launch->areas.count; area++) {
        Tensor ours = kernel_result_tensor(model, area);
        uint32_t other = launch_find_buffer(reference->launch, ours.name);
        if (!is_result(model, area) && (other == NONE || !is_result(reference, other)))
            continue;
        Tensor theirs = other == NONE ? (Tensor){0} : kernel_result_tensor(reference, other);
        uint64_t counts[] = {shape_element_count(&ours.shape), shape_element_count(&theirs.shape)};
        if (ours.type != theirs.type ||
            (counts[0] != counts[1] && (has_own_size(model, area) || has_own_size(reference, other)))) {
            *unmatched = ours.name;
            continue;
        }
        Arena *scratch = arena_new(arena);
        uint64_t elements = MAX(counts[0], counts[1]);
        const uint8_t *expected =
            first_bytes(scratch, reference, other, divide_up(elements * type_bits(ours.type), 8));
        LIST_ADD(arena, checks, check_against(arena, model, area, expected, ours.type, elements));
        arena_free(scratch);
    }
    return checks;
}

const char *tensor_element_name(Arena *arena, const Tensor *tensor, uint64_t element) {
    int64_t index[MAX_DIMENSIONS];
    Text text = text_new(arena);
    shape_index_of(&tensor->shape, element, index);
    text_add(&text, tensor->name);
    for (uint32_t axis = 0; axis < tensor->shape.rank; axis++)
        text_printf(&text, "%s%" PRId64, axis ? ", " : "[", index[axis]);
    text_add_char(&text, ']');
    return text_string(&text);
}
