// Finds the launch's shape. Every argument starts as a pointer, so that checks for null pass, and becomes a
// number when it is used as one. Bytes behind a pointer start as numbers, and become pointers when an address
// has no other base.
#include "arguments/draft.h"

#include "run/run.h"

#include <string.h>

enum {
    ARGUMENT_BYTES = 1024,
    CALL_SLOTS = 64,
    TILING_BYTES = 4096,
    DESCRIPTOR_BYTES = 128,
    MOST_AREAS = 200,
    MOST_ROUNDS = 24,
    WATCHING_COST = 5,
    COST_OF_ANY_RUN = 2000,
    OPERATION_COST = 10,
    FIRST_RUN_LIMIT = 100000,
    ONE_AS_FLOAT = 0x3f800000,
};

static void add_pointer(Draft *draft, uint32_t area, uint32_t offset) {
    uint32_t target = launch_add_area(draft->arena, draft->launch, "");
    launch_put_pointer(draft->arena, &draft->launch->areas.items[area], offset, target);
}

static bool holds_pointer(const LaunchArea *area, uint32_t offset) {
    LIST_EACH (pointer, area->pointers)
        if (offset - pointer->offset < POINTER_BYTES)
            return true;
    return false;
}

void draft_set(Draft *draft, const LaunchField *field, uint64_t value) {
    store_little_endian(draft->launch->areas.items[field->area].bytes.items + field->offset, value,
                        field->width);
}

static void fill_field(Draft *draft, const LaunchField *field) {
    draft_set(draft, field,
              field->is_float     ? ONE_AS_FLOAT
              : field->width == 1 ? MIN(draft->fill, 1U)
                                  : draft->fill);
}

static void fill_area(Draft *draft, LaunchArea *area) {
    for (uint32_t offset = 0; offset + 4 <= area->bytes.count; offset += 4)
        store_little_endian(area->bytes.items + offset, draft->fill, 4);
}

void draft_fill(Draft *draft, uint32_t value) {
    draft->fill = value;
    LIST_EACH (area, draft->launch->areas)
        fill_area(draft, area);
    LIST_EACH (field, draft->fields)
        if (field->width)
            fill_field(draft, field);
}

static void give_bytes(Draft *draft, uint32_t index, uint32_t size) {
    LaunchArea *area = &draft->launch->areas.items[index];
    launch_put(draft->arena, area, 0, (Bytes){NEW_ARRAY(draft->arena, uint8_t, size), size}, true);
    fill_area(draft, area);
}

Launch *launch_without_areas(Arena *arena, const Launch *launch) {
    Launch *copy = arena_copy(arena, launch, sizeof *launch);
    copy->areas = launch_new(arena)->areas;
    copy->branches.items =
        arena_copy(arena, launch->branches.items, launch->branches.count * sizeof(BranchChoice));
    copy->branches.capacity = launch->branches.count;
    return copy;
}

Draft draft_new(Arena *arena, const Program *program, const Kernel *kernel, const Chip *chip,
                const Launch *given, const ArgumentHints *hints) {
    Draft draft = {arena,
                   program,
                   kernel,
                   chip,
                   hints,
                   launch_without_areas(arena, given),
                   .run_limit = FIRST_RUN_LIMIT};
    Launch *launch = draft.launch;

    launch->allows_missing_bytes = true;

    give_bytes(&draft, ARGUMENT_BLOCK, ARGUMENT_BYTES);
    uint32_t slots = launch->is_call || !kernel->argument_bytes
                         ? CALL_SLOTS
                         : MIN(kernel->argument_bytes / POINTER_BYTES, (uint32_t)CALL_SLOTS);
    for (uint32_t offset = 0; offset < slots * POINTER_BYTES; offset += POINTER_BYTES) {
        const ParameterPlace *declared = hints_parameter_at(hints, offset);
        if (!declared || declared->is_pointer)
            add_pointer(&draft, ARGUMENT_BLOCK, offset);
        if (declared && declared->is_pointer)
            map_put(arena, &draft.settled_pointers, place_of(ARGUMENT_BLOCK, offset), 0);
    }
    return draft;
}

static void remove_pointer(Draft *draft, uint32_t index, uint32_t offset) {
    LaunchArea *area = &draft->launch->areas.items[index];
    size_t kept = 0;
    LIST_EACH (pointer, area->pointers)
        if (offset - pointer->offset >= POINTER_BYTES)
            area->pointers.items[kept++] = *pointer;
    area->pointers.count = kept;
    offset -= offset % POINTER_BYTES;
    memset(area->assumed.items + offset, true, POINTER_BYTES);
    store_little_endian(area->bytes.items + offset, draft->fill | (uint64_t)draft->fill << 32, POINTER_BYTES);
}

static bool is_number_after_all(const Draft *draft, const Signature *signature, const LaunchField *field) {
    if (!holds_pointer(&draft->launch->areas.items[field->area], field->offset) ||
        map_get(&draft->settled_pointers,
                place_of(field->area, field->offset - field->offset % POINTER_BYTES)) != NONE)
        return false;
    if (field->points_to == NONE)
        return true;
    const AreaUse *use = &signature->areas[field->points_to];
    return field_matters(field) && !use->is_read && !use->is_written;
}

static bool retype_arguments(Draft *draft, const Signature *signature) {
    bool changed = false;
    for (size_t i = signature->fields.count; i-- > 0;) {
        const LaunchField *field = &signature->fields.items[i];
        if (is_number_after_all(draft, signature, field)) {
            remove_pointer(draft, field->area, field->offset);
            changed = true;
        }
    }
    return changed;
}

static void forget_fields_in(Draft *draft, const LaunchField *place) {
    LIST_EACH (field, draft->fields)
        if (field->area == place->area && field->offset < place->offset + place->width &&
            place->offset < field->offset + field->width)
            field->width = 0;
}

static bool add_pointers_and_structures(Draft *draft, const Signature *signature) {
    bool changed = false;
    size_t areas = draft->launch->areas.count;
    LIST_EACH (field, signature->fields) {
        uint64_t place = place_of(field->area, field->offset);
        if (field->points_to != NONE &&
            (signature->areas[field->points_to].is_read || signature->areas[field->points_to].is_written))
            map_put(draft->arena, &draft->settled_pointers, place, 0);
        if (!field->lacks_pointer || draft->launch->areas.count >= MOST_AREAS)
            continue;
        forget_fields_in(draft, field);
        add_pointer(draft, field->area, field->offset);
        map_put(draft->arena, &draft->settled_pointers, place, 0);
        changed = true;
    }
    for (uint32_t area = 0; area < areas; area++) {
        if (!signature->areas[area].is_consulted || signature->areas[area].is_written)
            continue;
        bool is_first = draft_tiling_area(draft) == NONE && !draft->launch->is_call;
        give_bytes(draft, area,
                   is_first                 ? TILING_BYTES
                   : draft->launch->is_call ? DESCRIPTOR_BYTES
                                            : ARGUMENT_BYTES);
        changed = true;
    }
    return changed;
}

// True if a value changed, because a field has another width or type than was thought.
static bool merge_field(Draft *draft, const LaunchField *seen) {
    uint64_t place = place_of(seen->area, seen->offset), before = field_value(draft->launch, seen);
    uint32_t index = map_get(&draft->fields_by_place, place);
    LaunchField *known = index == NONE ? NULL : &draft->fields.items[index];
    if (known && known->width) {
        // What was seen to be two fields stays so.
        for (DecisionKind kind = 0; kind < DECISION_KINDS; kind++)
            known->decides[kind] = MIN(known->decides[kind], seen->decides[kind]);
        memcpy(known->steps, seen->steps, sizeof known->steps);
        known->step_count = seen->step_count;
        if (seen->width <= known->width ||
            (known->width == 4 && map_get(&draft->fields_by_place, place + 4) != NONE))
            return false;
    }
    LaunchField field = *seen;
    if (field.width == POINTER_BYTES && map_get(&draft->fields_by_place, place + 4) != NONE)
        field.width = 4;
    LIST_EACH (other, draft->fields)
        if (other->area == field.area && other->offset < field.offset &&
            field.offset < other->offset + other->width)
            other->width = field.offset - other->offset >= 4 ? 4 : other->width;
    if (known) {
        *known = field;
    } else {
        map_put(draft->arena, &draft->fields_by_place, place, (uint32_t)draft->fields.count);
        LIST_ADD(draft->arena, draft->fields, field);
    }
    if (!draft->keeps_values)
        fill_field(draft, &field);
    return field_value(draft->launch, seen) != before;
}

bool draft_explore(Draft *draft, uint32_t blocks) {
    size_t fields_before = draft->fields.count;
    int round = 0;
    for (bool changed = true; changed && round < MOST_ROUNDS; round++) {
        Arena *scratch = arena_new(draft->arena);
        Signature signature = signature_observe(
            scratch, draft->program, draft->kernel, draft->chip, draft->launch, blocks,
            round < 2 && draft->fields.count == 0 ? draft->run_limit / 8 : draft->run_limit);
        draft->spent += WATCHING_COST * (signature.instructions + COST_OF_ANY_RUN);
        draft->uses_block_number |= signature.uses_block_number;
        changed = retype_arguments(draft, &signature);
        if (!changed)
            changed = add_pointers_and_structures(draft, &signature);
        LIST_EACH (field, signature.fields)
            if (!holds_pointer(&draft->launch->areas.items[field->area], field->offset) &&
                field->points_to == NONE)
                changed |= merge_field(draft, field);
        arena_free(scratch);
    }
    return round > 1 || draft->fields.count > fields_before;
}

Score draft_try(Draft *draft, uint32_t blocks, double to_beat) {
    Arena *scratch = arena_new(draft->arena);
    const Run *run = run_launch(scratch, draft->program, draft->kernel, draft->chip, draft->launch,
                                &(RunOptions){draft->run_limit * blocks, blocks, .ignores_assumed = true});
    Score score = score_run(scratch, run, to_beat);
    draft->spent += run->instructions + run->effort + OPERATION_COST * run->ops.count + COST_OF_ANY_RUN +
                    draft->program->slots / 16;
    arena_free(scratch);
    return score;
}

uint32_t draft_tiling_area(const Draft *draft) {
    for (uint32_t area = 1; area < draft->launch->areas.count; area++)
        if (draft->launch->areas.items[area].bytes.count == TILING_BYTES)
            return area;
    return NONE;
}
