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

static const char *add_digits(const char *at, const char *end, int64_t *value, int64_t *scale) {
    for (end = MIN(end - at, MAX_EXACT_DIGITS) + at; at < end && *at >= '0' && *at <= '9'; at++) {
        *value = *value * 10 + (*at - '0');
        *scale *= 10;
    }
    return at;
}

bool json_slice_number(Slice value, uint64_t base, double *number) {
    if (value.length == 0)
        return false;
    int64_t whole = 0, fraction = 0, scale = 1;
    const char *end = value.start + value.length, *at = add_digits(value.start, end, &whole, &(int64_t){1});
    *number = (double)(whole - (int64_t)base);
    if (at > value.start && at < end && *at == '.') {
        at = add_digits(at + 1, end, &fraction, &scale);
        *number += (double)fraction / (double)scale;
    }
    if (at == end)
        return true;
    char *stop; // it has a sign, an exponent or very many digits
    *number = strtod(value.start, &stop) - (double)base;
    return stop == end && *number > -1e19 && *number < 1e19;
}
