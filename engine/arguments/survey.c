#include "arguments/survey.h"

#include "base/i18n.h"

enum { WATCHED_INSTRUCTIONS = 250000, SPARE_TILING_BYTES = 1024, DECISIONS_SHOWN = 2 };

// Passed by value, it follows the pointers.
static TilingPlace place_among_arguments(const LaunchArea *arguments) {
    uint32_t offset = 0;
    LIST_EACH (pointer, arguments->pointers)
        if (pointer->offset == offset)
            offset += sizeof(uint64_t);
    return (TilingPlace){offset < arguments->bytes.count ? ARGUMENT_BLOCK : NONE, offset};
}

static bool is_called_tiling(const LaunchArea *area) {
    return starts_with_word(area->tensor.name, "tiling") || ends_with_word(area->tensor.name, "tiling");
}

TilingPlace launch_tiling_place(const Launch *launch) {
    uint32_t with_bytes = NONE, named = NONE;
    for (uint32_t index = ARGUMENT_BLOCK + 1; index < launch->areas.count; index++) {
        const LaunchArea *area = &launch->areas.items[index];
        if (is_called_tiling(area) && area->bytes.count)
            return (TilingPlace){index, 0};
        if (is_called_tiling(area) && named == NONE)
            named = index;
        if (area->bytes.count && with_bytes == NONE)
            with_bytes = index;
    }
    if (named != NONE)
        return (TilingPlace){named, 0};
    if (launch->is_call)
        return (TilingPlace){NONE, 0};
    return with_bytes == NONE ? place_among_arguments(launch->areas.items) : (TilingPlace){with_bytes, 0};
}

static void extend(Arena *arena, LaunchArea *area, size_t size) {
    size_t added = size > area->bytes.count ? size - area->bytes.count : 0;
    launch_put(arena, area, (uint32_t)area->bytes.count, (Bytes){NEW_ARRAY(arena, uint8_t, added), added},
               true);
}

// Spare bytes after the tiling data show which of them the kernel would use.
static Signature watch(Arena *arena, const LaunchTarget *target, const Launch *launch, uint32_t tiling) {
    Launch *padded = launch_copy(arena, launch);
    if (tiling != NONE) {
        LaunchArea *area = &padded->areas.items[tiling];
        extend(arena, area, MIN(area->bytes.count + SPARE_TILING_BYTES, (size_t)LIMIT_AREA_BYTES));
    }
    return signature_observe(arena, target->program, target->kernel, target->chip, padded, launch->blocks,
                             WATCHED_INSTRUCTIONS);
}

static uint32_t note_missing(Arena *arena, Launch *launch, const Signature *signature, uint32_t tiling) {
    uint32_t first = NONE;
    LIST_EACH (field, signature->fields) {
        LaunchArea *area = &launch->areas.items[field->area];
        if (field->area != tiling || field->offset + field->width <= area->bytes.count)
            continue;
        first = MIN(first, MAX(field->offset, (uint32_t)area->bytes.count));
        if (launch->allows_missing_bytes)
            extend(arena, area, field->offset + field->width);
    }
    return first;
}

static void annotate_fields(Arena *arena, Launch *launch, const Signature *signature) {
    FieldAnnotations *seen = NEW_ARRAY(arena, FieldAnnotations, launch->areas.count);
    LIST_EACH (field, signature->fields)
        if (field->points_to == NONE)
            LIST_ADD(arena, seen[field->area],
                     (FieldAnnotation){field->offset,
                                       field->is_float ? SCALAR_F32 : scalar_unsigned(field->width)});
    for (size_t area = 0; area < launch->areas.count; area++)
        if (seen[area].count)
            launch_add_annotations(arena, &launch->areas.items[area], seen[area], false);
}

// Tells for each annotation whether its name is a parameter's. Such a name says nothing of its type.
static const bool *name_parameters(Arena *arena, const LaunchTarget *target, LaunchArea *arguments) {
    bool *is_parameter = NEW_ARRAY(arena, bool, arguments->annotations.count);
    if (!arguments->annotations.count)
        return is_parameter;
    Arena *scratch = arena_new(arena);
    ArgumentHints hints = hints_gather(scratch, target->program->file, target->kernel, target->companion);
    LIST_EACH (annotation, arguments->annotations) {
        const ParameterPlace *declared = hints_parameter_at(&hints, annotation->offset);
        if (!declared || !declared->name || !*declared->name || declared->offset != annotation->offset)
            continue;
        if (!annotation->name)
            annotation->name = arena_string(arena, declared->name);
        is_parameter[annotation - arguments->annotations.items] = same_word(annotation->name, declared->name);
    }
    arena_free(scratch);
    return is_parameter;
}

// Joins what the watched fields under an annotation decide. Both come in order, so `*next` only moves on.
static bool gather_use(const Signature *signature, size_t *next, uint32_t area,
                       const FieldAnnotation *annotation, LaunchField *use) {
    const LaunchField *fields = signature->fields.items;
    size_t count = signature->fields.count, i = *next;
    while (i < count && (fields[i].area < area || (fields[i].area == area &&
                                                   fields[i].offset + fields[i].width <= annotation->offset)))
        i++;
    *next = i;
    for (DecisionKind kind = 0; kind < DECISION_KINDS; kind++)
        use->decides[kind] = NONE;
    for (; i < count && fields[i].area == area &&
           fields[i].offset < annotation->offset + scalar_bytes(annotation->type);
         i++)
        for (DecisionKind kind = 0; kind < DECISION_KINDS; kind++)
            use->decides[kind] = MIN(use->decides[kind], fields[i].decides[kind]);
    return i > *next;
}

static void list_fields(Arena *arena, const Program *program, const Signature *signature,
                        const bool *is_parameter, LaunchSurvey *survey) {
    size_t next = 0;
    for (uint32_t index = 0; index < survey->launch->areas.count; index++) {
        const LaunchArea *area = &survey->launch->areas.items[index];
        LIST_EACH (annotation, area->annotations) {
            LaunchField use = {0};
            bool is_used = gather_use(signature, &next, index, annotation, &use);
            const char *place = format_string(arena, "%s+%u", area->tensor.name, annotation->offset);
            bool is_type_guessed = !annotation->name || (index == ARGUMENT_BLOCK &&
                                                         is_parameter[annotation - area->annotations.items]);
            LIST_ADD(arena, survey->fields,
                     (SurveyedField){
                         index, *annotation, place, annotation->name ? annotation->name : place,
                         scalar_text(arena, launch_annotation_value(area, annotation), annotation->type),
                         is_used ? field_decisions(arena, program, &use, DECISIONS_SHOWN) : NULL,
                         launch_any_assumed(area, annotation->offset, scalar_bytes(annotation->type)),
                         field_matters(&use), is_type_guessed});
        }
    }
}

LaunchSurvey launch_survey(Arena *arena, const LaunchTarget *target, const Launch *launch) {
    uint32_t tiling = launch_tiling_place(launch).area;
    // In a given launch, any other buffer may go on with tensor data.
    if (tiling == ARGUMENT_BLOCK ||
        (tiling != NONE && !launch->allows_missing_bytes && !is_called_tiling(&launch->areas.items[tiling])))
        tiling = NONE;
    Signature signature = watch(arena, target, launch, tiling);
    Launch *annotated = launch_copy(arena, launch);
    LaunchSurvey survey = {annotated, .areas = signature.areas,
                           .is_whole = signature.instructions < WATCHED_INSTRUCTIONS,
                           .first_missing = note_missing(arena, annotated, &signature, tiling)};
    annotate_fields(arena, annotated, &signature);
    const bool *is_parameter = name_parameters(arena, target, &annotated->areas.items[ARGUMENT_BLOCK]);
    list_fields(arena, target->program, &signature, is_parameter, &survey);
    return survey;
}

const char *survey_decision_text(Arena *arena, const LaunchSurvey *survey, const SurveyedField *field) {
    return field->decides     ? field->decides
           : survey->is_whole ? say(arena, "not used in this run")
                              : say(arena, "not used early in the run");
}

Strings survey_assumptions(Arena *arena, const LaunchSurvey *survey) {
    Strings sentences = {0};
    LIST_EACH (field, survey->fields)
        if (field->is_assumed && (field->decides || !survey->is_whole))
            LIST_ADD(arena, sentences,
                     format_string(arena, "%s = %s: %s", field->name, field->value,
                                   survey_decision_text(arena, survey, field)));
    return sentences;
}
