// The elements of a buffer after a run with values.
#include "api/session.h"
#include "kernel/results.h"

static void tensor(Request *request) {
    Arena *arena = request->arena;
    const Analysis *analysis = request_analysis(request, "analysis");
    const KernelModel *model = analysis->kernel;
    if (!kernel_values(model))
        fail(arena, "%s did not run with values; give the setup \"data\"", analysis->subject.title);
    uint32_t area =
        data_area(arena, model->launch, json_required_string(arena, request->name, request->json, "name"),
                  (uint32_t)json_count_or(arena, request->name, request->json, "place", 0, LIMIT_BUFFERS));
    Array array = kernel_result(arena, model, area);
    json_add_string(request->answer, "name", array.tensor.name);
    tensor_write_members(&array.tensor, request->answer);
    json_add_bool(request->answer, "is_typed", model->launch->areas.items[area].tensor.type);
    json_add_bool(request->answer, "is_complete", model->outcome == OUTCOME_ENDS);
    json_add_bool(request->answer, "is_lasting",
                  array.bytes.data == model->run->values->global.buffers.items[area - 1].bytes);
    request_lend_bytes(request, "elements", array.bytes);
    request_lend_bytes(request, "npy_header", npy_header(arena, &array.tensor));
}

const RequestType tensor_requests[] = {{"tensor", tensor}, {0}};
