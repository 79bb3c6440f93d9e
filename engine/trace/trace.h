// What the cores of a launch did, with no clock. Execution makes it once; timing and findings read it.
#pragma once

#include "isa/program.h"
#include "tensor/tensor.h"
#include "trace/op.h"

typedef enum { OUTCOME_ENDS, OUTCOME_DEADLOCK, OUTCOME_FAULT, OUTCOME_LIMIT, OUTCOME_UNSUPPORTED } Outcome;

const char *outcome_name(Outcome outcome);

// The operation at `position` read global memory that another core had written. That is a message, and orders
// the two, if the reader polls.
typedef struct {
    uint32_t position;
    uint32_t writer, writer_position; // a trace, and a position in its `ops`
} Handover;

// How far a value has moved: `scale` times a term. A repeat's only term is the number of the trip.
typedef struct {
    int64_t scale;
    uint32_t term;
} Delta;

// Of an operation's address in global memory, and of the number that it stores or computes with.
typedef struct {
    Delta address, number;
} OpDeltas;

enum { REPEAT_DEPTH = 3, MAX_TRACE_TERMS = 64 };

// A stretch of a trace that is kept once and runs `trips` times. Its sets and waits balance, and real trips
// come before and after it. So a trace that is read without its repeats is that of a shorter loop, with the
// same hazards on the chip.
typedef struct {
    uint32_t first, end;                         // in `ops`
    uint32_t path_first, path_end;               // in `path`
    uint64_t first_instruction, end_instruction; // among those that are kept
    uint32_t trips;
    uint32_t instances;         // `trips`, times those of the repeats around it
    uint32_t parent;            // or NONE
    uint32_t first_global;      // in `global_positions`
    uint64_t instructions, ops; // of one trip, with all the trips of the repeats in it
    uint32_t serial, cores;  // so many cores of the block have a repeat of this serial, and go round together
    const OpDeltas *strides; // from `first` on
} Repeat;

// Where a position stands among the repeats.
typedef struct {
    uint64_t rank;   // how many operations run before its first instance
    uint32_t repeat; // the innermost around it, or NONE
} Standing;

enum { LEFT_COUNT_MODE = 1, LEFT_MASK = 2, LEFT_ATOMIC = 4 };

// One core's part in one block.
typedef struct {
    uint32_t block, sub_block;
    CoreKind kind;
    uint32_t entry;                           // code index of the first instruction
    uint64_t instructions, kept_instructions; // with all trips of its repeats, and with one
    Indexes ops;                              // in Run.ops, in program order
    LIST(uint8_t) path;                       // the way through the code (trace/path.h)
    Indexes global_positions;                 // of the operations on global memory
    LIST(Repeat) repeats;                     // by their start, outer ones first (trace/repeats.h)
    const Standing *standings;                // by position, and one for the end; NULL without repeats
    // NULL unless it shares the lists of another block's trace: how its operations differ, by position.
    const OpDeltas *deltas;
    const int64_t *terms;
    uint32_t term_count, model; // the last is that trace
    LIST(Handover) handovers;
    // The first trace that took the same path, and whose operations differ at most in global addresses.
    // Its own index if there is none. On-chip analysis of one holds for the other.
    uint32_t alike;
    uint64_t workload; // a hash of its operations but for their order, the same however they are folded
    // The first position that ran after a branch on an assumed value, and on tensor data; NONE if none did.
    uint32_t first_after_assumed, first_after_data;
    uint64_t
        stored_hash; // a sum over the values that its scalar unit stored in UB, which are too many to keep
    uint8_t left_changed; // settings that it ended without restoring
    Outcome outcome;      // OUTCOME_DEADLOCK: it was left waiting for another core
    uint32_t last_index;  // where it ended or stopped
} Trace;

#define BUFFER_SPACING ((uint64_t)1 << 38) // a buffer has no size, so each gets more than any chip has

// Whether trips and blocks that repeat are left out (run/fold/fold.h). Never with hooks or values.
typedef enum { FOLD_NEVER, FOLD_IF_LONG, FOLD_ALWAYS } FoldMode;

// A branch whose direction depended on tensor contents.
typedef struct {
    uint32_t code_index;
    uint64_t executions, taken;
} DataBranch;

// A loop that is proved never to end.
typedef struct {
    const char *core;    // as trace_name gives it; NULL if there is no such loop
    uint32_t code_index; // of the branch that closes it
} EndlessLoop;

typedef struct {
    const Program *program;
    const Chip *chip;
    uint32_t blocks;
    uint32_t cores_per_block[CORE_KIND_COUNT];
    bool is_call;             // an ordinary function, called on a core that is already running
    bool is_one_core_of_many; // a task or a log run alone: its waits for other cores count as over
    LIST(Trace) traces; // by block; within one, the cube core first. Blocks that never started have none.
    LIST(Op) ops;
    LIST(OpExtra) extras;
    LIST(Tensor) buffers; // by address
    LIST(DataBranch) data_branches;
    bool *polls; // for each instruction: whether it reads global memory in order to wait for another core
    uint64_t *executions; // for each instruction, over all cores
    uint64_t instructions;
    uint64_t left_out; // of those, by folding
    uint64_t effort;   // what copies and vector functions cost us, in instructions' worth
    Work work;
    const struct RunValues *values; // NULL unless they were computed (run/values.h)

    // As far as execution can tell. A hang among the pipes of one core is found by timing.
    Outcome outcome;
    const char *stop_cause; // NULL if it ends
    uint32_t stop_trace;
    uint8_t stop_marks;            // what the stop may rest on
    bool passed_instruction_limit; // and not that of the trace, which no option raises
    EndlessLoop endless;           // why the outcome is OUTCOME_LIMIT, where that is known
} Run;

static inline const Instruction *run_instruction(const Run *run, const Op *op) {
    return &run->program->code[op->code_index];
}

static inline const OpExtra *run_extra(const Run *run, const Op *op) {
    return op->extra == NONE ? NULL : &run->extras.items[op->extra];
}

// For a map whose keys are places in traces.
static inline uint64_t position_key(uint32_t trace, uint32_t position) {
    return (uint64_t)trace << 32 | position;
}

static inline uint32_t run_block_cores(const Run *run) {
    return run->cores_per_block[CORE_CUBE] + run->cores_per_block[CORE_VECTOR];
}

static inline uint32_t run_started_blocks(const Run *run) {
    return (uint32_t)run->traces.count / run_block_cores(run);
}

// Whether they do the same work, even if they are kept in different ways.
static inline bool blocks_work_alike(const Run *run, uint32_t block, uint32_t other) {
    uint32_t size = run_block_cores(run);
    for (uint32_t i = 0; i < size; i++)
        if (run->traces.items[block * size + i].workload != run->traces.items[other * size + i].workload)
            return false;
    return true;
}

// How many blocks the chip runs at once.
uint32_t run_resident_blocks(const Run *run);
// For each trace, how many it stands for: those that are alike, itself included, or else 0.
const uint32_t *run_trace_copies(Arena *arena, const Run *run);
// For each of Run.ops, how often it is executed. Traces that are alike count with the operations of the
// first.
const double *run_op_times(Arena *arena, const Run *run);
// By transfers and by scalar stores.
static inline uint64_t run_written_bytes(const Run *run) {
    return run->work.gm_write_bytes + run->work.gm_scalar_write_bytes;
}
// NULL for an address in no buffer.
const Tensor *run_buffer_at(const Run *run, uint64_t address);
// Buffers lie far apart, so this also finds the one whose start an address falls short of.
static inline const Tensor *run_buffer_near(const Run *run, uint64_t address) {
    return run_buffer_at(run, address + BUFFER_SPACING / 2);
}
// "block 3 vector 1", "block 0 cube"
const char *trace_name(Arena *arena, const Run *run, const Trace *trace);
