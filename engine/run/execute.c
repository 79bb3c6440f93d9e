// Executes any one instruction: scalar computation and flow control here, the rest by access.c and issue.c.
#include "base/i18n.h"
#include "run/arithmetic.h"
#include "run/core.h"

#include <inttypes.h>
#include <string.h>

enum { OFFSET_BITS = 46 }; // of a branch offset in a register

static void note_decision(Core *core, uint8_t marks) {
    Trace *trace = &core->trace;
    if (marks & MARK_ASSUMED && trace->first_after_assumed == NONE)
        trace->first_after_assumed = (uint32_t)trace->ops.count;
    if (marks & MARK_DATA && trace->first_after_data == NONE)
        trace->first_after_data = (uint32_t)trace->ops.count;
}

// The direction of a branch on a tainted value. On tensor data, the user may have chosen it.
static bool decide(Core *core, bool taken, Taint taint) {
    Machine *machine = core->machine;
    uint8_t marks = taint_use(core, taint);
    note_decision(core, marks);
    if (!(marks & MARK_DATA))
        return taken;
    core->effects |= HEEDS_MEMORY | HAS_HEEDED_MEMORY;
    if (machine->branch_choices[core->code_index])
        taken = machine->branch_choices[core->code_index] > 0;
    if (!machine->data_branches[core->code_index]) {
        LIST_ADD(machine->arena, machine->run->data_branches, (DataBranch){core->code_index});
        machine->data_branches[core->code_index] = (uint32_t)machine->run->data_branches.count;
    }
    DataBranch *branch = &machine->run->data_branches.items[machine->data_branches[core->code_index] - 1];
    branch->executions++;
    branch->taken += taken;
    return taken;
}

static uint64_t own_address(const Core *core) {
    return core->machine->load_address + program_address(core->machine->run->program, core->code_index);
}

static uint32_t index_at(Core *core, uint64_t address, uint32_t registers) {
    Machine *machine = core->machine;
    uint8_t marks = core->tainted & registers ? taint_use(core, taint_of_registers(core, registers)) : 0;
    note_decision(core, marks);
    uint32_t code_index = program_index(machine->run->program, address - machine->load_address);
    if (code_index != NONE)
        return code_index;
    if (machine->run->is_call && address == RETURN_TO_CALLER)
        core_stop(core, OUTCOME_ENDS, 0, NULL);
    else
        core_stop(core, OUTCOME_FAULT, marks, say(machine->arena, "a jump to an address outside the code"));
    return core->code_index;
}

static inline uint32_t relative_target(Core *core, const Instruction *instruction, uint32_t code_words) {
    bool in_register = instruction->flags & TARGET_IN_REGISTER;
    int64_t words = in_register ? sign_extend(core->x[instruction->t], OFFSET_BITS) : instruction->offset;
    uint32_t registers = in_register ? 1U << instruction->t : 0;
    uint64_t target = core->code_index + (uint64_t)words;
    if (target < code_words && !(core->tainted & registers))
        return (uint32_t)target;
    return index_at(core, own_address(core) + (uint64_t)words * WORD_BYTES, registers);
}

static void link(Core *core) {
    core->x[LINK_REGISTER] = own_address(core) + WORD_BYTES;
    core->tainted &= ~(1U << LINK_REGISTER);
}

static void start_loop(Core *core) {
    uint8_t marks = taint_use(core, core->special_taints[SPECIAL_LOOP_COUNT]);
    uint64_t iterations = core->special[SPECIAL_LOOP_COUNT];
    note_decision(core, marks);
    if (iterations == 0 && !(marks & MARK_DATA)) {
        core_stop(core, OUTCOME_FAULT, marks, say(core->machine->arena, "a hardware loop with a count of 0"));
        return;
    }
    // A loop that was left by a jump leaves its entry behind; the oldest makes room.
    if (core->loop_depth == LOOP_DEPTH)
        memmove(core->loops, core->loops + 1, --core->loop_depth * sizeof(HardwareLoop));
    core->loops[core->loop_depth++] = (HardwareLoop){core->code_index + 1, MAX(iterations, 1U)};
}

static uint32_t end_loop(Core *core) {
    if (core->loop_depth == 0) {
        core_stop(core, OUTCOME_FAULT, 0, say(core->machine->arena, "ENDLOOP with no LOOP before it"));
        return core->code_index;
    }
    HardwareLoop *loop = &core->loops[core->loop_depth - 1];
    if (--loop->iterations_left)
        return loop->body;
    core->loop_depth--;
    return core->code_index + 1;
}

static void read_special(Core *core, const Instruction *instruction, uint64_t instructions) {
    unsigned special = (unsigned)instruction->offset % SPECIAL_COUNT;
    core->x[instruction->d] = special == SPECIAL_PC               ? own_address(core)
                              : special == SPECIAL_CONDITION      ? core->flag
                              : special == SPECIAL_SYSTEM_COUNTER ? instructions // it only has to grow
                                                                  : core->special[special];
    taint_fill(core, instruction->d,
               special == SPECIAL_CONDITION ? core->flag_taint : core->special_taints[special]);
}

static void write_special(Core *core, const Instruction *instruction) {
    unsigned special = (unsigned)instruction->offset % SPECIAL_COUNT;
    core->special[special] =
        instruction->flags & HAS_IMMEDIATE ? (uint64_t)instruction->immediate : core->x[instruction->n];
    core->special_taints[special] = taint_of_registers(core, instruction->reads);
    if (special == SPECIAL_CONDITION) {
        core->flag = core->special[special] != 0;
        core->flag_taint = core->special_taints[special];
    }
    if (path_is_op(instruction))
        core_issue(core, instruction);
}

static uint64_t page_address(const Core *core, const Instruction *instruction) {
    const uint64_t page_bytes = 4096;
    // Code that was moved after linking still counts its pages from the start of the file.
    bool was_moved = core->machine->run->program->file->page_base != 0;
    uint64_t from = was_moved ? core->machine->load_address : own_address(core);
    return from - from % page_bytes + (uint64_t)(int64_t)instruction->immediate * page_bytes;
}

static uint64_t with_field(uint64_t old, const Instruction *instruction, uint64_t value) {
    uint64_t mask = inserted_bits(instruction);
    return (old & ~mask) | (value << instruction->offset & mask);
}

static void stop_unsupported(Core *core, const Instruction *instruction) {
    Arena *arena = core->machine->arena;
    const Program *program = core->machine->run->program;
    if (instruction->length == 0 || instruction->operation == OP_IN_FUNCTION)
        core_stop(core, OUTCOME_FAULT, 0,
                  say(arena, "execution left its function and ran into bytes that are not its code"));
    else if (instruction->operation == OP_UNKNOWN)
        core_stop(core, OUTCOME_UNSUPPORTED, 0,
                  say(arena, "the word 0x%08x is no instruction that we know", instruction->word));
    else
        core_stop(core, OUTCOME_UNSUPPORTED, 0,
                  say(arena, "%s cannot be executed, because its effect is not published",
                      instruction_name(arena, program->family, instruction)));
}

bool core_take_cross_core_flag(Core *core) {
    Token token;
    return cross_core_wait(&core->machine->cross_core, core->index, core_last_op(core), 0, &token);
}

// A wait is recorded when it is reached, and the core then stays on the next instruction until it is over.
static void wait_for_other_core(Core *core, const Instruction *instruction) {
    core_issue(core, instruction);
    if (!core_take_cross_core_flag(core))
        core->state = CORE_WAITING;
}

static inline void compute(Core *core, const Instruction *instruction) {
    uint64_t *result = &core->x[instruction->d];
    uint64_t left = core->x[instruction->n];
    bool is_immediate = instruction->flags & HAS_IMMEDIATE, is_float = instruction->type == TYPE_F32;
    uint64_t immediate = (uint64_t)(int64_t)instruction->immediate;
    uint64_t right = is_immediate ? immediate : core->x[instruction->m];
    unsigned distance = (is_immediate ? immediate : left) & 63;
    if (core->tainted & instruction->reads || (core->flag_taint && instruction->operation == OP_SEL))
        taint_propagate(core, instruction);
    else
        core->tainted &= ~instruction->writes;
    switch (instruction->operation) {
    case OP_ADD: *result = is_float ? arithmetic_result(instruction, 0, left, right) : left + right; break;
    case OP_SUB: *result = is_float ? arithmetic_result(instruction, 0, left, right) : left - right; break;
    case OP_SEL: *result = core->flag ? left : right; break;
    case OP_AND: *result = left & right; break;
    case OP_OR: *result = left | right; break;
    case OP_XOR: *result = left ^ right; break;
    case OP_CMPN: *result = arithmetic_compare(instruction->type, instruction->variant, left, right); break;
    case OP_SHL: *result <<= distance; break;
    case OP_SHR:
        *result =
            instruction->type == TYPE_S64 ? (uint64_t)((int64_t)*result >> distance) : *result >> distance;
        break;
    case OP_MOV: *result = left; break;
    case OP_SIGNEXT: *result = (uint64_t)sign_extend(left, 8U << instruction->type); break;
    case OP_ZEROEXT: *result = bits(left, (8U << instruction->type) - 1, 0); break;
    case OP_MOV_IMMEDIATE: *result = immediate; break;
    case OP_INSERT: *result = with_field(*result, instruction, is_immediate ? immediate : left); break;
    default: *result = arithmetic_result(instruction, *result, left, right); break;
    }
}

static inline bool compare(const Core *core, const Instruction *instruction, Taint *taint) {
    bool is_immediate = instruction->flags & HAS_IMMEDIATE;
    uint32_t registers = 1U << instruction->n | (is_immediate ? 0 : 1U << instruction->m);
    *taint = core->tainted & registers ? taint_of_registers(core, registers) : 0;
    return arithmetic_compare(instruction->type, instruction->variant, core->x[instruction->n],
                              is_immediate ? (uint64_t)(int64_t)instruction->immediate
                                           : core->x[instruction->m]);
}

// The next instruction.
static inline uint32_t branch(Core *core, const Instruction *instruction, uint32_t code_words) {
    Taint taint = core->flag_taint;
    bool taken = core->flag;
    uint32_t target;
    switch (instruction->operation) {
    case OP_JUMPCMP: taken = compare(core, instruction, &taint); // fall through
    case OP_JUMPC:
        taken = taint ? decide(core, taken, taint) : taken;
        return taken ? relative_target(core, instruction, code_words) : core->code_index + 1;
    case OP_JUMP: return relative_target(core, instruction, code_words);
    case OP_CALL: target = relative_target(core, instruction, code_words); break;
    case OP_JUMPR: return index_at(core, core->x[instruction->n], 1U << instruction->n);
    case OP_CALLR: target = index_at(core, core->x[instruction->n], 1U << instruction->n); break;
    case OP_RET: return index_at(core, core->x[LINK_REGISTER], 1U << LINK_REGISTER);
    default: return end_loop(core);
    }
    link(core);
    return target;
}

static void execute_rare(Core *core, const Instruction *instruction, uint64_t instructions) {
    switch (instruction->operation) {
    case OP_READ_SPECIAL: read_special(core, instruction, instructions); break;
    case OP_WRITE_SPECIAL: write_special(core, instruction); break;
    case OP_ADRP:
        core->x[instruction->d] = page_address(core, instruction);
        taint_fill(core, instruction->d, 0);
        break;
    case OP_LOOP: start_loop(core); break;
    case OP_END: core_stop(core, OUTCOME_ENDS, 0, NULL); break;
    case OP_TRAP:
        core_stop(
            core, OUTCOME_FAULT, 0,
            say(core->machine->arena, "the kernel aborted itself with TRAP, as a failed assertion does"));
        break;
    case OP_HINT:
    case OP_NOP:
    case OP_DSB: break;
    case OP_WAIT_CROSS_CORE:
    case OP_WAIT_IN_GROUP: wait_for_other_core(core, instruction); break;
    default: core_issue(core, instruction); break;
    }
}

static bool can_execute(const Instruction *instruction) {
    return instruction->operation != OP_UNKNOWN && instruction->operation != OP_IN_FUNCTION &&
           (instruction->operation != OP_OPAQUE || path_is_op(instruction));
}

static bool hooks_stop_run(Core *core, const Instruction *instruction) {
    const RunHooks *hooks = core->machine->hooks;
    if (hooks->step(hooks->user, core, instruction))
        return false;
    core_stop(core, OUTCOME_LIMIT, 0, say(core->machine->arena, "the run was stopped early"));
    return true;
}

bool core_execute_one(Core *core, uint32_t done) {
    const Machine *machine = core->machine;
    const uint32_t code_words = machine->run->program->code_words, code_index = core->code_index;
    const Instruction *instruction = &machine->run->program->code[code_index];
    Operation operation = instruction->operation;
    uint32_t next = code_index + 1;
    if (machine_has_hooks(machine) && hooks_stop_run(core, instruction))
        return false;
    if (operation == OP_CMP) {
        core->flag = compare(core, instruction, &core->flag_taint);
    } else if (operation_has(operation, COMPUTES)) {
        compute(core, instruction);
    } else if (path_is_access(operation)) {
        core->path_end = path_put(core->path_end, core_access(core, instruction));
    } else if (path_is_branch(operation)) {
        next = branch(core, instruction, code_words);
        core->path_end = path_put(core->path_end, path_jump_number(code_index, next));
    } else if (can_execute(instruction)) {
        execute_rare(core, instruction, core->trace.instructions + done);
        if (core->state == CORE_STOPPED && core->trace.outcome == OUTCOME_FAULT && path_is_op(instruction))
            return false; // it was not issued
        next = code_index + instruction->length / WORD_BYTES;
    } else {
        stop_unsupported(core, instruction);
        return false;
    }
    machine->run->executions[code_index]++;
    if (next < code_words)
        core->code_index = next;
    else if (core->state != CORE_STOPPED)
        core_stop(core, OUTCOME_FAULT, 0, say(machine->arena, "execution ran past the end of the code"));
    return true;
}
