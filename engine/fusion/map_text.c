#include "fusion/captured.h"
#include "fusion/pieces.h"

#include <string.h>

enum { MAX_MAP_BYTES = 1024 };

static const char *read_entry(Arena *arena, const char *pair, MapEntries *entries) {
    if (!*pair)
        return "extend_empty_pair";
    Strings sides = split_trimmed(arena, pair, '=');
    if (sides.count != 2 || !*sides.items[0] || !*sides.items[1])
        return "extend_bad_pair";
    MapEntry entry = {sides.items[0], split_trimmed(arena, sides.items[1], ',')};
    if (!is_made_of(entry.key, "_-."))
        return "extend_bad_key";
    LIST_EACH (earlier, *entries)
        if (strcmp(earlier->key, entry.key) == 0)
            return "extend_duplicate_key";
    LIST_EACH (value, entry.values)
        if (!**value || !is_made_of(*value, "_-./"))
            return "extend_bad_value";
    LIST_ADD(arena, *entries, entry);
    return NULL;
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const MapEntry *)a)->key, ((const MapEntry *)b)->key);
}

const char *map_text_read(Arena *arena, const char *text, MapEntries *entries) {
    if (!text)
        return "extend_null";
    if (strlen(text) > MAX_MAP_BYTES)
        return "extend_too_long";
    Strings pairs = split_trimmed(arena, text, ':');
    if (pairs.count == 1 && !*pairs.items[0])
        return "extend_blank";
    MapEntries read = {0};
    LIST_EACH (pair, pairs) {
        const char *fault = read_entry(arena, *pair, &read);
        if (fault)
            return fault;
    }
    LIST_SORT(arena, read, compare_keys);
    *entries = read;
    return NULL;
}
