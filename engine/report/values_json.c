#include "report/values_json.h"

#include "base/i18n.h"

#include <inttypes.h>
#include <math.h>

// With digits enough to tell it from its neighbours. As text, since JSON has no NaN.
static const char *number_text(Arena *arena, double number, DataType type) {
    if (!isfinite(number))
        return isnan(number) ? "nan" : number > 0 ? "inf" : "-inf";
    int digits = type_is_integer(type) || type == TYPE_DOUBLE ? 17 : type == TYPE_FLOAT ? 9 : 5;
    return format_string(arena, "%.*g", digits, number);
}

const char *element_text(Arena *arena, uint64_t element, DataType type) {
    if (type == TYPE_INT64 || type == TYPE_UINT64)
        return type == TYPE_INT64 ? format_string(arena, "%" PRId64, (int64_t)element)
                                  : format_string(arena, "%" PRIu64, element);
    return type && number_type_is_known(type) ? number_text(arena, number_value(element, type), type)
                                              : format_string(arena, "0x%02" PRIx64, element);
}

const char *result_worst_text(Arena *arena, const ResultCheck *check) {
    return say(arena, "%s is %s, and not %s",
               tensor_element_name(arena, &check->tensor, check->mismatch.worst),
               number_text(arena, check->mismatch.got, check->tensor.type),
               number_text(arena, check->mismatch.expected, check->tensor.type));
}

void result_check_to_json(const ResultCheck *check, Json json) {
    const Mismatch *mismatch = &check->mismatch;
    json_add_string(json, "name", check->tensor.name);
    json_add_integer(json, "elements", (int64_t)mismatch->elements);
    json_add_integer(json, "different", (int64_t)mismatch->different);
    json_add_integer(json, "wrong", (int64_t)mismatch->wrong);
    json_add_number(json, "rtol", check->tolerance.rtol);
    json_add_number(json, "atol", check->tolerance.atol);
    if (!mismatch->different)
        return;
    int64_t index[MAX_DIMENSIONS];
    Json worst = json_add_object(json, "worst"), indexes = json_add_array(worst, "index");
    shape_index_of(&check->tensor.shape, mismatch->worst, index);
    for (uint32_t axis = 0; axis < check->tensor.shape.rank; axis++)
        json_add_integer(indexes, NULL, index[axis]);
    json_add_string(worst, "got", number_text(json.arena, mismatch->got, check->tensor.type));
    json_add_string(worst, "expected", number_text(json.arena, mismatch->expected, check->tensor.type));
    json_add_string(worst, "text", result_worst_text(json.arena, check));
}

static void tensors_to_json(const KernelModel *model, Json list) {
    for (uint32_t area = ARGUMENT_BLOCK + 1; area < model->launch->areas.count; area++) {
        const BoundTensor *bound = &model->data->areas[area];
        const LaunchArea *stated = &model->launch->areas.items[area];
        Json json = json_add_object(list, NULL);
        json_add_string(json, "name", stated->tensor.name);
        const Tensor *tensor = &stated->tensor;
        tensor_write_members(&(Tensor){.shape = tensor->shape, .type = tensor->type, .role = tensor->role},
                             json);
        json_add_string(json, "start",
                        bound->is_drawn       ? "random"
                        : bound->input        ? "array"
                        : stated->bytes.count ? "launch"
                                              : "zeros");
        if (bound->input && bound->input->array)
            json_add_string(json, "file", bound->input->array->tensor.name);
        json_add_bool(json, "is_written", model->run->values->global.buffers.items[area - 1].written_end > 0);
    }
}

static void doubts_to_json(const Run *run, Json list) {
    static const struct {
        const char *id, *sentence;
    } DOUBTS[] = {
#define DOUBT(name, id, sentence) {id, sentence},
#include "values/doubts.def"
    };
    for (Doubt doubt = 0; doubt < DOUBT_COUNT; doubt++) {
        if (!run->values->doubts[doubt].count)
            continue;
        Json json = json_add_object(list, NULL);
        json_add_string(json, "id", DOUBTS[doubt].id);
        json_add_string(json, "sentence", translate(list.arena, DOUBTS[doubt].sentence));
        json_add_hex(json, "address", program_address(run->program, run->values->doubts[doubt].code_index));
        json_add_integer(json, "count", (int64_t)run->values->doubts[doubt].count);
    }
}

void values_to_json(const KernelModel *model, Json values) {
    json_add_bool(values, "is_complete", model->outcome == OUTCOME_ENDS);
    json_add_integer(values, "seed", (int64_t)model->data->given->seed);
    tensors_to_json(model, json_add_array(values, "tensors"));
    doubts_to_json(model->run, json_add_array(values, "rests_on"));
}
