#include "analysis/operator/operator.h"
#include "base/text.h"

#include <inttypes.h>

static const char *const SOURCE_NAMES[] = {"given", "inferred", "assumed"};
static const char *const PRESENCE_NAMES[] = {"required", "optional", "dynamic"};

static void tensor_to_json(const Tensor *tensor, Json json) {
    json_add_string(json, "dtype", type_numpy_name(tensor->type));
    Json sizes = json_add_array(json, "shape");
    for (uint32_t i = 0; i < tensor->shape.rank; i++)
        json_add_integer(sizes, NULL, tensor->shape.sizes[i]);
}

static Json add_named(Json list, const HostTensor *host, OperatorPorts ports) {
    Json json = json_add_object(list, NULL);
    json_add_string(json, "name", ports.items[host->port].name);
    tensor_to_json(&host->tensor, json);
    return json;
}

void operator_to_json(const OperatorRun *run, Json host) {
    const HostTiling *tiling = &run->tiling;
    json_add_string(host, "op", run->definition->name);
    json_add_string(host, "architecture", run->library->architecture);
    if (tiling_has_answer(tiling)) {
        json_add_string(host, "kernel", run->has_kernel ? run->kernel : NULL);
        json_add_string(host, "tiling_key", format_string(host.arena, "%" PRIu64, tiling->key));
        json_add_string(host, "tiling_hex", bytes_to_hex(host.arena, tiling->data));
        json_add_integer(host, "blocks", tiling->blocks);
        json_add_number(host, "workspace",
                        tiling->workspaces.count ? (double)tiling->workspaces.items[0] : 0);
    } else {
        json_add_string(host, "refusal", operator_refusal(host.arena, run));
    }
    if (run->room)
        json_add_integer(host, "tiling_room", run->room);
    Json inputs = json_add_array(host, "inputs"), outputs = json_add_array(host, "outputs");
    for (size_t i = 0; i < run->call.inputs.count; i++)
        json_add_bool(add_named(inputs, &run->call.inputs.items[i], run->definition->inputs), "is_assumed",
                      run->call.inputs.items[i].tensor.shape_source == SHAPE_ASSUMED);
    for (size_t i = 0; i < run->call.outputs.count; i++)
        json_add_string(add_named(outputs, &run->call.outputs.items[i], run->definition->outputs), "source",
                        SOURCE_NAMES[run->call.outputs.items[i].tensor.shape_source]);
    json_add_string(host, "log", text_as_utf8(host.arena, tiling->log ? tiling->log : ""));
    json_add_integer(host, "instructions", (int64_t)tiling->instructions);
}

static void add_given_members(const HostTensor *host, Json json) {
    json_add_string(json, "format", host->format);
    json_add_copy(json, "values", host->values);
}

static bool is_read(const OperatorRun *run, const HostTensor *host) {
    const HostTiling *tiling = &run->tiling;
    return host->tensor.role == ROLE_INPUT &&
           (run->definition->inputs.items[host->port].is_read ||
            (tiling->stop == STOP_TENSOR_CONTENTS &&
             tiling->read_input == (size_t)(host - run->call.inputs.items)));
}

static void ports_to_json(const OperatorRun *run, OperatorPorts ports, HostTensors tensors, Json list) {
    for (uint32_t index = 0; index < ports.count; index++) {
        const OperatorPort *port = &ports.items[index];
        Json json = json_add_object(list, NULL);
        json_add_string(json, "name", port->name);
        json_add_string(json, "presence", PRESENCE_NAMES[port->presence]);
        Json types = json_add_array(json, "dtypes"), own = json_add_array(json, "tensors");
        bool is_listed[TYPE_COUNT] = {0};
        LIST_EACH (type, port->types) {
            json_add_string(types, NULL, is_listed[*type] ? NULL : type_numpy_name(*type));
            is_listed[*type] = true;
        }
        for (size_t i = 0; i < tensors.count; i++) {
            if (tensors.items[i].port != index)
                continue;
            Json tensor = json_add_object(own, NULL);
            tensor_to_json(&tensors.items[i].tensor, tensor);
            json_add_string(tensor, "source", SOURCE_NAMES[tensors.items[i].tensor.shape_source]);
            add_given_members(&tensors.items[i], tensor);
            json_add_bool(tensor, "reads_values", is_read(run, &tensors.items[i]));
        }
    }
}

static bool is_assumed_attribute(const OperatorRun *run, const OperatorAttribute *attribute) {
    LIST_EACH (name, run->assumed_attributes)
        if (*name == attribute->name)
            return true;
    return false;
}

static void add_stated(OperatorPorts ports, HostTensors tensors, Json list) {
    for (size_t i = 0; i < tensors.count; i++) {
        const HostTensor *host = &tensors.items[i];
        Json json = json_add_object(list, NULL);
        json_add_string(json, "name", ports.items[host->port].name);
        if (tensors.items[i].tensor.shape_source == SHAPE_GIVEN)
            tensor_to_json(&host->tensor, json);
        else
            json_add_string(json, "dtype", type_numpy_name(host->tensor.type));
        add_given_members(host, json);
    }
}

// What was assumed or inferred is left out, so that it is not read back as given.
static void launch_to_json_by_shapes(const OperatorRun *run, Json launch) {
    const HostOperator *definition = run->definition;
    json_add_integer(launch, "version", 1);
    json_add_string(launch, "chip", run->has_assumed_chip ? NULL : run->call.chip->name);
    json_add_string(launch, "op", definition->name);
    add_stated(definition->inputs, run->call.inputs, json_add_array(launch, "inputs"));
    add_stated(definition->outputs, run->call.outputs, json_add_array(launch, "outputs"));
    Json attributes = json_add_object(launch, "attrs");
    LIST_EACH (attribute, definition->attributes)
        if (!is_assumed_attribute(run, attribute))
            json_add_copy(attributes, attribute->name, json_get(run->call.attributes, attribute->name));
}

void operator_ports_to_json(const OperatorRun *run, Json answer) {
    const HostOperator *definition = run->definition;
    launch_to_json_by_shapes(run, json_add_object(answer, "launch"));
    ports_to_json(run, definition->inputs, run->call.inputs, json_add_array(answer, "inputs"));
    ports_to_json(run, definition->outputs, run->call.outputs, json_add_array(answer, "outputs"));
    Json attributes = json_add_array(answer, "attrs");
    LIST_EACH (attribute, definition->attributes) {
        const cJSON *value = json_get(run->call.attributes, attribute->name);
        Json json = json_add_object(attributes, NULL);
        json_add_string(json, "name", attribute->name);
        json_add_string(json, "type", attribute->type);
        json_add_copy(json, "value", value ? value : attribute->fallback);
        json_add_copy(json, "default", attribute->fallback);
        json_add_bool(json, "is_assumed", is_assumed_attribute(run, attribute));
    }
}
