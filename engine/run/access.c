// Scalar loads and stores. The core's own stack is flat, since nearly all accesses go there.
#include "base/i18n.h"
#include "run/fold/fold.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_BYTES = 2 * sizeof(uint64_t) }; // of a pair
enum { MAX_ARGUMENT_BYTES = 65536 };

typedef struct {
    uint8_t bytes[MAX_BYTES];
    Taint taints[MAX_BYTES];
} Moved;

static uint64_t displacement(const Core *core, const Instruction *instruction) {
    return instruction->flags & IS_INDEXED ? core->x[instruction->m] << instruction->type
                                           : (uint64_t)(int64_t)instruction->offset;
}

uint64_t core_access_address(const Core *core, const Instruction *instruction) {
    uint64_t base = core->x[instruction->n];
    return (instruction->flags & IS_POST_INDEXED ? base : base + displacement(core, instruction)) &
           GLOBAL_ADDRESS_MASK;
}

static inline void load_register(Core *core, unsigned index, const uint8_t *bytes, const Taint *taints,
                                 size_t size) {
    uint64_t value = 0, halves[2] = {0};
    // A constant size makes each copy one move.
    switch (size) {
    case 1: memcpy(&value, bytes, 1), memcpy(halves, taints, 2); break;
    case 2: memcpy(&value, bytes, 2), memcpy(halves, taints, 4); break;
    case 4: memcpy(&value, bytes, 4), memcpy(halves, taints, 8); break;
    default: memcpy(&value, bytes, 8), memcpy(halves, taints, 16); break;
    }
    core->x[index] = value;
    core->tainted &= ~(1U << index);
    if (halves[0] | halves[1]) {
        memcpy(&core->taints[index], halves, sizeof halves);
        core->tainted |= 1U << index;
    }
}

static inline void store_value(uint64_t value, const RegisterTaint *from, uint8_t *bytes, Taint *taints,
                               size_t size) {
    switch (size) {
    case 1: memcpy(bytes, &value, 1), memcpy(taints, from, 2); break;
    case 2: memcpy(bytes, &value, 2), memcpy(taints, from, 4); break;
    case 4: memcpy(bytes, &value, 4), memcpy(taints, from, 8); break;
    default: memcpy(bytes, &value, 8), memcpy(taints, from, 16); break;
    }
}

static const RegisterTaint KNOWN;

static inline void store_register(const Core *core, unsigned index, uint8_t *bytes, Taint *taints,
                                  size_t size) {
    store_value(core->x[index], core->tainted >> index & 1 ? &core->taints[index] : &KNOWN, bytes, taints,
                size);
}

static inline void move(Core *core, const Instruction *instruction, uint8_t *bytes, Taint *taints) {
    size_t size = (size_t)1 << instruction->type;
    switch (instruction->operation) {
    case OP_LOAD_PAIR: load_register(core, instruction->m, bytes + size, taints + size, size); // fall through
    case OP_LOAD: load_register(core, instruction->d, bytes, taints, size); break;
    case OP_STORE_PAIR:
        store_register(core, instruction->m, bytes + size, taints + size, size); // fall through
    default:
        if (instruction->flags & HAS_IMMEDIATE)
            store_value((uint64_t)(int64_t)instruction->immediate, &KNOWN, bytes, taints, size);
        else
            store_register(core, instruction->d, bytes, taints, size);
    }
}

static bool is_store(const Instruction *instruction) {
    return operation_has(instruction->operation, STORES);
}

static uint32_t stack_line(uint64_t address) {
    return path_access_number(ACCESS_STACK, (uint32_t)(address % STACK_BYTES / CACHE_LINE_BYTES));
}

// Of UB or global memory, or with SPACE_NONE of the other stacks.
static Moved move_sparse(Core *core, const Instruction *instruction, Space space, uint64_t address) {
    Memory *memory = space == SPACE_GM   ? &core->machine->global
                     : space == SPACE_UB ? &core->ub
                                         : &core->other_stacks;
    Moved moved = {0};
    size_t size = accessed_bytes(instruction);
    if (is_store(instruction)) {
        move(core, instruction, moved.bytes, moved.taints);
        memory_write(memory, address, size, moved.bytes, moved.taints);
        return moved;
    }
    memory_read(memory, address, size, moved.bytes, moved.taints);
    // Generated epilogues read words of the first stack that nothing wrote, and decide nothing by them.
    if (space == SPACE_NONE)
        for (size_t i = 0; i < size; i++)
            moved.taints[i] = moved.taints[i] == MARK_DATA && !moved.bytes[i] ? 0 : moved.taints[i];
    else if (core->machine->values)
        effects_load(core, space, address, moved.bytes, moved.taints, size);
    move(core, instruction, moved.bytes, moved.taints);
    return moved;
}

// What a store wrote.
typedef struct {
    uint64_t value;
    uint8_t marks;
} Stored;

static Stored stored_by(const Instruction *instruction, const Moved *moved) {
    if (!is_store(instruction))
        return (Stored){0};
    uint64_t halves[2];
    memcpy(halves, moved->bytes, sizeof halves);
    return (Stored){halves[1] ? hash_mix(hash_mix(0, halves[0]), halves[1]) : halves[0],
                    (moved->taints[0] | moved->taints[accessed_bytes(instruction) - 1]) & TAINT_MARKS};
}

static void finish_access(Core *core, const Instruction *instruction, Space space, uint64_t address,
                          const Moved *moved, uint32_t op) {
    if (core->machine->values)
        effects_finish_access(core, space, address, is_store(instruction) ? moved->bytes : NULL,
                              accessed_bytes(instruction), op);
}

static uint32_t record(Core *core, Space space, uint64_t address, size_t size, uint8_t marks, Stored stored) {
    return core_record_op(core, &(Op){.xd = stored.value,
                                      .xn = address,
                                      .xm = size,
                                      .xt = space,
                                      .code_index = core->code_index,
                                      .extra = NONE,
                                      .address_marks = marks,
                                      .value_marks = stored.marks});
}

static uint32_t access_global(Core *core, const Instruction *instruction, uint64_t address, uint8_t marks) {
    Machine *machine = core->machine;
    size_t size = accessed_bytes(instruction);
    image_touch(machine, address, address + size);
    if (!is_store(instruction))
        fold_note_read(core, (Extent){address, address + size});
    Moved moved = move_sparse(core, instruction, SPACE_GM, address);
    uint64_t in_arguments = address - machine->arguments_address, in_image = address - machine->load_address;
    bool is_recorded = in_arguments >= MAX_ARGUMENT_BYTES && in_image >= machine->image_bytes;
    uint32_t op =
        is_recorded ? record(core, SPACE_GM, address, size, marks, stored_by(instruction, &moved)) : NONE;
    finish_access(core, instruction, SPACE_GM, address, &moved, op);
    if (in_arguments < MAX_ARGUMENT_BYTES)
        return path_access_number(ACCESS_ARGUMENTS, (uint32_t)(in_arguments / CACHE_LINE_BYTES));
    if (in_image < machine->image_bytes)
        return path_access_number(ACCESS_IMAGE, (uint32_t)(in_image / CACHE_LINE_BYTES));
    if (is_store(instruction)) {
        machine->run->work.gm_scalar_write_bytes += size;
        messages_note_write(core, address, size);
    } else if (core->dropped_cache) {
        core->dropped_cache = false;
        messages_note_read(core, address, size);
        messages_note_poll(core, op);
    }
    return ACCESS_OP;
}

static uint32_t access_elsewhere(Core *core, const Instruction *instruction, uint64_t address,
                                 uint8_t marks) {
    if (address >= STACKS && address < GLOBAL_MEMORY) {
        move_sparse(core, instruction, SPACE_NONE, address);
        return stack_line(address);
    }
    if (address >= UB_WINDOW && address < STACKS) {
        Moved moved = move_sparse(core, instruction, SPACE_UB, address - UB_WINDOW);
        Stored stored = stored_by(instruction, &moved);
        core->trace.stored_hash += is_store(instruction) ? hash_mix(hash_mix(1, address), stored.value) : 0;
        uint32_t op = record(core, SPACE_UB, address - UB_WINDOW, accessed_bytes(instruction), marks,
                             (Stored){0, stored.marks});
        finish_access(core, instruction, SPACE_UB, address - UB_WINDOW, &moved, op);
        return ACCESS_OP;
    }
    // A pointer that was read from a tensor has the value 0 here, whatever it would have on a device.
    if (address >= GLOBAL_MEMORY || marks & MARK_DATA)
        return access_global(core, instruction, address, marks);
    core_stop(core, OUTCOME_FAULT, marks,
              say(core->machine->arena,
                  "a scalar access to 0x%" PRIx64 ", where there is no memory: a pointer is probably null",
                  address));
    return stack_line(0);
}

// What is read from an uncertain place is as uncertain.
static void add_marks(Core *core, unsigned index, size_t size, uint8_t marks) {
    if (!(core->tainted >> index & 1))
        core->taints[index] = KNOWN;
    for (size_t i = 0; i < size; i++)
        core->taints[index].bytes[i] |= marks;
    core->tainted |= 1U << index;
}

static void finish_load(Core *core, const Instruction *instruction, uint8_t marks) {
    size_t size = (size_t)1 << instruction->type;
    for (unsigned i = 0; i <= (instruction->operation == OP_LOAD_PAIR); i++) {
        unsigned index = i ? instruction->m : instruction->d;
        if (marks)
            add_marks(core, index, size, marks);
        if (instruction->flags & SIGN_EXTENDS) {
            core->x[index] = (uint64_t)sign_extend(core->x[index], 8 * (unsigned)size);
            for (size_t byte = size; byte < sizeof(uint64_t); byte++)
                core->taints[index].bytes[byte] = core->taints[index].bytes[size - 1];
        }
    }
}

static uint32_t drop_cache(Core *core, const Instruction *instruction) {
    uint64_t address = instruction->variant ? 0 : core->x[instruction->n] & GLOBAL_ADDRESS_MASK;
    core->dropped_cache = true;
    if (!instruction->variant && address < GLOBAL_MEMORY)
        return stack_line(address);
    record(core, SPACE_GM, address, 0, taint_of_registers(core, instruction->reads) & TAINT_MARKS,
           (Stored){0});
    return ACCESS_OP;
}

uint32_t core_access(Core *core, const Instruction *instruction) {
    if (instruction->operation == OP_DCCI)
        return drop_cache(core, instruction);
    uint64_t address = core_access_address(core, instruction);
    uint32_t address_registers = core_address_registers(instruction);
    uint8_t marks =
        core->tainted & address_registers ? taint_use(core, taint_of_registers(core, address_registers)) : 0;
    uint64_t next_base = core->x[instruction->n] + displacement(core, instruction);
    uint64_t offset = address - core->stack_address;
    uint32_t number;
    if (offset < STACK_BYTES && offset + accessed_bytes(instruction) <= STACK_BYTES) {
        move(core, instruction, core->stack->bytes + offset, core->stack->taints + offset);
        core->stack_lowest_written = MIN(core->stack_lowest_written, (size_t)offset);
        number = stack_line(address);
    } else {
        number = access_elsewhere(core, instruction, address, marks);
    }
    if (marks || instruction->flags & (SIGN_EXTENDS | IS_POST_INDEXED)) {
        if (!is_store(instruction))
            finish_load(core, instruction, marks);
        if (instruction->flags & IS_POST_INDEXED)
            core->x[instruction->n] = next_base;
    }
    return number;
}

void core_poke(Core *core, uint64_t address, uint64_t value, size_t size) {
    Moved moved = {0};
    store_value(value, &KNOWN, moved.bytes, moved.taints, size);
    uint64_t offset = address - core->stack_address;
    if (offset <= STACK_BYTES - size)
        store_value(value, &KNOWN, core->stack->bytes + offset, core->stack->taints + offset, size);
    else if (address >= GLOBAL_MEMORY)
        memory_write(&core->machine->global, address, size, moved.bytes, moved.taints);
    else if (address >= STACKS)
        memory_write(&core->other_stacks, address, size, moved.bytes, moved.taints);
    else if (address >= UB_WINDOW)
        memory_write(&core->ub, address - UB_WINDOW, size, moved.bytes, moved.taints);
}
