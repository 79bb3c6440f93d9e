// Taints follow values byte by byte, because structures are copied in whole words, padding included, and
// one unknown byte must not make its neighbours unknown.
#include "base/failure.h"
#include "run/core.h"

#include <inttypes.h>
#include <string.h>

enum { WIDTH = sizeof(uint64_t) };

Taint taint_join_origins(const Core *core, Taint a, Taint b) {
    const RunHooks *hooks = core->machine->hooks;
    if (hooks && hooks->join)
        return hooks->join(hooks->user, a, b);
    return MIN(a, b) | ((a | b) & TAINT_MARKS); // the first missing byte
}

static RegisterTaint taints_in(const Core *core, unsigned index) {
    return core->tainted >> index & 1 ? core->taints[index] : (RegisterTaint){0};
}

static void set_taints(Core *core, unsigned index, RegisterTaint taints) {
    core->taints[index] = taints;
    core->tainted &= ~(1U << index);
    core->tainted |= (uint32_t)(memcmp(&taints, &(RegisterTaint){0}, sizeof taints) != 0) << index;
}

void taint_fill(Core *core, unsigned index, Taint taint) {
    set_taints(core, index, (RegisterTaint){{taint, taint, taint, taint, taint, taint, taint, taint}});
}

static Taint join_all(const Core *core, Taint taint, const RegisterTaint *taints) {
    for (unsigned i = 0; i < WIDTH; i++)
        taint = taint_join(core, taint, taints->bytes[i]);
    return taint;
}

Taint taint_of_registers(const Core *core, uint32_t registers) {
    Taint taint = 0;
    for (registers &= core->tainted; registers; registers &= registers - 1)
        taint = join_all(core, taint, &core->taints[__builtin_ctz(registers)]);
    return taint;
}

static _Noreturn void fail_on_missing(const Core *core, MissingByte missing) {
    const Machine *machine = core->machine;
    const LaunchArea *area = &machine->launch->areas.items[missing.area];
    uint64_t address = program_address(machine->run->program, core->code_index);
    if (missing.area == ARGUMENT_BLOCK)
        fail(machine->arena,
             "%s: too few arguments: they take %zu bytes, but the kernel uses offset %u (at 0x%" PRIx64 ")",
             machine->launch->name, area->bytes.count, missing.offset, address);
    fail(machine->arena,
         "%s: \"%s\" is too short: it has %zu bytes, but the kernel uses offset %u (at 0x%" PRIx64 ")",
         machine->launch->name, area->tensor.name, area->bytes.count, missing.offset, address);
}

uint8_t taint_use(const Core *core, Taint taint) {
    size_t origin = taint >> TAINT_ORIGIN_SHIFT;
    if (origin && origin <= core->machine->missing.count)
        fail_on_missing(core, core->machine->missing.items[origin - 1]);
    return taint & TAINT_MARKS;
}

// A byte of a sum or product depends on the operands' bytes at and below it.
static RegisterTaint carried_upwards(const Core *core, uint32_t registers) {
    RegisterTaint result;
    Taint below = 0;
    for (unsigned i = 0; i < WIDTH; i++) {
        for (uint32_t left = registers & core->tainted; left; left &= left - 1)
            below = taint_join(core, below, core->taints[__builtin_ctz(left)].bytes[i]);
        result.bytes[i] = below;
    }
    return result;
}

// A known byte of zeros decides an AND, and one of ones an OR.
static RegisterTaint bitwise(const Core *core, const Instruction *instruction) {
    RegisterTaint a = taints_in(core, instruction->n), b = taints_in(core, instruction->m), result;
    int decisive = instruction->operation == OP_AND ? 0 : instruction->operation == OP_OR ? 0xff : -1;
    for (unsigned i = 0; i < WIDTH; i++) {
        bool decided = (!a.bytes[i] && (uint8_t)(core->x[instruction->n] >> 8 * i) == decisive) ||
                       (!b.bytes[i] && (uint8_t)(core->x[instruction->m] >> 8 * i) == decisive);
        result.bytes[i] = decided ? 0 : taint_join(core, a.bytes[i], b.bytes[i]);
    }
    return result;
}

static Taint taint_of_bit(const RegisterTaint *taints, int bit, Taint above) {
    return bit < 0 ? 0 : bit >= 64 ? above : taints->bytes[bit / 8];
}

// `distance` is positive to the left.
static RegisterTaint shifted(const Core *core, RegisterTaint source, int distance, bool keeps_sign) {
    RegisterTaint result;
    Taint above = keeps_sign ? source.bytes[WIDTH - 1] : 0;
    for (int i = 0; i < WIDTH; i++)
        result.bytes[i] = taint_join(core, taint_of_bit(&source, 8 * i - distance, above),
                                     taint_of_bit(&source, 8 * i + 7 - distance, above));
    return result;
}

static RegisterTaint inserted(const Core *core, const Instruction *instruction) {
    RegisterTaint result = taints_in(core, instruction->d);
    RegisterTaint source =
        instruction->flags & HAS_IMMEDIATE ? (RegisterTaint){0} : taints_in(core, instruction->n);
    int first = instruction->offset, end = MIN(first + instruction->variant, 64);
    source = shifted(core, source, first, false);
    for (int i = first / 8; 8 * i < end; i++) {
        bool replaced = 8 * i >= first && 8 * i + 8 <= end;
        result.bytes[i] = taint_join(core, replaced ? 0 : result.bytes[i], source.bytes[i]);
    }
    return result;
}

static RegisterTaint extended(const Core *core, const Instruction *instruction) {
    RegisterTaint result = taints_in(core, instruction->n);
    unsigned kept = 1U << instruction->type;
    for (unsigned i = kept; i < WIDTH; i++)
        result.bytes[i] = instruction->operation == OP_SIGNEXT ? result.bytes[kept - 1] : 0;
    return result;
}

static RegisterTaint selected(const Core *core, const Instruction *instruction) {
    RegisterTaint result = taints_in(core, core->flag ? instruction->n : instruction->m);
    for (unsigned i = 0; core->flag_taint && i < WIDTH; i++)
        result.bytes[i] = taint_join(core, result.bytes[i], core->flag_taint);
    return result;
}

// False if every byte of the result depends on all of the operands.
static bool taints_by_byte(const Core *core, const Instruction *instruction, RegisterTaint *result) {
    bool is_immediate = instruction->flags & HAS_IMMEDIATE;
    switch (instruction->operation) {
    case OP_MOV:
    case OP_NOT: *result = taints_in(core, instruction->n); return true;
    case OP_SIGNEXT:
    case OP_ZEROEXT: *result = extended(core, instruction); return true;
    case OP_AND:
    case OP_OR:
    case OP_XOR: *result = bitwise(core, instruction); return true;
    case OP_INSERT: *result = inserted(core, instruction); return true;
    case OP_CMPN: *result = (RegisterTaint){{taint_of_registers(core, instruction->reads)}}; return true;
    case OP_SEL: *result = selected(core, instruction); return true;
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_MADD:
    case OP_NEG: *result = carried_upwards(core, instruction->reads); return instruction->type != TYPE_F32;
    case OP_SHL:
    case OP_SHR: {
        int distance =
            (int)((is_immediate ? (uint64_t)instruction->immediate : core->x[instruction->n]) & 63);
        bool left = instruction->operation == OP_SHL;
        *result = shifted(core, taints_in(core, instruction->d), left ? distance : -distance,
                          instruction->type == TYPE_S64);
        return is_immediate || !taints_in(core, instruction->n).bytes[0];
    }
    default: return false;
    }
}

void taint_propagate(Core *core, const Instruction *instruction) {
    RegisterTaint result;
    if (taints_by_byte(core, instruction, &result))
        set_taints(core, instruction->d, result);
    else
        taint_fill(core, instruction->d, taint_of_registers(core, instruction->reads));
}
