#include "arguments/draft.h"
#include "arguments/matmul_tiling.h"
#include "base/words.h"

#include <inttypes.h>
#include <string.h>

enum { WATCHED_BLOCKS = 8 };

typedef struct {
    Arena *arena;
    Draft *draft;
    Launch *launch;
    uint32_t *ends;  // for each area of the draft, how many of its bytes are used
    Indexes sources; // for each area of the launch, the draft's
    Names names;
} Finisher;

static const char *unique_name(Finisher *finisher, const char *name, uint32_t offset) {
    if (names_find(&finisher->names, name) != NONE)
        name = format_string(finisher->arena, "%s%u", name, offset / POINTER_BYTES);
    names_add(finisher->arena, &finisher->names, name);
    return arena_string(finisher->arena, name);
}

static const char *name_buffer(Finisher *finisher, uint32_t holder, const LaunchPointer *pointer) {
    Arena *arena = finisher->arena;
    if (holder != ARGUMENT_BLOCK) {
        const char *parent = finisher->launch->areas.items[holder].name;
        return pointer->offset ? format_string(arena, "%s.data%u", parent, pointer->offset / POINTER_BYTES)
                               : format_string(arena, "%s.data", parent);
    }
    const ParameterPlace *declared = hints_parameter_at(finisher->draft->hints, pointer->offset);
    const char *name = declared && declared->name && *declared->name ? declared->name
                       : pointer->area == draft_tiling_area(finisher->draft)
                           ? "tiling"
                           : format_string(arena, "arg%u", pointer->offset / POINTER_BYTES);
    return unique_name(finisher, name, pointer->offset);
}

static int compare_offsets(const void *a, const void *b) {
    return COMPARE(((const LaunchPointer *)a)->offset, ((const LaunchPointer *)b)->offset);
}

static void copy_area(Finisher *finisher, uint32_t index) {
    Arena *arena = finisher->arena;
    uint32_t source = finisher->sources.items[index];
    LaunchArea *from = &finisher->draft->launch->areas.items[source];
    launch_put(arena, &finisher->launch->areas.items[index], 0,
               (Bytes){from->bytes.items, finisher->ends[source]}, true);
    LIST_SORT(finisher->draft->arena, from->pointers, compare_offsets);
    LIST_EACH (pointer, from->pointers) {
        if (pointer->offset >= finisher->ends[source])
            continue;
        uint32_t target = launch_add_area(arena, finisher->launch, name_buffer(finisher, index, pointer));
        launch_put_pointer(arena, &finisher->launch->areas.items[index], pointer->offset, target);
        LIST_ADD(arena, finisher->sources, pointer->area);
    }
}

// Bytes that nothing used are cleared, so that the launch shows no number that means nothing.
static void keep_only_used(Finisher *finisher, const Signature *signature) {
    Draft *draft = finisher->draft;
    Launch *launch = draft->launch;
    uint64_t *values = NEW_ARRAY(draft->arena, uint64_t, signature->fields.count);
    for (size_t i = 0; i < signature->fields.count; i++)
        values[i] = field_value(launch, &signature->fields.items[i]);
    uint32_t matmul_area = uses_matmul_api(draft->program) ? draft_tiling_area(draft) : NONE;
    for (uint32_t area = 0; area < launch->areas.count; area++) {
        size_t size = launch->areas.items[area].bytes.count;
        finisher->ends[area] = area == matmul_area ? MATMUL_TILING_BYTES : 0;
        if (size)
            memset(launch->areas.items[area].bytes.items + finisher->ends[area], 0,
                   size - finisher->ends[area]);
    }
    for (size_t i = 0; i < signature->fields.count; i++) {
        const LaunchField *field = &signature->fields.items[i];
        draft_set(draft, field, values[i]);
        finisher->ends[field->area] =
            MAX(finisher->ends[field->area], (uint32_t)round_up(field->offset + field->width, 4));
    }
    if (!launch->is_call)
        finisher->ends[ARGUMENT_BLOCK] =
            MIN(MAX(finisher->ends[ARGUMENT_BLOCK], draft->kernel->argument_bytes),
                (uint32_t)launch->areas.items[ARGUMENT_BLOCK].bytes.count);
}

static const char *value_words(Arena *arena, const Launch *launch, const LaunchField *field) {
    uint64_t value = field_value(launch, field);
    float number;
    memcpy(&number, &(uint32_t){(uint32_t)value}, sizeof number);
    return field->is_float ? format_string(arena, "%g", number) : format_string(arena, "%" PRIu64, value);
}

static void list_assumptions(Finisher *finisher, const Signature *signature) {
    Arena *arena = finisher->arena;
    const Draft *draft = finisher->draft;
    Launch *launch = finisher->launch;
    for (uint32_t index = 0; index < finisher->sources.count; index++) {
        LIST_EACH (field, signature->fields) {
            if (field->area != finisher->sources.items[index] || field->points_to != NONE)
                continue;
            const ParameterPlace *declared =
                index == ARGUMENT_BLOCK ? hints_parameter_at(draft->hints, field->offset) : NULL;
            const char *name =
                declared && declared->name && declared->offset == field->offset
                    ? declared->name
                    : format_string(arena, "%s+%u", launch->areas.items[index].name, field->offset);
            LIST_ADD(arena, launch->assumptions,
                     format_string(arena, "%s = %s: %s", name, value_words(arena, draft->launch, field),
                                   field_decisions(arena, draft->program, field, 2)));
        }
    }
}

Launch *draft_finish(Arena *arena, Draft *draft) {
    const Launch *drafted = draft->launch;
    Signature signature =
        signature_observe(draft->arena, draft->program, draft->kernel, draft->chip, drafted,
                          MIN(drafted->blocks, (uint32_t)WATCHED_BLOCKS), draft->run_limit * 2);
    Finisher finisher = {arena, draft, launch_without_areas(arena, drafted),
                         NEW_ARRAY(draft->arena, uint32_t, drafted->areas.count)};
    Launch *launch = finisher.launch;

    launch->has_arguments = true;

    keep_only_used(&finisher, &signature);
    LIST_ADD(arena, finisher.sources, ARGUMENT_BLOCK);
    for (uint32_t index = 0; index < finisher.sources.count; index++)
        copy_area(&finisher, index);
    list_assumptions(&finisher, &signature);
    return launch;
}
