// The state of execution. Addresses as the scalar unit sees them, with SYS_VA_BASE at 0:
//
//   0x80000    UB          0x100000 + COREID * 0x8000   the core's stack and globals
//   all above  global memory, with the file's image, the argument block and the buffers
#pragma once

#include "base/bytes.h"
#include "run/op_table.h"
#include "run/run.h"
#include "trace/cross_core.h"
#include "trace/decoded_op.h"

enum { UB_WINDOW = 0x80000, STACKS = 0x100000, STACK_BYTES = 0x8000, GLOBAL_MEMORY = 0x1000000 };
#define GLOBAL_ADDRESS_MASK (((uint64_t)1 << 48) - 1) // higher bits are cache hints
#define RETURN_TO_CALLER ((uint64_t)0xfffff000)

typedef enum {
    SPECIAL_PC = 0,
    SPECIAL_BLOCK_ID = 1,
    SPECIAL_CTRL = 3,
    SPECIAL_PARA_BASE = 4,
    SPECIAL_LOOP_COUNT = 8,
    SPECIAL_BLOCK_DIM = 9,
    SPECIAL_FEATURE_MAP_A = 10,
    SPECIAL_CONDITION = 11,
    SPECIAL_VECTOR_SCALE = 12,
    SPECIAL_WINDOW_PAD = 13,
    SPECIAL_FILL_VALUE = 15,
    SPECIAL_CORE_ID = 16,
    SPECIAL_MERGED_COUNTS = 17,
    SPECIAL_VECTOR_COUNT = 57,
    SPECIAL_WINDOW_REPEAT = 58,
    SPECIAL_VECTOR_EXTREME = 63,
    SPECIAL_FIXPIPE_ADDRESSES = 64,
    SPECIAL_FIXPIPE_SCALE = 65,
    SPECIAL_COPY_PAD = 70,
    SPECIAL_SYSTEM_COUNTER = 72,
    SPECIAL_VECTOR_SUM = 87,
    SPECIAL_FEATURE_MAP_B = 92,
    SPECIAL_SUB_BLOCK_DIM = 95,
    SPECIAL_SUB_BLOCK_ID = 96,
    SPECIAL_ND_PARA = 97,
    SPECIAL_MASK_LOW = 100,
    SPECIAL_MASK_HIGH = 101,
    SPECIAL_COUNT = 256
} Special;

// One taint for each byte of a register.
typedef struct {
    Taint bytes[sizeof(uint64_t)];
} RegisterTaint;

typedef enum { CORE_RUNNING, CORE_YIELDED, CORE_POLLING, CORE_WAITING, CORE_STOPPED } CoreState;

typedef struct {
    uint32_t body;
    uint64_t iterations_left;
} HardwareLoop;

enum { ZERO_REGISTER = REGISTER_COUNT }; // ours, not the chip's
enum { LOOP_DEPTH = 8, POLL_HISTORY = 8 };

typedef struct {
    uint32_t op, repeats;
    uint32_t first_after_data; // the trace's, at that time
    uint64_t registers_hash, memory_version;
} PollRecord;

// What is worked out once for each distinct operation.
typedef struct {
    uint64_t local_hash;       // of all but its global addresses
    uint64_t ub_pages_written; // as Memory.filled_low_pages
    bool may_fill;             // them with a value that we know
    bool is_global;
} OpFacts;

// A byte that the launch lacks. Its index + 1 is the origin in its taint.
typedef struct {
    uint32_t area, offset;
} MissingByte;

typedef struct FastOp FastOp;
typedef struct CoreValues CoreValues;

// Core.effects: what instructions did beyond their registers. The last is cleared at each poll.
enum {
    READS_FOLLOWED = 1, // of global memory
    WRITES_KNOWN = 2,
    MAY_POLL = 4,
    HEEDS_MEMORY = 8, // it branched on tensor contents, or got bytes that another core may have written
    EFFECTS_OF_ONE = 15,
    HAS_HEEDED_MEMORY = 16,
};

typedef struct {
    FoldMode mode;
    struct Folder *folder; // NULL while the launch is too short for it
    Core *cores;           // of the block whose turn it is
    uint32_t blocks_ended;
    bool is_following;
    Extents blurred_by_loops, blurred_by_blocks;
    bool may_blur;
    bool is_spoilt; // blurred bytes were read
} FoldState;

// What the cores of a launch share.
typedef struct {
    Arena *arena;   // the run's
    Arena *scratch; // freed when it ends
    Run *run;
    const Launch *launch;
    const RunHooks *hooks;
    bool ignores_assumed;
    bool allows_null; // a copy at a null pointer goes ahead
    uint64_t instruction_limit;
    bool has_usual_limit;
    FoldState folding;
    uint64_t load_address, image_bytes, arguments_address;
    Memory global;
    uint64_t memory_version; // grows whenever a core could see something new from another
    CrossCore cross_core;
    LIST(OpFacts) facts;
    OpTable op_table;
    FastOp *fast_ops;        // for each instruction; NULL until they pay
    Indexes fast_op_indexes; // those that have been tried
    uint32_t *data_branches; // for each instruction, its index in Run.data_branches + 1
    int8_t *branch_choices;  // for each instruction: 1 taken, -1 not taken
    Map extras_by_hash, extras_by_call, traces_by_hash;
    size_t trace_bytes;
    uint32_t last_ended[CORE_KIND_COUNT]; // a trace + 1
    LIST(MissingByte) missing;

    // With values. The sparse memories then tell only which bytes are assumed, missing or messages.
    const ValuesOptions *values_options;
    RunValues *values;
    Workbench bench;
} Machine;

struct Core {
    uint64_t x[REGISTER_COUNT + 1];
    uint32_t code_index;
    uint32_t tainted; // a bit for each register with any taint; the others' `taints` are stale
    bool flag;
    Taint flag_taint;
    RegisterTaint taints[REGISTER_COUNT];

    Machine *machine;
    uint32_t index; // of its trace
    uint32_t place; // of its block among those that run at once
    unsigned effects;
    uint32_t closed_loop; // the branch whose countdown ended the stretch, or NONE
    Trace trace;          // moved into the run when the core stops
    uint8_t *path_end;    // while it executes
    CoreState state;
    const char *stop_cause;
    uint8_t stop_marks;

    uint64_t special[SPECIAL_COUNT];
    Taint special_taints[SPECIAL_COUNT];
    HardwareLoop loops[LOOP_DEPTH];
    unsigned loop_depth;
    uint32_t vector_addresses[8][8];
    uint8_t vector_address_marks, compare_mask_marks, parameter_marks;
    uint32_t compare_mask[4];
    OpExtra parameters;
    unsigned parameter_words;

    bool dropped_cache; // by DCCI, since its last load from global memory
    PollRecord polls[POLL_HISTORY];
    unsigned next_poll, idle_polls;
    uint64_t polled_version;
    const PollRecord *spin; // the poll that it last repeated in vain, or NULL

    CoreValues *values;

    Arena *arena; // of its sparse memories
    Memory ub, l1, other_stacks;
    uint64_t stack_address;
    size_t stack_lowest_written;
    struct Stack {
        uint8_t bytes[STACK_BYTES];
        Taint taints[STACK_BYTES];
    } * stack;
};

static inline bool machine_has_hooks(const Machine *machine) {
    return machine->hooks && machine->hooks->step;
}

static inline uint64_t machine_counted_instructions(const Machine *machine) {
    return machine->run->instructions - (machine->has_usual_limit ? machine->run->left_out : 0);
}

static inline uint64_t machine_instructions_left(const Machine *machine) {
    return machine->instruction_limit -
           MIN(machine->instruction_limit, machine_counted_instructions(machine));
}

// NULL for a memory in which nothing is followed.
static inline Memory *core_memory(Core *core, Space space) {
    return space == SPACE_GM   ? &core->machine->global
           : space == SPACE_UB ? &core->ub
           : space == SPACE_L1 ? &core->l1
                               : NULL;
}

// Of the 32 bytes at `block`, a bit for each from `start` to `end`.
static inline uint32_t bytes_in_block(uint64_t block, uint64_t start, uint64_t end) {
    return (uint32_t)bit_range(MAX(start, block) - block, MIN(end - block, BLOCK_BYTES) - 1);
}

// While CORE_WAITING, this is the wait that holds it.
static inline const Op *core_last_op(const Core *core) {
    return &core->machine->run->ops.items[LIST_LAST(core->trace.ops)];
}

// The bits of Xd that an OP_INSERT replaces.
static inline uint64_t inserted_bits(const Instruction *instruction) {
    return bit_range(0, instruction->variant - 1U) << instruction->offset;
}

static inline uint8_t core_modes(const Core *core) {
    uint64_t control = core->special[SPECIAL_CTRL];
    return (bits(control, 56, 56) ? MODE_COUNT : 0) | (bits(control, 46, 46) ? MODE_HF32 : 0) |
           (bits(control, 8, 6) ? MODE_ATOMIC : 0);
}

// Whether vector work can change a byte that we follow.
static inline bool may_change_known_bytes(const Core *core, uint32_t op) {
    const OpFacts *facts = &core->machine->facts.items[op];
    return facts->may_fill || facts->ub_pages_written & core->ub.filled_low_pages;
}

// machine.c
Machine *machine_new(Arena *arena, const Program *program, const Chip *chip, const Launch *launch,
                     const RunOptions *options);
void machine_finish(Machine *machine);

// core.c
void core_start(Core *core, Machine *machine, Trace trace, uint32_t core_id);
// Ends it at the current instruction.
void core_stop(Core *core, Outcome outcome, uint8_t marks, const char *cause);
// For what that many instructions can add to its trace.
void core_make_room(Core *core, uint32_t instructions);
void core_hand_in_trace(Core *core);

// execute.c. False if the core stopped before the instruction. `done` are those not yet in the trace's count.
bool core_execute_one(Core *core, uint32_t done);
// For the wait that it issued last. False if the flag has not been set.
bool core_take_cross_core_flag(Core *core);

// time_slice.c: runs until the state changes, or for at most `budget` instructions.
void core_execute(Core *core, uint64_t budget);

// endless.c: runs a copy of the core on, for at most `budget` instructions, which spoils its memories.
// Returns the code index of the branch that closes a loop that never ends, or NONE if none was proved.
uint32_t core_prove_endless(const Core *core, uint32_t budget);

// taint.c
Taint taint_join_origins(const Core *core, Taint a, Taint b);
// Gives the result of a scalar computation its taints, before the values change.
void taint_propagate(Core *core, const Instruction *instruction);
Taint taint_of_registers(const Core *core, uint32_t registers);
void taint_fill(Core *core, unsigned index, Taint taint);
// The marks of a value that decides something. Fails if the launch lacks a byte of it.
uint8_t taint_use(const Core *core, Taint taint);

static inline Taint taint_join(const Core *core, Taint a, Taint b) {
    return a == b || a <= TAINT_MARKS || b <= TAINT_MARKS ? a | b : taint_join_origins(core, a, b);
}

// access.c: loads, stores and DCCI. The result is the access's number for the path.
uint64_t core_access_address(const Core *core, const Instruction *instruction);
static inline uint32_t core_address_registers(const Instruction *instruction) {
    return 1U << instruction->n | (instruction->flags & IS_INDEXED ? 1U << instruction->m : 0);
}
uint32_t core_access(Core *core, const Instruction *instruction);
void core_poke(Core *core, uint64_t address, uint64_t value, size_t size);

// image.c: what global memory holds at the start.
void image_place_launch(Machine *machine);
void image_touch(Machine *machine, uint64_t start, uint64_t end);

// issue.c
void core_issue(Core *core, const Instruction *instruction);
uint32_t core_record_op(Core *core, const Op *op);
void core_signal_other_cores(Core *core, const Op *op);

// effects.c: only with values.
void effects_place_launch(Machine *machine);
// `kept` is what its last block left, or NULL.
void effects_start_core(Core *core, CoreValues *kept);
// Whether it computes, or orders what does.
bool effects_concern(const Instruction *instruction);
// For the operation that the core recorded last.
void effects_issue(Core *core, const Instruction *instruction);
// Puts the real bytes in place of those that a scalar load got from the sparse memory.
void effects_load(Core *core, Space space, uint64_t address, uint8_t *bytes, Taint *taints, size_t size);
// `stored` is NULL for a load, and `op` NONE if the access was not recorded.
void effects_finish_access(Core *core, Space space, uint64_t address, const uint8_t *stored, size_t size,
                           uint32_t op);

// propagate.c: what an operation does to the bytes that we follow.
void propagation_foresee(const Run *run, const Op *op, OpFacts *facts);
void propagate_vector_work(Core *core, const Instruction *instruction, uint32_t op);
void propagate_transfer(Core *core, const Instruction *instruction, uint32_t op, const DecodedOp *decoded);

// messages.c: cores that talk through global memory.
// NULL where memory holds nothing.
BlockWriter *messages_writer_at(Core *core, uint64_t address);
void messages_note_write(Core *core, uint64_t address, size_t size);
void messages_note_read(Core *core, uint64_t address, size_t size);
void messages_note_poll(Core *core, uint32_t op);

// polls.c: adds to Run.polls the reads that found their message at the first try.
void polls_find(Arena *scratch, Run *run);
