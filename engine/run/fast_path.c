// The loop of the fast path. It calls nothing and holds few values, so that all stay in registers.
#include "run/fast_path.h"
#include "base/inlining.h"

#include <string.h>

ALWAYS_INLINE static uint64_t left_of(const Core *core, const FastOp *at) {
    return core->x[at->n];
}

ALWAYS_INLINE static uint64_t right_of(const Core *core, const FastOp *at) {
    return core->x[at->m] + at->immediate;
}

ALWAYS_INLINE static bool holds(const Core *core, const FastOp *at) {
    uint64_t bias = (uint64_t)at->is_signed << 63;
    uint64_t left = left_of(core, at) ^ bias, right = right_of(core, at) ^ bias;
    return at->holds_if >> ((left < right) + 2 * (left > right)) & 1;
}

ALWAYS_INLINE static uint64_t first_bit(uint64_t value) {
    return value ? (uint64_t)__builtin_ctzll(value) : UINT64_MAX;
}

ALWAYS_INLINE static void put_on_path(Core *core, uint32_t number) {
    core->path_end = path_put(core->path_end, number);
}

// Above the stack's size for an address outside it.
ALWAYS_INLINE static uint64_t stack_offset(const Core *core, const FastOp *at) {
    return left_of(core, at) + (core->x[at->m] << at->shift) + (uint64_t)at->offset - core->stack_address;
}

ALWAYS_INLINE static bool has_taints(const Taint *taints, size_t count) {
    uint64_t any = 0;
    for (size_t done = 0; done < count * sizeof(Taint); done += sizeof any) {
        uint64_t some = 0;
        memcpy(&some, (const char *)taints + done, MIN(count * sizeof(Taint), sizeof some));
        any |= some;
    }
    return any;
}

ALWAYS_INLINE static uint64_t value_at(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

ALWAYS_INLINE static void note_stack_access(Core *core, size_t offset) {
    put_on_path(core, path_access_number(ACCESS_STACK, (uint32_t)(offset / CACHE_LINE_BYTES)));
}

ALWAYS_INLINE static bool load(Core *core, const FastOp *at, size_t size, size_t count) {
    uint64_t offset = stack_offset(core, at);
    if (offset > STACK_BYTES - count * size || has_taints(core->stack->taints + offset, count * size))
        return false;
    if (count == 2)
        core->x[at->second] = value_at(core->stack->bytes + offset + size, size);
    core->x[at->d] = value_at(core->stack->bytes + offset, size);
    note_stack_access(core, (size_t)offset);
    return true;
}

ALWAYS_INLINE static bool store(Core *core, const FastOp *at, size_t size, size_t count) {
    uint64_t offset = stack_offset(core, at), value = core->x[at->d] + at->immediate;
    if (offset > STACK_BYTES - count * size || offset < core->stack_lowest_written)
        return false;
    struct Stack *stack = core->stack;
    if (count == 2)
        memcpy(stack->bytes + offset + size, &core->x[at->second], size);
    memcpy(stack->bytes + offset, &value, size);
    memset(stack->taints + offset, 0, count * size * sizeof(Taint));
    note_stack_access(core, (size_t)offset);
    return true;
}

ALWAYS_INLINE static FastOp *jump(Core *core, FastOp *at, bool is_taken) {
    if (is_taken && at->offset <= 0) {
        if (at->countdown == 1)
            return NULL;
        at->countdown--;
    }
    at->executions++;
    if (!is_taken) {
        put_on_path(core, 0);
        return at + 1;
    }
    put_on_path(core, path_jump_number(0, (uint32_t)at->offset));
    return at + at->offset;
}

ALWAYS_INLINE static uint32_t index_of(const Core *core, const FastOp *at) {
    return (uint32_t)(at - core->machine->fast_ops);
}

ALWAYS_INLINE static bool issue(Core *core, uint32_t op) {
    core->trace.ops.items[core->trace.ops.count++] = op;
    return true;
}

// An operation with no operand but that number.
ALWAYS_INLINE static bool repeat_numbered(Core *core, const FastOp *at, uint64_t number) {
    uint32_t code_index = index_of(core, at);
    uint32_t index = op_table_guess(&core->machine->op_table, &(Op){.xt = number, .code_index = code_index});
    if (index == NONE)
        return false;
    const Op *known = &core->machine->run->ops.items[index];
    return known->code_index == code_index && known->xt == number && !known->shape_marks &&
           issue(core, index);
}

ALWAYS_INLINE static bool repeat_vector_work(Core *core, const FastOp *at) {
    const uint64_t *x = core->x, *special = core->special;
    Op op = {x[at->d],
             x[at->n],
             x[at->m],
             x[at->second],
             .code_index = index_of(core, at),
             .extra = NONE,
             .modes = core_modes(core)};
    op.captured[0] = special[SPECIAL_MASK_LOW];
    op.captured[1] = op.modes & MODE_COUNT ? 0 : special[SPECIAL_MASK_HIGH];
    uint32_t index = op_table_guess(&core->machine->op_table, &op);
    return index != NONE && is_same_op(&core->machine->run->ops.items[index], &op) &&
           !(core->special_taints[SPECIAL_MASK_LOW] | core->special_taints[SPECIAL_MASK_HIGH]) &&
           !may_change_known_bytes(core, index) && issue(core, index);
}

ALWAYS_INLINE static void write_special(Core *core, const FastOp *at) {
    core->special[at->offset] = right_of(core, at);
    core->special_taints[at->offset] = 0;
}

// The next fast operation, or NULL if this one does not apply.
ALWAYS_INLINE static FastOp *take(Core *core, FastOp *at) {
    uint64_t *x = core->x;
    bool is_done = true;
    switch ((FastOpKind)at->kind) {
    case FAST_NOTHING: break;
    case FAST_ADD: x[at->d] = left_of(core, at) + right_of(core, at); break;
    case FAST_SUBTRACT: x[at->d] = left_of(core, at) - right_of(core, at); break;
    case FAST_MULTIPLY: x[at->d] = left_of(core, at) * right_of(core, at); break;
    case FAST_DIVIDE_UNSIGNED:
        x[at->d] = right_of(core, at) ? left_of(core, at) / right_of(core, at) : UINT64_MAX;
        break;
    case FAST_AND: x[at->d] = left_of(core, at) & right_of(core, at); break;
    case FAST_OR: x[at->d] = left_of(core, at) | right_of(core, at); break;
    case FAST_XOR: x[at->d] = left_of(core, at) ^ right_of(core, at); break;
    case FAST_SHIFT_LEFT: x[at->d] = left_of(core, at) << (right_of(core, at) & 63); break;
    case FAST_SHIFT_RIGHT: x[at->d] = left_of(core, at) >> (right_of(core, at) & 63); break;
    case FAST_SHIFT_SIGNED:
        x[at->d] = (uint64_t)((int64_t)left_of(core, at) >> (right_of(core, at) & 63));
        break;
    case FAST_SET_BIT: x[at->d] = left_of(core, at) | (uint64_t)1 << (right_of(core, at) & 63); break;
    case FAST_CLEAR_BIT: x[at->d] = left_of(core, at) & ~((uint64_t)1 << (right_of(core, at) & 63)); break;
    case FAST_SELECT:
        if (core->flag_taint)
            return NULL;
        x[at->d] = core->flag ? left_of(core, at) : right_of(core, at);
        break;
    case FAST_EXTREME: x[at->d] = holds(core, at) ? left_of(core, at) : right_of(core, at); break;
    case FAST_FIRST_BIT: x[at->d] = first_bit(left_of(core, at) ^ at->immediate); break;
    case FAST_SIGN_EXTEND: x[at->d] = (uint64_t)sign_extend(left_of(core, at), at->shift); break;
    case FAST_INSERT:
        x[at->d] ^= (x[at->d] ^ (left_of(core, at) + (uint64_t)at->offset) << at->shift) & at->immediate;
        break;
    case FAST_COMPARE:
        core->flag = holds(core, at);
        core->flag_taint = 0;
        break;
    case FAST_LOAD_1: is_done = load(core, at, 1, 1); break;
    case FAST_LOAD_2: is_done = load(core, at, 2, 1); break;
    case FAST_LOAD_4: is_done = load(core, at, 4, 1); break;
    case FAST_LOAD_8: is_done = load(core, at, 8, 1); break;
    case FAST_STORE_1: is_done = store(core, at, 1, 1); break;
    case FAST_STORE_2: is_done = store(core, at, 2, 1); break;
    case FAST_STORE_4: is_done = store(core, at, 4, 1); break;
    case FAST_STORE_8: is_done = store(core, at, 8, 1); break;
    case FAST_LOAD_PAIR_4: is_done = load(core, at, 4, 2); break;
    case FAST_LOAD_PAIR_8: is_done = load(core, at, 8, 2); break;
    case FAST_STORE_PAIR_4: is_done = store(core, at, 4, 2); break;
    case FAST_STORE_PAIR_8: is_done = store(core, at, 8, 2); break;
    case FAST_JUMP: return jump(core, at, true);
    case FAST_JUMP_ON_FLAG: return core->flag_taint ? NULL : jump(core, at, core->flag);
    case FAST_JUMP_ON_COMPARISON: return jump(core, at, holds(core, at));
    case FAST_READ_SPECIAL:
        if (core->special_taints[at->offset])
            return NULL;
        x[at->d] = core->special[at->offset];
        break;
    case FAST_WRITE_SPECIAL: write_special(core, at); break;
    case FAST_PIPE_SETTING:
        write_special(core, at);
        is_done = repeat_numbered(core, at, 0);
        break;
    case FAST_FLAG: is_done = repeat_numbered(core, at, right_of(core, at)); break;
    case FAST_VECTOR: is_done = repeat_vector_work(core, at); break;
    default: return NULL;
    }
    if (!is_done)
        return NULL;
    at->executions++;
    return at + 1;
}

uint32_t fast_path_run(Core *core, uint32_t budget) {
    FastOp *at = &core->machine->fast_ops[core->code_index];
    const uint32_t tainted = core->tainted;
    uint32_t left = budget;
    for (FastOp *next; left && !(at->registers & tainted) && (next = take(core, at)); at = next)
        left--;
    core->code_index = index_of(core, at);
    return budget - left;
}
