// One run notes where each effect writes, from which the steps are found. A second reads their numbers.
#include "explain/trail.h"

#include "base/limits.h"

typedef struct {
    uint64_t start;
    const Memories *memories; // which tell cores apart, and are never read
    Place place;
    uint32_t length; // UINT32_MAX for any more
    Space space;     // SPACE_NONE if it writes nothing
} Logged;

typedef struct {
    Arena *arena, *scratch;
    const Run *run;
    LIST(Logged) log;
    Trail trail;
    uint32_t most_steps;
    Map wanted;       // the effects whose numbers are needed
    uint32_t effects; // seen so far, by the second run
} Follower;

static void log_effect(void *user, const Effect *effect) {
    Follower *follower = user;
    follower->trail.is_too_long |= follower->log.count == LIMIT_TRAIL_EFFECTS;
    if (follower->trail.is_too_long)
        return;
    Footprint footprint;
    decoded_footprint(effect->decoded, &footprint);
    Logged logged = {UINT64_MAX, effect->memories, {effect->trace, effect->position}};
    uint64_t end = 0;
    for (const Region *region = footprint.regions; region < footprint.regions + footprint.count; region++) {
        if (!region->writes)
            continue;
        Extent extent = region_extent(region);
        logged.space = region->space;
        logged.start = MIN(logged.start, extent.start);
        end = MAX(end, extent.end);
    }
    logged.length = (uint32_t)MIN(end - logged.start, (uint64_t)UINT32_MAX);
    LIST_ADD(follower->scratch, follower->log, logged);
}

static bool writes_byte(const Run *run, const Logged *logged, uint64_t address) {
    Footprint footprint;
    if (address - logged->start >= logged->length && logged->length != UINT32_MAX)
        return false;
    op_footprint(run, place_op(run, logged->place), &footprint);
    for (const Region *region = footprint.regions; region < footprint.regions + footprint.count; region++)
        if (region->writes && region_piece_at(region, address) != NO_PIECE)
            return true;
    return false;
}

// The last effect before `reader` that wrote there, or NONE.
static uint32_t last_write(const Follower *follower, uint32_t reader, Space space, uint64_t address) {
    const Logged *log = follower->log.items;
    for (uint32_t i = reader; i-- > 0;)
        if (log[i].space == space && (space == SPACE_GM || log[i].memories == log[reader].memories) &&
            writes_byte(follower->run, &log[i], address))
            return i;
    return NONE;
}

static uint32_t effect_of(const Follower *follower, Place place, uint32_t before) {
    while (before-- > 0)
        if (follower->log.items[before].place.trace == place.trace &&
            follower->log.items[before].place.position == place.position)
            break;
    return before;
}

static void add_loads(Follower *follower, TrailStep *step, uint32_t registers, DataType used_as) {
    const Run *run = follower->run;
    step->loads = loads_into(follower->scratch, run, &run->traces.items[step->place.trace],
                             step->place.position, registers);
    for (uint32_t i = 0; i < MIN(step->loads.count, (uint32_t)LISTED_LOADS); i++) {
        Place place = {step->place.trace, step->loads.positions[i]};
        const Op *op = place_op(run, place);
        AccessOp access = access_decode(run_instruction(run, op), op);
        const Tensor *tensor = access.space == SPACE_GM ? run_buffer_at(run, access.address) : NULL;
        DataType type = tensor && tensor->type ? tensor->type : used_as;
        uint32_t effect = effect_of(follower, place, step->effect);
        if (effect != NONE)
            step->operands[step->operand_count++] = (TrailOperand){
                elements_in(region_accessed(access), type_bytes(type) == access.alignment ? type : TYPE_NONE),
                effect, NONE};
    }
}

static void add_registers(Follower *follower, TrailStep *step, const Instruction *instruction,
                          const DecodedOp *decoded) {
    if (decoded->kind == DECODED_ACCESS) {
        bool is_second = step->result.region.base - decoded->access.address >= decoded->access.alignment;
        add_loads(follower, step, 1U << (is_second ? instruction->m : instruction->d), step->result.type);
    } else if (decoded->kind == DECODED_VECTOR && vector_scalar_register(instruction) & instruction->reads) {
        const VectorOp *vector = &decoded->vector;
        DataType type = vector->form != FORM_DUPLICATE                           ? vector->from[0].type
                        : type_bytes(step->result.type) == vector->element_bytes ? step->result.type
                                                                                 : vector->to.type;
        uint64_t used = UINT64_MAX >> (64 - 8 * element_size(type));
        step->scalar = (Elements){.type = type, .count = 1, .shown = 1, .first = {vector->scalar & used}};
        add_loads(follower, step, vector_scalar_register(instruction), type);
    }
}

// NONE if there is no room for it.
static uint32_t step_for(Follower *follower, uint32_t effect, uint64_t address, DataType type) {
    Trail *trail = &follower->trail;
    LIST_EACH (known, trail->steps)
        if (known->effect == effect && address - known->result.region.base < known->result.region.length)
            return (uint32_t)(known - trail->steps.items);
    if (trail->steps.count == follower->most_steps)
        return NONE;
    TrailStep step = {follower->log.items[effect].place, effect};
    const Op *op = place_op(follower->run, step.place);
    DecodedOp decoded;
    op_decode(follower->run, op, &decoded);
    Sources sources = element_sources(&decoded, op->modes & MODE_ATOMIC, address, type);
    step.result = sources.result;
    step.is_narrowed = sources.is_narrowed;
    for (uint32_t i = 0; i < sources.count; i++)
        step.operands[step.operand_count++] = (TrailOperand){sources.operands[i], effect, NONE};
    add_registers(follower, &step, run_instruction(follower->run, op), &decoded);
    map_put(follower->scratch, &follower->wanted, effect, 0);
    for (uint32_t i = 0; i < step.operand_count; i++)
        map_put(follower->scratch, &follower->wanted, step.operands[i].effect, 0);
    LIST_ADD(follower->arena, trail->steps, step);
    return (uint32_t)trail->steps.count - 1;
}

static void read_operands(void *user, const Effect *effect) {
    Follower *follower = user;
    if (map_get(&follower->wanted, follower->effects) == NONE)
        return;
    LIST_EACH (step, follower->trail.steps)
        for (TrailOperand *operand = step->operands; operand < step->operands + step->operand_count;
             operand++)
            if (operand->effect == follower->effects)
                elements_read(&operand->elements, effect->memories);
}

static void read_results(void *user, const Effect *effect) {
    Follower *follower = user;
    uint32_t number = follower->effects++;
    if (map_get(&follower->wanted, number) == NONE)
        return;
    LIST_EACH (step, follower->trail.steps)
        if (step->effect == number)
            elements_read(&step->result, effect->memories);
}

static void observe(Follower *follower, const KernelModel *model, ValuesObserver observer) {
    Arena *again = arena_new(follower->scratch);
    kernel_observe(again, model, &observer);
    arena_free(again);
}

TrailStart element_trail_start(const KernelModel *model, uint32_t area, uint64_t element) {
    DataType type = type_of_parts(kernel_result_tensor(model, area).type);
    return (TrailStart){
        SPACE_GM, model->run->buffers.items[area - 1].address + element * type_bits(type) / 8, type, {NONE}};
}

Trail trail_follow(Arena *arena, const KernelModel *model, TrailStart start, uint32_t most_steps) {
    Follower follower = {arena, arena_new(arena), model->run, .most_steps = most_steps};
    Trail *trail = &follower.trail;
    observe(&follower, model, (ValuesObserver){&follower, .after = log_effect});
    uint32_t end = (uint32_t)follower.log.count;
    uint32_t first = trail->is_too_long          ? NONE
                     : start.after.trace != NONE ? effect_of(&follower, start.after, end)
                                                 : last_write(&follower, end, SPACE_GM, start.address);
    if (first != NONE)
        step_for(&follower, first, start.address, start.type);
    for (size_t index = 0; index < trail->steps.count; index++) {
        for (uint32_t i = 0; i < trail->steps.items[index].operand_count; i++) {
            TrailOperand operand = trail->steps.items[index].operands[i];
            const Region *region = &operand.elements.region;
            uint32_t writer = last_write(&follower, operand.effect, region->space, region->base);
            operand.is_given = writer == NONE;
            operand.maker =
                operand.is_given ? NONE : step_for(&follower, writer, region->base, operand.elements.type);
            trail->steps.items[index].operands[i] = operand;
        }
    }
    if (first != NONE)
        observe(&follower, model, (ValuesObserver){&follower, read_operands, read_results});
    arena_free(follower.scratch);
    return *trail;
}
