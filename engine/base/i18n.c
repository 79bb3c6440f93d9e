#include "base/i18n.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare_english(const void *english, const void *entry) {
    return strcmp(english, ((const Translation *)entry)->english);
}

const char *translate(Arena *arena, const char *english) {
    const Catalogue *catalogue = arena_context(arena)->catalogue;
    if (!catalogue)
        return english;
    const Translation *entry =
        bsearch(english, catalogue->entries, catalogue->count, sizeof(Translation), compare_english);
    return entry ? entry->translated : english;
}

char *say(Arena *arena, const char *format, ...) {
    Text text = text_new(arena);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, translate(arena, format), arguments);
    va_end(arguments);
    return text_string(&text);
}

char *grouped(Arena *arena, uint64_t number) {
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, number);
    Text text = text_new(arena);
    for (int i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0)
            text_add_char(&text, ',');
        text_add_char(&text, digits[i]);
    }
    return text_string(&text);
}

char *byte_size(Arena *arena, uint64_t bytes) {
    static const char *const UNITS[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    double amount = (double)bytes;
    for (; amount >= 1024 && unit + 1 < COUNT_OF(UNITS); unit++)
        amount /= 1024;
    bool whole = amount == (double)(uint64_t)amount;
    return format_string(arena, "%.*f %s", whole ? 0 : 1, amount, UNITS[unit]);
}
