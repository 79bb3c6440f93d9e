// Reads the tensors and attributes that a launch by shapes and the setup's `shapes` give an operator.
#include "analysis/operator/operator.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "tensor/typed_shape.h"

#include <math.h>
#include <string.h>

enum { MAX_TENSORS_OF_PORT = 256 };

typedef LIST(const cJSON *) Descriptions;

typedef struct {
    const char *key; // "inputs" or "outputs"
    OperatorPorts ports;
    TensorRole role;
    HostTensors *tensors;
} OperatorSide;

static const char *port_names(Arena *arena, OperatorPorts ports) {
    Text text = text_new(arena);
    LIST_EACH (port, ports)
        text_printf(&text, "%s%s", text.count ? ", " : "", port->name);
    return text.count ? text_string(&text) : "-";
}

static void require_port(Arena *arena, const OperatorRun *run, const OperatorSide *side, const char *name) {
    LIST_EACH (port, side->ports)
        if (text_equals(port->name, name))
            return;
    if (side->role == ROLE_INPUT)
        fail(arena, "%s has no input named \"%s\"; it has %s", run->definition->name, name,
             port_names(arena, side->ports));
    fail(arena, "%s has no output named \"%s\"; it has %s", run->definition->name, name,
         port_names(arena, side->ports));
}

static void check_names(Arena *arena, const OperatorRun *run, const OperatorSide *side) {
    const char *where = run->conditions->name ? run->conditions->name : "launch";
    JSON_EACH (item, json_array_or_null(arena, where, run->conditions->shapes, side->key))
        require_port(arena, run, side, json_required_string(arena, where, item, "name"));
    const cJSON *overrides = json_get(run->overrides, side->key);
    if (overrides && !cJSON_IsObject(overrides))
        fail(arena, "shapes: \"%s\" must be an object with a member for each tensor", side->key);
    JSON_EACH (item, overrides)
        require_port(arena, run, side, item->string);
}

// An override that is an object goes over the launch's tensor member by member; a list or null replaces them
// all.
static Descriptions descriptions_of(Arena *arena, const OperatorRun *run, const OperatorSide *side,
                                    const char *name) {
    Descriptions found = {0};
    JSON_EACH (item, json_get(run->conditions->shapes, side->key))
        if (text_equals(cJSON_GetStringValue(json_get(item, "name")), name))
            LIST_ADD(arena, found, item);
    const cJSON *override = cJSON_GetObjectItemCaseSensitive(json_get(run->overrides, side->key), name);
    if (!override)
        return found;
    Descriptions overridden = {0};
    if (cJSON_IsObject(override)) {
        Json merged = json_new_object(arena);
        JSON_EACH (member, override)
            json_add_copy(merged, member->string, member);
        JSON_EACH (member, found.count == 1 ? found.items[0] : NULL)
            if (!json_get(override, member->string))
                json_add_copy(merged, member->string, member);
        LIST_ADD(arena, overridden, merged.node);
    } else if (!cJSON_IsArray(override) && !cJSON_IsNull(override)) {
        fail(arena, "shapes: %s must be an object with \"dtype\" and \"shape\"", name);
    }
    JSON_EACH (item, cJSON_IsArray(override) ? override : NULL)
        LIST_ADD(arena, overridden, item);
    return overridden;
}

static void read_shape(Arena *arena, const cJSON *json, Tensor *tensor) {
    if (cJSON_IsString(json))
        tensor->shape = shape_from_text(arena, tensor->name, json->valuestring);
    else if (!shape_from_json(json, &tensor->shape) && !(cJSON_IsArray(json) && !json->child))
        fail(arena, "%s: the shape must be a list of at most %d whole numbers", tensor->name, MAX_DIMENSIONS);
    double elements = 1;
    for (uint32_t i = 0; i < tensor->shape.rank; i++) {
        if (tensor->shape.sizes[i] < 0)
            fail(arena, "%s: a size cannot be negative", tensor->name);
        elements *= (double)tensor->shape.sizes[i];
    }
    if (elements > ldexp(1, 48))
        fail(arena, "%s: the shape %s is larger than any memory", tensor->name,
             shape_text(arena, &tensor->shape));
}

static ScalarType scalar_of(DataType type) {
    switch (type) {
    case TYPE_FLOAT: return SCALAR_F32;
    case TYPE_DOUBLE: return SCALAR_F64;
    case TYPE_BOOL: return SCALAR_U8;
    default: break;
    }
    bool is_signed = type_name(type)[0] == 'i';
    return type_is_integer(type) && type_bytes(type) ? scalar_unsigned(type_bytes(type)) + is_signed
                                                     : SCALAR_TYPES;
}

// With no shape, they are a vector.
static void read_contents(Arena *arena, HostTensor *host) {
    const cJSON *values = host->values;
    Tensor *tensor = &host->tensor;
    ScalarType type = scalar_of(tensor->type);
    if (type == SCALAR_TYPES || !cJSON_IsArray(values))
        fail(arena, "%s: \"values\" must be a list, for a tensor of integers, float32 or float64",
             tensor->name);
    int64_t count = cJSON_GetArraySize(values), elements = 1;
    if (tensor->shape_source != SHAPE_GIVEN)
        tensor->shape = (Shape){1, {count}};
    tensor->shape_source = SHAPE_GIVEN;
    for (uint32_t i = 0; i < tensor->shape.rank; i++)
        elements *= tensor->shape.sizes[i];
    if (elements != count)
        fail(arena, "%s has %s elements, but the count of its values is %s", tensor->name,
             grouped(arena, (uint64_t)elements), grouped(arena, (uint64_t)count));
    unsigned width = scalar_bytes(type);
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, (size_t)count * width + 1), *at = bytes;
    JSON_EACH (value, values) {
        store_little_endian(at, scalar_from_json(arena, tensor->name, value, type), width);
        at += width;
    }
    host->contents = (Bytes){bytes, (size_t)count * width};
}

static bool port_takes(const OperatorPort *port, DataType type) {
    LIST_EACH (taken, port->types)
        if (*taken == type)
            return true;
    return port->types.count == 0;
}

// What is stated beside an array wins, and the array gives the rest. NumPy has no bfloat16, and a reference
// may be of a finer type.
static void take_from_data(const GivenTensor *given, const OperatorPort *port, Tensor *tensor) {
    bool has_shape = tensor->shape_source == SHAPE_GIVEN;
    const Tensor *own = given->array ? &given->array->tensor : &given->stated;
    bool holds_bf16 = type_bytes(own->type) == 2 && type_is_integer(own->type) && port_takes(port, TYPE_BF16);
    if (given->stated.type)
        tensor->type = given->stated.type;
    else if (!tensor->type && port_takes(port, own->type))
        tensor->type = own->type;
    else if (!tensor->type)
        tensor->type = holds_bf16 ? TYPE_BF16 : given->use == DATA_INPUT ? own->type : TYPE_NONE;
    const Shape *shape = given->stated.shape.rank || has_shape ? &given->stated.shape : &own->shape;
    if (shape->rank) {
        tensor->shape = *shape;
        tensor->shape_source = SHAPE_GIVEN;
    }
}

const GivenTensor *operator_given_tensor(const OperatorRun *run, bool is_input, size_t index) {
    const HostTensor *tensors = (is_input ? run->call.inputs : run->call.outputs).items;
    uint32_t port = tensors[index].port, place = 0;
    while (place < index && tensors[index - place - 1].port == port)
        place++;
    const char *name = (is_input ? run->definition->inputs : run->definition->outputs).items[port].name;
    return run->data ? data_find(run->data, is_input, name, place) : NULL;
}

static void read_side(Arena *arena, const OperatorRun *run, const OperatorSide *side) {
    check_names(arena, run, side);
    LIST_EACH (port, side->ports) {
        Descriptions given = descriptions_of(arena, run, side, port->name);
        bool is_input = side->role == ROLE_INPUT;
        while (run->data && data_find(run->data, is_input, port->name, (uint32_t)given.count))
            LIST_ADD(arena, given, NULL);
        bool is_dynamic = port->presence == PRESENCE_DYNAMIC;
        if (given.count > (is_dynamic ? MAX_TENSORS_OF_PORT : 1))
            fail(arena, "%s is given %zu times, and %s takes it at most %d", port->name, given.count,
                 run->definition->name, is_dynamic ? MAX_TENSORS_OF_PORT : 1);
        if (given.count == 0 && (port->presence != PRESENCE_OPTIONAL || side->role == ROLE_OUTPUT))
            LIST_ADD(arena, given, NULL);
        for (size_t i = 0; i < given.count; i++) {
            json_check_members(arena, port->name, given.items[i], SHAPED_TENSOR_MEMBERS);
            const cJSON *json = given.items[i], *shape = json_get(json, "shape");
            const char *name = is_dynamic ? format_string(arena, "%s#%zu", port->name, i) : port->name;
            const char *dtype = json_string_or(arena, name, json, "dtype", NULL);
            HostTensor host = {{.name = name, .role = side->role},
                               (uint32_t)(port - side->ports.items),
                               json_string_or(arena, name, json, "format", NULL)};
            host.tensor.type = dtype ? type_require(arena, name, dtype) : TYPE_NONE;
            host.values = json_get(json, "values");
            if (shape)
                read_shape(arena, shape, &host.tensor);
            host.tensor.shape_source = shape ? SHAPE_GIVEN : SHAPE_ASSUMED;
            LIST_ADD(arena, *side->tensors, host);
            const GivenTensor *data = operator_given_tensor(run, is_input, side->tensors->count - 1);
            if (data)
                take_from_data(data, port, &LIST_LAST(*side->tensors).tensor);
        }
    }
}

// A port may list one type for all combinations.
static DataType type_in(const OperatorPort *port, size_t combination) {
    return port->types.count ? port->types.items[MIN(combination, port->types.count - 1)] : TYPE_NONE;
}

// False if a tensor has another type already.
static bool fill_types(HostTensors tensors, OperatorPorts ports, size_t combination) {
    LIST_EACH (host, tensors) {
        DataType wanted = type_in(&ports.items[host->port], combination);
        if (wanted && host->tensor.type && host->tensor.type != wanted)
            return false;
        host->tensor.type = host->tensor.type ? host->tensor.type : wanted ? wanted : TYPE_FLOAT;
    }
    return true;
}

static HostTensors copy_of(Arena *arena, HostTensors tensors) {
    HostTensors copy = {0};
    LIST_EACH (tensor, tensors)
        LIST_ADD(arena, copy, *tensor);
    return copy;
}

static _Noreturn void fail_on_types(Arena *arena, const HostOperator *definition, size_t combinations) {
    Text text = text_new(arena);
    for (size_t k = 0; k < combinations; k++) {
        text_add(&text, k ? ";" : "");
        for (int side = 0; side < 2; side++)
            LIST_EACH (port, side ? definition->outputs : definition->inputs)
                text_printf(&text, " %s=%s", port->name,
                            type_in(port, k) ? type_numpy_name(type_in(port, k)) : "?");
    }
    fail(arena, "%s does not take these dtypes together. It takes:%s", definition->name, text_string(&text));
}

// The first combination that fits what was given; of those, the first that was built.
static void settle_types(Arena *arena, OperatorRun *run) {
    const HostOperator *definition = run->definition;
    size_t combinations = 1;
    for (int side = 0; side < 2; side++)
        LIST_EACH (port, side ? definition->outputs : definition->inputs)
            combinations = MAX(combinations, port->types.count);
    HostCall given = run->call;
    bool fits = false;
    for (size_t k = 0; k < combinations && !run->build; k++) {
        HostTensors inputs = copy_of(arena, given.inputs), outputs = copy_of(arena, given.outputs);
        if (!fill_types(inputs, definition->inputs, k) || !fill_types(outputs, definition->outputs, k))
            continue;
        LIST_EACH (build, run->builds)
            if (!run->build && build_takes(build, inputs, outputs))
                run->build = build;
        if (!fits || run->build) {
            run->call.inputs = inputs;
            run->call.outputs = outputs;
        }
        fits = true;
    }
    if (!fits)
        fail_on_types(arena, definition, combinations);
}

static const char *plausible_value(const char *type) {
    if (starts_with_word(type, "list"))
        return same_word(type, "listInt") ? "[1]" : "[]";
    return same_word(type, "bool") ? "false" : same_word(type, "str") ? "\"\"" : "1";
}

// A command line gives every value as text.
static const cJSON *typed_value(Arena *arena, const OperatorAttribute *attribute, const cJSON *value) {
    if (!cJSON_IsString(value) || same_word(attribute->type, "str") ||
        MATCHES_ANY(same_word, value->valuestring, "inf", "-inf", "nan"))
        return value;
    const char *text = text_as_plain(arena, value->valuestring);
    if (same_word(text, "true") || same_word(text, "false"))
        text = same_word(text, "true") ? "true" : "false";
    if (same_word(attribute->type, "bool") && (same_word(text, "0") || same_word(text, "1")))
        text = *text == '1' ? "true" : "false";
    if (starts_with_word(attribute->type, "list") && text[strspn(text, " ")] != '[')
        text = format_string(arena, "[%s]", text);
    if (text[strspn(text, "0123456789+-.eE[], truefals")] && !same_word(attribute->type, "listStr"))
        fail(arena, "the attribute %s is of type %s, and cannot be \"%s\"", attribute->name, attribute->type,
             value->valuestring);
    return json_parse(arena, attribute->name, text);
}

static void check_attribute_names(Arena *arena, const HostOperator *definition, const cJSON *given) {
    if (given && !cJSON_IsObject(given))
        fail(arena, "\"attrs\" must be an object with a member for each attribute");
    JSON_EACH (item, given) {
        Text names = text_new(arena);
        bool is_known = false;
        LIST_EACH (attribute, definition->attributes) {
            is_known |= same_word(attribute->name, item->string);
            text_printf(&names, "%s%s", names.count ? ", " : "", attribute->name);
        }
        if (!is_known)
            fail(arena, "%s has no attribute named \"%s\"; it has %s", definition->name, item->string,
                 names.count ? text_string(&names) : "-");
    }
}

static void read_attributes(Arena *arena, OperatorRun *run) {
    const cJSON *overridden = json_get(run->overrides, "attrs"),
                *stated = json_get(run->conditions->shapes, "attrs");
    check_attribute_names(arena, run->definition, overridden);
    check_attribute_names(arena, run->definition, stated);
    Json values = json_new_object(arena);
    LIST_EACH (attribute, run->definition->attributes) {
        const cJSON *value = json_get(overridden, attribute->name);
        value = value ? value : json_get(stated, attribute->name);
        if (!value && !attribute->fallback) {
            value = json_parse(arena, attribute->name, plausible_value(attribute->type));
            LIST_ADD(arena, run->assumed_attributes, attribute->name);
        }
        json_add_copy(values, attribute->name, value ? typed_value(arena, attribute, value) : NULL);
    }
    run->call.attributes = json_parse(arena, "attrs", json_print(arena, values.node, false));
}

void operator_read_shapes(Arena *arena, OperatorRun *run) {
    HostCall *call = &run->call;
    OperatorSide inputs = {"inputs", run->definition->inputs, ROLE_INPUT, &call->inputs};
    OperatorSide outputs = {"outputs", run->definition->outputs, ROLE_OUTPUT, &call->outputs};
    read_side(arena, run, &inputs);
    read_side(arena, run, &outputs);
    settle_types(arena, run);
    for (size_t i = 0; i < call->inputs.count; i++)
        if (call->inputs.items[i].values)
            read_contents(arena, &call->inputs.items[i]);
    read_attributes(arena, run);
}
