// The objects that describe a call to a tiling or shape function.
#include "host/cann/cann.h"

#include <string.h>

// gert::Tensor. It starts with a StorageShape, which starts with a Shape, so it serves as all three.
enum { TENSOR_STORAGE_SHAPE = 248, TENSOR_FORMATS = 536, TENSOR_TYPE = 636, TENSOR_DATA = 640 };
enum { TENSOR_SIZE = 656, TENSOR_PLACEMENT = 664, TENSOR_BYTES = 752, PLACED_ON_HOST = 1 };
// gert::ComputeNodeInfo. After it come an anchor for each declared input, a description of each tensor, the
// attributes, and an anchor for each declared output.
enum { NODE_BYTES = 80, ANCHOR_BYTES = 48, DESCRIPTION_BYTES = 144, DESCRIPTION_FORMATS = 8 };
// gert::KernelContext, after which comes a pointer to each slot.
enum { CONTEXT_BYTES = 40, SLOT_BYTES = 16, EXTEND_INFO_BYTES = 128 };

// Contents that were not given lie where there is no memory, each tensor's in a stretch of its own.
static uint64_t stretch_bytes(const HostCall *call) {
    return (region_start(1) / (call->inputs.count + call->outputs.count + 1)) & ~(uint64_t)63;
}

uint32_t node_tensor_at(const HostCall *call, uint64_t address) {
    return (uint32_t)((address - region_start(REGION_TENSORS)) / MAX(stretch_bytes(call), (uint64_t)1));
}

static void set_words(HostProcess *process, uint64_t object, const uint64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        host_set_word(process, object, i * HOST_WORD, values[i]);
}

static uint64_t place_tensor(HostProcess *process, const HostTensor *host, uint64_t description,
                             uint64_t data) {
    const Tensor *tensor = &host->tensor;
    uint64_t object = process_allocate(process, TENSOR_BYTES), elements = 1;
    for (uint64_t shape = object; shape <= object + TENSOR_STORAGE_SHAPE; shape += TENSOR_STORAGE_SHAPE) {
        host_set_word(process, shape, 0, tensor->shape.rank);
        set_words(process, shape + HOST_WORD, (const uint64_t *)tensor->shape.sizes, tensor->shape.rank);
    }
    for (uint32_t axis = 0; axis < tensor->shape.rank; axis++)
        elements *= (uint64_t)tensor->shape.sizes[axis];
    uint64_t format = cann_format_code(process->arena, tensor->name, host->format);
    host_set_word(process, object, TENSOR_FORMATS, format << 32 | format); // of origin, and of storage
    host_set_word(process, description, DESCRIPTION_FORMATS, format << 32 | format);
    host_store(&process->memory, object + TENSOR_TYPE, 4, cann_type_code(tensor->type));
    host_store(&process->memory, description, 4, cann_type_code(tensor->type));
    host_set_word(process, object, TENSOR_DATA,
                  host->contents.size ? process_place_bytes(process, host->contents) : data);
    host_set_word(process, object, TENSOR_SIZE, divide_up(elements * type_bits(tensor->type), 8));
    host_store(&process->memory, object + TENSOR_PLACEMENT, 4, host->contents.data ? PLACED_ON_HOST : 0);
    return object;
}

// Each has the index of its port's first tensor, and their count.
static void place_anchors(HostProcess *process, uint64_t anchors, OperatorPorts ports, HostTensors tensors) {
    uint64_t next = 0;
    for (uint64_t port = 0; port < ports.count; port++) {
        uint64_t first = next;
        while (next < tensors.count && tensors.items[next].port == port)
            next++;
        host_set_word(process, anchors, port * ANCHOR_BYTES, (next - first) << 32 | first);
    }
}

PlacedNode node_place(HostProcess *process, const HostCall *call) {
    const HostOperator *definition = call->definition;
    Bytes attributes = runtime_attributes(process->arena, call);
    size_t inputs = call->inputs.count, tensors = inputs + call->outputs.count;
    uint64_t descriptions_at = NODE_BYTES + (uint64_t)definition->inputs.count * ANCHOR_BYTES;
    uint64_t attributes_at = descriptions_at + (uint64_t)tensors * DESCRIPTION_BYTES;
    uint64_t outputs_at = attributes_at + attributes.size;
    uint64_t node =
        process_allocate(process, outputs_at + (uint64_t)definition->outputs.count * ANCHOR_BYTES);
    uint64_t name = host_place_text(process, definition->name);
    uint64_t header[] = {name,
                         name,
                         definition->inputs.count,
                         inputs,
                         call->outputs.count,
                         definition->outputs.count,
                         attributes.size};
    set_words(process, node, header, COUNT_OF(header));
    place_anchors(process, node + NODE_BYTES, definition->inputs, call->inputs);
    place_anchors(process, node + outputs_at, definition->outputs, call->outputs);
    memcpy(host_bytes(&process->memory, node + attributes_at, attributes.size), attributes.data,
           attributes.size);
    PlacedNode placed = {node};
    for (size_t i = 0; i < tensors; i++)
        LIST_ADD(process->arena, placed.tensors,
                 place_tensor(process, i < inputs ? &call->inputs.items[i] : &call->outputs.items[i - inputs],
                              node + descriptions_at + (uint64_t)i * DESCRIPTION_BYTES,
                              region_start(REGION_TENSORS) + i * stretch_bytes(call)));
    return placed;
}

uint64_t context_place(HostProcess *process, uint64_t node, HostWords values, size_t inputs) {
    uint64_t slots_at = CONTEXT_BYTES + (uint64_t)values.count * HOST_WORD;
    uint64_t context = process_allocate(process, slots_at + (uint64_t)values.count * SLOT_BYTES);
    uint64_t header[] = {inputs, values.count - inputs, node, process_allocate(process, EXTEND_INFO_BYTES),
                         context + CONTEXT_BYTES + (uint64_t)inputs * HOST_WORD};
    set_words(process, context, header, COUNT_OF(header));
    for (uint64_t i = 0; i < values.count; i++) {
        uint64_t slot = context + slots_at + i * SLOT_BYTES;
        host_set_word(process, context, CONTEXT_BYTES + i * HOST_WORD, slot);
        host_set_word(process, slot, 0, values.items[i]);
    }
    return context;
}

uint64_t context_output(HostProcess *process, uint64_t context, unsigned index) {
    uint64_t slot =
        host_word(process, context, CONTEXT_BYTES + (host_word(process, context, 0) + index) * HOST_WORD);
    return host_word(process, slot, 0);
}
