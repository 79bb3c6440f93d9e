#include "run/fold/shadow.h"

#include "run/arithmetic.h"
#include "trace/decode/moving.h"

enum { ADDRESS_BITS = 48, MAX_FOLLOWED_OPS = 1 << 20 };

DeltaShadow *shadow_new(Core *cores, const EarlierState *earlier, uint32_t *execution_places) {
    const Run *run = cores->machine->run;
    Arena *arena = arena_new(cores->machine->scratch);
    DeltaShadow *shadow = NEW(arena, DeltaShadow);
    *shadow = (DeltaShadow){arena,
                            cores,
                            terms_new(arena, !earlier),
                            .before = totals_so_far(arena, run),
                            .execution_places = execution_places,
                            .earlier = earlier};
    shadow->stack_words =
        NEW_ARRAY(arena, uint32_t, run_block_cores(run) * (STACK_BYTES / sizeof(uint64_t)) + 1);
    for (uint32_t i = 0; earlier && i < run_block_cores(run); i++) {
        CoreShadow *own = &shadow->of_core[i];
        own->least_loop_depth = cores[i].loop_depth;
        for (unsigned r = 0; r < REGISTER_COUNT; r++) {
            own->x[r] = (Delta){(int64_t)(cores[i].x[r] - earlier[i].x[r]), TERM_TRIP};
            own->moving |= (uint32_t)(own->x[r].scale != 0) << r;
        }
    }
    return shadow;
}

void shadow_free(DeltaShadow *shadow) {
    LIST_EACH (executions, shadow->added.executions)
        shadow->execution_places[executions->code_index] = 0;
    arena_free(shadow->arena);
}

typedef struct {
    DeltaShadow *shadow;
    FoldTerms *terms;
    CoreShadow *own;
    const Executed *executed;
    const Instruction *instruction;
} Following;

static void give(const Following *following, unsigned index, Delta delta) {
    CoreShadow *own = following->own;
    own->x[index] = delta;
    own->moving = (own->moving & ~(1U << index)) | (uint32_t)(delta.scale != 0) << index;
}

static void keep_registers_still(const Following *following, uint32_t registers) {
    for (registers &= following->own->moving; registers; registers &= registers - 1)
        keep_still(following->terms, following->own->x[__builtin_ctz(registers)]);
}

static Moving operand(const Following *following, unsigned index, uint64_t value) {
    return following->instruction->reads >> index & 1 ? (Moving){value, following->own->x[index]}
                                                      : (Moving){0};
}

static Moving or_immediate(const Following *following, Moving otherwise) {
    const Instruction *instruction = following->instruction;
    return instruction->flags & HAS_IMMEDIATE ? (Moving){(uint64_t)(int64_t)instruction->immediate}
                                              : otherwise;
}

static Delta negated(Delta delta) {
    return delta_times(delta, UINT64_MAX);
}

// One of the two must not move, and its value becomes a part of the delta.
static Moving the_moving_one(const Following *following, Moving left, Moving right, uint64_t *other) {
    const Instruction *instruction = following->instruction;
    if (!(instruction->flags & HAS_IMMEDIATE))
        following->shadow->fixed_registers |= 1U << (left.delta.scale ? instruction->m : instruction->n);
    *other = left.delta.scale ? right.value : left.value;
    return left.delta.scale ? left : right;
}

static Delta of_product(const Following *following, Moving left, Moving right) {
    uint64_t factor;
    if (!left.delta.scale && !right.delta.scale)
        return STILL;
    Delta delta = the_moving_one(following, left, right, &factor).delta;
    return delta_times(delta, factor);
}

static Delta of_bitwise(const Following *following, Moving left, Moving right) {
    FoldTerms *terms = following->terms;
    if (left.delta.scale && right.delta.scale) {
        keep_still(terms, right.delta);
        right.delta = STILL;
    }
    uint64_t mask;
    Moving moving = the_moving_one(following, left, right, &mask);
    if (following->instruction->operation == OP_AND)
        return delta_of_masked(terms, moving, mask);
    Delta kept = delta_of_masked(terms, moving, ~mask);
    return following->instruction->operation == OP_OR
               ? kept
               : delta_sum(terms, kept, negated(delta_of_masked(terms, moving, mask)));
}

static Delta of_shift(const Following *following, Moving old, Moving by) {
    unsigned distance = by.value & 63;
    keep_still(following->terms, by.delta);
    if (following->instruction->operation == OP_SHL)
        return delta_times(old.delta, (uint64_t)1 << distance);
    old.value ^= (uint64_t)(following->instruction->type == TYPE_S64) << 63;
    return delta_of_field(following->terms, old, distance, 64 - distance, false);
}

// A signed number is an unsigned one less half its range.
static Delta of_widened(FoldTerms *terms, Moving narrow, unsigned width, bool is_signed) {
    narrow.value += is_signed && width < 64 ? (uint64_t)1 << (width - 1) : 0;
    return delta_of_field(terms, narrow, 0, width, false);
}

static void keep_outcome(const Following *following, Condition condition, Moving left, Moving right) {
    if (following->instruction->type != TYPE_F32) {
        keep_comparison(following->terms, following->instruction->type == TYPE_S64, condition, left, right);
        return;
    }
    keep_still(following->terms, left.delta);
    keep_still(following->terms, right.delta);
}

// False where no rule makes the result a multiple of its operands' terms.
static bool of_integers(const Following *following, Moving old, Moving left, Moving right, Delta *result) {
    FoldTerms *terms = following->terms;
    const Instruction *instruction = following->instruction;
    Condition picks_left = instruction->operation == OP_MAX ? CONDITION_GT : CONDITION_LT;
    bool both_move = left.delta.scale && right.delta.scale;
    switch (instruction->operation) {
    case OP_ADD: *result = delta_sum(terms, left.delta, right.delta); return true;
    case OP_SUB: *result = delta_sum(terms, left.delta, negated(right.delta)); return true;
    case OP_NEG: *result = negated(left.delta); return true;
    case OP_MUL: *result = of_product(following, left, right); return !both_move;
    case OP_MADD:
        *result = delta_sum(terms, old.delta, of_product(following, left, right));
        return !both_move;
    case OP_DIV:
    case OP_REM:
        if (right.delta.scale)
            return false;
        *result = delta_of_division(terms, instruction, the_moving_one(following, left, right, &right.value),
                                    right.value);
        return true;
    case OP_MAX:
    case OP_MIN:
        keep_outcome(following, picks_left, left, right);
        *result = arithmetic_compare(instruction->type, picks_left, left.value, right.value) ? left.delta
                                                                                             : right.delta;
        return true;
    default: return false;
    }
}

static Delta of_computation(const Following *following) {
    FoldTerms *terms = following->terms;
    const Executed *executed = following->executed;
    const Instruction *instruction = following->instruction;
    Moving old = operand(following, instruction->d, executed->d),
           left = operand(following, instruction->n, executed->n);
    Moving right = or_immediate(following, operand(following, instruction->m, executed->m));
    Delta result;
    switch (instruction->operation) {
    case OP_MOV: return left.delta;
    case OP_NOT: return negated(left.delta);
    case OP_SEL: return executed->core->flag ? left.delta : right.delta;
    case OP_AND:
    case OP_OR:
    case OP_XOR: return of_bitwise(following, left, right);
    case OP_SHL:
    case OP_SHR: return of_shift(following, old, or_immediate(following, left));
    case OP_SIGNEXT:
    case OP_ZEROEXT:
        return of_widened(terms, left, 8U << instruction->type, instruction->operation == OP_SIGNEXT);
    case OP_INSERT:
        result = delta_of_field(terms, or_immediate(following, left), 0,
                                MIN(instruction->variant, 64 - instruction->offset), false);
        return delta_sum(terms, delta_of_masked(terms, old, ~inserted_bits(instruction)),
                         delta_times(result, (uint64_t)1 << instruction->offset));
    case OP_SBITSET:
        keep_still(terms, left.delta);
        return delta_of_masked(terms, old, ~((uint64_t)1 << (left.value & 63)));
    case OP_CMP:
    case OP_CMPN:
    case OP_JUMPCMP: keep_outcome(following, instruction->variant, left, right); return STILL;
    default:
        if (instruction->type != TYPE_F32 && of_integers(following, old, left, right, &result))
            return result;
        return delta_of_result(terms, instruction, old, left, right);
    }
}

static Delta of_core_number(const Following *following) {
    const Core *core = following->executed->core;
    return following->shadow->earlier
               ? STILL
               : (Delta){core->machine->run->cores_per_block[core->trace.kind], TERM_PLACE};
}

static Delta of_special(const Following *following) {
    bool is_of_loop = following->shadow->earlier;
    switch ((unsigned)following->instruction->offset % SPECIAL_COUNT) {
    case SPECIAL_BLOCK_ID: return is_of_loop ? STILL : (Delta){1, TERM_BLOCK};
    case SPECIAL_CORE_ID: return of_core_number(following);
    case SPECIAL_SYSTEM_COUNTER: return is_of_loop ? (Delta){1, TERM_OPAQUE} : STILL;
    default: return STILL;
    }
}

static void add_op(const Following *following, OpDeltas deltas) {
    bool is_of_loop = following->shadow->earlier;
    following->terms->has_failed |=
        following->own->ops.count == MAX_FOLLOWED_OPS || (is_of_loop && deltas.number.term == TERM_OPAQUE);
    LIST_ADD(following->shadow->arena, following->own->ops, deltas);
}

static void keep_off_stack(const Following *following, uint64_t address) {
    uint64_t own = following->executed->core->stack_address;
    keep_within(following->terms, delta_times(of_core_number(following), STACK_BYTES),
                address < own ? own - address - 1 : UINT64_MAX,
                address < own ? UINT64_MAX : address - own - STACK_BYTES);
}

// Returns how the address moves in global memory. Any other must stay where it is on the core.
static Delta follow_address(const Following *following, Moving address) {
    const Executed *executed = following->executed;
    FoldTerms *terms = following->terms;
    uint64_t at = address.value & GLOBAL_ADDRESS_MASK, offset = at - executed->core->stack_address;
    Delta of_stack = delta_times(of_core_number(following), STACK_BYTES);
    if (!executed->op && offset < STACK_BYTES) {
        terms->has_failed |= offset + accessed_bytes(following->instruction) > STACK_BYTES;
        if (!is_same_delta(address.delta, of_stack))
            keep_still(terms, delta_sum(terms, address.delta, negated(of_stack)));
        return STILL;
    }
    Delta delta = delta_of_field(terms, address, 0, ADDRESS_BITS, true);
    if (executed->op && global_address_slot(following->instruction, executed->op) != NO_SLOT) {
        reach_add(following->shadow, executed, delta);
        return delta;
    }
    // Another place on the chip might have its own stack there.
    if (at >= STACKS && at < GLOBAL_MEMORY && !executed->op)
        keep_off_stack(following, at);
    terms->has_failed |= at >= GLOBAL_MEMORY && operation_has(following->instruction->operation, STORES);
    keep_still(terms, delta);
    return STILL;
}

static Delta follow_store(const Following *following, unsigned index, uint64_t value, uint64_t address) {
    const Executed *executed = following->executed;
    unsigned size = 1U << following->instruction->type;
    Moving stored = or_immediate(following, operand(following, index, value));
    // Bytes of tensor data that are 0 are not kept, and a pair is kept as a hash.
    bool is_global = executed->op && global_address_slot(following->instruction, executed->op) != NO_SLOT;
    if (executed->op && !following->shadow->earlier && executed->op->value_marks & MARK_DATA)
        keep_still(following->terms, stored.delta);
    if (is_global && operation_has(following->instruction->operation, IS_PAIR))
        keep_still(following->terms, stored.delta);
    following->shadow->has_stored_moving |= executed->op && !is_global && stored.delta.scale;
    cells_store(following->shadow, executed->core, address, size, stored);
    return is_global ? delta_of_field(following->terms, stored, 0, 8 * size, true) : STILL;
}

static void follow_load(const Following *following, unsigned index, uint64_t address) {
    Core *core = following->executed->core;
    unsigned size = 1U << following->instruction->type;
    Moving loaded = {bits(core->x[index], 8 * size - 1, 0)};
    loaded.delta = cells_load(following->shadow, core, address, size, loaded.value);
    give(following, index,
         following->instruction->flags & SIGN_EXTENDS ? of_widened(following->terms, loaded, 8 * size, true)
                                                      : loaded.delta);
}

static void follow_access(const Following *following) {
    const Executed *executed = following->executed;
    const Instruction *instruction = following->instruction;
    Operation operation = instruction->operation;
    Delta base = operand(following, instruction->n, 0).delta, next = base;
    if (instruction->flags & IS_INDEXED)
        next = delta_sum(following->terms, base,
                         delta_times(following->own->x[instruction->m], 1U << instruction->type));
    OpDeltas deltas = {0};
    if (operation != OP_DCCI || !instruction->variant)
        deltas.address =
            follow_address(following, (Moving){operation == OP_DCCI ? executed->n : executed->address,
                                               instruction->flags & IS_POST_INDEXED ? base : next});
    // The base takes the place of what was loaded, and that can no longer be seen.
    following->terms->has_failed |=
        operation_has(operation, LOADS) &&
        ((instruction->flags & IS_POST_INDEXED && instruction->d == instruction->n) ||
         (operation_has(operation, IS_PAIR) &&
          (instruction->d == instruction->m ||
           (instruction->flags & IS_POST_INDEXED && instruction->m == instruction->n))));
    for (unsigned i = 0; operation != OP_DCCI && i <= operation_has(operation, IS_PAIR); i++) {
        uint64_t address = executed->address + ((uint64_t)i << instruction->type);
        if (operation_has(operation, STORES))
            deltas.number = follow_store(following, i ? instruction->m : instruction->d,
                                         i ? executed->m : executed->d, address);
        else
            follow_load(following, i ? instruction->m : instruction->d, address);
    }
    if (instruction->flags & IS_POST_INDEXED)
        give(following, instruction->n, next);
    if (executed->op)
        add_op(following, deltas);
}

static void follow_issue(const Following *following) {
    const Executed *executed = following->executed;
    const Instruction *instruction = following->instruction;
    const Core *core = executed->core;
    Op op = *executed->op;
    OpSlot address = global_address_slot(instruction, &op), number = number_slot(instruction),
           moving = MIN(address, number);
    bool is_vector = instruction->operation == OP_VECTOR;
    if (is_vector && core->machine->facts.items[LIST_LAST(core->trace.ops)].may_fill)
        moving = number = NO_SLOT;
    following->terms->has_failed |=
        (is_vector && vector_form(instruction) == FORM_LOAD_MASK && following->shadow->has_moving_memory) ||
        sync_is_for_all_blocks(sync_decode(instruction, &op));
    unsigned index = slot_register(instruction, moving);
    uint32_t still = moving == NO_SLOT ? instruction->reads : instruction->reads & ~(1U << index);
    for (OpSlot slot = 0; moving != NO_SLOT && slot < NO_SLOT; slot++)
        if (slot != moving && slot_register(instruction, slot) == index &&
            *op_slot(&op, slot) == core->x[index])
            still |= 1U << index;
    keep_registers_still(following, still);
    OpDeltas deltas = {0};
    if (address != NO_SLOT)
        deltas.address = follow_address(following, operand(following, index, core->x[index]));
    else if (number != NO_SLOT)
        deltas.number = operand(following, index, 0).delta;
    add_op(following, deltas);
}

void shadow_follow(DeltaShadow *shadow, const Executed *executed) {
    const Instruction *instruction = executed->instruction;
    Operation operation = instruction->operation;
    CoreShadow *own = &shadow->of_core[executed->core - shadow->cores];
    Following following = {shadow, &shadow->terms, own, executed, instruction};
    shadow_count(shadow, executed->code_index, 1);
    shadow->heeds_memory |= (executed->core->effects & HEEDS_MEMORY) != 0;
    shadow->fixed_registers = 0;
    own->carried |= instruction->reads & ~own->written;
    own->written |= instruction->writes;
    own->least_loop_depth = MIN(own->least_loop_depth, executed->core->loop_depth);
    Delta result = STILL;
    if (path_is_access(operation))
        follow_access(&following);
    else if (executed->op)
        follow_issue(&following);
    else if (operation == OP_READ_SPECIAL)
        result = of_special(&following);
    else if (!operation_has(operation, COMPUTES) && operation != OP_JUMPCMP)
        keep_registers_still(&following, operation == OP_HINT ? 0 : instruction->reads);
    else if (own->moving & instruction->reads)
        result = of_computation(&following);
    if (instruction->writes && !path_is_access(operation))
        give(&following, (unsigned)__builtin_ctz(instruction->writes), result);
    if (shadow->terms.holds_values)
        shadow->fixed_registers = instruction->reads | instruction->writes;
    shadow->terms.holds_values = false;
}
