// Which field the user means.
#include "arguments/edits.h"
#include "base/failure.h"
#include "base/i18n.h"

#include <string.h>

typedef bool (*NameTest)(const char *name, const char *wanted);

static bool is_same(const char *name, const char *wanted) {
    return strcmp(name, wanted) == 0;
}

static bool is_last_part(const char *name, const char *wanted) {
    const char *dot = strrchr(name, '.');
    return dot && same_word(dot + 1, wanted);
}

// A pointer goes by its buffer's name, so that it can be set to null.
static size_t count_named(const Launch *launch, const char *wanted, NameTest test, FieldPlace *found) {
    size_t count = 0;
    for (uint32_t index = 0; index < launch->areas.count; index++) {
        LIST_EACH (annotation, launch->areas.items[index].annotations) {
            if (annotation->name && test(annotation->name, wanted)) {
                *found = (FieldPlace){index, *annotation};
                count++;
            }
        }
    }
    LIST_EACH (pointer, launch->areas.items[ARGUMENT_BLOCK].pointers) {
        const char *name = launch->areas.items[pointer->area].tensor.name;
        if (!count && test(name, wanted)) {
            *found = (FieldPlace){ARGUMENT_BLOCK, {pointer->offset, SCALAR_U64, name}};
            count++;
        }
    }
    return count;
}

static bool find_place(Arena *arena, const Launch *launch, const char *key, FieldPlace *found) {
    const char *plus = strrchr(key, '+');
    uint64_t offset;
    if (!plus || !parse_integer(plus + 1, &offset) || offset >= LIMIT_AREA_BYTES)
        return false;
    const char *name = arena_substring(arena, key, (size_t)(plus - key));
    uint32_t index = 0;
    while (index < launch->areas.count && !same_word(launch->areas.items[index].tensor.name, name))
        index++;
    if (index == launch->areas.count) {
        TilingPlace tiling = launch_tiling_place(launch);
        if (!same_word(name, "tiling") || tiling.area == NONE)
            return false;
        index = tiling.area;
        offset += tiling.offset;
    }
    *found = (FieldPlace){index,
                          {(uint32_t)offset, offset % 2   ? SCALAR_U8
                                             : offset % 4 ? SCALAR_U16
                                                          : SCALAR_U32}};
    LIST_EACH (annotation, launch->areas.items[index].annotations)
        if (annotation->offset == offset)
            found->annotation = *annotation;
    return true;
}

static _Noreturn void fail_on_name(Arena *arena, const Launch *launch, const char *name) {
    const size_t most_listed = 8;
    Text names = text_new(arena);
    size_t count = 0;
    LIST_EACH (area, launch->areas) {
        LIST_EACH (annotation, area->annotations) {
            if (count++ < most_listed)
                text_printf(&names, "%s%s", names.count ? ", " : "",
                            annotation->name
                                ? annotation->name
                                : format_string(arena, "%s+%u", area->tensor.name, annotation->offset));
        }
    }
    if (!count)
        fail(arena, "there is no field \"%s\": this kernel takes no numbers", name);
    fail(arena, "there is no field \"%s\"; the launch has %s%s", name, text_string(&names),
         count > most_listed ? ", ..." : "");
}

static FieldPlace find_name(Arena *arena, const Launch *launch, FieldAnnotations cut_off, const char *name) {
    const NameTest tests[] = {is_same, same_word, is_last_part};
    FieldPlace found = {0};
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        size_t count = count_named(launch, name, tests[i], &found);
        if (count == 1)
            return found;
        if (count > 1)
            fail(arena, "%zu fields are named \"%s\": give the whole name, or the place, such as %s+%u",
                 count, name, launch->areas.items[found.area].tensor.name, found.annotation.offset);
    }
    LIST_EACH (annotation, cut_off)
        if (same_word(annotation->name, name) || is_last_part(annotation->name, name))
            fail(arena, "the tiling data is too short for the struct's field \"%s\", at offset %u",
                 annotation->name, annotation->offset);
    fail_on_name(arena, launch, name);
}

FieldPlace launch_find_field(Arena *arena, const Launch *launch, FieldAnnotations cut_off, const char *key) {
    const char *colon = strrchr(key, ':');
    ScalarType type = colon ? scalar_find(colon + 1) : SCALAR_TYPES;
    const char *name = type == SCALAR_TYPES ? key : arena_substring(arena, key, (size_t)(colon - key));
    FieldPlace found = {0};
    if (!find_place(arena, launch, name, &found))
        found = find_name(arena, launch, cut_off, name);
    found.annotation.type = type == SCALAR_TYPES ? found.annotation.type : type;
    return found;
}
