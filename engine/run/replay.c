#include "run/replay.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "run/core.h"

#include <inttypes.h>

enum { MAX_CODE_BYTES = 16 << 20, LOAD_ALIGNMENT = 4096 };

typedef struct {
    Replay result;
    const LoggedInstruction *lines;
    uint32_t *next_line;        // for each instruction: its next execution, or NONE
    uint32_t *same_instruction; // for each line: the next line of its instruction, or NONE
    Map known_bytes;            // addresses that the core wrote, and whose values are therefore ours
    bool special_written[SPECIAL_COUNT];
    const LoggedInstruction *last_line;
    const Instruction *last_instruction;
} Replayer;

static void compare(Replayer *replayer, const Core *core, uint64_t ours, uint64_t logged) {
    replayer->result.compared++;
    if (ours != logged && replayer->result.mismatches++ == 0)
        replayer->result.first_mismatch = say(
            core->machine->arena, "at 0x%" PRIx64 " we computed 0x%" PRIx64 ", but the log has 0x%" PRIx64,
            replayer->last_line->address, ours, logged);
}

static void check_last(Replayer *replayer, const Core *core) {
    const LoggedInstruction *line = replayer->last_line;
    const Instruction *instruction = replayer->last_instruction;
    if (!line)
        return;
    const unsigned registers[] = {instruction->d, instruction->m};
    for (uint32_t i = 0; i < MIN(line->result_count, 2U); i++)
        if (instruction->writes >> registers[i] & 1)
            compare(replayer, core, core->x[registers[i]], line->results[i]);
    const Run *run = core->machine->run;
    if (line->has_target)
        compare(replayer, core, core->machine->load_address + program_address(run->program, core->code_index),
                line->target);
    if (line->has_flag_number && path_is_op(instruction))
        compare(replayer, core, core_last_op(core)->xt, line->flag_number);
}

static void supply_special(Replayer *replayer, Core *core, unsigned special, uint64_t value) {
    if (replayer->special_written[special])
        return;
    core->special[special] = value;
    core->special_taints[special] = 0;
    if (special == SPECIAL_CORE_ID && core->stack_lowest_written == STACK_BYTES)
        core->stack_address = STACKS + (value & 0xff) * STACK_BYTES;
    if (special == SPECIAL_PARA_BASE)
        core->machine->arguments_address = value & GLOBAL_ADDRESS_MASK;
    if (special == SPECIAL_SYSTEM_COUNTER)
        replayer->last_line = NULL; // a clock cannot be reproduced
}

// Pipes write UB behind the scalar unit's back, so what it stored there is not counted as known.
static void follow_memory(Replayer *replayer, Core *core, const Instruction *instruction,
                          const LoggedInstruction *line) {
    bool loads = operation_has(instruction->operation, LOADS);
    size_t size = (size_t)1 << instruction->type;
    uint64_t address = core_access_address(core, instruction);
    for (size_t i = 0; i < accessed_bytes(instruction); i++) {
        if (!loads && address >= STACKS)
            map_put(core->machine->scratch, &replayer->known_bytes, address + i, 0);
        else if (loads && i / size < line->result_count &&
                 map_get(&replayer->known_bytes, address + i) == NONE)
            core_poke(core, address + i, line->results[i / size] >> 8 * (i % size), 1);
    }
}

static bool step(void *user, Core *core, const Instruction *instruction) {
    Replayer *replayer = user;
    check_last(replayer, core);
    uint32_t index = replayer->next_line[core->code_index];
    replayer->last_line = NULL;
    if (index == NONE)
        return false;
    const LoggedInstruction *line = &replayer->lines[index];
    replayer->next_line[core->code_index] = replayer->same_instruction[index];
    replayer->last_line = line;
    replayer->last_instruction = instruction;
    unsigned special = (unsigned)instruction->offset % SPECIAL_COUNT;
    if (instruction->operation == OP_READ_SPECIAL && line->result_count)
        supply_special(replayer, core, special, line->results[0]);
    else if (instruction->operation == OP_WRITE_SPECIAL)
        replayer->special_written[special] = true;
    else if (operation_has(instruction->operation, LOADS | STORES))
        follow_memory(replayer, core, instruction, line);
    return true;
}

// Words that the log does not show stay unknown.
static Program *rebuild_program(Arena *arena, Replayer *replayer, Family family, size_t count) {
    const LoggedInstruction *lines = replayer->lines;
    uint64_t low = UINT64_MAX, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = MIN(low, lines[i].address);
        high = MAX(high, lines[i].address);
    }
    if (count == 0 || high - low > MAX_CODE_BYTES)
        fail(arena, "the log's addresses do not lie in one piece of code");
    KernelFile *file = NEW(arena, KernelFile);
    *file = (KernelFile){.name = "log", .family = family};
    Program *program = NEW(arena, Program);
    replayer->result.load_address = low - low % LOAD_ALIGNMENT;
    *program = (Program){.file = file,
                         .family = family,
                         .code_words = (uint32_t)((high - replayer->result.load_address) / WORD_BYTES + 2)};
    program->code = NEW_ARRAY(arena, Instruction, program->code_words);
    replayer->next_line = NEW_ARRAY(arena, uint32_t, program->code_words);
    replayer->same_instruction = NEW_ARRAY(arena, uint32_t, count);
    for (uint32_t code_index = 0; code_index < program->code_words; code_index++)
        replayer->next_line[code_index] = NONE;
    for (size_t i = count; i-- > 0;) {
        uint32_t code_index = (uint32_t)((lines[i].address - replayer->result.load_address) / WORD_BYTES);
        if (replayer->next_line[code_index] == NONE) {
            program->code[code_index] = instruction_decode(family, lines[i].word);
            program->instructions++;
            program->unknown += program->code[code_index].operation == OP_UNKNOWN;
        }
        replayer->same_instruction[i] = replayer->next_line[code_index];
        replayer->next_line[code_index] = (uint32_t)i;
    }
    return program;
}

Replay replay_log(Arena *arena, const Chip *chip, CoreKind kind, uint64_t entry,
                  const LoggedInstruction *lines, size_t count) {
    Replayer replayer = {.lines = lines};
    const Program *program = rebuild_program(arena, &replayer, chip->family, count);
    Trace trace = {.kind = kind, .entry = program_index(program, entry - replayer.result.load_address)};
    if (trace.entry == NONE)
        fail(arena, "the start log and the finish log are not of the same run");
    Launch *launch = launch_new(arena);
    launch->blocks = 1;
    RunHooks hooks = {.user = &replayer, .step = step};
    Machine *machine = machine_new(arena, program, chip, launch, &(RunOptions){.hooks = &hooks});
    machine->load_address = replayer.result.load_address;
    machine->run->cores_per_block[kind] = 1;
    machine->run->is_one_core_of_many = true;
    Core *core = NEW(machine->scratch, Core);
    core_start(core, machine, trace, 0);
    while (core->state != CORE_STOPPED) {
        core->state = CORE_RUNNING; // the log shows that its waits ended
        core_execute(core, UINT64_MAX);
    }
    core_hand_in_trace(core);
    replayer.result.run = machine->run;
    machine_finish(machine);
    return replayer.result;
}
