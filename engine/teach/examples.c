#include "teach/examples.h"

#include "base/failure.h"
#include "base/limits.h"
#include "explain/elements.h"
#include "run/run.h"

typedef struct {
    uint64_t end;
    bool is_read, is_written;
} Reach;

static void survey_trace(const Run *run, const Trace *trace, TypeFlow *flow, Reach *reaches) {
    flow->writes = 0;
    LIST_EACH (op, trace->ops) {
        DecodedOp decoded;
        Footprint footprint;
        DataType types[FOOTPRINT_REGIONS];
        op_decode(run, &run->ops.items[*op], &decoded);
        decoded_footprint(&decoded, &footprint);
        type_flow_step(flow, &decoded, &footprint, types);
        for (const Region *region = footprint.regions; region < footprint.regions + footprint.count;
             region++) {
            const Tensor *buffer = region->space == SPACE_GM ? run_buffer_at(run, region->base) : NULL;
            if (!buffer)
                continue;
            Reach *reach = &reaches[buffer - run->buffers.items];
            reach->end = MAX(reach->end, region_extent(region).end - buffer->address);
            reach->is_read |= !region->writes && !reach->is_written;
            reach->is_written |= region->writes;
        }
    }
}

const KernelData *example_data(Arena *arena, const KernelModel *model) {
    const Run *run = model->run;
    if (!run || run->program->family != FAMILY_A2 || run->instructions > LIMIT_EXAMPLE_INSTRUCTIONS)
        return NULL;
    if (run->left_out)
        run = run_launch(arena, model->program, model->kernel, model->chip, model->launch,
                         &(RunOptions){.is_for_verdict = true});
    TypeFlow *flow = type_flow_new(arena, run);
    Reach *reaches = NEW_ARRAY(arena, Reach, run->buffers.count);
    LIST_EACH (trace, run->traces)
        survey_trace(run, trace, flow, reaches);
    KernelData *data = NEW(arena, KernelData);
    data->tolerance = (Tolerance){-1, -1};
    uint64_t total = 0;
    for (size_t i = 0; i < run->buffers.count; i++) {
        const LaunchArea *area = &model->launch->areas.items[i + 1];
        DataType type = flow->buffer_types[i] ? flow->buffer_types[i] : TYPE_UINT8;
        if (!reaches[i].end || area->bytes.count || area->pointers.count)
            continue;
        total += MIN(reaches[i].end, (uint64_t)LIMIT_EXAMPLE_BYTES + 1);
        if (total > LIMIT_EXAMPLE_BYTES)
            return NULL;
        GivenTensor given = {reaches[i].is_read ? DATA_INPUT : DATA_OUTPUT, area->tensor.name,
                             .stated = {.type = type}};
        if (!tensor_byte_count(&area->tensor))
            given.stated.shape = (Shape){1, {(int64_t)divide_up(8 * reaches[i].end, type_bits(type))}};
        LIST_ADD(arena, data->tensors, given);
    }
    return data;
}

typedef struct {
    Arena *arena;
    const KernelModel *model;
    const KernelData *data;
} Example;

static void run_example(void *argument) {
    Example *example = argument;
    example->model =
        kernel_with_values(example->arena, example->model, example->data, 2 * LIMIT_EXAMPLE_INSTRUCTIONS);
}

const KernelModel *run_on_examples(Arena *arena, const KernelModel *model, const KernelData *data) {
    Example example = {arena, model, data};
    Failure failure;
    return data && model->run->program->family == FAMILY_A2 &&
                   attempt_input(arena, run_example, &example, &failure)
               ? example.model
               : NULL;
}
