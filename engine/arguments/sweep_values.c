#include "arguments/sweep_values.h"

#include "base/failure.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_HALVINGS = 4, USUAL_POINTS = 8 };

static void add_text(Arena *arena, Strings *values, const char *text) {
    if (values->count == LIMIT_SWEEP_POINTS)
        fail_as(arena, FAILURE_LIMIT, "a sweep may have at most %d values", LIMIT_SWEEP_POINTS);
    LIST_ADD(arena, *values, text);
}

static void add_number(Arena *arena, Strings *values, uint64_t value) {
    add_text(arena, values, format_string(arena, "%" PRIu64, value));
}

static bool read_number(const char **at, uint64_t *value) {
    char *end;
    bool is_number = **at >= '0' && **at <= '9';
    *value = strtoull(*at, &end, starts_with_word(*at, "0x") ? 16 : 10);
    *at = end;
    return is_number;
}

static bool add_range(Arena *arena, Strings *values, const char *at) {
    uint64_t value, last, step = 1;
    if (!read_number(&at, &value) || !starts_with_word(at, ".."))
        return false;
    at += 2;
    if (!read_number(&at, &last) || last < value)
        return false;
    bool multiplies = *at == 'x' || *at == 'X' || *at == '*';
    if (multiplies || *at == '+') {
        at++;
        if (!read_number(&at, &step))
            return false;
    }
    if (*at || step == 0 || (multiplies && (step == 1 || value == 0)))
        return false;
    for (;; value = multiplies ? value * step : value + step) {
        add_number(arena, values, value);
        if (multiplies ? value > last / step : last - value < step)
            return true;
    }
}

// As in 1,024, which would pass for 1 and 24.
static bool is_thousands_group(const char *text, const char *item) {
    return item > text && item[-1] == ',' && *item == '0' && strspn(item, "0123456789") == 3;
}

Strings sweep_values_read(Arena *arena, const char *text) {
    static const char SEPARATORS[] = ",; \t\n";
    Strings values = {0};
    text = text_as_plain(arena, text);
    for (const char *at = text; *(at += strspn(at, SEPARATORS));) {
        if (is_thousands_group(text, at))
            fail(arena, "a comma separates a sweep's values, so write 1024 and not 1,024");
        const char *item = arena_substring(arena, at, strcspn(at, SEPARATORS));
        at += strlen(item);
        char *end;
        strtod(item, &end);
        if (!*end)
            add_text(arena, &values, item);
        else if (!add_range(arena, &values, item))
            fail(arena, "\"%s\" is no value or range; write 1,2,4 or 1..48 or 0..4096+512 or 64..65536x2",
                 item);
    }
    if (!values.count)
        fail(arena, "a sweep needs at least one value");
    return values;
}

Strings sweep_values_around(Arena *arena, uint64_t value, uint64_t most) {
    Strings values = {0};
    if (value == 0)
        add_number(arena, &values, value++);
    for (int i = 0; i < USUAL_HALVINGS && value % 2 == 0; i++)
        value /= 2;
    for (; values.count < USUAL_POINTS; value *= 2) {
        add_number(arena, &values, value);
        if (value > most / 2)
            break;
    }
    return values;
}

Strings sweep_fractions_around(Arena *arena, double value) {
    Strings values = {0};
    double least = (value != 0 ? value : 1) / (1 << USUAL_HALVINGS);
    for (int i = 0; i < USUAL_POINTS; i++)
        add_text(arena, &values, format_string(arena, "%g", least * (1 << i)));
    return values;
}

Strings sweep_values_of_blocks(Arena *arena, uint32_t blocks, uint32_t cores) {
    const uint32_t stride = 8;
    Strings values = {0};
    for (uint32_t count = 1; count <= MAX(2 * cores, blocks); count++) {
        bool is_round = count < stride ? (count & (count - 1)) == 0 : count % stride == 0;
        if ((is_round && count <= 2 * cores) || count == blocks || count == cores || count == cores + 1)
            add_number(arena, &values, count);
    }
    return values;
}
