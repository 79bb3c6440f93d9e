#include "arguments/observer.h"

#include "run/arithmetic.h"
#include "run/core.h"

// How far into a buffer of unknown content a first read may lie: a task's descriptor, and tiling data.
enum { DESCRIPTOR_START_BYTES = 64, TILING_START_BYTES = 1024 };
enum { MAX_TAINTED_BYTES = 8192, REGISTER_BYTES = 8 };

static uint32_t unknown_start_bytes(const Observer *observer) {
    return observer->launch->is_call ? DESCRIPTOR_START_BYTES : TILING_START_BYTES;
}

Observer observer_new(Arena *arena, const Launch *launch) {
    size_t count = launch->areas.count;
    Observer observer = {arena, launch, .origins.arena = arena};
    observer.widths = NEW_ARRAY(arena, uint8_t *, count);
    observer.unknown_starts = NEW_ARRAY(arena, Taint, count);
    observer.areas = NEW_ARRAY(arena, AreaUse, count);
    observer.read_early = NEW_ARRAY(arena, bool, count);
    for (uint32_t area = 0; area < count; area++) {
        observer.widths[area] =
            NEW_ARRAY(arena, uint8_t, launch->areas.items[area].bytes.count + REGISTER_BYTES);
        observer.unknown_starts[area] = origins_add(&observer.origins, area, NONE, MARK_DATA);
    }
    return observer;
}

static Taint taint_byte(void *user, uint32_t area, uint32_t offset, Taint usual) {
    Observer *observer = user;
    size_t given = observer->launch->areas.items[area].bytes.count;
    if (offset >= given)
        return given ? usual : observer->unknown_starts[area];
    return offset < MAX_TAINTED_BYTES ? origins_add(&observer->origins, area, offset, usual) : usual;
}

static Taint join(void *user, Taint a, Taint b) {
    return origins_join(&((Observer *)user)->origins, a, b);
}

// How many bytes from `first` on are consecutive bytes of the launch.
static unsigned run_length(const Origins *origins, const RegisterTaint *taints, unsigned first) {
    const TaintOrigin *start = origins_of(origins, taints->bytes[first]);
    unsigned length = 1;
    for (; first + length < REGISTER_BYTES; length++) {
        const TaintOrigin *next = origins_of(origins, taints->bytes[first + length]);
        if (!next || next->is_computed || next->area != start->area || next->offset != start->offset + length)
            break;
    }
    return length;
}

// A field shows its width when it is first computed with; until then it may be one of several in a copied
// word.
static void note_widths(Observer *observer, const RegisterTaint *taints, uint8_t use) {
    for (unsigned byte = 0, length; byte < REGISTER_BYTES; byte += length) {
        const TaintOrigin *origin = origins_of(&observer->origins, taints->bytes[byte]);
        length = 1;
        if (!origin || origin->is_computed)
            continue;
        if (origin->offset == NONE) {
            observer->areas[origin->area].is_consulted |= observer->read_early[origin->area];
            continue;
        }
        if (byte > 0 && taints->bytes[byte] == taints->bytes[byte - 1])
            continue; // a sign, extended
        length = run_length(&observer->origins, taints, byte);
        if ((length & (length - 1)) == 0 && origin->offset % length == 0)
            observer->widths[origin->area][origin->offset] |= length | use;
        observer->has_used_structure |= origin->area != ARGUMENT_BLOCK;
    }
}

static DecisionSite *note_site(Observer *observer, const Core *core, DecisionKind kind, Taint taint) {
    if (taint <= TAINT_MARKS)
        return NULL;
    uint64_t key = (uint64_t)core->code_index << 8 | kind;
    uint32_t index = map_get(&observer->sites_by_key, key);
    if (index == NONE) {
        index = (uint32_t)observer->sites.count;
        LIST_ADD(observer->arena, observer->sites, (DecisionSite){core->code_index, kind, taint});
        map_put(observer->arena, &observer->sites_by_key, key, index);
    }
    DecisionSite *site = &observer->sites.items[index];
    site->taint = taint_join(core, site->taint, taint);
    return site;
}

static DecisionSite *note_registers(Observer *observer, const Core *core, DecisionKind kind,
                                    uint32_t registers) {
    return note_site(observer, core, kind, taint_of_registers(core, registers));
}

// A comparison whose sides draw nearer or further apart each time ends a loop.
static void note_comparison(Observer *observer, const Core *core, const Instruction *instruction) {
    bool is_immediate = instruction->flags & HAS_IMMEDIATE;
    uint64_t left = core->x[instruction->n],
             right = is_immediate ? (uint64_t)(int64_t)instruction->immediate : core->x[instruction->m];
    Taint sides[2] = {taint_of_registers(core, 1U << instruction->n),
                      is_immediate ? 0 : taint_of_registers(core, 1U << instruction->m)};
    bool checks_null = instruction->variant <= CONDITION_NE && !right && !sides[1] &&
                       run_buffer_at(core->machine->run, left);
    DecisionSite *site = note_site(observer, core, checks_null ? DECIDES_NULL_CHECK : DECIDES_BRANCH,
                                   taint_join(core, sides[0], sides[1]));
    if (!site || checks_null)
        return;
    int64_t difference = (int64_t)(right - left);
    bool is_same_core = site->core == core->index;
    if (site->outcomes && is_same_core && difference != site->difference && ++site->changes >= 2)
        site->kind = DECIDES_TRIP_COUNT;
    site->core = core->index;
    site->sides[0] = sides[0];
    site->sides[1] = sides[1];
    site->difference = difference;
    site->outcomes |= 1 << arithmetic_compare(instruction->type, instruction->variant, left, right);
}

static void note_global_address(Observer *observer, const Core *core, uint64_t address, uint32_t registers,
                                bool writes, bool is_fixed) {
    const Machine *machine = core->machine;
    const Tensor *buffer = run_buffer_at(machine->run, address & GLOBAL_ADDRESS_MASK);
    DecisionSite *site = note_registers(observer, core, DECIDES_GLOBAL_ADDRESS, registers);
    if (!buffer) {
        if (site && address - machine->load_address >= machine->image_bytes &&
            address - machine->arguments_address >= LIMIT_AREA_BYTES)
            site->is_stray = true;
        return;
    }
    size_t area = (size_t)(buffer - machine->run->buffers.items) + 1;
    observer->areas[area].is_read_first |= !writes && !observer->has_read;
    observer->has_read |= !writes;
    *(writes ? &observer->areas[area].is_written : &observer->areas[area].is_read) = true;
    if (!writes && is_fixed && address - buffer->address < unknown_start_bytes(observer))
        observer->read_early[area] |= !observer->has_used_structure || machine->run->is_call;
}

static void note_access(Observer *observer, const Core *core, const Instruction *instruction) {
    uint32_t registers = core_address_registers(instruction);
    if (!(core->tainted & registers))
        return;
    uint64_t address = core_access_address(core, instruction);
    bool writes = operation_has(instruction->operation, STORES);
    if (address >= UB_WINDOW && address < GLOBAL_MEMORY)
        note_registers(observer, core, DECIDES_LOCAL_ADDRESS, registers);
    else
        note_global_address(observer, core, address, registers, writes,
                            !(taint_of_registers(core, registers) & TAINT_MARKS));
}

static void note_transfer(Observer *observer, const Core *core, const Instruction *instruction) {
    uint32_t shape = (1U << instruction->m | 1U << instruction->t) & instruction->reads;
    const unsigned ends[] = {instruction->n, instruction->d};
    const Space spaces[] = {instruction->type, instruction->variant};
    if (!(instruction->operation == OP_COPY || instruction->operation == OP_LOAD_2D ||
          instruction->operation == OP_FILL))
        note_registers(observer, core, DECIDES_GLOBAL_ADDRESS, 1U << instruction->t); // strides
    note_registers(observer, core, DECIDES_COPY_LENGTH, 1U << instruction->m);
    for (unsigned writes = 0; writes < 2; writes++) {
        uint32_t address = 1U << ends[writes];
        bool is_fixed = !(taint_of_registers(core, address | (shape & 1U << instruction->m)) & TAINT_MARKS);
        if (spaces[writes] == SPACE_GM)
            note_global_address(observer, core, core->x[ends[writes]], address, writes, is_fixed);
        else if (spaces[writes] != SPACE_NONE)
            note_registers(observer, core, DECIDES_LOCAL_ADDRESS, address);
    }
}

static void note_computation(Observer *observer, const Core *core, const Instruction *instruction) {
    uint32_t control = 1U << instruction->t,
             operand = vector_scalar_register(instruction) & instruction->reads;
    note_registers(observer, core,
                   instruction->operation == OP_MMAD ? DECIDES_MATRIX_SIZE : DECIDES_VECTOR_LENGTH,
                   control & instruction->reads);
    note_registers(observer, core, DECIDES_OPERAND, operand);
    note_registers(observer, core, DECIDES_LOCAL_ADDRESS, instruction->reads & ~control & ~operand);
}

static void note_decisions(Observer *observer, const Core *core, const Instruction *instruction) {
    Operation operation = instruction->operation;
    if (operation == OP_CMP || operation == OP_CMPN || operation == OP_JUMPCMP)
        note_comparison(observer, core, instruction);
    else if ((operation == OP_DIV || operation == OP_REM) && instruction->type != TYPE_F32)
        note_registers(observer, core, DECIDES_DIVISOR, 1U << instruction->m);
    else if (operation_has(operation, LOADS | STORES))
        note_access(observer, core, instruction);
    else if (operation_has(operation, TRANSFERS))
        note_transfer(observer, core, instruction);
    else if (operation == OP_MMAD || operation == OP_VECTOR)
        note_computation(observer, core, instruction);
    else if (operation == OP_SET_MASK || operation == OP_PUSH_PARAMETERS)
        note_registers(observer, core, DECIDES_VECTOR_LENGTH, instruction->reads);
    else if (operation == OP_WRITE_SPECIAL && instruction->offset == SPECIAL_LOOP_COUNT)
        note_registers(observer, core, DECIDES_TRIP_COUNT, instruction->reads);
}

// The registers whose values are used as numbers, and not just moved, cut or put together.
static uint32_t computed_with(const Instruction *instruction) {
    switch (instruction->operation) {
    case OP_MOV:
    case OP_SEL:
    case OP_ZEROEXT:
    case OP_SIGNEXT:
    case OP_INSERT:
    case OP_OR: return 0;
    case OP_SHL:
    case OP_SHR:
        return instruction->flags & HAS_IMMEDIATE && instruction->immediate % 8 == 0 ? 0 : instruction->reads;
    case OP_STORE:
    case OP_STORE_PAIR: return core_address_registers(instruction);
    default: return instruction->reads;
    }
}

static uint32_t factors_of(const Instruction *instruction) {
    bool multiplies = instruction->operation == OP_MUL || instruction->operation == OP_MADD;
    return multiplies ? 1U << instruction->n | (instruction->flags & HAS_IMMEDIATE ? 0 : 1U << instruction->m)
                      : 0;
}

static bool step(void *user, Core *core, const Instruction *instruction) {
    Observer *observer = user;
    if (instruction->operation == OP_READ_SPECIAL)
        observer->uses_block_number |=
            instruction->offset == SPECIAL_BLOCK_ID || instruction->offset == SPECIAL_BLOCK_DIM;
    if (!(core->tainted & instruction->reads))
        return true;
    bool is_float = instruction->type == TYPE_F32 && operation_has(instruction->operation, COMBINES_TWO);
    uint32_t floats = is_float ? instruction->reads : vector_scalar_register(instruction);
    note_decisions(observer, core, instruction);
    for (uint32_t used = computed_with(instruction) & core->tainted; used; used &= used - 1) {
        unsigned index = (unsigned)__builtin_ctz(used);
        note_widths(observer, &core->taints[index],
                    (floats >> index & 1 ? USED_AS_FLOAT : 0) |
                        (factors_of(instruction) >> index & 1 ? USED_AS_FACTOR : 0));
    }
    return true;
}

RunHooks observer_hooks(Observer *observer) {
    return (RunHooks){observer, taint_byte, unknown_start_bytes(observer), join, step};
}
