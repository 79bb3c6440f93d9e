// What CANN's runtime is to a tiling library: its imports, and the objects that it is handed. Layouts are
// those of metadef's headers, and are the same on both hosts.
#pragma once

#include "host/host.h"
#include "host/process.h"

enum { HOST_WORD = 8 };

// Where field number `index` of the TilingDef at `object` starts.
typedef struct {
    uint64_t object, index, offset;
} FieldPlacement;

// A process's `client`.
typedef struct {
    struct Registration *registration; // only while the constructors run
    const Chip *chip;                  // only during a call
    uint64_t chip_name_function;       // rtGetSocVersion, which is looked up and not imported
    uint64_t recounted_platform;       // the object that was last told which cores to count
    bool counts_vector_cores;
    LIST(FieldPlacement) placements;
    uint64_t tiling_buffer;
    HostFields fields; // of what was saved there
} CannState;

enum { AMPLE_TILING_ROOM = 1 << 17 };

static inline CannState *cann_state(const HostProcess *process) {
    return process->client;
}

static inline uint64_t host_word(HostProcess *process, uint64_t object, uint64_t offset) {
    return host_load(&process->memory, object + offset, HOST_WORD);
}

static inline void host_set_word(HostProcess *process, uint64_t object, uint64_t offset, uint64_t value) {
    host_store(&process->memory, object + offset, HOST_WORD, value);
}

// objects.c
typedef struct {
    uint64_t first, count;
} HostElements;

// Of the std::vector at `object`. Stops unless they are all in memory.
HostElements host_elements(HostProcess *process, uint64_t object, unsigned width);
// A copy that is valid UTF-8.
const char *host_text(HostProcess *process, uint64_t address);
uint64_t host_place_text(HostProcess *process, const char *text);
// Whether the import that is being called takes or gives the std::string of C++11.
bool import_is_cxx11(const HostProcess *process);
uint64_t ascend_string_construct(HostProcess *process, uint64_t object, const char *text);
uint64_t cann_gives_zero(HostProcess *process);
uint64_t cann_gives_this(HostProcess *process);
// For a reference to a null pointer, or to an object that only we look into.
uint64_t cann_gives_blank(HostProcess *process);

// enumerations.c: ge::DataType and ge::Format.
DataType cann_type(uint64_t code);
uint32_t cann_type_code(DataType type);
// NULL is ND. Fails on a name that is none.
uint32_t cann_format_code(Arena *arena, const char *where, const char *name);

// op_def.c
struct Registration *registration_new(Arena *arena);
HostOperators registration_finish(Arena *arena, struct Registration *registration);

// op_impl.c: adds what IMPL_OP and IMPL_OP_OPTILING registered.
void op_impl_read(Arena *arena, HostProcess *process, HostOperators *operators);

// platform.c
uint64_t platform_copy_chip_name(HostProcess *process);

// attributes.c: a gert::RuntimeAttrs. Fails on a value of the wrong type.
Bytes runtime_attributes(Arena *arena, const HostCall *call);

// context.c
typedef LIST(uint64_t) HostWords;

typedef struct {
    uint64_t node;     // gert::ComputeNodeInfo
    HostWords tensors; // a gert::Tensor for each input, then for each output
} PlacedNode;

PlacedNode node_place(HostProcess *process, const HostCall *call);
// The index of the tensor whose missing contents would be at this address.
uint32_t node_tensor_at(const HostCall *call, uint64_t address);
// A gert::KernelContext whose slots hold these, the inputs first.
uint64_t context_place(HostProcess *process, uint64_t node, HostWords values, size_t inputs);
uint64_t context_output(HostProcess *process, uint64_t context, unsigned index);

extern const Import OP_DEF_IMPORTS[], TILING_DEF_IMPORTS[], PLATFORM_IMPORTS[], LOG_IMPORTS[],
    ATTRIBUTE_IMPORTS[], ENUMERATION_IMPORTS[], OBJECT_IMPORTS[];
