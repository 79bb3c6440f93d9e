// A kernel's buffers before there is a kernel: tensors whose shapes depend on tile variables, and the APIs
// called.
#pragma once

#include "tiling/scratch.h"

enum { LIMIT_PLAN_VARIABLES = 8, LIMIT_PLAN_BUFFERS = 64, LIMIT_PLAN_CALLS = 32, LIMIT_PLAN_NAME = 80 };
enum { LIMIT_PLAN_DEPTH = 64, LIMIT_TILE = 1 << 24 };

typedef struct {
    const char *name;
    int64_t value;
    int64_t step; // 0 to work it out from the buffers
    int64_t most;
} PlanVariable;

typedef struct {
    const char *name, *shape;
    const char *where; // for messages
    DataType type;
    Space space;
    uint32_t depth;  // copies: 2 for double buffering
    uint32_t shares; // an earlier buffer at whose address it stands, or NONE
    bool pads_rows;
} PlanBuffer;

typedef enum { SIZE_MIN, SIZE_USEFUL, SIZE_TILELANG, SCRATCH_SIZE_COUNT } ScratchSize;

// As a plan file has them: "min", "max" and "tilelang".
extern const char *const SCRATCH_SIZE_NAMES[SCRATCH_SIZE_COUNT];

typedef struct {
    const char *words;
    ScratchSize size;
    uint32_t shares; // a buffer at whose address its scratch stands, or NONE
} PlanCall;

typedef enum { RESERVE_IF_USED, RESERVE_ALWAYS, RESERVE_NEVER } ApiReserve;

typedef struct {
    const char *where; // for messages
    const Chip *chip;
    LIST(PlanVariable) variables;
    LIST(PlanBuffer) buffers;
    LIST(PlanCall) calls;
    ApiReserve api_reserve;
} Plan;

// Fails on an unknown or repeated member of the plan itself.
void plan_check_members(Arena *arena, const char *where, const cJSON *json);
Plan *plan_from_json(Arena *arena, const char *where, const cJSON *json);

static inline int64_t type_elements_in_block(DataType type) {
    return BLOCK_BYTES * 8 / type_bits(type);
}

typedef enum { PART_BUFFER, PART_SCRATCH, PART_RESERVED } PartKind;

typedef struct {
    PartKind kind;
    const char *name, *detail;
    int64_t offset, bytes; // the bytes of all its copies
    uint32_t copies;
    const char *shares; // the part at whose address it stands, or NULL
} BudgetPart;

typedef struct {
    Space space;
    int64_t capacity, used;
    LIST(BudgetPart) parts; // by offset; the reserved area comes last
} MemoryBudget;

typedef struct {
    ScratchCall call;
    const Scratch *scratch;
    int64_t own_bytes; // of a buffer that TileLang adds for sorting, beside the scratch
} BudgetCall;

typedef struct {
    const Chip *chip;
    CallScope scope; // the variables, and a tensor for each of the plan's buffers
    LIST(MemoryBudget) memories;
    LIST(BudgetCall) calls;
    const MemoryBudget *overflowing; // the first, or NULL
    const BudgetCall *refused;       // the first call whose scratch is not known, or NULL
    const BudgetCall *faulty;        // the first whose arguments were objected to, or NULL
    const BudgetCall *doubtful;      // the first that is faulty or may need more, or NULL
} Budget;

// With `value` for the variable `changed`, unless that is NULL. Fails on a shape or call that cannot be read.
Budget *plan_budget(Arena *arena, const Plan *plan, const PlanVariable *changed, int64_t value);
// Without what is reserved.
int64_t memory_planned_bytes(const MemoryBudget *memory);
// By TileLang's own count, which keeps nothing free for the APIs. Negative if it fits.
int64_t memory_tilelang_excess(const Budget *budget, const MemoryBudget *memory);
// "UB is over by 768 bytes."
const char *memory_verdict(Arena *arena, const MemoryBudget *memory);
const char *budget_verdict(Arena *arena, const Budget *budget);
// What the budget leaves out, or takes on trust.
Strings budget_notes(Arena *arena, const Plan *plan, const Budget *budget);

typedef struct {
    int64_t step;
    int64_t value; // 0 if none fits
    const char *sentence;
    bool is_used; // by some shape
} Solution;

// The largest multiple of the variable's step at which all fits and no call is objected to.
Solution plan_solve(Arena *arena, const Plan *plan, const Budget *budget, const PlanVariable *variable);
