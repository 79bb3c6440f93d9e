// Finds the launch's shape. Every argument starts as a pointer, so that checks for null pass, and becomes a
// number when it is used as one. Bytes behind a pointer start as numbers, and become pointers when an address
// has no other base.
#include "arguments/candidate.h"

#include "run/run.h"

#include <string.h>

enum {
    ARGUMENT_BYTES = 1024,
    CALL_PLACES = 64,
    TILING_BYTES = 4096,
    DESCRIPTOR_BYTES = 128,
    MAX_AREAS = 200,
    MAX_ROUNDS = 24,
    WATCHING_COST = 5,
    COST_OF_ANY_RUN = 2000,
    OPERATION_COST = 10,
    FIRST_RUN_LIMIT = 100000,
    ONE_AS_FLOAT = 0x3f800000,
};

static void add_pointer(LaunchCandidate *candidate, uint32_t area, uint32_t offset) {
    uint32_t target = launch_add_area(candidate->arena, candidate->launch, "");
    launch_put_pointer(candidate->arena, &candidate->launch->areas.items[area], offset, target);
}

static bool holds_pointer(const LaunchArea *area, uint32_t offset) {
    LIST_EACH (pointer, area->pointers)
        if (offset - pointer->offset < POINTER_BYTES)
            return true;
    return false;
}

void candidate_set(LaunchCandidate *candidate, const LaunchField *field, uint64_t value) {
    store_little_endian(candidate->launch->areas.items[field->area].bytes.items + field->offset, value,
                        field->width);
}

static void fill_field(LaunchCandidate *candidate, const LaunchField *field) {
    candidate_set(candidate, field,
                  field->is_float     ? ONE_AS_FLOAT
                  : field->width == 1 ? MIN(candidate->fill, 1U)
                                      : candidate->fill);
}

static void fill_area(LaunchCandidate *candidate, LaunchArea *area) {
    for (uint32_t offset = 0; offset + 4 <= area->bytes.count; offset += 4)
        store_little_endian(area->bytes.items + offset, candidate->fill, 4);
}

void candidate_fill(LaunchCandidate *candidate, uint32_t value) {
    candidate->fill = value;
    LIST_EACH (area, candidate->launch->areas)
        fill_area(candidate, area);
    LIST_EACH (field, candidate->fields)
        if (field->width)
            fill_field(candidate, field);
}

static void give_bytes(LaunchCandidate *candidate, uint32_t index, uint32_t size) {
    LaunchArea *area = &candidate->launch->areas.items[index];
    launch_put(candidate->arena, area, 0, (Bytes){NEW_ARRAY(candidate->arena, uint8_t, size), size}, true);
    fill_area(candidate, area);
}

Launch *launch_without_areas(Arena *arena, const Launch *launch) {
    Launch *copy = arena_copy(arena, launch, sizeof *launch);
    copy->areas = launch_new(arena)->areas;
    copy->branches.items =
        arena_copy(arena, launch->branches.items, launch->branches.count * sizeof(BranchChoice));
    copy->branches.capacity = launch->branches.count;
    return copy;
}

LaunchCandidate candidate_new(Arena *arena, const Program *program, const Kernel *kernel, const Chip *chip,
                              const Launch *given, const ArgumentHints *hints) {
    LaunchCandidate candidate = {arena,
                                 program,
                                 kernel,
                                 chip,
                                 hints,
                                 launch_without_areas(arena, given),
                                 .run_limit = FIRST_RUN_LIMIT};
    Launch *launch = candidate.launch;

    launch->allows_missing_bytes = true;

    give_bytes(&candidate, ARGUMENT_BLOCK, ARGUMENT_BYTES);
    uint32_t places = launch->is_call || !kernel->argument_bytes
                          ? CALL_PLACES
                          : MIN(kernel->argument_bytes / POINTER_BYTES, (uint32_t)CALL_PLACES);
    for (uint32_t offset = 0; offset < places * POINTER_BYTES; offset += POINTER_BYTES) {
        const ParameterPlace *declared = hints_parameter_at(hints, offset);
        if (!declared || declared->is_pointer)
            add_pointer(&candidate, ARGUMENT_BLOCK, offset);
        if (declared && declared->is_pointer)
            map_put(arena, &candidate.settled_pointers, place_of(ARGUMENT_BLOCK, offset), 0);
    }
    return candidate;
}

static void remove_pointer(LaunchCandidate *candidate, uint32_t index, uint32_t offset) {
    LaunchArea *area = &candidate->launch->areas.items[index];
    size_t kept = 0;
    LIST_EACH (pointer, area->pointers)
        if (offset - pointer->offset >= POINTER_BYTES)
            area->pointers.items[kept++] = *pointer;
    area->pointers.count = kept;
    offset -= offset % POINTER_BYTES;
    memset(area->assumed.items + offset, true, POINTER_BYTES);
    store_little_endian(area->bytes.items + offset, candidate->fill | (uint64_t)candidate->fill << 32,
                        POINTER_BYTES);
}

static bool is_number_after_all(const LaunchCandidate *candidate, const Signature *signature,
                                const LaunchField *field) {
    if (!holds_pointer(&candidate->launch->areas.items[field->area], field->offset) ||
        map_get(&candidate->settled_pointers,
                place_of(field->area, field->offset - field->offset % POINTER_BYTES)) != NONE)
        return false;
    if (field->points_to == NONE)
        return true;
    const AreaUse *use = &signature->areas[field->points_to];
    return field_matters(field) && !use->is_read && !use->is_written;
}

static bool retype_arguments(LaunchCandidate *candidate, const Signature *signature) {
    bool changed = false;
    for (size_t i = signature->fields.count; i-- > 0;) {
        const LaunchField *field = &signature->fields.items[i];
        if (is_number_after_all(candidate, signature, field)) {
            remove_pointer(candidate, field->area, field->offset);
            changed = true;
        }
    }
    return changed;
}

static void forget_fields_in(LaunchCandidate *candidate, const LaunchField *place) {
    LIST_EACH (field, candidate->fields)
        if (field->area == place->area && field->offset < place->offset + place->width &&
            place->offset < field->offset + field->width)
            field->width = 0;
}

static bool add_pointers_and_structures(LaunchCandidate *candidate, const Signature *signature) {
    bool changed = false;
    size_t areas = candidate->launch->areas.count;
    LIST_EACH (field, signature->fields) {
        uint64_t place = place_of(field->area, field->offset);
        if (field->points_to != NONE &&
            (signature->areas[field->points_to].is_read || signature->areas[field->points_to].is_written))
            map_put(candidate->arena, &candidate->settled_pointers, place, 0);
        if (!field->lacks_pointer || candidate->launch->areas.count >= MAX_AREAS)
            continue;
        forget_fields_in(candidate, field);
        add_pointer(candidate, field->area, field->offset);
        map_put(candidate->arena, &candidate->settled_pointers, place, 0);
        changed = true;
    }
    for (uint32_t area = 0; area < areas; area++) {
        if (!signature->areas[area].is_consulted || signature->areas[area].is_written)
            continue;
        bool is_first = candidate_tiling_area(candidate) == NONE && !candidate->launch->is_call;
        give_bytes(candidate, area,
                   is_first                     ? TILING_BYTES
                   : candidate->launch->is_call ? DESCRIPTOR_BYTES
                                                : ARGUMENT_BYTES);
        changed = true;
    }
    return changed;
}

// True if a value changed, because a field has another width or type than was thought.
static bool merge_field(LaunchCandidate *candidate, const LaunchField *seen) {
    uint64_t place = place_of(seen->area, seen->offset), before = field_value(candidate->launch, seen);
    uint32_t index = map_get(&candidate->fields_by_place, place);
    LaunchField *known = index == NONE ? NULL : &candidate->fields.items[index];
    if (known && known->width) {
        // What was seen to be two fields stays so.
        for (DecisionKind kind = 0; kind < DECISION_KINDS; kind++)
            known->decides[kind] = MIN(known->decides[kind], seen->decides[kind]);
        memcpy(known->steps, seen->steps, sizeof known->steps);
        known->step_count = seen->step_count;
        if (seen->width <= known->width ||
            (known->width == 4 && map_get(&candidate->fields_by_place, place + 4) != NONE))
            return false;
    }
    LaunchField field = *seen;
    if (field.width == POINTER_BYTES && map_get(&candidate->fields_by_place, place + 4) != NONE)
        field.width = 4;
    LIST_EACH (other, candidate->fields)
        if (other->area == field.area && other->offset < field.offset &&
            field.offset < other->offset + other->width)
            other->width = field.offset - other->offset >= 4 ? 4 : other->width;
    if (known) {
        *known = field;
    } else {
        map_put(candidate->arena, &candidate->fields_by_place, place, (uint32_t)candidate->fields.count);
        LIST_ADD(candidate->arena, candidate->fields, field);
    }
    if (!candidate->keeps_values)
        fill_field(candidate, &field);
    return field_value(candidate->launch, seen) != before;
}

bool candidate_explore(LaunchCandidate *candidate, uint32_t blocks) {
    size_t fields_before = candidate->fields.count;
    int round = 0;
    for (bool changed = true; changed && round < MAX_ROUNDS; round++) {
        Arena *scratch = arena_new(candidate->arena);
        Signature signature = signature_observe(
            scratch, candidate->program, candidate->kernel, candidate->chip, candidate->launch, blocks,
            round < 2 && candidate->fields.count == 0 ? candidate->run_limit / 8 : candidate->run_limit);
        candidate->spent += WATCHING_COST * (signature.instructions + COST_OF_ANY_RUN);
        candidate->uses_block_number |= signature.uses_block_number;
        changed = retype_arguments(candidate, &signature);
        if (!changed)
            changed = add_pointers_and_structures(candidate, &signature);
        LIST_EACH (field, signature.fields)
            if (!holds_pointer(&candidate->launch->areas.items[field->area], field->offset) &&
                field->points_to == NONE)
                changed |= merge_field(candidate, field);
        arena_free(scratch);
    }
    return round > 1 || candidate->fields.count > fields_before;
}

Score candidate_try(LaunchCandidate *candidate, uint32_t blocks, double to_beat) {
    hints_fit_grid(candidate->hints, candidate->launch);
    Arena *scratch = arena_new(candidate->arena);
    const Run *run =
        run_launch(scratch, candidate->program, candidate->kernel, candidate->chip, candidate->launch,
                   &(RunOptions){candidate->run_limit * blocks, blocks, .ignores_assumed = true});
    Score score = score_run(scratch, run, to_beat);
    candidate->spent += run->instructions + run->effort + OPERATION_COST * run->ops.count + COST_OF_ANY_RUN +
                        candidate->program->code_words / 16;
    arena_free(scratch);
    return score;
}

uint32_t candidate_tiling_area(const LaunchCandidate *candidate) {
    for (uint32_t area = 1; area < candidate->launch->areas.count; area++)
        if (candidate->launch->areas.items[area].bytes.count == TILING_BYTES)
            return area;
    return NONE;
}
