#include "measured/profiled_call.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SIZE_DIGITS = 15 };

// A scalar has no sizes, and is one element.
static bool read_shape(const char *text, Shape *shape) {
    *shape = *text ? (Shape){0} : (Shape){1, {1}};
    while (*text) {
        size_t digits = strspn(text, "0123456789");
        if (digits == 0 || digits > MAX_SIZE_DIGITS || shape->rank == MAX_DIMENSIONS)
            return false;
        shape->sizes[shape->rank++] = strtoll(text, NULL, 10);
        text += digits + strspn(text + digits, ", ");
    }
    return true;
}

static bool add_tensor(Arena *arena, const ListedTensor *listed, uint32_t port, HostTensors *tensors) {
    HostTensor tensor = {.tensor.type = type_find(listed->type), .port = port, .format = listed->format};
    if (!read_shape(listed->shape, &tensor.tensor.shape) || (*listed->type && !tensor.tensor.type))
        return false;
    LIST_ADD(arena, *tensors, tensor);
    return true;
}

static size_t count_ports(OperatorPorts ports, Presence presence) {
    size_t count = 0;
    LIST_EACH (port, ports)
        count += port->presence == presence;
    return count;
}

// An optional tensor that was not given keeps its place in the list. Where all are missing, none was given.
// Several dynamic ports are taken to be equally long.
static bool assign(Arena *arena, ListedTensors listed, OperatorPorts ports, HostTensors *tensors) {
    size_t required = count_ports(ports, PRESENCE_REQUIRED), dynamic = count_ports(ports, PRESENCE_DYNAMIC);
    size_t optional = listed.count == required ? 0 : count_ports(ports, PRESENCE_OPTIONAL);
    if (listed.count < required + optional)
        return false;
    size_t rest = listed.count - required - optional, length = dynamic ? rest / dynamic : 0;
    if (length * dynamic != rest)
        return false;
    size_t next = 0;
    for (uint32_t port = 0; port < ports.count; port++) {
        Presence presence = ports.items[port].presence;
        size_t places = presence == PRESENCE_DYNAMIC ? length : presence == PRESENCE_REQUIRED || optional;
        for (; places > 0; places--) {
            const ListedTensor *tensor = &listed.items[next++];
            if (tensor->is_absent ? presence == PRESENCE_REQUIRED : !add_tensor(arena, tensor, port, tensors))
                return false;
        }
    }
    return true;
}

const HostCall *profiled_call(Arena *arena, const Table *table, size_t row, const HostOperator *definition) {
    HostCall call = {.definition = definition};
    ListedTensors inputs = launch_listed_inputs(arena, table, row);
    ListedTensors outputs = launch_listed_outputs(arena, table, row);
    if (!inputs.count || !assign(arena, inputs, definition->inputs, &call.inputs))
        return NULL;
    if (!assign(arena, outputs, definition->outputs, &call.outputs))
        call.outputs.count = 0;
    return arena_copy(arena, &call, sizeof call);
}

static bool are_alike(HostTensors profiled, HostTensors tensors) {
    for (size_t i = 0; i < MIN(profiled.count, tensors.count); i++) {
        const Tensor *wanted = &profiled.items[i].tensor, *tensor = &tensors.items[i].tensor;
        Shape shape = tensor->shape.rank ? tensor->shape : (Shape){1, {1}};
        if (profiled.items[i].port != tensors.items[i].port ||
            (wanted->type && wanted->type != tensor->type) || wanted->shape.rank != shape.rank ||
            memcmp(wanted->shape.sizes, shape.sizes, shape.rank * sizeof *shape.sizes) != 0)
            return false;
    }
    return profiled.count == tensors.count;
}

bool profiled_call_matches(const HostCall *profiled, const HostCall *call) {
    return are_alike(profiled->inputs, call->inputs) &&
           (!profiled->outputs.count || are_alike(profiled->outputs, call->outputs));
}

static void write_tensor(const HostTensor *tensor, Json json) {
    tensor_write_members(&tensor->tensor, json);
    json_add_string(json, "format", tensor->format);
}

static void write_ports(OperatorPorts ports, HostTensors tensors, Json json) {
    size_t next = 0;
    for (uint32_t index = 0; index < ports.count; index++) {
        const OperatorPort *port = &ports.items[index];
        if (port->presence == PRESENCE_DYNAMIC) {
            Json list = json_add_array(json, port->name);
            while (next < tensors.count && tensors.items[next].port == index)
                write_tensor(&tensors.items[next++], json_add_object(list, NULL));
        } else if (next < tensors.count && tensors.items[next].port == index) {
            write_tensor(&tensors.items[next++], json_add_object(json, port->name));
        } else {
            json_add_null(json, port->name);
        }
    }
}

const cJSON *profiled_call_shapes(Arena *arena, const HostCall *profiled) {
    Json shapes = json_new_object(arena);
    write_ports(profiled->definition->inputs, profiled->inputs, json_add_object(shapes, "inputs"));
    if (profiled->outputs.count)
        write_ports(profiled->definition->outputs, profiled->outputs, json_add_object(shapes, "outputs"));
    return shapes.node;
}
