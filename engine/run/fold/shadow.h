// Follows the cores of one block through a stretch of execution, and gives each value its Delta.
#pragma once

#include "run/core.h"
#include "run/fold/terms.h"
#include "trace/repeats.h"

enum { MAX_BLOCK_CORES = 3, SHADOWS = REPEAT_DEPTH + 1 };

// The registers and stack of a core, a period before the stretch. They suggest the strides that it must
// prove.
typedef struct {
    uint64_t x[REGISTER_COUNT];
    LIST(uint8_t) stack; // its last bytes; those before are 0
} EarlierState;

// Bytes of the stack that a loop's period reads before it writes them.
typedef struct {
    uint32_t core, offset, size;
    uint64_t value, taint_hash;
    int64_t stride;
    Delta in_others[SHADOWS]; // what the proofs around it then held of them
} Carried;

// What is done to one buffer, by operations that move together.
typedef struct {
    const Tensor *buffer;
    Delta delta;
    Extent extent;
    bool reads;     // by looking at the bytes that we follow
    bool reads_own; // and only found what the block had written
    bool writes, writes_known;
    bool polls;
} Reach;

typedef struct {
    Delta x[REGISTER_COUNT];
    uint32_t moving, written,
        carried; // a bit for each register; those carried are read before they are written
    LIST(OpDeltas) ops;
    unsigned least_loop_depth;
} CoreShadow;

// What a stretch adds to a run's totals.
typedef struct {
    uint64_t instructions;
    Work work;
    LIST(struct Executions {
        uint32_t code_index;
        uint64_t count;
    })
    executions;
    LIST(DataBranch) data_branches; // as the run's
} Totals;

typedef struct DeltaShadow {
    Arena *arena;
    Core *cores;
    FoldTerms terms;
    CoreShadow of_core[MAX_BLOCK_CORES];
    Map words_by_key;      // to indexes in `words`
    uint32_t *stack_words; // the same, + 1, for each word of each stack
    LIST(struct Word *) words;
    LIST(Reach) reaches;
    bool heeds_memory;        // a branch or a copy may have depended on what another core writes
    bool has_moving_memory;   // beyond the stack
    bool has_stored_moving;   // in UB
    uint32_t fixed_registers; // whose present values the last instruction's delta depends on

    Totals before;
    uint32_t *execution_places; // by instruction: in `executions` of `added`, + 1
    Totals added;

    // Of a loop.
    const EarlierState *earlier; // by core
    LIST(Carried) carried;
} DeltaShadow;

// An instruction that has just run, with what it found.
typedef struct {
    Core *core;
    const Instruction *instruction;
    uint32_t code_index;
    uint64_t d, n, m;
    uint64_t address; // of a load or a store
    const Op *op;     // that it recorded, or NULL
} Executed;

// shadow.c. `execution_places` is all zeros, and is again after shadow_free.
DeltaShadow *shadow_new(Core *cores, const EarlierState *earlier, uint32_t *execution_places);
void shadow_free(DeltaShadow *shadow);
void shadow_follow(DeltaShadow *shadow, const Executed *executed);

static inline uint32_t shadow_core_count(const DeltaShadow *shadow) {
    return run_block_cores(shadow->cores->machine->run);
}

// cells.c: deltas in memory. `value` is what the bytes hold.
Delta cells_load(DeltaShadow *shadow, Core *core, uint64_t address, unsigned size, uint64_t value);
void cells_store(DeltaShadow *shadow, Core *core, uint64_t address, unsigned size, Moving moving);
void cells_copy(DeltaShadow *shadow, Core *core, Space from, uint64_t source, Space to, uint64_t target,
                size_t length);
uint64_t stack_taint_hash(const Core *core, uint32_t offset, uint32_t size);

// reach.c: what the stretch does to global memory.
void reach_add(DeltaShadow *shadow, const Executed *executed, Delta delta);
// Whether the runs that are left out would have read what the stretch did. Each reach is moved by its scale
// times all numbers from `first` to `last` of its term.
bool reaches_repeat(const DeltaShadow *shadow, const int64_t *first, const int64_t *last);
// Notes where those runs would have changed bytes that we follow.
void reaches_blur(const DeltaShadow *shadow, const int64_t *first, const int64_t *last);
// Of the known bytes that it read at places that do not move.
uint64_t reaches_digest(const DeltaShadow *shadow);

// totals.c
Totals totals_so_far(Arena *arena, const Run *run);
void shadow_count(DeltaShadow *shadow, uint32_t code_index, uint64_t count);
// Completes `added`.
void shadow_close_totals(DeltaShadow *shadow);
void totals_add_work(Run *run, const Totals *totals, uint64_t times);
void totals_add_counts(Run *run, const Totals *totals, uint64_t times);
