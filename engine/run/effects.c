// With values, an operation takes effect as soon as its pipe's waits allow. That is at once, unless the pipe
// waits for a flag that is set later in the program; it then stays in that pipe's queue.
#include "base/i18n.h"
#include "base/limits.h"
#include "run/core.h"
#include "tensor/array.h"

enum { PIPE_CODES = 16, WAITS_BY_UNIT_FLAG = 2 };

typedef struct {
    uint32_t op, position;
    uint32_t awaited; // with a unit flag: how many that have one the other pipe must have done
    SettingRegisters settings;
} Queued;

typedef struct {
    LIST(Queued) queued;
    size_t head;
    uint32_t unit_flags_issued, unit_flags_done;
} PipeQueue;

// A core keeps its memories from one block to the next, as on the chip.
struct CoreValues {
    Memories memories;
    PipeQueue pipes[PIPE_COUNT];
    size_t queued;                                        // in all pipes
    uint32_t flags[PIPE_CODES][PIPE_CODES][FLAG_NUMBERS]; // sets not yet awaited, by producer and consumer
};

static void place_area(Machine *machine, uint32_t index) {
    const LaunchArea *area = &machine->launch->areas.items[index];
    GlobalBytes *global = &machine->values->global;
    uint64_t address = launch_area_address(index);
    size_t given = machine->values_options->contents[index].size;
    if (area->bytes.count > given)
        global_write(global, address + given, area->bytes.items + given, area->bytes.count - given);
    LIST_EACH (pointer, area->pointers)
        global_write(global, address + pointer->offset, &(uint64_t){launch_area_address(pointer->area)},
                     sizeof(uint64_t));
}

void effects_place_launch(Machine *machine) {
    const Launch *launch = machine->launch;
    RunValues *values = NEW(machine->arena, RunValues);
    GlobalBytes *global = &values->global;
    *global = (GlobalBytes){machine->arena, launch_area_address(ARGUMENT_BLOCK + 1)};
    machine->run->values = machine->values = values;
    machine->bench = workbench_new(machine->scratch);
    for (uint32_t index = ARGUMENT_BLOCK + 1; index < launch->areas.count; index++) {
        Bytes given = machine->values_options->contents[index];
        uint64_t size = tensor_byte_count(&launch->areas.items[index].tensor);
        LIST_ADD(machine->arena, global->buffers,
                 (GlobalBuffer){given, MAX(given.size, size <= LIMIT_FILE_BYTES ? (size_t)size : 0)});
    }
    for (uint32_t index = 0; index < launch->areas.count; index++)
        place_area(machine, index);
    LIST_EACH (section, machine->run->program->file->sections)
        if (section->is_loaded && section->address < machine->image_bytes)
            global_write(global, machine->load_address + section->address, section->bytes.data,
                         (size_t)MIN(section->bytes.size, machine->image_bytes - section->address));
    LIST_EACH (buffer, global->buffers)
        buffer->written_end = 0;
}

void effects_start_core(Core *core, CoreValues *kept) {
    Machine *machine = core->machine;
    CoreValues *values = core->values = kept ? kept : NEW(machine->scratch, CoreValues);
    if (!kept)
        values->memories = memories_new(machine->scratch, machine->run->chip, &machine->values->global);
    memset(values->flags, 0, sizeof values->flags);
    values->queued = 0;
    for (PipeQueue *pipe = values->pipes; pipe < values->pipes + PIPE_COUNT; pipe++)
        pipe->queued.count = pipe->head = pipe->unit_flags_issued = pipe->unit_flags_done = 0;
    core->special[SPECIAL_CTRL] = machine->values_options->saturates ? 0 : CONTROL_IEEE_HALVES;
    core->special_taints[SPECIAL_VECTOR_COUNT] = core->special_taints[SPECIAL_VECTOR_SUM] = 0;
}

static void tell_observer(const Machine *machine, const Effect *effect, bool is_done) {
    const ValuesObserver *observer = machine->values_options->observer;
    if (observer && (is_done ? observer->after : observer->before))
        (is_done ? observer->after : observer->before)(observer->user, effect);
}

static void note_doubts(RunValues *values, uint32_t doubts, uint32_t code_index) {
    for (; doubts; doubts &= doubts - 1) {
        unsigned doubt = (unsigned)__builtin_ctz(doubts);
        if (values->doubts[doubt].count++ == 0)
            values->doubts[doubt].code_index = code_index;
    }
}

static void stop_at(Core *core, const Op *op, Outcome outcome, const char *cause) {
    core_stop(core, outcome, 0, cause);
    core->trace.last_index = op->code_index;
}

static void keep_results(Core *core, const Instruction *instruction, const Computation *computation) {
    static const uint8_t REGISTERS[] = {[RESULT_SUM] = SPECIAL_VECTOR_SUM,
                                        [RESULT_KEPT_COUNT] = SPECIAL_VECTOR_COUNT,
                                        [RESULT_EXTREME] = SPECIAL_VECTOR_EXTREME,
                                        [RESULT_MERGED_COUNTS] = SPECIAL_MERGED_COUNTS};
    if (computation->result_kind)
        core->special[REGISTERS[computation->result_kind]] = computation->result;
    if (vector_form(instruction) == FORM_COMPARE || vector_form(instruction) == FORM_LOAD_MASK) {
        memcpy(core->compare_mask, computation->memories->compare_mask, sizeof core->compare_mask);
        core->compare_mask_marks &= (uint8_t)~MARK_DATA;
    }
    if (transfer_destination(instruction) == SPACE_GM)
        core->machine->memory_version++;
}

static void compute(Core *core, const Queued *queued, const Op *op, const Instruction *instruction) {
    Machine *machine = core->machine;
    Run *run = machine->run;
    DecodedOp decoded;
    op_decode(run, op, &decoded);
    run->effort += compute_effort(&decoded);
    if (run->effort >= machine->instruction_limit) {
        core->state = CORE_YIELDED; // the scheduler ends the run
        return;
    }
    Computation computation = {
        &core->values->memories, &machine->bench, {settings_decode(&queued->settings)}};
    Effect effect = {run,      core->index,          queued->position, queued->op,
                     &decoded, computation.memories, &computation};
    tell_observer(machine, &effect, false);
    if (run->program->family != FAMILY_A2 || !compute_op(&computation, &decoded)) {
        stop_at(core, op, OUTCOME_UNSUPPORTED,
                say(machine->arena,
                    "the values of %s cannot be computed, because what it does in this form is not known",
                    instruction_name(machine->arena, run->program->family, instruction)));
        return;
    }
    keep_results(core, instruction, &computation);
    note_doubts(machine->values, computation.arithmetic.doubts, op->code_index);
    tell_observer(machine, &effect, true);
}

static PipeQueue *unit_flag_partner(CoreValues *values, const Instruction *instruction) {
    return &values->pipes[instruction->operation == OP_MMAD ? PIPE_FIXP : PIPE_CUBE];
}

// False if it must wait.
static bool take_effect(Core *core, const Queued *queued) {
    Machine *machine = core->machine;
    CoreValues *values = core->values;
    const Op *op = &machine->run->ops.items[queued->op];
    const Instruction *instruction = run_instruction(machine->run, op);
    if (instruction->operation == OP_SET_FLAG || instruction->operation == OP_WAIT_FLAG) {
        uint32_t *sets = &values->flags[instruction->type % PIPE_CODES][instruction->variant % PIPE_CODES]
                                       [sync_decode(instruction, op).number];
        // The scalar unit would wait for ever, which timing reports.
        if (instruction->operation == OP_WAIT_FLAG && !*sets)
            return instruction->pipe == PIPE_SCALAR;
        *sets += instruction->operation == OP_SET_FLAG ? 1 : UINT32_MAX;
    } else if (is_cross_core_set(instruction->operation)) {
        core_signal_other_cores(core, op);
    } else {
        bool has_unit_flag = op_unit_flag(instruction, op) >= WAITS_BY_UNIT_FLAG;
        if (has_unit_flag && unit_flag_partner(values, instruction)->unit_flags_done < queued->awaited)
            return false;
        values->pipes[instruction->pipe].unit_flags_done += has_unit_flag;
        compute(core, queued, op, instruction);
    }
    return true;
}

static void drain(Core *core) {
    CoreValues *values = core->values;
    for (size_t before = 0; values->queued && values->queued != before;) {
        before = values->queued;
        for (PipeQueue *pipe = values->pipes; pipe < values->pipes + PIPE_COUNT; pipe++) {
            for (; pipe->head < pipe->queued.count && core->state != CORE_STOPPED &&
                   take_effect(core, &pipe->queued.items[pipe->head]);
                 pipe->head++) {
                values->queued--;
                core->machine->trace_bytes -= sizeof(Queued);
            }
            if (pipe->head == pipe->queued.count)
                pipe->head = pipe->queued.count = 0;
        }
    }
}

bool effects_concern(const Instruction *instruction) {
    Operation operation = instruction->operation;
    return operation_has(operation, MOVES_DATA) || operation == OP_SET_FLAG || operation == OP_WAIT_FLAG ||
           is_cross_core_set(operation) || operation == OP_OPAQUE || operation == OP_VECTOR_FUNCTION;
}

void effects_issue(Core *core, const Instruction *instruction) {
    if (core->state == CORE_STOPPED || !effects_concern(instruction))
        return;
    const uint64_t *special = core->special;
    PipeQueue *pipe = &core->values->pipes[instruction->pipe];
    Queued queued = {LIST_LAST(core->trace.ops),
                     (uint32_t)core->trace.ops.count - 1,
                     unit_flag_partner(core->values, instruction)->unit_flags_issued,
                     {special[SPECIAL_CTRL], special[SPECIAL_COPY_PAD], special[SPECIAL_WINDOW_PAD],
                      special[SPECIAL_WINDOW_REPEAT], special[SPECIAL_VECTOR_SCALE],
                      special[SPECIAL_FIXPIPE_SCALE], special[SPECIAL_FIXPIPE_ADDRESSES]}};
    pipe->unit_flags_issued += op_unit_flag(instruction, core_last_op(core)) >= WAITS_BY_UNIT_FLAG;
    if (!pipe->queued.count && take_effect(core, &queued)) {
        drain(core);
        return;
    }
    LIST_ADD(core->machine->scratch, pipe->queued, queued);
    core->values->queued++;
    core->machine->trace_bytes += sizeof queued;
}

// A byte that the launch lacks has an origin, and stays unknown.
void effects_load(Core *core, Space space, uint64_t address, uint8_t *bytes, Taint *taints, size_t size) {
    bool is_inside = memories_read(&core->values->memories, space, address, bytes, size);
    note_doubts(core->machine->values, (uint32_t)!is_inside << DOUBT_OUTSIDE, core->code_index);
    for (size_t i = 0; i < size; i++)
        taints[i] = taints[i] > TAINT_MARKS ? taints[i] : taints[i] & MARK_ASSUMED;
}

void effects_finish_access(Core *core, Space space, uint64_t address, const uint8_t *stored, size_t size,
                           uint32_t op) {
    Machine *machine = core->machine;
    bool is_watched = machine->values_options->observer && op != NONE;
    DecodedOp decoded;
    Effect effect = {machine->run, core->index, (uint32_t)core->trace.ops.count - 1,
                     op,           &decoded,    &core->values->memories};
    if (is_watched) {
        op_decode(machine->run, &machine->run->ops.items[op], &decoded);
        tell_observer(machine, &effect, false);
    }
    if (stored && !memories_write(effect.memories, space, address, stored, size))
        note_doubts(machine->values, 1U << DOUBT_OUTSIDE, core->code_index);
    if (is_watched)
        tell_observer(machine, &effect, true);
}
