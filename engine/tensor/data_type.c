#include "tensor/data_type.h"

#include "base/failure.h"
#include "base/text.h"

#include <string.h>

#define TYPE_INFO(name, bits, is_integer, ...) {bits, is_integer, {__VA_ARGS__}},
const struct DataTypeInfo DATA_TYPE_INFO[TYPE_COUNT] = {{0}, DATA_TYPES(TYPE_INFO)};

DataType type_find(const char *name) {
    static const char *const PREFIXES[] = {"ge::", "DT_", "torch.", "tl.", "np."};
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        name += starts_with_word(name, PREFIXES[i]) ? strlen(PREFIXES[i]) : 0;
    size_t length = strlen(name) - (ends_with_word(name, "_t") ? 2 : 0);
    for (DataType type = TYPE_HALF; type < TYPE_COUNT; type++) {
        const char *const *names = DATA_TYPE_INFO[type].names;
        for (size_t i = 0; i < COUNT_OF(DATA_TYPE_INFO[type].names) && names[i]; i++)
            if (strlen(names[i]) == length && starts_with_word(name, names[i]))
                return type;
    }
    return TYPE_NONE;
}

DataType type_require(Arena *arena, const char *where, const char *name) {
    DataType found = type_find(name);
    if (found)
        return found;
    Text names = text_new(arena);
    for (DataType type = TYPE_HALF; type < TYPE_COUNT; type++)
        text_printf(&names, "%s%s", names.count ? ", " : "", type_name(type));
    fail(arena, "%s: no type is named \"%.80s\"; the types are %s", where, name, text_string(&names));
}
