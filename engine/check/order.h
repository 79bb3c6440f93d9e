// What orders the operations of one block, whatever their timing: flags, barriers, the scalar unit's issue,
// the unit flag, buffer locks, and flags and messages between its cores. A pipe starts its operations in
// order and finishes them in order, but may start one before the last has finished.
//
// The walk keeps one vector clock for each pipe and nothing for each operation, so it is linear in time.
#pragma once

#include "timing/timing.h"
#include "trace/decoded_op.h"
#include "trace/repeats.h"

// The traces of one block, which are adjacent in Run.traces.
typedef struct {
    uint32_t first, count;
    uint32_t copies; // blocks that behave like it, itself included
} Block;

typedef LIST(Block) Blocks;

Block block_of_trace(const Run *run, uint32_t trace);
// The same for blocks whose traces are alike.
uint64_t block_behaviour(const Run *run, Block block);
// One block for each set of blocks whose traces are alike.
Blocks distinct_blocks(Arena *arena, const Run *run);

// A track is one pipe of one core of the block.
enum { BLOCK_CORES = 3, CORE_TRACKS = 8, BLOCK_TRACKS = BLOCK_CORES * CORE_TRACKS };

// `core` counts from the block's first trace. FLOWCTRL and ALL belong to the scalar unit.
static inline unsigned track_of(uint32_t core, Pipe pipe) {
    enum { FIXP_TRACK = 6, OTHER_TRACK = 7 };
    static const uint8_t TRACKS[PIPE_COUNT] = {
        [PIPE_VECTOR] = PIPE_VECTOR,     [PIPE_CUBE] = PIPE_CUBE,   [PIPE_MTE1] = PIPE_MTE1,
        [PIPE_MTE2] = PIPE_MTE2,         [PIPE_MTE3] = PIPE_MTE3,   [PIPE_FIXP] = FIXP_TRACK,
        [PIPE_MTE4] = OTHER_TRACK,       [PIPE_MTE5] = OTHER_TRACK, [PIPE_VECTOR2] = OTHER_TRACK,
        [PIPE_UNKNOWN_MTE] = OTHER_TRACK};
    return core * CORE_TRACKS + (pipe < PIPE_COUNT ? TRACKS[pipe] : 0);
}

static inline Pipe track_pipe(unsigned track) {
    static const uint8_t PIPES[CORE_TRACKS] = {PIPE_SCALAR, PIPE_VECTOR, PIPE_CUBE, PIPE_MTE1,
                                               PIPE_MTE2,   PIPE_MTE3,   PIPE_FIXP, PIPE_UNKNOWN_MTE};
    return (Pipe)PIPES[track % CORE_TRACKS];
}

// The pipe that carries an operation out: a set's producer, a wait's consumer.
static inline Pipe operation_pipe(const Instruction *instruction) {
    if (instruction->operation == OP_SET_FLAG)
        return (Pipe)instruction->type;
    return (Pipe)(instruction->operation == OP_WAIT_FLAG ? instruction->variant : instruction->pipe);
}

// For each track: its operations at lower positions have finished.
typedef struct {
    uint32_t finished[BLOCK_TRACKS];
} VectorClock;

// With MARK_ASSUMED and MARK_DATA, what a finding may rest on.
enum { MARK_INEXACT = 4 };

// What the way to a place rests on, and that with what its operands rest on.
static inline uint8_t path_marks(const Run *run, Place place) {
    const Trace *trace = &run->traces.items[place.trace];
    return (place.position >= trace->first_after_assumed ? MARK_ASSUMED : 0) |
           (place.position >= trace->first_after_data ? MARK_DATA : 0);
}

static inline uint8_t place_marks(const Run *run, Place place) {
    const Op *op = place_op(run, place);
    return path_marks(run, place) | op->address_marks | op->shape_marks;
}

static inline Pipe place_pipe(const Run *run, Place place) {
    return track_pipe(track_of(0, operation_pipe(run_instruction(run, place_op(run, place)))));
}

// So many operations of one pipe may overlap. The vendor's sanitizer looks as far back.
enum { OPERATIONS_IN_FLIGHT = 16 };

typedef struct {
    Place place;
    const Op *op;
    const Instruction *instruction;
    unsigned track;
    const VectorClock *clock; // what has surely finished when it starts; for a wait or barrier, when it ends
    // What it waited for: a wait's set (both vector cores' for a cube core), a lock's last release, the MMAD
    // behind a unit flag, or the store behind a message.
    Reason reason; // REASON_NONE without sources
    uint32_t source_count;
    Place sources[BLOCK_CORES];
} Step;

// Happens-before: whether an operation that was visited earlier has surely finished when `step` starts.
static inline bool step_follows(const Step *step, unsigned track, uint32_t position) {
    return position < step->clock->finished[track];
}

// False ends the walk. The step is valid only during the call.
typedef bool (*StepVisitor)(void *user, const Step *step);

// Visits each operation after all that it waits for, in program order as far as that allows. False if some
// were not reached, because of a hang or because the visitor said so. `edit_by_index` is NULL, or has for
// each instruction NULL, an EDIT_DROP or an EDIT_NARROW_BARRIER; a dropped operation is visited, but orders
// nothing.
bool order_walk(Arena *arena, const Run *run, Block block, const Edit *const *edit_by_index,
                StepVisitor visit, void *user);

static inline bool uses_unit_flag(const Instruction *instruction, const Op *op) {
    return op_unit_flag(instruction, op) >= 2;
}

// What the order of this and all later steps rests on.
static inline uint8_t step_order_marks(const Step *step) {
    if (step->instruction->operation == OP_OPAQUE) // it might be a wait that we do not know
        return MARK_INEXACT;
    return operation_has(step->instruction->operation, IS_NUMBERED) ? step->op->shape_marks : 0;
}

static inline SyncOp step_sync(const Step *step) {
    return sync_decode(step->instruction, step->op);
}
