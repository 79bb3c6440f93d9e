#include "base/json_cursor.h"

#include "base/failure.h"

#include <cJSON.h>
#include <errno.h>
#include <stdlib.h>

enum { MAX_EXACT_DIGITS = 18 };

// clang-format off
const uint8_t JSON_CLASSES[256] = {
    [' '] = JSON_SPACE, ['\t'] = JSON_SPACE, ['\n'] = JSON_SPACE, ['\r'] = JSON_SPACE,
    [','] = JSON_ENDS_WORD, [']'] = JSON_ENDS_WORD, ['}'] = JSON_ENDS_WORD,
    ['"'] = JSON_STOPS_STRING, ['\\'] = JSON_STOPS_STRING, [0] = JSON_ENDS_WORD | JSON_STOPS_STRING,
};
// clang-format on

const char *json_nested_end(const char *at) {
    for (size_t depth = 0; *at; at++) {
        if (*at == '"') {
            at = json_string_end(at + 1);
            if (!*at)
                break;
        } else if (*at == '{' || *at == '[') {
            depth++;
        } else if ((*at == '}' || *at == ']') && --depth == 0) {
            break;
        }
    }
    return at;
}

Slice json_find_value(const char *text, const char *key) {
    JsonCursor cursor = {text};
    cursor.has_stopped = !json_take(&cursor, '{');
    for (Slice found; json_next_key(&cursor, &found);) {
        Slice value = json_take_value(&cursor);
        if (slice_is(found, key) && !cursor.has_stopped)
            return value;
    }
    return (Slice){0};
}

static bool unescape_with_cjson(Arena *arena, Slice string, char *plain) {
    errno = 0;
    cJSON *parsed = cJSON_ParseWithLength(string.start - 1, string.length + 2); // with its quotes
    if (!parsed && errno == ENOMEM)
        fail_for_memory(arena);
    if (!parsed)
        return false;
    memcpy(plain, parsed->valuestring, strlen(parsed->valuestring) + 1);
    cJSON_Delete(parsed);
    return true;
}

// PyPTO's labels are full of line ends, over which cJSON would take twice as long.
bool json_unescape_into(Arena *arena, Slice string, char *plain) {
    char *next = plain;
    for (const char *at = string.start, *end = at + string.length; at < end; at++) {
        if (*at != '\\')
            *next++ = *at;
        else if (*++at == 'n')
            *next++ = '\n';
        else
            return unescape_with_cjson(arena, string, plain);
    }
    *next = 0;
    return true;
}

const char *json_unescaped(Arena *arena, Slice value) {
    char *plain = arena_alloc(arena, (size_t)value.length + 1, 1);
    if (value.length && (value.start[-1] != '"' || !json_unescape_into(arena, value, plain)))
        memcpy(plain, value.start, value.length);
    return plain;
}

// With a sign, an exponent or very many digits.
STAYS_A_CALL static bool unusual_number(Slice value, uint64_t base, double *number) {
    char *end;
    *number = strtod(value.start, &end) - (double)base;
    return end == value.start + value.length && *number > -1e19 && *number < 1e19;
}

bool json_slice_number(Slice value, uint64_t base, double *number) {
    if (value.length == 0)
        return false;
    uint64_t whole;
    const char *end = value.start + value.length, *at = json_take_digits(value.start, &whole);
    bool is_plain = at > value.start && at - value.start <= MAX_EXACT_DIGITS;
    *number = (double)(int64_t)(whole - base);
    if (is_plain && *at == '.') {
        int64_t fraction = 0, scale = 1;
        for (const char *point = at++; at - point <= MAX_EXACT_DIGITS && *at >= '0' && *at <= '9'; at++) {
            fraction = fraction * 10 + (*at - '0');
            scale *= 10;
        }
        *number += (double)fraction / (double)scale;
    }
    return (is_plain && at == end) || unusual_number(value, base, number);
}
