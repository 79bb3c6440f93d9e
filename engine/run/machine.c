// Runs the blocks of a launch. As many as the chip holds are resident, and each has a turn that lasts until
// it ends or must wait for another. Within it, so does each of its cores.
#include "base/failure.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "run/fast_path.h"
#include "run/fold/fold.h"

enum {
    LOAD_ADDRESS = 0x10000000,
    GLOBAL_LINES = 600000,
    TIME_SLICE_INSTRUCTIONS = 1 << 22,
    TURN_INSTRUCTIONS = 1 << 24,
    PROOF_INSTRUCTIONS = 1 << 22, // over all cores
    IDLE_POLLS_BEFORE_HANG = 64,
    FIRST_VECTOR_CORE_ID = 32,
};

typedef struct {
    Machine *machine;
    const Kernel *kernel;
    Core *cores; // block by block
    uint32_t core_count, next_block, last_block, blocks_ended;
    bool looks_for_endless_loop; // once, when a limit is passed
} Scheduler;

Machine *machine_new(Arena *arena, const Program *program, const Chip *chip, const Launch *launch,
                     const RunOptions *options) {
    Arena *scratch = arena_new(arena);
    Run *run = NEW(arena, Run);
    *run = (Run){.program = program,
                 .chip = chip,
                 .blocks = launch->blocks,
                 .is_call = launch->is_call,
                 .stop_trace = NONE};
    run->executions = NEW_ARRAY(arena, uint64_t, program->code_words);
    run->polls = NEW_ARRAY(arena, bool, program->code_words);
    Machine *machine = NEW(scratch, Machine);
    *machine = (Machine){
        .arena = arena,
        .scratch = scratch,
        .run = run,
        .launch = launch,
        .hooks = options->hooks,
        .values_options = options->values,
        .ignores_assumed = options->ignores_assumed,
        .allows_null = !options->is_for_verdict,
        .instruction_limit = options->instruction_limit ? options->instruction_limit : LIMIT_INSTRUCTIONS,
        .has_usual_limit = !options->instruction_limit,
        .folding.mode = options->hooks || options->values ? FOLD_NEVER : options->folding,
        .load_address = LOAD_ADDRESS,
        .arguments_address = launch_area_address(ARGUMENT_BLOCK),
        .global = memory_new(scratch, GLOBAL_LINES),
        .op_table = op_table_new(scratch, program->code_words),
        .cross_core = {.arena = scratch, .run = run},
    };
    machine->data_branches = NEW_ARRAY(scratch, uint32_t, program->code_words);
    machine->branch_choices = NEW_ARRAY(scratch, int8_t, program->code_words);
    LIST_EACH (choice, launch->branches) {
        uint32_t code_index = program_index(program, choice->address);
        if (code_index == NONE || !path_is_branch(program->code[code_index].operation))
            fail(arena, "%s: \"branches\" names 0x%llx, where there is no branch", launch->name,
                 (unsigned long long)choice->address);
        machine->branch_choices[code_index] = choice->taken ? 1 : -1;
    }
    return machine;
}

void machine_finish(Machine *machine) {
    fast_path_add_executions(machine);
    fold_finish(machine);
    polls_find(machine->scratch, machine->run);
    arena_free(machine->scratch);
}

static void start_block(Scheduler *scheduler, Core *cores, uint32_t place) {
    const Run *run = scheduler->machine->run;
    const KernelFile *file = run->program->file;
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++) {
        for (uint32_t sub_block = 0; sub_block < run->cores_per_block[kind]; sub_block++) {
            const Function *entry = &file->functions.items[scheduler->kernel->entries[kind]];
            Trace trace = {.block = scheduler->next_block,
                           .sub_block = sub_block,
                           .kind = kind,
                           .entry = program_index(run->program, entry->address)};
            if (trace.entry == NONE)
                fail(scheduler->machine->arena, "%s: %s has no code", file->name, entry->name);
            uint32_t id = kind == CORE_CUBE
                              ? place
                              : FIRST_VECTOR_CORE_ID + place * run->cores_per_block[kind] + sub_block;
            core_start(cores, scheduler->machine, trace, id);
            cores++->place = place;
        }
    }
}

static bool has_ended(const Scheduler *scheduler, const Core *cores) {
    for (uint32_t i = 0; i < run_block_cores(scheduler->machine->run); i++)
        if (cores[i].state != CORE_STOPPED)
            return false;
    return true;
}

// The first wave starts whatever happens. False if no block is left.
static bool refill(Scheduler *scheduler, Core *cores) {
    Machine *machine = scheduler->machine;
    uint32_t size = run_block_cores(machine->run), place = (uint32_t)(cores - scheduler->cores) / size;
    if (scheduler->next_block == scheduler->last_block ||
        (machine->run->outcome != OUTCOME_ENDS && scheduler->next_block * size >= scheduler->core_count))
        return false;
    if (fold_share_block(machine, scheduler->next_block, place))
        scheduler->blocks_ended++;
    else
        start_block(scheduler, cores, place);
    scheduler->next_block++;
    return true;
}

static const char *passed_limit(const Machine *machine) {
    Run *run = machine->run;
    run->passed_instruction_limit =
        machine_counted_instructions(machine) + run->effort >= machine->instruction_limit;
    if (run->passed_instruction_limit)
        return say(machine->arena, "it had not ended after the limit of %s instructions",
                   grouped(machine->arena, machine->instruction_limit));
    if (machine->trace_bytes >= LIMIT_TRACE_BYTES)
        return say(machine->arena, "it had not ended when its trace reached the limit of %zu MiB",
                   LIMIT_TRACE_BYTES / MEBIBYTE);
    return NULL;
}

static void stop(Core *core, Outcome outcome, const char *cause) {
    core_stop(core, outcome, 0, cause);
    core_hand_in_trace(core);
}

static void stop_endless_core(Scheduler *scheduler, const char *limit) {
    Machine *machine = scheduler->machine;
    Core *end = scheduler->cores + scheduler->core_count;
    uint32_t left = 0;
    for (Core *core = scheduler->cores; core < end; core++)
        left += core->state != CORE_STOPPED;
    uint32_t budget = (uint32_t)MIN(machine->run->instructions, PROOF_INSTRUCTIONS / MAX(left, 1U));
    scheduler->looks_for_endless_loop = false;
    for (Core *core = scheduler->cores; core < end && machine->run->outcome == OUTCOME_ENDS; core++) {
        uint32_t code_index = core->state == CORE_STOPPED ? NONE : core_prove_endless(core, budget);
        if (code_index == NONE)
            continue;
        machine->run->endless =
            (EndlessLoop){trace_name(machine->arena, machine->run, &core->trace), code_index};
        stop(core, OUTCOME_LIMIT, say(machine->arena, "a loop never ends, so %s", limit));
    }
}

// A polling core runs again when memory has changed, or a few times more when nothing else can.
static bool is_due(const Core *core, bool all_are_idle) {
    if (core->state == CORE_POLLING && core->polled_version == core->machine->memory_version)
        return all_are_idle && core->idle_polls < IDLE_POLLS_BEFORE_HANG;
    return core->state != CORE_STOPPED;
}

static void run_core(Scheduler *scheduler, Core *core) {
    Machine *machine = scheduler->machine;
    const char *limit = passed_limit(machine);
    if (limit) {
        fold_end_turn(machine);
        if (scheduler->looks_for_endless_loop)
            stop_endless_core(scheduler, limit);
        if (core->state != CORE_STOPPED)
            stop(core, OUTCOME_LIMIT, limit);
        return;
    }
    core_execute(core, MIN(machine_instructions_left(machine), (uint64_t)TIME_SLICE_INSTRUCTIONS));
    if (core->state == CORE_STOPPED)
        core_hand_in_trace(core);
}

static uint64_t stepped_instructions(const Machine *machine) {
    return machine->run->instructions - machine->run->left_out;
}

static void run_turn(Scheduler *scheduler, Core *cores, bool all_are_idle) {
    Machine *machine = scheduler->machine;
    uint64_t start = stepped_instructions(machine);
    fold_begin_turn(machine, cores, scheduler->blocks_ended);
    for (bool goes_on = true; goes_on && stepped_instructions(machine) - start < TURN_INSTRUCTIONS;
         all_are_idle = false) {
        uint64_t version = machine->memory_version;
        goes_on = false;
        for (Core *core = cores; core < cores + run_block_cores(machine->run); core++) {
            if (is_due(core, all_are_idle))
                run_core(scheduler, core);
            goes_on |= core->state == CORE_RUNNING;
        }
        goes_on |= version != machine->memory_version;
    }
    fold_end_turn(machine);
    scheduler->blocks_ended += has_ended(scheduler, cores);
    if (stepped_instructions(machine) / TIME_SLICE_INSTRUCTIONS != start / TIME_SLICE_INSTRUCTIONS)
        report_progress(machine->arena, say(machine->scratch, "Executing"), scheduler->blocks_ended,
                        scheduler->last_block);
}

// False if no core got anywhere.
static bool run_round(Scheduler *scheduler, bool all_are_idle) {
    Machine *machine = scheduler->machine;
    uint64_t before = machine->run->instructions + scheduler->blocks_ended;
    for (Core *cores = scheduler->cores; cores < scheduler->cores + scheduler->core_count;
         cores += run_block_cores(machine->run))
        if ((!has_ended(scheduler, cores) || refill(scheduler, cores)) && !has_ended(scheduler, cores))
            run_turn(scheduler, cores, all_are_idle);
    return machine->run->instructions + scheduler->blocks_ended > before && !machine->folding.is_spoilt;
}

static void stop_waiting_cores(Scheduler *scheduler) {
    Arena *arena = scheduler->machine->arena;
    for (Core *core = scheduler->cores; core < scheduler->cores + scheduler->core_count; core++) {
        if (core->state == CORE_WAITING) {
            core->code_index = core_last_op(core)->code_index;
            stop(core, OUTCOME_DEADLOCK, say(arena, "it waits for a flag that no other core sets"));
        } else if (core->state != CORE_STOPPED) {
            stop(core, OUTCOME_DEADLOCK,
                 say(arena, "it polls global memory for a value that no other core writes"));
        }
    }
}

// NULL if it is spoilt.
static Run *run_once(Machine *machine, const Kernel *kernel, const RunOptions *options) {
    Run *run = machine->run;
    const Program *program = run->program;
    if (options->block_limit)
        run->blocks = MIN(run->blocks, options->block_limit);
    run->cores_per_block[CORE_CUBE] = kernel->entries[CORE_CUBE] != NONE;
    run->cores_per_block[CORE_VECTOR] =
        kernel->entries[CORE_VECTOR] != NONE ? MAX(kernel->vectors_per_block, 1U) : 0;
    run->is_one_core_of_many =
        (run->is_call || !family_support(program->family)->is_timed) && run_block_cores(run) == 1;
    image_place_launch(machine);
    if (options->values)
        effects_place_launch(machine);

    uint32_t size = run_block_cores(run);
    Scheduler scheduler = {machine, kernel, .core_count = run_resident_blocks(run) * size,
                           .last_block = run->blocks, .looks_for_endless_loop = options->is_for_verdict};
    scheduler.cores = NEW_ARRAY(machine->scratch, Core, scheduler.core_count);
    for (uint32_t i = 0; i < scheduler.core_count; i++)
        scheduler.cores[i].state = CORE_STOPPED;
    while (run_round(&scheduler, false) || run_round(&scheduler, true))
        continue;
    if (machine->folding.is_spoilt)
        return NULL;
    stop_waiting_cores(&scheduler);
    machine_finish(machine);
    return run;
}

Run *run_launch(Arena *arena, const Program *program, const Kernel *kernel, const Chip *chip,
                const Launch *launch, const RunOptions *options) {
    Arena *attempt = arena_new(arena);
    Machine *machine = machine_new(attempt, program, chip, launch, options);
    machine->folding.may_blur = true;
    Run *run = run_once(machine, kernel, options);
    if (run)
        return run;
    arena_free(attempt);
    return run_once(machine_new(arena, program, chip, launch, options), kernel, options);
}
