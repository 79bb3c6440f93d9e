#include "arguments/candidate.h"
#include "arguments/matmul_tiling.h"
#include "base/i18n.h"

#include <inttypes.h>
#include <string.h>

enum { WATCHED_BLOCKS = 8 };

typedef struct {
    Arena *arena;
    LaunchCandidate *candidate;
    Launch *launch;
    uint32_t *ends;  // for each area of the candidate, how many of its bytes are used
    Indexes sources; // for each area of the launch, the candidate's
    Names names;
    uint32_t operator_tiling; // an area of the candidate, or NONE
} Finisher;

static const char *unique_name(Finisher *finisher, const char *name, uint32_t offset) {
    if (names_find(&finisher->names, name) != NONE)
        name = format_string(finisher->arena, "%s%u", name, offset / POINTER_BYTES);
    names_add(finisher->arena, &finisher->names, name);
    return arena_string(finisher->arena, name);
}

static const char *declared_name(const LaunchCandidate *candidate, const LaunchPointer *pointer) {
    const ParameterPlace *declared = hints_parameter_at(candidate->hints, pointer->offset);
    return declared && declared->name && *declared->name ? declared->name : NULL;
}

// An operator takes its tiling data last, and reads it first. That shows where it is even if the companion
// leaves arguments out, or the kernel computes with a tensor's contents sooner. NONE if no argument is both.
static uint32_t operator_tiling_area(const LaunchCandidate *candidate, const Signature *signature) {
    const LaunchPointer *last = NULL;
    LIST_EACH (pointer, candidate->launch->areas.items[ARGUMENT_BLOCK].pointers)
        if (signature->areas[pointer->area].is_read && (!last || pointer->offset > last->offset))
            last = pointer;
    bool is_operator = candidate->kernel->has_tiling_key || candidate->hints->is_of_companion;
    if (!is_operator || !last || !last->offset || !signature->areas[last->area].is_read_first ||
        signature->areas[last->area].is_written)
        return NONE;
    const char *name = declared_name(candidate, last);
    bool is_consulted = candidate->launch->areas.items[last->area].bytes.count > 0;
    if (name)
        return same_word(name, "workspace") && (is_consulted || !candidate->hints->lists_all) ? last->area
                                                                                              : NONE;
    return candidate->hints->lists_all && hints_parameter_at(candidate->hints, last->offset) ? NONE
                                                                                             : last->area;
}

static const char *argument_name(const Finisher *finisher, const LaunchPointer *pointer) {
    const char *name = declared_name(finisher->candidate, pointer);
    if (finisher->operator_tiling == NONE)
        return !name && pointer->area == candidate_tiling_area(finisher->candidate) ? "tiling" : name;
    if (pointer->area == finisher->operator_tiling)
        return "tiling";
    // These two were placed by the count that has proved wrong.
    return name && (same_word(name, "tiling") || same_word(name, "workspace")) ? NULL : name;
}

static const char *name_buffer(Finisher *finisher, uint32_t holder, const LaunchPointer *pointer) {
    Arena *arena = finisher->arena;
    if (holder != ARGUMENT_BLOCK) {
        const char *parent = finisher->launch->areas.items[holder].tensor.name;
        return pointer->offset ? format_string(arena, "%s.data%u", parent, pointer->offset / POINTER_BYTES)
                               : format_string(arena, "%s.data", parent);
    }
    const char *name = argument_name(finisher, pointer);
    if (!name)
        name = format_string(arena, "arg%u", pointer->offset / POINTER_BYTES);
    return unique_name(finisher, name, pointer->offset);
}

static void take_declared_tensor(const Finisher *finisher, const LaunchPointer *pointer, Tensor *tensor) {
    const ParameterPlace *declared = hints_parameter_at(finisher->candidate->hints, pointer->offset);
    if (!declared || !declared->tensor || pointer->area == finisher->operator_tiling)
        return;
    tensor->type = declared->tensor->type;
    tensor->role = declared->tensor->role;
    if (shape_is_fixed(&declared->tensor->shape))
        tensor->shape = declared->tensor->shape;
}

static int compare_offsets(const void *a, const void *b) {
    return COMPARE(((const LaunchPointer *)a)->offset, ((const LaunchPointer *)b)->offset);
}

static void copy_area(Finisher *finisher, uint32_t index) {
    Arena *arena = finisher->arena;
    uint32_t source = finisher->sources.items[index];
    LaunchArea *from = &finisher->candidate->launch->areas.items[source];
    launch_put(arena, &finisher->launch->areas.items[index], 0,
               (Bytes){from->bytes.items, finisher->ends[source]}, true);
    LIST_SORT(finisher->candidate->arena, from->pointers, compare_offsets);
    LIST_EACH (pointer, from->pointers) {
        if (pointer->offset >= finisher->ends[source])
            continue;
        uint32_t target = launch_add_area(arena, finisher->launch, name_buffer(finisher, index, pointer));
        if (index == ARGUMENT_BLOCK)
            take_declared_tensor(finisher, pointer, &finisher->launch->areas.items[target].tensor);
        launch_put_pointer(arena, &finisher->launch->areas.items[index], pointer->offset, target);
        LIST_ADD(arena, finisher->sources, pointer->area);
    }
}

// Bytes that nothing used are cleared, so that the launch shows no number that means nothing.
static void keep_only_used(Finisher *finisher, const Signature *signature) {
    LaunchCandidate *candidate = finisher->candidate;
    Launch *launch = candidate->launch;
    uint64_t *values = NEW_ARRAY(candidate->arena, uint64_t, signature->fields.count);
    for (size_t i = 0; i < signature->fields.count; i++)
        values[i] = field_value(launch, &signature->fields.items[i]);
    uint32_t matmul_area = uses_matmul_api(candidate->program) ? candidate_tiling_area(candidate) : NONE;
    for (uint32_t area = 0; area < launch->areas.count; area++) {
        size_t size = launch->areas.items[area].bytes.count;
        finisher->ends[area] = area == matmul_area ? MATMUL_TILING_BYTES : 0;
        if (size)
            memset(launch->areas.items[area].bytes.items + finisher->ends[area], 0,
                   size - finisher->ends[area]);
    }
    for (size_t i = 0; i < signature->fields.count; i++) {
        const LaunchField *field = &signature->fields.items[i];
        candidate_set(candidate, field, values[i]);
        finisher->ends[field->area] =
            MAX(finisher->ends[field->area], (uint32_t)round_up(field->offset + field->width, 4));
    }
    if (!launch->is_call)
        finisher->ends[ARGUMENT_BLOCK] =
            MIN(MAX(finisher->ends[ARGUMENT_BLOCK], candidate->kernel->argument_bytes),
                (uint32_t)launch->areas.items[ARGUMENT_BLOCK].bytes.count);
}

static const char *value_text(Arena *arena, const Launch *launch, const LaunchField *field) {
    uint64_t value = field_value(launch, field);
    float number;
    memcpy(&number, &(uint32_t){(uint32_t)value}, sizeof number);
    return field->is_float ? format_string(arena, "%g", number) : format_string(arena, "%" PRIu64, value);
}

static void list_assumptions(Finisher *finisher, const Signature *signature) {
    Arena *arena = finisher->arena;
    const LaunchCandidate *candidate = finisher->candidate;
    Launch *launch = finisher->launch;
    for (uint32_t index = 0; index < finisher->sources.count; index++) {
        LIST_EACH (field, signature->fields) {
            if (field->area != finisher->sources.items[index] || field->points_to != NONE)
                continue;
            const ParameterPlace *declared =
                index == ARGUMENT_BLOCK ? hints_parameter_at(candidate->hints, field->offset) : NULL;
            const char *name =
                declared && declared->name && declared->offset == field->offset
                    ? declared->name
                    : format_string(arena, "%s+%u", launch->areas.items[index].tensor.name, field->offset);
            LIST_ADD(arena, launch->assumptions,
                     format_string(arena, "%s = %s: %s", name, value_text(arena, candidate->launch, field),
                                   field_decisions(arena, candidate->program, field, 2)));
        }
    }
}

// So that a saved or shared launch has the names and types without the files that declared them.
static void annotate_declared(Arena *arena, const ArgumentHints *hints, LaunchArea *arguments) {
    FieldAnnotations declared = {0};
    LIST_EACH (parameter, hints->parameters) {
        if (parameter->is_pointer || !parameter->tensor || !parameter->name)
            continue;
        DataType type = parameter->tensor->type;
        ScalarType scalar = type == TYPE_FLOAT    ? SCALAR_F32
                            : type == TYPE_DOUBLE ? SCALAR_F64
                            : type == TYPE_INT32  ? SCALAR_I32
                            : type == TYPE_INT64  ? SCALAR_I64
                                                  : scalar_unsigned(parameter->size);
        LIST_ADD(arena, declared,
                 (FieldAnnotation){parameter->offset, scalar, arena_string(arena, parameter->name)});
    }
    if (declared.count)
        launch_add_annotations(arena, arguments, declared, false);
}

Launch *candidate_finish(Arena *arena, LaunchCandidate *candidate) {
    hints_fit_grid(candidate->hints, candidate->launch);
    const Launch *found = candidate->launch;
    Signature signature =
        signature_observe(candidate->arena, candidate->program, candidate->kernel, candidate->chip, found,
                          MIN(found->blocks, (uint32_t)WATCHED_BLOCKS), candidate->run_limit * 2);
    Finisher finisher = {arena, candidate, launch_without_areas(arena, found),
                         NEW_ARRAY(candidate->arena, uint32_t, found->areas.count)};
    Launch *launch = finisher.launch;
    launch->has_arguments = true;
    finisher.operator_tiling = operator_tiling_area(candidate, &signature);
    keep_only_used(&finisher, &signature);
    LIST_ADD(arena, finisher.sources, ARGUMENT_BLOCK);
    for (uint32_t index = 0; index < finisher.sources.count; index++)
        copy_area(&finisher, index);
    annotate_declared(arena, candidate->hints, &launch->areas.items[ARGUMENT_BLOCK]);
    list_assumptions(&finisher, &signature);
    return launch;
}
