#include "measured/json_scan.h"

#include "base/failure.h"
#include "base/json.h"

#include <stdlib.h>
#include <string.h>

enum { EXACT_DIGITS = 18, LONGEST_NUMBER = 64 };

typedef struct {
    Arena *arena;
    Slice string;
    const char *plain;
} Unescaping;

static void unescape(void *argument) {
    Unescaping *work = argument;
    const cJSON *parsed =
        json_parse_substring(work->arena, "", work->string.start - 1, work->string.length + 2);
    work->plain = cJSON_GetStringValue(parsed);
}

const char *slice_unescape(Arena *arena, Slice string) {
    Unescaping work = {arena, string, NULL};
    Failure failure;
    if (memchr(string.start, '\\', string.length) && string.start[-1] == '"')
        attempt_input(arena, unescape, &work, &failure);
    return work.plain ? work.plain : arena_substring(arena, string.start, string.length);
}

static bool unusual_number(Slice text, uint64_t base, double *number) {
    char copy[LONGEST_NUMBER] = {0}, *end;
    if (text.length >= sizeof copy)
        return false;
    memcpy(copy, text.start, text.length);
    *number = strtod(copy, &end) - (double)base;
    return !*end && *number > -1e19 && *number < 1e19;
}

bool slice_number(Slice text, uint64_t base, double *number) {
    if (text.length == 0)
        return false;
    const char *at = text.start, *end = at + text.length;
    int64_t whole = 0, fraction = 0, scale = 1;
    for (; at < end && at - text.start < EXACT_DIGITS && *at >= '0' && *at <= '9'; at++)
        whole = whole * 10 + (*at - '0');
    if (at > text.start && at < end && *at == '.') {
        const char *point = at++;
        for (; at < end && at - point <= EXACT_DIGITS && *at >= '0' && *at <= '9'; at++) {
            fraction = fraction * 10 + (*at - '0');
            scale *= 10;
        }
    }
    if (at < end)
        return unusual_number(text, base, number);
    *number = (double)(whole - (int64_t)base) + (double)fraction / (double)scale;
    return true;
}
