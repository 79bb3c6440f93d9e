#include "arguments/tensor_edits.h"

#include "base/failure.h"
#include "base/text.h"

static const JsonMember TENSOR_MEMBERS[] = {
    {"dtype", "type data_type"}, {"shape", "dims size"}, {"role"}, {0}};

static Tensor *find_buffer(Launch *launch, const char *name, bool (*matches)(const char *, const char *)) {
    for (size_t index = ARGUMENT_BLOCK + 1; index < launch->areas.count; index++)
        if (matches(launch->areas.items[index].tensor.name, name))
            return &launch->areas.items[index].tensor;
    return NULL;
}

static Tensor *require_buffer(Arena *arena, Launch *launch, const char *name) {
    Tensor *tensor = find_buffer(launch, name, text_equals);
    tensor = tensor ? tensor : find_buffer(launch, name, same_word);
    if (tensor)
        return tensor;
    Text names = text_new(arena);
    for (size_t index = ARGUMENT_BLOCK + 1; index < launch->areas.count; index++)
        text_printf(&names, "%s%s", names.count ? ", " : "", launch->areas.items[index].tensor.name);
    if (!names.count)
        fail(arena, "there is no buffer \"%.80s\": this kernel takes none", name);
    fail(arena, "there is no buffer \"%.80s\"; the launch has %.800s", name, text_string(&names));
}

void launch_edit_tensors(Arena *arena, Launch *launch, const cJSON *tensors) {
    if (tensors && !cJSON_IsObject(tensors))
        fail(arena, "edits: \"tensors\" must be an object, with a member for each buffer");
    JSON_EACH (edit, tensors) {
        Tensor *tensor = require_buffer(arena, launch, edit->string);
        if (!cJSON_IsObject(edit))
            fail(arena, "%s must be an object with \"dtype\", \"shape\" or \"role\"", tensor->name);
        json_check_members(arena, tensor->name, edit, TENSOR_MEMBERS);
        tensor_read_edit(arena, tensor->name, edit, tensor);
    }
}
