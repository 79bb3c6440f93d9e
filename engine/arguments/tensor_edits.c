#include "arguments/tensor_edits.h"

#include "base/failure.h"
#include "base/text.h"

static const JsonMember TENSOR_MEMBERS[] = {
    {"dtype", "type data_type"}, {"shape", "dims size"}, {"role"}, {0}};

void launch_edit_tensors(Arena *arena, Launch *launch, const cJSON *tensors) {
    if (tensors && !cJSON_IsObject(tensors))
        fail(arena, "edits: \"tensors\" must be an object, with a member for each buffer");
    JSON_EACH (edit, tensors) {
        Tensor *tensor = &launch->areas.items[launch_require_buffer(arena, launch, edit->string)].tensor;
        if (!cJSON_IsObject(edit))
            fail(arena, "%s must be an object with \"dtype\", \"shape\" or \"role\"", tensor->name);
        json_check_members(arena, tensor->name, edit, TENSOR_MEMBERS);
        tensor_read_edit(arena, tensor->name, edit, tensor);
    }
}
