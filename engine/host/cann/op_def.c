// ops::OpDef and its parts, by which a library's constructors describe each operator.
#include "base/i18n.h"
#include "host/cann/cann.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPTION_OPTIONAL = 1,
    OPTION_DYNAMIC = 3,
    FOLLOW_DTYPE = 1,
    MAX_COMBINATIONS = 4096,
    MAX_PARTS = 20000
};

typedef enum { PART_OPERATOR, PART_INPUT, PART_OUTPUT, PART_ATTRIBUTE } PartKind;

// An operator, a port or an attribute, known by the address that the library has for it.
typedef struct {
    uint64_t handle;
    PartKind kind;
    size_t owner, index; // of its operator, and in that one's list
    bool is_type_list;   // each of its types goes with every combination of the others
    const char *follows; // the input whose types it has
} DefinedPart;

struct Registration {
    HostOperators operators;
    LIST(DefinedPart) parts;
};

struct Registration *registration_new(Arena *arena) {
    return NEW(arena, struct Registration);
}

static struct Registration *registration_of(HostProcess *process) {
    struct Registration *registration = cann_state(process)->registration;
    if (!registration)
        host_stop(&process->memory, STOP_UNKNOWN_IMPORT,
                  say(process->arena, "it defines an operator after it was loaded"));
    return registration;
}

// The latest, since an OpDef lives on the stack. A port of one chip's configuration is none of ours.
static DefinedPart *part_at(HostProcess *process, uint64_t handle) {
    struct Registration *registration = registration_of(process);
    for (size_t i = registration->parts.count; i-- > 0; host_count_steps(&process->cpu, 1))
        if (registration->parts.items[i].handle == handle)
            return &registration->parts.items[i];
    return NULL;
}

static uint64_t add_part(HostProcess *process, DefinedPart part) {
    struct Registration *registration = registration_of(process);
    if (registration->parts.count == MAX_PARTS)
        host_stop(
            &process->memory, STOP_LIMIT,
            say(process->arena, "it defines more than %d operators, tensors and attributes", MAX_PARTS));
    LIST_ADD(process->arena, registration->parts, part);
    return part.handle;
}

static HostOperator *owner_of(const struct Registration *registration, const DefinedPart *part) {
    return &registration->operators.items[part->owner];
}

static OperatorPort *port_of(const struct Registration *registration, const DefinedPart *part) {
    if (!part || (part->kind != PART_INPUT && part->kind != PART_OUTPUT))
        return NULL;
    HostOperator *owner = owner_of(registration, part);
    return &(part->kind == PART_INPUT ? owner->inputs : owner->outputs).items[part->index];
}

static OperatorPort *port_at(HostProcess *process, uint64_t handle) {
    return port_of(registration_of(process), part_at(process, handle));
}

static uint64_t begin_operator(HostProcess *process) {
    struct Registration *registration = registration_of(process);
    uint64_t handle = next_integer(process);
    LIST_ADD(process->arena, registration->operators,
             (HostOperator){host_text(process, next_integer(process))});
    return add_part(process, (DefinedPart){handle, PART_OPERATOR, registration->operators.count - 1});
}

// Asking for a name again gives the same one.
static uint64_t add_member(HostProcess *process, PartKind kind) {
    struct Registration *registration = registration_of(process);
    const DefinedPart *whole = part_at(process, next_integer(process));
    const char *name = host_text(process, next_integer(process));
    if (!whole)
        return cann_gives_blank(process);
    HostOperator *owner = owner_of(registration, whole);
    size_t index = 0;
    if (kind == PART_ATTRIBUTE) {
        while (index < owner->attributes.count && strcmp(owner->attributes.items[index].name, name) != 0)
            index++;
        if (index == owner->attributes.count)
            LIST_ADD(process->arena, owner->attributes, (OperatorAttribute){name, "int"});
    } else {
        OperatorPorts *ports = kind == PART_INPUT ? &owner->inputs : &owner->outputs;
        while (index < ports->count && strcmp(ports->items[index].name, name) != 0)
            index++;
        if (index == ports->count)
            LIST_ADD(process->arena, *ports, (OperatorPort){name});
    }
    host_count_steps(&process->cpu, index);
    return add_part(process, (DefinedPart){cann_gives_blank(process), kind, whole->owner, index});
}

static uint64_t add_input(HostProcess *process) {
    return add_member(process, PART_INPUT);
}

static uint64_t add_output(HostProcess *process) {
    return add_member(process, PART_OUTPUT);
}

static uint64_t add_attribute(HostProcess *process) {
    return add_member(process, PART_ATTRIBUTE);
}

static uint64_t set_function(HostProcess *process) {
    uint64_t handle = next_integer(process);
    const DefinedPart *part = part_at(process, handle);
    if (!part)
        return handle;
    HostOperator *owner = owner_of(registration_of(process), part);
    *(strstr(process->import_name, "SetTiling") ? &owner->tiling_function : &owner->shape_function) =
        next_integer(process);
    return handle;
}

static uint64_t set_presence(HostProcess *process) {
    uint64_t handle = next_integer(process);
    uint32_t option = (uint32_t)next_integer(process);
    OperatorPort *port = port_at(process, handle);
    if (port)
        port->presence = option == OPTION_OPTIONAL  ? PRESENCE_OPTIONAL
                         : option == OPTION_DYNAMIC ? PRESENCE_DYNAMIC
                                                    : PRESENCE_REQUIRED;
    return handle;
}

static uint64_t set_value_depend(HostProcess *process) {
    uint64_t handle = next_integer(process);
    OperatorPort *port = port_at(process, handle);
    if (port)
        port->is_read = (uint32_t)next_integer(process) != 0;
    return handle;
}

static uint64_t set_types(HostProcess *process) {
    uint64_t handle = next_integer(process);
    HostElements codes = host_elements(process, next_integer(process), 4);
    OperatorPort *port = port_at(process, handle);
    if (!port)
        return handle;
    part_at(process, handle)->is_type_list = strstr(process->import_name, "DataTypeList") != NULL;
    port->types.count = 0;
    for (uint64_t i = 0; i < MIN(codes.count, (uint64_t)MAX_COMBINATIONS); i++)
        LIST_ADD(process->arena, port->types, cann_type(host_load(&process->memory, codes.first + 4 * i, 4)));
    return handle;
}

static uint64_t follow(HostProcess *process) {
    uint64_t handle = next_integer(process);
    const char *name = host_text(process, next_integer(process));
    DefinedPart *part = part_at(process, handle);
    if (part &&
        (!strstr(process->import_name, "FollowType") || (uint32_t)next_integer(process) <= FOLLOW_DTYPE))
        part->follows = name;
    return handle;
}

// With the fewest digits that give the same float.
static void add_float(Json parent, const char *key, float value) {
    if (!isfinite(value)) {
        json_add_string(parent, key, isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
        return;
    }
    double rounded = value;
    for (int digits = 9; digits > 0; digits--) {
        double shorter = strtod(format_string(parent.arena, "%.*g", digits, (double)value), NULL);
        rounded = (float)shorter == value ? shorter : rounded;
    }
    json_add_number(parent, key, rounded);
}

static void add_integers(HostProcess *process, Json list, uint64_t vector) {
    HostElements numbers = host_elements(process, vector, HOST_WORD);
    for (uint64_t i = 0; i < numbers.count; i++)
        json_add_integer(list, NULL, (int64_t)host_word(process, numbers.first, i * HOST_WORD));
}

static void add_floats(HostProcess *process, Json list, uint64_t vector) {
    HostElements numbers = host_elements(process, vector, sizeof(float));
    for (uint64_t i = 0; i < numbers.count; i++) {
        uint32_t pattern = (uint32_t)host_load(&process->memory, numbers.first + i * sizeof(float), 4);
        float value;
        memcpy(&value, &pattern, sizeof value);
        host_count_steps(&process->cpu, 100);
        add_float(list, NULL, value);
    }
}

// A std::vector<bool> starts with two places, each the address of a word and a bit in it.
static void add_truths(HostProcess *process, Json list, uint64_t vector) {
    uint64_t first = host_word(process, vector, 0);
    uint64_t count =
        (host_word(process, vector, 16) - first) * 8 + host_load(&process->memory, vector + 24, 4);
    for (uint64_t i = 0; i < count; i++, host_count_steps(&process->cpu, 100))
        json_add_bool(list, NULL, host_load(&process->memory, first + i / 8, 1) >> i % 8 & 1);
}

static void add_lists(HostProcess *process, Json list, uint64_t vector) {
    enum { VECTOR_BYTES = 24 };
    HostElements lists = host_elements(process, vector, VECTOR_BYTES);
    for (uint64_t i = 0; i < lists.count; i++)
        add_integers(process, json_add_array(list, NULL), lists.first + i * VECTOR_BYTES);
}

static const struct AttributeSetter {
    const char *method, *type;
    void (*add_elements)(HostProcess *, Json, uint64_t);
} SETTERS[] = {{"3IntE", "int"},
               {"5FloatE", "float"},
               {"4BoolE", "bool"},
               {"6StringE", "str"},
               {"7ListIntE", "listInt", add_integers},
               {"9ListFloatE", "listFloat", add_floats},
               {"8ListBoolE", "listBool", add_truths},
               {"11ListListIntE", "listListInt", add_lists}};

static const cJSON *next_default(HostProcess *process, const struct AttributeSetter *setter) {
    Json holder = json_new_object(process->arena);
    if (setter->add_elements)
        setter->add_elements(process, json_add_array(holder, "value"), next_integer(process));
    else if (text_equals(setter->type, "float"))
        add_float(holder, "value", next_float(process));
    else if (text_equals(setter->type, "bool"))
        json_add_bool(holder, "value", (uint8_t)next_integer(process));
    else if (text_equals(setter->type, "str"))
        json_add_string(holder, "value", host_text(process, next_integer(process)));
    else
        json_add_integer(holder, "value", (int64_t)next_integer(process));
    // So that a long integer has the form that it has in a launch.
    return json_parse(process->arena, process->name, json_print(process->arena, holder.node, false))->child;
}

static uint64_t describe_attribute(HostProcess *process) {
    uint64_t handle = next_integer(process);
    const DefinedPart *part = part_at(process, handle);
    const char *method = process->import_name + strlen("_ZN3ops9OpAttrDef");
    for (size_t i = 0; part && part->kind == PART_ATTRIBUTE && i < COUNT_OF(SETTERS); i++) {
        if (!text_starts_with(method, SETTERS[i].method))
            continue;
        OperatorAttribute *attribute =
            &owner_of(registration_of(process), part)->attributes.items[part->index];
        attribute->type = SETTERS[i].type;
        if (strcmp(method + strlen(SETTERS[i].method), "v") != 0)
            attribute->fallback = next_default(process, &SETTERS[i]);
    }
    return handle;
}

// Repeats the combinations so far for each type of a DataTypeList. If they would be too many, it takes any
// type.
static void multiply_combinations(Arena *arena, HostOperator *owner, OperatorPort *port,
                                  OperatorPort listed) {
    size_t before = 1;
    for (int side = 0; side < 2; side++)
        LIST_EACH (other, side ? owner->outputs : owner->inputs)
            before = MAX(before, other->types.count);
    size_t after = before * listed.types.count;
    if (after > MAX_COMBINATIONS)
        return;
    for (int side = 0; side < 2; side++)
        LIST_EACH (other, side ? owner->outputs : owner->inputs)
            for (size_t k = other->types.count; k && k < after; k++) {
                DataType type = other->types.items[k < before ? k - 1 : k - before];
                LIST_ADD(arena, other->types, type);
            }
    for (size_t k = 0; k < after; k++)
        LIST_ADD(arena, port->types, listed.types.items[k / before]);
}

HostOperators registration_finish(Arena *arena, struct Registration *registration) {
    OperatorPort *listed = NEW_ARRAY(arena, OperatorPort, registration->parts.count + 1);
    LIST_EACH (part, registration->parts) {
        OperatorPort *port = port_of(registration, part);
        if (!port || !part->is_type_list)
            continue;
        listed[part - registration->parts.items] = *port;
        memset(&port->types, 0, sizeof port->types);
    }
    LIST_EACH (part, registration->parts)
        if (part->is_type_list)
            multiply_combinations(arena, owner_of(registration, part), port_of(registration, part),
                                  listed[part - registration->parts.items]);
    LIST_EACH (part, registration->parts) {
        OperatorPort *port = part->follows ? port_of(registration, part) : NULL;
        LIST_EACH (leader, owner_of(registration, part)->inputs)
            if (port && strcmp(leader->name, part->follows) == 0)
                port->types = leader->types;
    }
    return registration->operators;
}

// A getter gives a null function, so the library's own registry gets only what IMPL_OP gives it.
const Import OP_DEF_IMPORTS[] = {{"_ZN3ops5OpDefC*EPKc", begin_operator},
                                 {"_ZN3ops5OpDef5InputE*", add_input},
                                 {"_ZN3ops5OpDef6OutputE*", add_output},
                                 {"_ZN3ops5OpDef4AttrE*", add_attribute},
                                 {"_ZN3ops5OpDef13SetInferShapeE*", set_function},
                                 {"_ZN3ops11OpAICoreDef9SetTilingE*", set_function},
                                 {"_ZN3ops10OpParamDef9ParamTypeE*", set_presence},
                                 {"_ZN3ops10OpParamDef8DataTypeE*", set_types},
                                 {"_ZN3ops10OpParamDef12DataTypeListE*", set_types},
                                 {"_ZN3ops10OpParamDef11ValueDependE*", set_value_depend},
                                 {"_ZN3ops10OpParamDef6FollowE*", follow},
                                 {"_ZN3ops9OpAttrDef*", describe_attribute},
                                 {"_ZN3ops*Def*Get*Ev", cann_gives_blank},
                                 {"_ZN3ops14OpAICoreConfig*putEPKc", cann_gives_blank},
                                 {"_ZN3ops*Op*Def*", cann_gives_this},
                                 {"_ZN3ops14OpAICoreConfig*", cann_gives_this},
                                 {"_ZN3ops*OpConfigRegistry*", cann_gives_this},
                                 // These register what only the compiler and graph mode use.
                                 {"_ZN8optiling17OpCheckFuncHelper*", cann_gives_zero},
                                 {"_ZN8optiling*DeviceOpImplRegister*", cann_gives_this},
                                 {"_ZN2ge23OperatorCreatorRegister*", cann_gives_zero},
                                 {"_ZN2ge*FuncRegisterC*", cann_gives_zero},
                                 {0}};
