// Calls an operator's tiling or shape function, in a copy of its library's process.
#include "base/failure.h"
#include "base/i18n.h"
#include "host/cann/cann.h"

enum { OUTPUT_KEY, OUTPUT_BLOCKS, OUTPUT_ATOMIC, OUTPUT_DATA, OUTPUT_WORKSPACES, OUTPUT_COUNT = 12 };
// After the tensors come the compile info and the platform, then a function and two settings of determinism.
enum { UNSET_INPUTS = 3, OPAQUE_BYTES = 4096 };
// gert::TilingData and gert::ContinuousVector both start with a capacity and a size.
enum { SIZE_AT = 8, DATA_AT = 16, TILING_DATA_BYTES = 64, ELEMENTS_AT = 56, MAX_WORKSPACES = 16 };
enum { RANK_UNSET = 26 }; // more than a gert::Shape holds

typedef struct {
    Arena *arena; // of the result
    const HostCall *call;
    HostProcess *process;
    PlacedNode node;
    HostTiling tiling;
    Shape *shapes;
    bool has_shapes;
} Calling;

// The process has an arena of its own, since one analysis makes many calls.
static Calling begin(Arena *arena, const HostLibrary *library, const HostCall *call) {
    Arena *own = arena_new(arena);
    HostProcess *process = process_copy(own, library->process);
    CannState *state = NEW(own, CannState);
    LIST_EACH (placement, cann_state(process)->placements)
        LIST_ADD(own, state->placements, *placement);
    state->chip_name_function = cann_state(process)->chip_name_function;
    state->chip = call->chip;
    process->client = state;
    process->filler = call->filler;
    return (Calling){arena, call, process, node_place(process, call)};
}

static bool succeeds(HostProcess *process, uint64_t function, uint64_t context) {
    return (uint32_t)process_call(process, function, &context, 1) == 0;
}

// TilingParse fills it in, from the platform and from the compiler's JSON, which is empty for Ascend C.
static uint64_t make_compile_info(Calling *calling, uint64_t platform) {
    HostProcess *process = calling->process;
    const HostOperator *definition = calling->call->definition;
    if (!definition->parse_function || !definition->compile_info_function)
        return process_allocate(process, OPAQUE_BYTES);
    uint64_t info = process_call(process, definition->compile_info_function, NULL, 0);
    uint64_t values[] = {host_place_text(process, "{}"), platform, host_place_text(process, definition->name),
                         info};
    uint64_t context = context_place(process, calling->node.node, (HostWords){values, COUNT_OF(values)}, 3);
    calling->tiling.is_refused = !succeeds(process, definition->parse_function, context);
    return info;
}

static void read_answer(Calling *calling, uint64_t context) {
    HostProcess *process = calling->process;
    HostTiling *tiling = &calling->tiling;
    Arena *arena = calling->arena;
    tiling->key = context_output(process, context, OUTPUT_KEY);
    tiling->blocks = (uint32_t)context_output(process, context, OUTPUT_BLOCKS);
    uint64_t size = host_word(process, context_output(process, context, OUTPUT_DATA), SIZE_AT);
    if (size > AMPLE_TILING_ROOM)
        host_stop(&process->memory, STOP_LIMIT,
                  say(arena, "its tiling data has more than %d bytes", AMPLE_TILING_ROOM));
    const uint8_t *data = host_bytes(&process->memory, cann_state(process)->tiling_buffer, size);
    tiling->data = (Bytes){arena_copy(arena, data, (size_t)size), (size_t)size};
    uint64_t sizes = context_output(process, context, OUTPUT_WORKSPACES);
    for (uint64_t i = 0; i < host_word(process, sizes, SIZE_AT) && i < MAX_WORKSPACES; i++)
        LIST_ADD(arena, tiling->workspaces, host_word(process, sizes, ELEMENTS_AT + i * HOST_WORD));
    LIST_EACH (field, cann_state(process)->fields)
        if (field->offset < size)
            LIST_ADD(arena, tiling->fields,
                     (HostField){arena_string(arena, field->name), arena_string(arena, field->type),
                                 field->offset, field->count});
}

static void tile(void *argument) {
    Calling *calling = argument;
    HostProcess *process = calling->process;
    uint64_t platform = process_allocate(process, OPAQUE_BYTES);
    uint64_t compile_info = make_compile_info(calling, platform);
    if (calling->tiling.is_refused)
        return;
    uint64_t outputs[OUTPUT_COUNT] = {0};
    uint64_t data = outputs[OUTPUT_DATA] = process_allocate(process, TILING_DATA_BYTES);
    cann_state(process)->tiling_buffer = process_allocate(process, AMPLE_TILING_ROOM);
    host_set_word(process, data, 0,
                  calling->call->tiling_room ? calling->call->tiling_room : AMPLE_TILING_ROOM);
    host_set_word(process, data, DATA_AT, cann_state(process)->tiling_buffer);
    outputs[OUTPUT_WORKSPACES] = process_allocate(process, ELEMENTS_AT + MAX_WORKSPACES * HOST_WORD);
    host_set_word(process, outputs[OUTPUT_WORKSPACES], 0, MAX_WORKSPACES);

    HostWords values = calling->node.tensors;
    LIST_ADD(process->arena, values, compile_info);
    LIST_ADD(process->arena, values, platform);
    for (int i = 0; i < UNSET_INPUTS + OUTPUT_COUNT; i++)
        LIST_ADD(process->arena, values, i < UNSET_INPUTS ? 0 : outputs[i - UNSET_INPUTS]);
    uint64_t context = context_place(process, calling->node.node, values, values.count - OUTPUT_COUNT);
    calling->tiling.is_refused = !succeeds(process, calling->call->definition->tiling_function, context);
    if (!calling->tiling.is_refused)
        read_answer(calling, context);
}

// False if the library's code stopped.
static bool run(Calling *calling, void (*work)(void *), Failure *failure) {
    if (attempt(calling->arena, work, calling, failure))
        return true;
    if (calling->process->memory.stop == STOP_NONE)
        fail_again(calling->arena, failure);
    return false;
}

HostTiling host_tile(Arena *arena, const HostLibrary *library, const HostCall *call) {
    Calling calling = begin(arena, library, call);
    HostProcess *process = calling.process;
    HostTiling *tiling = &calling.tiling;
    Failure failure;
    if (!run(&calling, tile, &failure)) {
        tiling->stop = process->memory.stop;
        tiling->stop_cause = arena_string(arena, failure.message);
        tiling->stop_place = process_place(arena, process, process->cpu.pc);
        if (tiling->stop == STOP_TENSOR_CONTENTS)
            tiling->read_input = node_tensor_at(call, process->memory.stop_address);
    }
    tiling->log = arena_string(arena, text_string(&process->log));
    tiling->instructions = LIMIT_CALL_STEPS - process->cpu.steps_left;
    if (process->cpu.first_division_by_zero)
        tiling->division_by_zero = process_place(arena, process, process->cpu.first_division_by_zero);
    arena_free(process->arena);
    return *tiling;
}

static bool read_shape(HostProcess *process, uint64_t object, Shape *shape) {
    uint64_t rank = host_word(process, object, 0);
    if (rank > MAX_DIMENSIONS)
        return false;
    *shape = (Shape){(uint32_t)rank};
    for (uint64_t axis = 0; axis < rank; axis++) {
        shape->sizes[axis] = (int64_t)host_word(process, object, (axis + 1) * HOST_WORD);
        if (shape->sizes[axis] < 0)
            return false;
    }
    return true;
}

static void infer(void *argument) {
    Calling *calling = argument;
    HostProcess *process = calling->process;
    HostWords tensors = calling->node.tensors;
    size_t inputs = calling->call->inputs.count;
    for (size_t i = inputs; i < tensors.count; i++)
        for (uint64_t word = 0; word <= MAX_DIMENSIONS; word++)
            host_set_word(process, tensors.items[i], word * HOST_WORD, word ? 0 : RANK_UNSET);
    bool has_shapes = succeeds(process, calling->call->definition->shape_function,
                               context_place(process, calling->node.node, tensors, inputs));
    for (size_t i = inputs; has_shapes && i < tensors.count; i++)
        has_shapes = read_shape(process, tensors.items[i], &calling->shapes[i - inputs]);
    calling->has_shapes = has_shapes;
}

bool host_infer_shapes(Arena *arena, const HostLibrary *library, const HostCall *call, Shape *shapes) {
    if (!call->definition->shape_function)
        return false;
    Calling calling = begin(arena, library, call);
    calling.shapes = shapes;
    Failure failure;
    run(&calling, infer, &failure);
    arena_free(calling.process->arena);
    return calling.has_shapes;
}
