// Loads, copies and calls: the loop that passes between interpreted code and stand-ins.
#include "base/failure.h"
#include "base/i18n.h"
#include "host/image.h"
#include "host/runtime/runtime.h"

#include <string.h>

enum {
    WORD = 8,
    STACK_BYTES = 1 << 20,
    RED_ZONE_BYTES = 256,
    DEEPEST_CALLBACK = 16,
    STEPS_PER_IMPORT = 8,
    // An access this near below the stack is taken for its overflow. No heap grows so far.
    STACK_GUARD_BYTES = 64 << 20,
};

uint64_t next_integer(HostProcess *process) {
    return process->architecture->integer_argument(&process->cpu, &process->arguments);
}

float next_float(HostProcess *process) {
    uint32_t word = (uint32_t)process->architecture->float_argument(&process->cpu, &process->arguments);
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

double next_double(HostProcess *process) {
    uint64_t word = process->architecture->float_argument(&process->cpu, &process->arguments);
    double value;
    memcpy(&value, &word, sizeof value);
    return value;
}

uint64_t next_result_address(HostProcess *process) {
    return process->architecture->result_address(&process->cpu, &process->arguments);
}

void process_stop_at_import(HostProcess *process) {
    host_stop(&process->memory, STOP_UNKNOWN_IMPORT,
              say(process->arena, "it calls %s, which Pipescope does not provide",
                  symbol_shown(process->arena, process->import_name)));
}

// The first stub is where every call returns to.
static void interpret(void *argument) {
    HostProcess *process = argument;
    HostCpu *cpu = &process->cpu;
    for (;;) {
        process->architecture->run(cpu);
        if (cpu->pc == region_start(REGION_STUBS))
            return;
        const ImportStub *stub = import_stub_at(process, cpu->pc);
        if (!stub || cpu->pc % STUB_BYTES)
            host_stop_at_address(&process->memory, cpu->pc);
        process->import_name = stub->name;
        if (!stub->call)
            process_stop_at_import(process);
        host_count_steps(cpu, STEPS_PER_IMPORT);
        process->arguments = (ArgumentCursor){0};
        process->second_result = 0;
        uint64_t result = stub->call(process);
        process->architecture->leave(cpu, result, process->second_result);
    }
}

static void go_to_caller(void *argument) {
    HostProcess *process = argument;
    process->architecture->leave(&process->cpu, 0, 0);
}

// Memory knows only that an address is bad. Here it is known what lies there.
static _Noreturn void fail_with_cause(HostProcess *process, const Failure *failure) {
    HostMemory *memory = &process->memory;
    if (process->cpu.pc >> REGION_SHIFT == REGION_STUBS)
        attempt(process->arena, go_to_caller, process, &(Failure){0});
    if (memory->stop == STOP_BAD_ADDRESS) {
        const ImportStub *stub = import_stub_at(process, memory->stop_address);
        if (stub)
            host_stop(memory, STOP_UNKNOWN_IMPORT,
                      say(process->arena, "it uses %s, which Pipescope does not provide",
                          symbol_shown(process->arena, stub->name)));
        if (region_start(REGION_STACK) - memory->stop_address <= STACK_GUARD_BYTES)
            host_stop(memory, STOP_LIMIT,
                      say(process->arena, "it needs more than %d MiB of stack", STACK_BYTES >> 20));
    }
    fail_again(process->arena, failure);
}

// From within a stand-in, which then goes on as it was.
static uint64_t call_back(HostProcess *process, uint64_t function, const uint64_t *arguments,
                          unsigned count) {
    if (process->call_depth > DEEPEST_CALLBACK)
        host_stop(&process->memory, STOP_LIMIT,
                  say(process->arena, "its callbacks are nested more than %d deep", DEEPEST_CALLBACK));
    HostCpu *cpu = &process->cpu, outer = *cpu;
    ArgumentCursor outer_arguments = process->arguments;
    const char *outer_name = process->import_name;
    host_count_steps(cpu, STEPS_PER_IMPORT);
    process->architecture->enter(cpu, function, arguments, count,
                                 cpu->x[process->architecture->stack_register] - RED_ZONE_BYTES,
                                 region_start(REGION_STUBS));
    process->call_depth++;
    interpret(process);
    process->call_depth--;
    uint64_t result = cpu->x[0];
    outer.steps_left = cpu->steps_left;
    outer.first_division_by_zero = cpu->first_division_by_zero;
    *cpu = outer;
    process->arguments = outer_arguments;
    process->import_name = outer_name;
    return result;
}

uint64_t process_call(HostProcess *process, uint64_t function, const uint64_t *arguments, unsigned count) {
    if (process->call_depth)
        return call_back(process, function, arguments, count);
    HostMemory *memory = &process->memory;
    if (!memory->regions[REGION_STACK].size) {
        host_memory_grow(memory, REGION_STACK, STACK_BYTES);
        memset(memory->regions[REGION_STACK].bytes, process->filler, STACK_BYTES);
    }
    memory->stop = STOP_NONE;
    host_count_steps(&process->cpu, STEPS_PER_IMPORT);
    process->architecture->enter(&process->cpu, function, arguments, count,
                                 region_start(REGION_STACK) + STACK_BYTES - RED_ZONE_BYTES,
                                 region_start(REGION_STUBS));
    Failure failure;
    process->call_depth = 1;
    bool has_returned = attempt(process->arena, interpret, process, &failure);
    process->call_depth = 0;
    if (!has_returned)
        fail_with_cause(process, &failure);
    return process->cpu.x[0];
}

static void reset_cpu(HostProcess *process, uint64_t steps) {
    process->cpu = (HostCpu){
        .memory = &process->memory, .thread_pointer = region_start(REGION_THREAD), .steps_left = steps};
}

HostProcess *process_map(Arena *arena, const char *name, Bytes library, const Import *imports, void *client) {
    HostProcess *process = NEW(arena, HostProcess);
    *process = (HostProcess){.arena = arena,
                             .name = arena_string(arena, name),
                             .memory = {arena},
                             .log = text_new(arena),
                             .client = client,
                             .image = NEW(arena, LoadedImage),
                             .runtime = NEW(arena, CRuntime)};
    process->image->client_imports = imports;
    reset_cpu(process, LIMIT_CONSTRUCTOR_STEPS);
    // x86-64 finds the thread pointer by reading the word that it points to.
    host_memory_grow(&process->memory, REGION_THREAD, THREAD_DATA_OFFSET);
    host_store(&process->memory, region_start(REGION_THREAD), WORD, region_start(REGION_THREAD));
    import_add_stub(process, "return", NULL);
    image_map(process, library);
    runtime_start(process);
    image_relocate(process);
    return process;
}

static void run_constructors(void *argument) {
    HostProcess *process = argument;
    LIST_EACH (word, process->image->indirect_words) {
        // The argument is the processor's optional features: none.
        uint64_t function = process_call(process, word->resolver, (uint64_t[]){0}, 1);
        host_store(&process->memory, word->address, WORD, function + word->addend);
    }
    Bytes table = image_table(process, process->image->constructors);
    for (size_t at = 0; at + WORD <= table.size; at += WORD)
        process_call(process, load_little_endian(table.data + at, WORD), (uint64_t[]){0, 0, 0}, 3);
}

void process_construct(HostProcess *process) {
    Failure failure;
    if (!attempt_input(process->arena, run_constructors, process, &failure)) {
        if (process->memory.stop == STOP_NONE)
            fail_again(process->arena, &failure);
        fail(process->arena, "%s cannot be loaded: a constructor stops at %s, because %s", process->name,
             process_place(process->arena, process, process->cpu.pc), failure.message);
    }
    // Nothing on the stack is alive, so no copy needs it.
    process->memory.regions[REGION_STACK].size = 0;
    reset_cpu(process, LIMIT_CALL_STEPS);
}

HostProcess *process_load(Arena *arena, const char *name, Bytes library, const Import *imports,
                          void *client) {
    HostProcess *process = process_map(arena, name, library, imports, client);
    process_construct(process);
    return process;
}

HostProcess *process_copy(Arena *arena, const HostProcess *process) {
    HostProcess *copy = arena_copy(arena, process, sizeof *process);
    copy->arena = arena;
    copy->memory = host_memory_copy(arena, &process->memory);
    copy->log = text_new(arena);
    copy->runtime = arena_copy(arena, process->runtime, sizeof *process->runtime);
    reset_cpu(copy, LIMIT_CALL_STEPS);
    return copy;
}
