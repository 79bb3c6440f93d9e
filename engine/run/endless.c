// Tells an endless loop from a long one, by proof.
//
// The core runs on from where it was stopped. Each cell (a register, the flag, or four bytes of the stack)
// keeps the set of cells whose first values its own was computed from. Suppose that the core is back at its
// first instruction, and that every cell that its branches drew on has its first value again, as has every
// cell that those were computed from. Then the next trip is the same, and so is each one after it.
// Counters that decide nothing may grow meanwhile.
#include "base/failure.h"
#include "run/core.h"

#include <string.h>

enum { MAX_CELLS = 1024, STACK_CELL_BYTES = 4 };

// A cell's place: a register's number, or one of these.
enum {
    FLAG = REGISTER_COUNT,
    OUTSIDE,   // stands for whatever can change unseen, so it never has its first value
    CONSTANTS, // stands for global memory that no core has written, which lasts unless the core polls it
    FIRST_SPECIAL,
    FIRST_ON_STACK = FIRST_SPECIAL + SPECIAL_COUNT,
    PLACES = FIRST_ON_STACK + STACK_BYTES / STACK_CELL_BYTES,
};

typedef struct {
    uint64_t words[MAX_CELLS / 64];
} CellSet;

typedef struct {
    uint32_t place;
    uint64_t first_value;
    CellSet sources;
} Cell;

typedef struct {
    const Core *start;
    Core core; // the copy that runs on
    uint32_t budget;
    bool is_endless;
    Cell cells[MAX_CELLS];
    uint32_t cell_count;
    uint16_t cell_at[PLACES]; // its index + 1
    bool has_too_many_cells, drops_cache;
    CellSet deciding;
    uint32_t closing_index, widest_jump;
} Proof;

static void add_all(CellSet *set, const CellSet *added) {
    for (size_t i = 0; i < COUNT_OF(set->words); i++)
        set->words[i] |= added->words[i];
}

static bool has(const CellSet *set, uint32_t cell) {
    return set->words[cell / 64] >> cell % 64 & 1;
}

static uint64_t value_at(const Core *core, uint32_t place) {
    if (place >= FIRST_ON_STACK)
        return load_little_endian(core->stack->bytes + (place - FIRST_ON_STACK) * STACK_CELL_BYTES,
                                  STACK_CELL_BYTES);
    if (place >= FIRST_SPECIAL)
        return core->special[place - FIRST_SPECIAL];
    return place < REGISTER_COUNT ? core->x[place] : core->flag;
}

// The cell is made when it is first met, which must be before it changes.
static CellSet *sources_at(Proof *proof, uint32_t place) {
    if (!proof->cell_at[place] && proof->cell_count == MAX_CELLS) {
        proof->has_too_many_cells = true;
        return &proof->deciding;
    }
    if (!proof->cell_at[place]) {
        uint32_t index = proof->cell_count++;
        proof->cells[index] = (Cell){place, value_at(&proof->core, place)};
        proof->cells[index].sources.words[index / 64] = (uint64_t)1 << index % 64;
        proof->cell_at[place] = (uint16_t)(index + 1);
    }
    return &proof->cells[proof->cell_at[place] - 1].sources;
}

static CellSet sources_of_registers(Proof *proof, uint32_t registers) {
    CellSet sources = {0};
    for (; registers; registers &= registers - 1)
        add_all(&sources, sources_at(proof, (uint32_t)__builtin_ctz(registers)));
    return sources;
}

static uint32_t place_of_special(int32_t number) {
    Special special = (unsigned)number % SPECIAL_COUNT;
    bool changes_unseen = special == SPECIAL_SYSTEM_COUNTER || special == SPECIAL_MASK_LOW ||
                          special == SPECIAL_MASK_HIGH || special == SPECIAL_VECTOR_COUNT ||
                          special == SPECIAL_VECTOR_SUM;
    return changes_unseen ? OUTSIDE : special == SPECIAL_CONDITION ? FLAG : FIRST_SPECIAL + special;
}

// Such as tiling data: it is known, and no core has written to its line.
static bool is_constant_memory(Machine *machine, uint64_t address, size_t size) {
    image_touch(machine, address, address + size);
    for (uint64_t at = address; at < address + size; at++) {
        const Line *line = memory_line(&machine->global, at);
        if (!line || line->writers[at % CACHE_LINE_BYTES / BLOCK_BYTES].bytes ||
            line->taints[at % CACHE_LINE_BYTES] & MARK_DATA)
            return false;
    }
    return true;
}

static CellSet sources_of_memory(Proof *proof, uint64_t address, size_t size) {
    uint64_t offset = address - proof->core.stack_address;
    CellSet sources = {0};
    if (offset <= STACK_BYTES - size)
        for (uint64_t at = offset; at < offset + size; at++)
            add_all(&sources, sources_at(proof, FIRST_ON_STACK + (uint32_t)at / STACK_CELL_BYTES));
    else
        sources =
            *sources_at(proof, is_constant_memory(proof->core.machine, address, size) ? CONSTANTS : OUTSIDE);
    return sources;
}

static void store_sources(Proof *proof, uint64_t address, size_t size, const CellSet *sources) {
    uint64_t offset = address - proof->core.stack_address;
    for (uint64_t at = offset; offset <= STACK_BYTES - size && at < offset + size; at++) {
        CellSet *cell = sources_at(proof, FIRST_ON_STACK + (uint32_t)at / STACK_CELL_BYTES);
        if (at % STACK_CELL_BYTES == 0 && at + STACK_CELL_BYTES <= offset + size)
            *cell = *sources;
        else
            add_all(cell, sources);
    }
}

static void follow_access(Proof *proof, const Instruction *instruction) {
    Operation operation = instruction->operation;
    uint64_t address = core_access_address(&proof->core, instruction);
    CellSet of_address = sources_of_registers(proof, core_address_registers(instruction));
    if (address - proof->core.stack_address < STACK_BYTES)
        add_all(&proof->deciding, &of_address);
    size_t size = (size_t)1 << instruction->type;
    const uint8_t registers[] = {instruction->d, instruction->m};
    for (unsigned i = 0; i <= operation_has(operation, IS_PAIR); i++, address += size) {
        if (operation_has(operation, STORES)) {
            CellSet stored =
                sources_of_registers(proof, instruction->flags & HAS_IMMEDIATE ? 0 : 1U << registers[i]);
            store_sources(proof, address, size, &stored);
        } else {
            CellSet loaded = sources_of_memory(proof, address, size);
            add_all(&loaded, &of_address);
            *sources_at(proof, registers[i]) = loaded;
        }
    }
    if (instruction->flags & IS_POST_INDEXED)
        *sources_at(proof, instruction->n) = of_address;
}

// Called before the instruction runs. False for one that changes no cell, and need not run.
static bool follow(Proof *proof, const Instruction *instruction) {
    Operation operation = instruction->operation;
    proof->drops_cache |= operation == OP_DCCI;
    if (operation == OP_DCCI || (path_is_op(instruction) && operation != OP_WRITE_SPECIAL))
        return false;
    if (path_is_access(operation)) {
        follow_access(proof, instruction);
        return true;
    }
    CellSet sources = sources_of_registers(proof, instruction->reads);
    if (operation == OP_SEL || operation == OP_JUMPC)
        add_all(&sources, sources_at(proof, FLAG));
    if (operation == OP_READ_SPECIAL || operation == OP_LOOP)
        add_all(&sources, sources_at(proof, place_of_special(operation == OP_LOOP ? SPECIAL_LOOP_COUNT
                                                                                  : instruction->offset)));
    if (path_is_branch(operation) || operation == OP_LOOP)
        add_all(&proof->deciding, &sources);
    if (operation == OP_CMP)
        *sources_at(proof, FLAG) = sources;
    if (operation == OP_WRITE_SPECIAL && place_of_special(instruction->offset) != OUTSIDE)
        *sources_at(proof, place_of_special(instruction->offset)) = sources;
    for (uint32_t written = instruction->writes; written; written &= written - 1)
        *sources_at(proof, (uint32_t)__builtin_ctz(written)) = sources;
    return true;
}

static bool has_same_hardware_loops(const Core *a, const Core *b) {
    for (unsigned i = 0; i < MIN(a->loop_depth, b->loop_depth); i++)
        if (a->loops[i].body != b->loops[i].body ||
            a->loops[i].iterations_left != b->loops[i].iterations_left)
            return false;
    return a->loop_depth == b->loop_depth;
}

static bool has_first_value(const Proof *proof, const Cell *cell) {
    if (cell->place == OUTSIDE || cell->place == CONSTANTS)
        return cell->place == CONSTANTS && !proof->drops_cache;
    return value_at(&proof->core, cell->place) == cell->first_value;
}

static bool repeats(const Proof *proof) {
    CellSet needed = proof->deciding, checked = {0};
    while (memcmp(&needed, &checked, sizeof needed) != 0) {
        checked = needed;
        for (uint32_t i = 0; i < proof->cell_count; i++) {
            const Cell *cell = &proof->cells[i];
            if (!has(&checked, i))
                continue;
            if (!has_first_value(proof, cell))
                return false;
            add_all(&needed, &cell->sources);
        }
    }
    return true;
}

static void step(Proof *proof) {
    Core *core = &proof->core;
    const Program *program = core->machine->run->program;
    uint32_t code_index = core->code_index;
    const Instruction *instruction = &program->code[code_index];
    uint8_t path[PATH_NUMBER_BYTES];
    core->path_end = path;
    core->trace.ops.count = 0;
    if (follow(proof, instruction))
        core_execute_one(core, 0);
    else if (code_index + instruction->length / WORD_BYTES < program->code_words)
        core->code_index += instruction->length / WORD_BYTES;
    else
        core->state = CORE_STOPPED;
    core->path_end = NULL;
    if (path_can_close_loop(instruction->operation) && core->code_index <= code_index &&
        code_index - core->code_index >= proof->widest_jump) {
        proof->widest_jump = code_index - core->code_index;
        proof->closing_index = code_index;
    }
}

// What the copy does is recorded in a run of its own, which is thrown away.
static Machine *machine_for_copy(Arena *arena, const Machine *machine) {
    Machine *copy =
        machine_new(arena, machine->run->program, machine->run->chip, machine->launch, &(RunOptions){0});
    copy->global = machine->global;
    copy->image_bytes = machine->image_bytes;
    copy->missing = machine->missing;
    return copy;
}

static void search(void *argument) {
    Proof *proof = argument;
    for (uint32_t left = proof->budget; left && !proof->is_endless; left--) {
        step(proof);
        if (proof->core.state == CORE_STOPPED || proof->has_too_many_cells)
            return;
        proof->is_endless = proof->core.code_index == proof->start->code_index &&
                            has_same_hardware_loops(&proof->core, proof->start) && repeats(proof);
    }
}

uint32_t core_prove_endless(const Core *core, uint32_t budget) {
    Arena *scratch = arena_new(core->machine->scratch);
    Proof *proof = NEW(scratch, Proof);
    proof->start = core;
    proof->budget = budget;
    proof->closing_index = core->code_index;
    proof->core = *core;
    proof->core.machine = machine_for_copy(scratch, core->machine);
    proof->core.trace = (Trace){0};
    Failure ignored; // it went on to a byte that the launch lacks, so it was in no endless loop
    attempt_input(scratch, search, proof, &ignored);
    core->machine->global = proof->core.machine->global;
    uint32_t code_index = proof->is_endless ? proof->closing_index : NONE;
    arena_free(scratch);
    return code_index;
}
