// Arithmetic on values: done now where both sides are known, else left to scalar instructions.
#include "isa/assembler/assembler.h"

enum { LARGEST_IMMEDIATE = 4095 };

static const char *const MNEMONICS[] = {"ADD",     "SUB",     "MUL",     "DIV",     "REM",     "MIN",
                                        "MAX",     "AND",     "OR",      "XOR",     "SHL",     "SHR",
                                        "CMPN.EQ", "CMPN.NE", "CMPN.LT", "CMPN.GT", "CMPN.GE", "CMPN.LE"};

Value scratch_register(Assembler *as) {
    Progress *now = &as->now;
    uint32_t free = ~(now->taken | now->scratch);
    if (!free)
        refuse(as, NULL,
               say(as->arena,
                   "no register is free for this line; use fewer variables, or offer some with .scratch"));
    uint32_t number = __builtin_ctz(free);
    now->scratch |= 1U << number;
    now->handed_out |= 1U << number;
    now->kept_for_subroutines |= (uint32_t)now->in_subroutine << number;
    return (Value){.number = number, .in_register = true, .is_scratch = true};
}

Value register_keep(Assembler *as, Value value) {
    as->now.taken |= 1U << value.number;
    value.is_scratch = false;
    return value;
}

void register_release(Assembler *as, Value value) {
    if (value.in_register)
        as->now.taken &= ~(1U << value.number);
}

static void use_up(Assembler *as, Value value) {
    if (value.is_scratch)
        as->now.scratch &= ~(1U << value.number);
}

void value_move(Assembler *as, Value target, Value value) {
    if (value.in_register) {
        if (value.number != target.number)
            EMIT(as, "MOV", VALUE(target), VALUE(value));
    } else if (!value.is_late && value.number > UINT16_MAX && value.number % 8 == 0 &&
               value.number / 8 <= UINT16_MAX) {
        EMIT(as, "MOVX8", VALUE(target), NUMBER(value.number / 8));
    } else {
        EMIT(as, "MOV", VALUE(target), NUMBER(bits(value.number, 15, 0)));
        for (unsigned lane = 1; lane < 4; lane++) {
            uint64_t piece = bits(value.number, 16 * lane + 15, 16 * lane);
            if (piece || value.is_late)
                EMIT(as, "MOVK", VALUE(target), NUMBER(piece), NAMED("lane", lane));
        }
    }
}

Value value_in_register(Assembler *as, Value value) {
    if (value.in_register)
        return value;
    Value result = scratch_register(as);
    value_move(as, result, value);
    return result;
}

// Signed, and wrapping as the scalar unit does. The divisor is not 0.
static uint64_t fold(AsmOperator operator, uint64_t a, uint64_t b) {
    int64_t left = (int64_t)a, right = (int64_t)b;
    switch (operator) {
    case DO_ADD: return a + b;
    case DO_SUBTRACT: return a - b;
    case DO_MULTIPLY: return a * b;
    case DO_DIVIDE: return right == -1 ? -a : (uint64_t)(left / right);
    case DO_REMAINDER: return right == -1 ? 0 : (uint64_t)(left % right);
    case DO_MIN: return MIN(left, right);
    case DO_MAX: return MAX(left, right);
    case DO_AND: return a & b;
    case DO_OR: return a | b;
    case DO_XOR: return a ^ b;
    case DO_SHIFT_LEFT: return a << (b & 63);
    case DO_SHIFT_RIGHT: return left >> (b & 63);
    case DO_EQUAL: return a == b;
    case DO_NOT_EQUAL: return a != b;
    case DO_LESS: return left < right;
    case DO_GREATER: return left > right;
    case DO_AT_LEAST: return left >= right;
    default: return left <= right;
    }
}

static Value compute(Assembler *as, AsmOperator operator, Value left, Value right, const Value *preferred) {
    if (operator== DO_SHIFT_LEFT || operator== DO_SHIFT_RIGHT) {
        Value result = left.is_scratch ? left : scratch_register(as);
        value_move(as, result, left);
        right = value_is_known(right) ? constant(right.number & 63) : value_in_register(as, right);
        EMIT(as, MNEMONICS[operator], VALUE(result), VALUE(right));
        use_up(as, right);
        return result;
    }
    left = value_in_register(as, left);
    if (operator> DO_MULTIPLY || !value_is_known(right) || right.number > LARGEST_IMMEDIATE)
        right = value_in_register(as, right);
    use_up(as, left);
    use_up(as, right);
    Value result = preferred ? *preferred : scratch_register(as);
    EMIT(as, MNEMONICS[operator], VALUE(result), VALUE(left), VALUE(right));
    return result;
}

static bool changes_nothing(AsmOperator operator, Value right) {
    bool scales = operator== DO_MULTIPLY || operator== DO_DIVIDE;
    return value_is_known(right) && operator<= DO_DIVIDE && right.number == scales;
}

Value value_combine(Assembler *as, AsmOperator operator, Value left, Value right, const Value *preferred) {
    bool divides_by_zero =
        (operator== DO_DIVIDE || operator== DO_REMAINDER) && !right.in_register && !right.number;
    if (divides_by_zero && (!right.is_late || as->pass == PASS_BYTES))
        refuse(as, NULL, say(as->arena, "this line divides by zero"));
    bool swaps = (operator== DO_ADD || operator== DO_MULTIPLY) && !left.in_register;
    Value first = swaps ? right : left, second = swaps ? left : right, result;
    if (!left.in_register && !right.in_register)
        result = (Value){.number = divides_by_zero ? 0 : fold(operator, left.number, right.number),
                         .is_late = left.is_late || right.is_late};
    else
        result = changes_nothing(operator, second) ? first : compute(as, operator, first, second, preferred);
    // An address plus or minus a number is an address in the same memory.
    bool adds = operator== DO_ADD, subtracts = operator== DO_SUBTRACT;
    result.space = adds ? MAX(left.space, right.space) : subtracts && !right.space ? left.space : SPACE_NONE;
    result.section = adds ? MAX(left.section, right.section) : subtracts && !right.section ? left.section : 0;
    result.buffer = adds ? MAX(left.buffer, right.buffer) : subtracts && !right.buffer ? left.buffer : 0;
    return result;
}

Value value_of(Assembler *as, Value left, AsmOperator operator, Value right) {
    left.is_scratch = right.is_scratch = false;
    return value_combine(as, operator, left, right, NULL);
}

Value value_divided_up(Assembler *as, Value value, uint64_t unit) {
    return value_combine(as, DO_DIVIDE, value_of(as, value, DO_ADD, constant(unit - 1)), constant(unit),
                         NULL);
}

Value pack(Assembler *as, const Packed *fields, size_t count) {
    Value known = constant(0);
    for (const Packed *field = fields; field < fields + count; field++) {
        uint64_t most = bits(UINT64_MAX, field->high, field->low);
        if (field->value.in_register)
            continue;
        if (field->value.number > most)
            refuse(as, field->source.start,
                   say(as->arena, "this needs %lld in a field of the instruction that holds 0 to %llu",
                       (long long)field->value.number, (unsigned long long)most));
        known.number |= field->value.number << field->low;
        known.is_late |= field->value.is_late;
    }
    Value result = value_in_register(as, known);
    for (const Packed *field = fields; field < fields + count; field++)
        if (field->value.in_register)
            EMIT(as, "INSERT", VALUE(result), VALUE(field->value), NAMED("at", field->low),
                 NAMED("width", MIN(field->high - field->low + 1, 32)));
    return result;
}
