#include "arguments/struct_upgrade.h"

#include "arguments/tiling_struct.h"
#include "base/failure.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const char *text, *marked;
    bool is_read_alike;
} Comparison;

// A struct that was chosen among several may not be the one for the review's kernel.
static void compare_readings(void *argument) {
    Comparison *comparison = argument;
    TilingStruct now = tiling_struct_read(comparison->arena, "", comparison->text, (StructQuery){0});
    TilingStruct then = tiling_struct_read(comparison->arena, "", comparison->marked, (StructQuery){0});
    bool is_alike = !now.note && now.size == then.size && now.members.count == then.members.count;
    for (size_t i = 0; is_alike && i < now.members.count; i++) {
        FieldAnnotation a = now.members.items[i], b = then.members.items[i];
        is_alike = a.offset == b.offset && a.type == b.type && strcmp(a.name, b.name) == 0;
    }
    comparison->is_read_alike = is_alike;
}

static void upgrade_text(Arena *arena, cJSON *text) {
    Comparison comparison = {arena_new(arena), text->valuestring};
    comparison.marked = format_string(comparison.arena, "%s\n%s", FIRST_RULES_MARK, comparison.text);
    Failure refusal;
    attempt_input(arena, compare_readings, &comparison, &refusal);
    if (!comparison.is_read_alike && !cJSON_SetValuestring(text, comparison.marked))
        fail_for_memory(arena);
    arena_free(comparison.arena);
}

// Fifteen fields of TCubeTiling went by "layoutInfo[0]" and so on.
static void upgrade_field_name(Arena *arena, const TilingStruct *cube, cJSON *value) {
    enum { FIRST_FIELD = 33, FIELD_COUNT = 15 };
    static const char ARRAY[] = "layoutInfo[";
    const char *key = value->string, *array = word_in(key, ARRAY);
    char *end = NULL;
    unsigned long index = array ? strtoul(array + strlen(ARRAY), &end, 10) : FIELD_COUNT;
    if (index >= FIELD_COUNT || *end != ']')
        return;
    const char *name = LIST_AT(cube->members, FIRST_FIELD + index).name;
    const char *renamed = format_string(arena, "%.*s%s%s", (int)(array - key), key, name, end + 1);
    char *copy = cJSON_malloc(strlen(renamed) + 1);
    if (!copy)
        fail_for_memory(arena);
    cJSON_free(value->string);
    value->string = memcpy(copy, renamed, strlen(renamed) + 1);
}

void struct_upgrade_edits(Arena *arena, cJSON *edits) {
    if (json_get(edits, "struct_type"))
        return;
    cJSON *text = (cJSON *)json_get(edits, "struct");
    const cJSON *values = json_get(edits, "values");
    if (!word_in(cJSON_GetStringValue(text), "layoutInfo") && cJSON_IsObject(values)) {
        TilingStruct cube = tiling_struct_of_matmul(arena);
        for (cJSON *value = values->child; value; value = value->next)
            upgrade_field_name(arena, &cube, value);
    }
    if (cJSON_IsString(text) && !starts_with_word(text->valuestring, FIRST_RULES_MARK))
        upgrade_text(arena, text);
}
