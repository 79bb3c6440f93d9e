// The launch that the runtime makes of a tiling function's answer: a pointer for synchronisation if the build
// asks for one, the inputs, the outputs, the workspace and the tiling data.
#include "analysis/operator/operator.h"
#include "base/text.h"

#include <string.h>

enum { POINTER_BYTES = 8, MAX_NAMED_ELEMENTS = 64 };

static void append_number(Arena *arena, LaunchArea *area, uint64_t value) {
    uint8_t bytes[POINTER_BYTES];
    store_little_endian(bytes, value, sizeof bytes);
    launch_put(arena, area, (uint32_t)area->bytes.count, (Bytes){bytes, sizeof bytes}, false);
}

static void append_pointer(Arena *arena, Launch *launch, uint32_t holder, uint32_t target) {
    LaunchArea *area = &launch->areas.items[holder];
    launch_put_pointer(arena, area, (uint32_t)area->bytes.count, target);
}

// An output that is named like an input is that same buffer.
static uint32_t area_of(Arena *arena, Launch *launch, const HostTensor *host) {
    for (uint32_t index = ARGUMENT_BLOCK + 1; index < launch->areas.count; index++) {
        Tensor *earlier = &launch->areas.items[index].tensor;
        if (earlier->role == ROLE_INPUT && strcmp(earlier->name, host->tensor.name) == 0) {
            earlier->role = ROLE_INOUT;
            return index;
        }
    }
    uint32_t index = launch_add_area(arena, launch, host->tensor.name);
    LaunchArea *area = &launch->areas.items[index];
    area->tensor = host->tensor;
    if (area->tensor.shape.rank == 0)
        area->tensor.shape = (Shape){1, {1}};
    if (host->contents.size)
        launch_put(arena, area, 0, host->contents, false);
    return index;
}

// A dynamic port is passed as a list: the offset of its pointers, each tensor's rank and sizes, then the
// pointers.
static uint32_t list_of(Arena *arena, Launch *launch, const char *name, const HostTensor *first,
                        size_t count) {
    uint32_t list = launch_add_area(arena, launch, name);
    LaunchArea *area = &launch->areas.items[list];
    uint64_t words = 1;
    for (size_t i = 0; i < count; i++)
        words += 1 + MAX(first[i].tensor.shape.rank, 1U);
    append_number(arena, area, words * POINTER_BYTES);
    for (size_t i = 0; i < count; i++) {
        const Shape *shape = &first[i].tensor.shape;
        append_number(arena, area, (uint64_t)(i ? 0 : count) << 32 | shape->rank);
        for (uint32_t axis = 0; axis < MAX(shape->rank, 1U); axis++)
            append_number(arena, area, shape->rank ? (uint64_t)shape->sizes[axis] : UINT32_MAX);
    }
    for (size_t i = 0; i < count; i++)
        append_pointer(arena, launch, list, area_of(arena, launch, &first[i]));
    return list;
}

static void add_ports(Arena *arena, Launch *launch, OperatorPorts ports, HostTensors tensors) {
    size_t next = 0;
    for (uint32_t port = 0; port < ports.count; port++) {
        size_t first = next;
        while (next < tensors.count && tensors.items[next].port == port)
            next++;
        if (next == first)
            append_number(arena, &launch->areas.items[ARGUMENT_BLOCK], 0);
        else if (ports.items[port].presence == PRESENCE_DYNAMIC)
            append_pointer(
                arena, launch, ARGUMENT_BLOCK,
                list_of(arena, launch, ports.items[port].name, &tensors.items[first], next - first));
        else
            append_pointer(arena, launch, ARGUMENT_BLOCK, area_of(arena, launch, &tensors.items[first]));
    }
}

static ScalarType scalar_of_field(const char *type) {
    static const char *const NAMES[SCALAR_TYPES] = {"uint8_t", "int8_t",   "uint16_t", "int16_t", "uint32_t",
                                                    "int32_t", "uint64_t", "int64_t",  "float",   "double"};
    for (ScalarType scalar = 0; scalar < SCALAR_TYPES; scalar++)
        if (strcmp(type, NAMES[scalar]) == 0)
            return scalar;
    return strcmp(type, "bool") == 0 ? SCALAR_U8 : strcmp(type, "int") == 0 ? SCALAR_I32 : SCALAR_TYPES;
}

static void name_fields(Arena *arena, LaunchArea *area, const HostTiling *tiling) {
    FieldAnnotations names = {0};
    uint64_t end = 0;
    LIST_EACH (field, tiling->fields) {
        ScalarType type = scalar_of_field(field->type);
        if (type == SCALAR_TYPES || field->offset < end)
            continue;
        uint32_t count = MIN(MAX(field->count, 1U), (uint32_t)MAX_NAMED_ELEMENTS);
        for (uint32_t i = 0; i < count; i++)
            LIST_ADD(arena, names,
                     (FieldAnnotation){field->offset + i * scalar_bytes(type), type,
                                       field->count ? format_string(arena, "%s[%u]", field->name, i)
                                                    : field->name});
        end = (uint64_t)field->offset + (uint64_t)count * scalar_bytes(type);
    }
    launch_add_annotations(arena, area, names, true);
}

// The kernel copies as many bytes as its build has room for, whatever was stored.
static uint32_t add_tiling(Arena *arena, Launch *launch, const OperatorRun *run) {
    const Companion *companion = run->build->companion->parsed;
    uint32_t index = launch_add_area(arena, launch, "tiling");
    LaunchArea *area = &launch->areas.items[index];
    size_t size =
        MAX(run->tiling.data.size, (size_t)MIN(companion->tiling_bytes, (uint32_t)LIMIT_AREA_BYTES));
    launch_put(arena, area, 0, (Bytes){NEW_ARRAY(arena, uint8_t, size + 1), size}, false);
    if (run->sent.size)
        launch_put(arena, area, 0, run->sent, run->assumptions.count > 0);
    name_fields(arena, area, &run->tiling);
    return index;
}

static uint32_t add_workspace(Arena *arena, Launch *launch, const HostTiling *tiling) {
    uint32_t index = launch_add_area(arena, launch, "workspace");
    Tensor *tensor = &launch->areas.items[index].tensor;
    tensor->role = ROLE_WORKSPACE;
    if (tiling->workspaces.count && tiling->workspaces.items[0] && tiling->workspaces.items[0] <= INT64_MAX) {
        tensor->type = TYPE_UINT8;
        tensor->shape = (Shape){1, {(int64_t)tiling->workspaces.items[0]}};
    }
    return index;
}

const Launch *operator_launch(Arena *arena, const OperatorRun *run) {
    const Companion *companion = run->build->companion->parsed;
    Launch *launch = launch_copy(arena, run->conditions);
    launch->name = launch->name ? launch->name : run->definition->name;
    launch->kernel = run->kernel;
    launch->chip = run->has_assumed_chip ? NULL : run->call.chip;
    launch->blocks = launch->blocks ? launch->blocks : run->tiling.blocks;
    launch->has_arguments = launch->is_tiled_by_host = true;
    launch->shapes = NULL;
    launch->assumptions = run->assumptions;
    if (companion->syncs_across_cores)
        append_pointer(arena, launch, ARGUMENT_BLOCK, launch_add_area(arena, launch, "sync"));
    add_ports(arena, launch, run->definition->inputs, run->call.inputs);
    add_ports(arena, launch, run->definition->outputs, run->call.outputs);
    append_pointer(arena, launch, ARGUMENT_BLOCK, add_workspace(arena, launch, &run->tiling));
    append_pointer(arena, launch, ARGUMENT_BLOCK, add_tiling(arena, launch, run));
    return launch;
}
