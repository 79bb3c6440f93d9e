// Hands an instruction to its pipe: captures the registers, and keeps each distinct operation once.
#include "base/i18n.h"
#include "run/core.h"
#include "trace/decode/moving.h"
#include "trace/vector_function.h"

#include <inttypes.h>
#include <string.h>

enum { BYTES_PER_OP = 104 }; // about, with what is derived from it

static OpFacts facts_of(const Run *run, const Op *op) {
    const Instruction *instruction = run_instruction(run, op);
    OpFacts facts = {0};
    Op local = *op;
    OpSlot address = global_address_slot(instruction, op), number = number_slot(instruction);
    facts.is_global = address != NO_SLOT;
    if (facts.is_global)
        *op_slot(&local, address) = 0;
    if (number != NO_SLOT)
        *op_slot(&local, number) = 0;
    local.value_marks = 0;
    local.captured[0] = instruction->operation == OP_FILL ? 0 : local.captured[0];
    facts.local_hash = hash_bytes(&local, sizeof local);
    if (instruction->operation == OP_VECTOR)
        propagation_foresee(run, op, &facts);
    return facts;
}

static void add_op(Machine *machine, const Op *op) {
    Run *run = machine->run;
    LIST_ADD(machine->arena, run->ops, *op);
    LIST_ADD(machine->scratch, machine->facts, facts_of(run, op));
    machine->trace_bytes += BYTES_PER_OP;
}

uint32_t core_record_op(Core *core, const Op *op) {
    Machine *machine = core->machine;
    const Run *run = machine->run;
    uint32_t index = op_table_find(&machine->op_table, run->ops.items, (uint32_t)run->ops.count, op);
    if (index == run->ops.count)
        add_op(machine, op);
    LIST_ADD(machine->arena, core->trace.ops, index);
    return index;
}

static uint32_t intern_extra(Machine *machine, const OpExtra *extra) {
    Run *run = machine->run;
    uint64_t hash = hash_bytes(extra, sizeof *extra);
    uint32_t index = map_get(&machine->extras_by_hash, hash);
    if (index == NONE || memcmp(&run->extras.items[index], extra, sizeof *extra) != 0) {
        index = (uint32_t)run->extras.count;
        LIST_ADD(machine->arena, run->extras, *extra);
        map_put(machine->scratch, &machine->extras_by_hash, hash, index);
        machine->trace_bytes += sizeof *extra;
    }
    return index;
}

static uint8_t marks_of(const Core *core, const Instruction *instruction, uint32_t registers) {
    registers &= instruction->reads & core->tainted;
    return registers ? taint_use(core, taint_of_registers(core, registers)) : 0;
}

static void capture_special(const Core *core, Special special, unsigned index, Op *op) {
    op->captured[index] = core->special[special];
    op->shape_marks |= taint_use(core, core->special_taints[special]);
}

static void capture_address_registers(Core *core, const Instruction *instruction, Op *op) {
    OpExtra extra = {0};
    const unsigned firsts[] = {instruction->mode, instruction->type};
    for (unsigned i = 0; i < 32; i++)
        extra.words[i] = core->vector_addresses[(firsts[i / 16] + i / 8 % 2) % 8][i % 8];
    op->extra = intern_extra(core->machine, &extra);
    op->address_marks |= core->vector_address_marks;
}

static void capture_vector(Core *core, const Instruction *instruction, Op *op) {
    VectorForm form = vector_form(instruction);
    bool n_is_scalar = vector_has(instruction, SCALAR_IN_N),
         m_is_scalar = vector_has(instruction, SCALAR_IN_M);
    uint32_t lengths = form == FORM_MERGE ? 1U << instruction->m : 0;
    // A fill has no Xm, and an absent register is numbered 0, which may be the one that holds its value.
    uint32_t second = n_is_scalar || m_is_scalar || lengths ? 0 : 1U << instruction->m;
    if (core->tainted & vector_scalar_register(instruction))
        op->value_marks = taint_of_registers(core, vector_scalar_register(instruction)) & TAINT_MARKS;
    op->address_marks =
        marks_of(core, instruction, 1U << instruction->d | (n_is_scalar ? 0 : 1U << instruction->n) | second);
    op->shape_marks = marks_of(core, instruction, 1U << instruction->t | lengths);
    capture_special(core, SPECIAL_MASK_LOW, 0, op);
    if (!(op->modes & MODE_COUNT))
        capture_special(core, SPECIAL_MASK_HIGH, 1, op);
    if (form == FORM_SCATTER_TRANSPOSE)
        capture_address_registers(core, instruction, op);
    if (form == FORM_SELECT && op_select_mode(op) == SELECT_BY_BITS_AT_COMPARE_MASK) {
        op->extra = intern_extra(core->machine, &(OpExtra){{core->compare_mask[0], core->compare_mask[1]}});
        op->address_marks |= core->compare_mask_marks;
    }
}

static void capture_transfer_or_matrix(const Core *core, const Instruction *instruction, Op *op) {
    bool m_is_address = instruction->operation == OP_MMAD;
    uint32_t m = 1U << instruction->m;
    op->address_marks =
        marks_of(core, instruction, 1U << instruction->d | 1U << instruction->n | (m_is_address ? m : 0));
    // An absent register is numbered 0, so it would seem to hold whatever X0 does.
    Operation operation = instruction->operation;
    bool lacks_t = (operation == OP_COPY || operation == OP_LOAD_2D || operation == OP_FILL) &&
                   !has_950_parameters(core->machine->run, instruction);
    if (lacks_t)
        op->xt = 0;
    op->shape_marks =
        marks_of(core, instruction, (lacks_t ? 0 : 1U << instruction->t) | (m_is_address ? 0 : m));
    if (transfer_source(instruction) == SPACE_GM)
        op->xn &= GLOBAL_ADDRESS_MASK;
    if (transfer_destination(instruction) == SPACE_GM)
        op->xd &= GLOBAL_ADDRESS_MASK;
    if (instruction->operation == OP_LOAD_3D)
        capture_special(core, op_loads_second_feature_map(op) ? SPECIAL_FEATURE_MAP_B : SPECIAL_FEATURE_MAP_A,
                        0, op);
    if (instruction->operation == OP_FIXPIPE)
        capture_special(core, SPECIAL_ND_PARA, 0, op);
    if (instruction->operation == OP_FILL) {
        op->captured[0] = core->special[SPECIAL_FILL_VALUE];
        op->value_marks = core->special_taints[SPECIAL_FILL_VALUE] & TAINT_MARKS;
    }
}

static void capture_registers(const Core *core, const Instruction *instruction, Op *op) {
    op->xd = instruction->reads >> instruction->d & 1 ? core->x[instruction->d] : 0;
    op->xn = instruction->reads >> instruction->n & 1 ? core->x[instruction->n] : 0;
    op->xm = instruction->reads >> instruction->m & 1 ? core->x[instruction->m] : 0;
    op->xt = instruction->reads >> instruction->t & 1 ? core->x[instruction->t] : 0;
    op->modes = core_modes(core);
}

static void push_parameters(Core *core, const Instruction *instruction) {
    const uint64_t values[] = {core->x[instruction->d], core->x[instruction->n], core->x[instruction->m],
                               core->x[instruction->t]};
    if (core->parameter_words * sizeof(uint32_t) + sizeof values <= sizeof core->parameters.words) {
        memcpy(core->parameters.words + core->parameter_words, values, sizeof values);
        core->parameter_words += 2 * COUNT_OF(values);
    }
    core->parameter_marks |= taint_of_registers(core, instruction->reads) & TAINT_MARKS;
}

// `xn` becomes the body's address in the file.
static void launch_vector_function(Core *core, const Instruction *instruction, Op *op) {
    Machine *machine = core->machine;
    op->xn = instruction->flags & TARGET_IN_REGISTER
                 ? core->x[instruction->n] - machine->load_address
                 : program_address(machine->run->program, core->code_index) +
                       (uint64_t)((int64_t)instruction->offset * WORD_BYTES);
    uint64_t call = hash_mix(hash_bytes(&core->parameters, sizeof core->parameters), op->xn);
    op->extra = map_get(&machine->extras_by_call, call);
    if (op->extra == NONE) {
        if (family_support(machine->run->program->family)->follows_vector_functions)
            vector_function_summarise(machine->run->program, op, &core->parameters, &machine->run->effort);
        op->extra = intern_extra(machine, &core->parameters);
        map_put(machine->scratch, &machine->extras_by_call, call, op->extra);
    }
    op->address_marks = op->shape_marks = core->parameter_marks;
    core->parameters = (OpExtra){0};
    core->parameter_words = core->parameter_marks = 0;
    memory_forget(&core->ub, 0, STACKS - UB_WINDOW);
}

// Settings that later vector work depends on.
static void change_settings(Core *core, const Instruction *instruction) {
    switch (instruction->operation) {
    case OP_SET_MASK:
        core->special[SPECIAL_MASK_LOW + instruction->variant] = core->x[instruction->n];
        core->special_taints[SPECIAL_MASK_LOW + instruction->variant] =
            taint_of_registers(core, instruction->reads);
        break;
    case OP_SET_ADDRESS:
        core->vector_addresses[instruction->type % 8][instruction->variant % 8] =
            (uint32_t)core->x[instruction->n];
        core->vector_addresses[instruction->type % 8][(instruction->variant + 1) % 8] =
            (uint32_t)core->x[instruction->m];
        core->vector_address_marks |= marks_of(core, instruction, instruction->reads);
        break;
    case OP_PUSH_PARAMETERS: push_parameters(core, instruction); break;
    default: break;
    }
}

// A pointer that was read from a tensor has the value 0 here, whatever it would have on a device.
static bool faults_on_null(Core *core, const Instruction *instruction, const CopyOp *copy) {
    bool writes = copy->to.space == SPACE_GM;
    if (!copy->bytes || (copy->from.space != SPACE_GM && !writes) || core->machine->allows_null)
        return false;
    uint64_t address = writes ? copy->to.base : copy->from.base;
    if (address >= GLOBAL_MEMORY && address <= GLOBAL_ADDRESS_MASK - GLOBAL_MEMORY)
        return false;
    uint8_t marks = marks_of(core, instruction, 1U << (writes ? instruction->d : instruction->n));
    if (marks & MARK_DATA)
        return false;
    Arena *arena = core->machine->arena;
    core_stop(
        core, OUTCOME_FAULT, marks,
        writes ? say(arena, "a copy to 0x%" PRIx64 ", where there is no memory: a pointer is probably null",
                     address)
               : say(arena, "a copy from 0x%" PRIx64 ", where there is no memory: a pointer is probably null",
                     address));
    return true;
}

static void issue_transfer_or_matrix(Core *core, const Instruction *instruction, Op *op) {
    Run *run = core->machine->run;
    DecodedOp decoded;
    capture_registers(core, instruction, op);
    capture_transfer_or_matrix(core, instruction, op);
    op_decode(run, op, &decoded);
    if (decoded.kind == DECODED_COPY && faults_on_null(core, instruction, &decoded.copy))
        return;
    uint32_t index = core_record_op(core, op);
    work_add(&run->work, &decoded);
    if (decoded.kind == DECODED_COPY)
        propagate_transfer(core, instruction, index, &decoded);
}

void core_signal_other_cores(Core *core, const Op *op) {
    cross_core_set(&core->machine->cross_core, core->index, op, (Token){0});
    core->machine->memory_version++;
}

static void issue_numbered(Core *core, const Instruction *instruction, Op *op) {
    op->xt = instruction->flags & HAS_IMMEDIATE ? (uint64_t)instruction->immediate : core->x[instruction->t];
    op->shape_marks = marks_of(core, instruction, instruction->reads);
    core_record_op(core, op);
    if (!is_cross_core_set(instruction->operation) || core->machine->values)
        return;
    core_signal_other_cores(core, op);
    // Cores that keep in step go round their loops together, and those can then be folded.
    if (run_block_cores(core->machine->run) > 1)
        core->state = CORE_YIELDED;
}

void core_issue(Core *core, const Instruction *instruction) {
    Operation operation = instruction->operation;
    Op op = {.code_index = core->code_index, .extra = NONE};
    if (operation == OP_VECTOR) {
        capture_registers(core, instruction, &op);
        capture_vector(core, instruction, &op);
        propagate_vector_work(core, instruction, core_record_op(core, &op));
    } else if (operation_has(operation, MOVES_DATA)) {
        issue_transfer_or_matrix(core, instruction, &op);
    } else if (operation_has(operation, IS_NUMBERED)) {
        issue_numbered(core, instruction, &op);
    } else {
        if (operation == OP_VECTOR_FUNCTION)
            launch_vector_function(core, instruction, &op);
        else
            change_settings(core, instruction);
        core_record_op(core, &op);
    }
    if (core->machine->values)
        effects_issue(core, instruction);
}
