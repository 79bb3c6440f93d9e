// Labels follow values byte by byte, because structures are copied in whole words, padding included, and
// one unknown byte must not make its neighbours unknown.
#include "base/failure.h"
#include "run/core.h"

#include <inttypes.h>
#include <string.h>

enum { WIDTH = sizeof(uint64_t) };

Label labels_join_origins(const Core *core, Label a, Label b) {
    const Watcher *watcher = core->machine->watcher;
    if (watcher && watcher->join)
        return watcher->join(watcher->user, a, b);
    return MIN(a, b) | ((a | b) & LABEL_MARKS); // the first missing byte
}

static Labels labels_in(const Core *core, unsigned index) {
    return core->labelled >> index & 1 ? core->labels[index] : (Labels){0};
}

static void set_labels(Core *core, unsigned index, Labels labels) {
    core->labels[index] = labels;
    core->labelled &= ~(1U << index);
    core->labelled |= (uint32_t)(memcmp(&labels, &(Labels){0}, sizeof labels) != 0) << index;
}

void labels_fill(Core *core, unsigned index, Label label) {
    set_labels(core, index, (Labels){{label, label, label, label, label, label, label, label}});
}

static Label join_all(const Core *core, Label label, const Labels *labels) {
    for (unsigned i = 0; i < WIDTH; i++)
        label = labels_join(core, label, labels->bytes[i]);
    return label;
}

Label labels_of_registers(const Core *core, uint32_t registers) {
    Label label = 0;
    for (registers &= core->labelled; registers; registers &= registers - 1)
        label = join_all(core, label, &core->labels[__builtin_ctz(registers)]);
    return label;
}

static _Noreturn void fail_on_missing(const Core *core, MissingByte missing) {
    const Machine *machine = core->machine;
    const LaunchArea *area = &machine->launch->areas.items[missing.area];
    uint64_t address = program_address(machine->run->program, core->slot);
    if (missing.area == ARGUMENT_BLOCK)
        fail(machine->arena,
             "%s: too few arguments: they take %zu bytes, but the kernel uses offset %u (at 0x%" PRIx64 ")",
             machine->launch->name, area->bytes.count, missing.offset, address);
    fail(machine->arena,
         "%s: \"%s\" is too short: it has %zu bytes, but the kernel uses offset %u (at 0x%" PRIx64 ")",
         machine->launch->name, area->tensor.name, area->bytes.count, missing.offset, address);
}

uint8_t labels_use(const Core *core, Label label) {
    size_t origin = label >> LABEL_ORIGIN_SHIFT;
    if (origin && origin <= core->machine->missing.count)
        fail_on_missing(core, core->machine->missing.items[origin - 1]);
    return label & LABEL_MARKS;
}

// A byte of a sum or product depends on the operands' bytes at and below it.
static Labels carried_upwards(const Core *core, uint32_t registers) {
    Labels result;
    Label below = 0;
    for (unsigned i = 0; i < WIDTH; i++) {
        for (uint32_t left = registers & core->labelled; left; left &= left - 1)
            below = labels_join(core, below, core->labels[__builtin_ctz(left)].bytes[i]);
        result.bytes[i] = below;
    }
    return result;
}

// A known byte of zeros decides an AND, and one of ones an OR.
static Labels bitwise(const Core *core, const Instruction *instruction) {
    Labels a = labels_in(core, instruction->n), b = labels_in(core, instruction->m), result;
    int decisive = instruction->operation == OP_AND ? 0 : instruction->operation == OP_OR ? 0xff : -1;
    for (unsigned i = 0; i < WIDTH; i++) {
        bool decided = (!a.bytes[i] && (uint8_t)(core->x[instruction->n] >> 8 * i) == decisive) ||
                       (!b.bytes[i] && (uint8_t)(core->x[instruction->m] >> 8 * i) == decisive);
        result.bytes[i] = decided ? 0 : labels_join(core, a.bytes[i], b.bytes[i]);
    }
    return result;
}

static Label label_of_bit(const Labels *labels, int bit, Label above) {
    return bit < 0 ? 0 : bit >= 64 ? above : labels->bytes[bit / 8];
}

// `distance` is positive to the left.
static Labels shifted(const Core *core, Labels source, int distance, bool keeps_sign) {
    Labels result;
    Label above = keeps_sign ? source.bytes[WIDTH - 1] : 0;
    for (int i = 0; i < WIDTH; i++)
        result.bytes[i] = labels_join(core, label_of_bit(&source, 8 * i - distance, above),
                                      label_of_bit(&source, 8 * i + 7 - distance, above));
    return result;
}

static Labels inserted(const Core *core, const Instruction *instruction) {
    Labels result = labels_in(core, instruction->d);
    Labels source = instruction->flags & HAS_IMMEDIATE ? (Labels){0} : labels_in(core, instruction->n);
    int first = instruction->offset, end = MIN(first + instruction->variant, 64);
    source = shifted(core, source, first, false);
    for (int i = first / 8; 8 * i < end; i++) {
        bool replaced = 8 * i >= first && 8 * i + 8 <= end;
        result.bytes[i] = labels_join(core, replaced ? 0 : result.bytes[i], source.bytes[i]);
    }
    return result;
}

static Labels extended(const Core *core, const Instruction *instruction) {
    Labels result = labels_in(core, instruction->n);
    unsigned kept = 1U << instruction->type;
    for (unsigned i = kept; i < WIDTH; i++)
        result.bytes[i] = instruction->operation == OP_SIGNEXT ? result.bytes[kept - 1] : 0;
    return result;
}

static Labels selected(const Core *core, const Instruction *instruction) {
    Labels result = labels_in(core, core->flag ? instruction->n : instruction->m);
    for (unsigned i = 0; core->flag_label && i < WIDTH; i++)
        result.bytes[i] = labels_join(core, result.bytes[i], core->flag_label);
    return result;
}

// False if every byte of the result depends on all of the operands.
static bool labels_by_byte(const Core *core, const Instruction *instruction, Labels *result) {
    bool is_immediate = instruction->flags & HAS_IMMEDIATE;
    switch (instruction->operation) {
    case OP_MOV:
    case OP_NOT: *result = labels_in(core, instruction->n); return true;
    case OP_SIGNEXT:
    case OP_ZEROEXT: *result = extended(core, instruction); return true;
    case OP_AND:
    case OP_OR:
    case OP_XOR: *result = bitwise(core, instruction); return true;
    case OP_INSERT: *result = inserted(core, instruction); return true;
    case OP_CMPN: *result = (Labels){{labels_of_registers(core, instruction->reads)}}; return true;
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
        *result = shifted(core, labels_in(core, instruction->d), left ? distance : -distance,
                          instruction->type == TYPE_S64);
        return is_immediate || !labels_in(core, instruction->n).bytes[0];
    }
    default: return false;
    }
}

void labels_propagate(Core *core, const Instruction *instruction) {
    Labels result;
    if (labels_by_byte(core, instruction, &result))
        set_labels(core, instruction->d, result);
    else
        labels_fill(core, instruction->d, labels_of_registers(core, instruction->reads));
}
