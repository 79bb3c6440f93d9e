#include "measured/launch_groups.h"

#include "base/map.h"
#include "base/text.h"

#include <string.h>

// Each has an item for each tensor, with semicolons between them.
typedef struct {
    uint32_t shapes, types, formats;
} TensorColumns;

static const char *text_or_empty(const Table *table, size_t row, uint32_t column) {
    const char *text = table_cell(table, row, column).text;
    return text ? text : "";
}

// The vendor puts quotes around a list of shapes.
static const char *take_item(Arena *arena, const char **list) {
    const char *start = *list + strspn(*list, "\" "), *end = start + strcspn(start, ";\"");
    *list = end + (*end != 0);
    return arena_substring(arena, start, (size_t)(end - start));
}

static TensorColumns input_columns(const Table *table) {
    return (TensorColumns){table_column(table, "Input Shapes"), table_column(table, "Input Data Types"),
                           table_column(table, "Input Formats")};
}

static TensorColumns output_columns(const Table *table) {
    return (TensorColumns){table_column(table, "Output Shapes"), table_column(table, "Output Data Types"),
                           table_column(table, "Output Formats")};
}

static ListedTensors listed_tensors(Arena *arena, const Table *table, size_t row, TensorColumns columns) {
    const char *shapes = text_or_empty(table, row, columns.shapes);
    const char *types = text_or_empty(table, row, columns.types);
    const char *formats = text_or_empty(table, row, columns.formats);
    ListedTensors tensors = {0};
    while (*shapes || *types) {
        const char *shape = take_item(arena, &shapes), *type = take_item(arena, &types);
        const char *format = take_item(arena, &formats);
        bool is_usual = !*format || same_word(format, "ND") || same_word(format, "FORMAT_ND");
        bool is_absent = !*shape && (!*type || ends_with_word(type, "UNDEFINED"));
        LIST_ADD(arena, tensors, (ListedTensor){shape, type, is_usual ? NULL : format, is_absent});
    }
    return tensors;
}

ListedTensors launch_listed_inputs(Arena *arena, const Table *table, size_t row) {
    return listed_tensors(arena, table, row, input_columns(table));
}

ListedTensors launch_listed_outputs(Arena *arena, const Table *table, size_t row) {
    return listed_tensors(arena, table, row, output_columns(table));
}

static char *tensors_text(Arena *arena, const Table *table, size_t row, TensorColumns columns) {
    ListedTensors tensors = listed_tensors(arena, table, row, columns);
    Text text = text_new(arena);
    LIST_EACH (tensor, tensors) {
        if (tensor->is_absent)
            continue;
        text_printf(&text, "%s%s[%s]", text.count ? " " : "", tensor->type, tensor->shape);
        if (tensor->format)
            text_printf(&text, ":%s", tensor->format);
    }
    return text_string(&text);
}

static int compare_launches(const void *a, const void *b) {
    return COMPARE(((const LaunchRow *)a)->microseconds, ((const LaunchRow *)b)->microseconds);
}

static int compare_groups(const void *a, const void *b) {
    return COMPARE(((const LaunchGroup *)b)->microseconds, ((const LaunchGroup *)a)->microseconds);
}

static void set_times(Arena *scratch, LaunchGroup *group, LaunchRows members) {
    LIST_SORT(scratch, members, compare_launches);
    group->median = LIST_AT(members, members.count / 2);
    group->launches = (uint32_t)members.count;
    group->microseconds = launches_microseconds(members);
    group->min_microseconds = members.items[0].microseconds;
    group->max_microseconds = LIST_LAST(members).microseconds;
}

LaunchGroups launch_groups(Arena *arena, const Table *table, LaunchRows launches) {
    TensorColumns of_inputs = input_columns(table), of_outputs = output_columns(table);
    Arena *scratch = arena_new(arena);
    LaunchGroups groups = {0};
    LIST(LaunchRows) members = {0};
    Names keys = {0};
    LIST_EACH (launch, launches) {
        Arena *texts = arena_new(scratch);
        const char *inputs = tensors_text(texts, table, launch->row, of_inputs);
        const char *outputs = tensors_text(texts, table, launch->row, of_outputs);
        const char *key =
            format_string(texts, "%s\n%s\n%u\n%u\n%s\n%s", launch->name, launch->core ? launch->core : "",
                          launch->blocks, launch->partner_blocks, inputs, outputs);
        uint32_t index = names_add(scratch, &keys, key);
        if (index == groups.count) {
            LIST_ADD(arena, groups,
                     (LaunchGroup){.inputs = *inputs ? arena_string(arena, inputs) : NULL,
                                   .outputs = *outputs ? arena_string(arena, outputs) : NULL});
            LIST_ADD(scratch, members, (LaunchRows){0});
        }
        LIST_ADD(scratch, LIST_AT(members, index), *launch);
        arena_free(texts);
    }
    for (size_t i = 0; i < groups.count; i++)
        set_times(scratch, &groups.items[i], LIST_AT(members, i));
    arena_free(scratch);
    LIST_SORT(arena, groups, compare_groups);
    return groups;
}
