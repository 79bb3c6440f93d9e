// Runs an operator's own tiling and shape functions, from its compiled host library (docs/operators.md).
#pragma once

#include "base/bytes.h"
#include "base/list.h"
#include "chip/chip.h"
#include "host/memory.h"
#include "tensor/tensor.h"

typedef enum { PRESENCE_REQUIRED, PRESENCE_OPTIONAL, PRESENCE_DYNAMIC } Presence;

typedef struct {
    const char *name;
    Presence presence;
    LIST(DataType) types; // entry k of every port makes one combination
    bool is_read;         // it declares that host code needs the contents
} OperatorPort;

typedef struct {
    const char *name;
    // As the vendor's JSON spells it: int, float, bool, str, listInt, listFloat, listBool, listStr,
    // listListInt.
    const char *type;
    const cJSON *fallback; // NULL if it has no default
} OperatorAttribute;

typedef LIST(OperatorPort) OperatorPorts;

// One that is registered by IMPL_OP_OPTILING alone has no ports or attributes; the package's JSON has them.
typedef struct {
    const char *name;
    OperatorPorts inputs, outputs;
    LIST(OperatorAttribute) attributes;
    uint64_t tiling_function, shape_function, parse_function, compile_info_function; // or 0
} HostOperator;

typedef LIST(HostOperator) HostOperators;

typedef struct {
    const char *architecture; // "aarch64" or "x86-64"
    HostOperators operators;
    const struct HostProcess *process; // as its constructors left it. Each call gets a copy.
} HostLibrary;

// Quick, and does not fail: whether this host ELF registers tiling functions.
bool host_library_recognise(Bytes bytes);
// Fails with the file's name and the cause.
const HostLibrary *host_library_load(Arena *arena, const char *name, Bytes bytes);

// A shape of rank 0 is a scalar here.
typedef struct {
    Tensor tensor;
    uint32_t port;      // in its operator's inputs or outputs. A dynamic one has several, an absent one none.
    const char *format; // such as "NCHW"; NULL for ND
    Bytes contents;     // where the user gave them
    const cJSON *values; // the same, as they were written
} HostTensor;

typedef LIST(HostTensor) HostTensors;

typedef struct {
    const HostOperator *definition;
    const Chip *chip;
    HostTensors inputs, outputs; // in the order of their ports
    const cJSON *attributes;     // by name. One that is absent takes its default; a wrong type fails.
    uint32_t tiling_room;        // the capacity of the tiling buffer; 0 for ample room
    uint8_t filler;              // what uninitialised memory holds
} HostCall;

typedef struct {
    const char *name; // a nested one as "outer.inner"
    const char *type; // as in the source, such as "uint32_t"
    uint32_t offset;
    uint32_t count; // of an array, else 0
} HostField;

typedef LIST(HostField) HostFields;

typedef struct {
    HostStop stop;
    const char *stop_cause, *stop_place; // as host_stop and process_place give them
    uint32_t read_input;                 // with STOP_TENSOR_CONTENTS, the index of that input
    bool is_refused;                     // it returned a failure
    const char *log;
    uint64_t instructions;
    const char *division_by_zero; // where it did so and went on, or NULL

    uint64_t key;
    uint32_t blocks;
    Bytes data;
    LIST(uint64_t) workspaces;
    HostFields fields; // none for a plain struct
} HostTiling;

// Whatever the function does is in the result. It fails only on a call that does not suit the operator.
HostTiling host_tile(Arena *arena, const HostLibrary *library, const HostCall *call);
// Fills one Shape for each of the call's outputs. False unless the operator's function gives them all.
bool host_infer_shapes(Arena *arena, const HostLibrary *library, const HostCall *call, Shape *shapes);
