// Calls the tiling function, on plausible shapes where the user gave none.
#include "analysis/kernel/kernel.h"
#include "analysis/operator/operator.h"
#include "base/i18n.h"

#include <inttypes.h>
#include <string.h>

enum { RUNTIME_ALIGNMENT = 8 };

// Square, so that they also suit a product of matrices.
static const Shape PLAUSIBLE[] = {{2, {256, 256}},         {3, {8, 128, 128}}, {4, {2, 16, 64, 64}},
                                  {5, {2, 8, 16, 32, 32}}, {1, {65536}},       {2, {32, 32}}};

// How an input with no shape follows the first that has one.
typedef enum { FOLLOW_WHOLLY, FOLLOW_LAST_SIZE, FOLLOW_AS_MATRIX, FOLLOW_AS_SCALAR, FOLLOW_COUNT } Following;

static Shape followed(const Shape *leader, Following following) {
    int64_t last = leader->rank ? leader->sizes[leader->rank - 1] : 1;
    switch (following) {
    case FOLLOW_LAST_SIZE: return (Shape){1, {last}};
    case FOLLOW_AS_MATRIX: return (Shape){2, {last, last}};
    case FOLLOW_AS_SCALAR: return (Shape){1, {1}};
    default: return *leader;
    }
}

static const Shape *first_given(const OperatorRun *run) {
    for (size_t i = 0; i < run->call.inputs.count; i++)
        if (run->call.inputs.items[i].tensor.shape_source == SHAPE_GIVEN &&
            !run->call.inputs.items[i].contents.data)
            return &run->call.inputs.items[i].tensor.shape;
    return NULL;
}

static size_t count_assumed(HostTensors tensors) {
    size_t count = 0;
    LIST_EACH (host, tensors)
        count += host->tensor.shape_source == SHAPE_ASSUMED;
    return count;
}

// What InferShape does not give is taken to be like the first input.
static void shape_outputs(Arena *arena, OperatorRun *run) {
    HostTensors outputs = run->call.outputs;
    Shape *inferred = NEW_ARRAY(arena, Shape, outputs.count + 1);
    bool is_needed = false;
    for (size_t i = 0; i < outputs.count; i++) {
        if (run->call.outputs.items[i].tensor.shape_source == SHAPE_GIVEN)
            continue;
        outputs.items[i].tensor.shape =
            run->call.inputs.count ? run->call.inputs.items[0].tensor.shape : PLAUSIBLE[0];
        is_needed = true;
    }
    bool is_inferred = is_needed && host_infer_shapes(arena, run->library, &run->call, inferred);
    for (size_t i = 0; i < outputs.count; i++) {
        if (run->call.outputs.items[i].tensor.shape_source == SHAPE_GIVEN)
            continue;
        outputs.items[i].tensor.shape_source = is_inferred ? SHAPE_INFERRED : SHAPE_ASSUMED;
        if (is_inferred)
            outputs.items[i].tensor.shape = inferred[i];
    }
}

// Only an input that the function reads is shown to it, since its contents then become part of the launch.
static bool show_contents(OperatorRun *run) {
    uint32_t index = run->tiling.read_input;
    if (run->tiling.stop != STOP_TENSOR_CONTENTS || index >= run->call.inputs.count)
        return false;
    const GivenTensor *given = operator_given_tensor(run, true, index);
    Bytes *contents = &run->call.inputs.items[index].contents;
    if (!given || !given->array || !given->array->bytes.size || contents->data)
        return false;
    *contents = given->array->bytes;
    return true;
}

static void tile_with(Arena *arena, OperatorRun *run, const Shape *leader, Following following) {
    bool has_leader = first_given(run) != NULL;
    for (size_t i = 0; i < run->call.inputs.count; i++) {
        if (run->call.inputs.items[i].tensor.shape_source != SHAPE_ASSUMED)
            continue;
        run->call.inputs.items[i].tensor.shape = followed(leader, has_leader ? following : FOLLOW_WHOLLY);
        has_leader = true;
    }
    do {
        shape_outputs(arena, run);
        run->tiling = host_tile(arena, run->library, &run->call);
    } while (show_contents(run));
    run->kernel = NULL;
    run->has_kernel = false;
    if (!run->build || !tiling_has_answer(&run->tiling))
        return;
    const Companion *companion = run->build->companion->parsed;
    run->kernel = format_string(arena, "%s_%" PRIu64, companion->kernel_name, run->tiling.key);
    const Kernel *kernel = kernel_find(arena, input_kernel_file(run->build->kernel_file), run->kernel);
    run->has_kernel = kernel && text_equals(kernel->name, run->kernel);
}

// Few functions check a rank. One that reads sizes past it finds zeros, so the fewest zeros suggest the right
// one.
static uint64_t implausibility(const OperatorRun *run) {
    const HostTiling *tiling = &run->tiling;
    if (!tiling_has_answer(tiling))
        return UINT64_MAX;
    uint64_t zeros = 0;
    for (size_t at = 0; at + sizeof(uint32_t) <= tiling->data.size; at += sizeof(uint32_t))
        zeros += load_little_endian(tiling->data.data + at, sizeof(uint32_t)) == 0;
    bool is_faulty = !tiling->blocks || tiling->division_by_zero || (run->build && !run->has_kernel);
    return (uint64_t)is_faulty << 32 | zeros;
}

static void tile_plausibly(Arena *arena, OperatorRun *run) {
    const Shape *given = first_given(run), *best_leader = given ? given : PLAUSIBLE;
    size_t followers = count_assumed(run->call.inputs) - (given ? 0 : 1);
    Following best_following = FOLLOW_WHOLLY;
    uint64_t best = UINT64_MAX;
    // The others take the leader's shape unless that gets no sound answer.
    for (Following following = 0; following < (followers ? FOLLOW_COUNT : 1) && best >> 32; following++) {
        for (size_t i = 0; i < (given ? 1 : COUNT_OF(PLAUSIBLE)); i++) {
            Arena *scratch = arena_new(arena);
            tile_with(scratch, run, given ? given : &PLAUSIBLE[i], following);
            uint64_t score = implausibility(run);
            arena_free(scratch);
            if (score >= best)
                continue;
            best = score;
            best_leader = given ? given : &PLAUSIBLE[i];
            best_following = following;
        }
    }
    tile_with(arena, run, best_leader, best_following);
}

static void note_assumed_shapes(Arena *arena, OperatorRun *run, HostTensors tensors) {
    for (size_t i = 0; i < tensors.count; i++) {
        const Tensor *tensor = &tensors.items[i].tensor;
        if (tensors.items[i].tensor.shape_source == SHAPE_ASSUMED)
            LIST_ADD(arena, run->assumptions,
                     format_string(arena, "%s = %s:%s", tensor->name, type_numpy_name(tensor->type),
                                   shape_text(arena, &tensor->shape)));
    }
}

// The runtime's buffer holds what the build says, and data that does not fit is not stored.
static void send_as_the_runtime_does(Arena *arena, OperatorRun *run) {
    const Companion *companion = run->build->companion->parsed;
    uint64_t room = round_up(companion->tiling_bytes, RUNTIME_ALIGNMENT);
    if (room == 0 || run->tiling.data.size <= room)
        return;
    HostCall call = run->call;
    run->room = call.tiling_room = (uint32_t)room;
    HostTiling cramped = host_tile(arena, run->library, &call);
    run->sent = (Bytes){cramped.data.data, MIN(cramped.data.size, (size_t)room)};
}

// Whether the answer is the same for outputs of another shape.
static bool ignores_output_shapes(Arena *arena, const OperatorRun *run) {
    Arena *scratch = arena_new(arena);
    HostCall call = run->call;
    call.outputs.items = arena_copy(scratch, call.outputs.items, call.outputs.count * sizeof(HostTensor));
    LIST_EACH (output, call.outputs)
        if (output->tensor.shape_source == SHAPE_ASSUMED)
            output->tensor.shape = (Shape){3, {3, 5, 7}};
    HostTiling other = host_tile(scratch, run->library, &call);
    Bytes data = run->tiling.data;
    bool is_same = tiling_has_answer(&other) && other.key == run->tiling.key &&
                   other.blocks == run->tiling.blocks && other.data.size == data.size &&
                   (!data.size || memcmp(other.data.data, data.data, data.size) == 0);
    arena_free(scratch);
    return is_same;
}

void operator_tile(Arena *arena, OperatorRun *run) {
    if (count_assumed(run->call.inputs))
        tile_plausibly(arena, run);
    else
        tile_with(arena, run, PLAUSIBLE, FOLLOW_WHOLLY);
    note_assumed_shapes(arena, run, run->call.inputs);
    // An output's shape then bears on its own bounds and coverage alone, whose findings say so.
    if (count_assumed(run->call.outputs) && !ignores_output_shapes(arena, run))
        note_assumed_shapes(arena, run, run->call.outputs);
    LIST_EACH (name, run->assumed_attributes)
        LIST_ADD(arena, run->assumptions,
                 format_string(arena, "%s = %s", *name,
                               json_print(arena, json_get(run->call.attributes, *name), false)));
    run->sent = run->tiling.data;
    if (run->build && tiling_has_answer(&run->tiling))
        send_as_the_runtime_does(arena, run);
}
