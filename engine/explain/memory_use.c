#include "explain/buffer_map.h"
#include "explain/operands.h"

enum { MAX_FOOTPRINTS = 400000 };

typedef struct {
    const Run *run;
    uint32_t *seen_in; // by operation: one more than the last trace that was seen to use it
    uint32_t footprints;
    MemoryUse uses[SPACE_COUNT];
    bool is_lower_bound;
} Survey;

static void count_extents(Arena *scratch, Extents extents, uint32_t trace, MemoryUse *use) {
    uint64_t bytes = extents_covered(scratch, extents);
    LIST_EACH (extent, extents)
        use->top = MAX(use->top, extent->end);
    if (bytes > use->peak_bytes) {
        use->peak_bytes = bytes;
        use->trace = trace;
    }
}

static void survey_trace(Arena *scratch, Survey *survey, uint32_t trace) {
    Extents extents[SPACE_COUNT] = {0};
    Map known = {0};
    LIST_EACH (index, survey->run->traces.items[trace].ops) {
        if (survey->seen_in[*index] == trace + 1)
            continue;
        if (survey->footprints == MAX_FOOTPRINTS) {
            survey->is_lower_bound = true;
            break;
        }
        survey->seen_in[*index] = trace + 1;
        survey->footprints++;
        Operands operands;
        on_chip_operands(survey->run, &survey->run->ops.items[*index], &operands);
        survey->is_lower_bound |= !operands.is_complete;
        for (const Operand *operand = operands.items; operand < operands.items + operands.count; operand++) {
            uint64_t key =
                hash_mix(operand->extent.start << 32 | operand->extent.end, (uint64_t)operand->space << 60);
            if (map_get(&known, key) == NONE)
                LIST_ADD(scratch, extents[operand->space], operand->extent);
            map_put(scratch, &known, key, 0);
        }
    }
    for (Space space = SPACE_UB; space < SPACE_COUNT; space++)
        count_extents(scratch, extents[space], trace, &survey->uses[space]);
}

MemoryUses memory_uses(Arena *arena, const Run *run) {
    Arena *scratch = arena_new(arena);
    Survey survey = {run, NEW_ARRAY(scratch, uint32_t, run->ops.count)};
    for (uint32_t trace = 0; trace < run->traces.count; trace++) {
        if (run->traces.items[trace].alike != trace)
            continue;
        Arena *own = arena_new(scratch);
        survey_trace(own, &survey, trace);
        arena_free(own);
    }
    arena_free(scratch);
    MemoryUses uses = {.is_lower_bound = survey.is_lower_bound};
    for (Space space = SPACE_UB; space < SPACE_COUNT; space++) {
        survey.uses[space].space = space;
        if (survey.uses[space].peak_bytes)
            LIST_ADD(arena, uses.memories, survey.uses[space]);
    }
    return uses;
}
