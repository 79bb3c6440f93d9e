#include "base/failure.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/words.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_EXACT_DIGITS = 15 };

static const char *after_string(const char *at, const char *end) {
    for (at++; at < end && *at != '"'; at++)
        at += *at == '\\' && at + 1 < end;
    return at + (at < end);
}

static const char *after_number(const char *at, const char *end, bool *is_long_integer) {
    const char *digits = at + (*at == '-');
    for (at = digits; at < end && isdigit((unsigned char)*at);)
        at++;
    const char *digits_end = at;
    while (at < end && *at && strchr("0123456789.eE+-", *at))
        at++;
    *is_long_integer = at == digits_end && at - digits > MOST_EXACT_DIGITS;
    return at;
}

// Checks the nesting too, since cJSON recurses. Leaves `quoted` empty if no integer is long.
static void quote_long_integers(const char *name, const char *text, const char *end, Text *quoted) {
    const char *copied = text;
    int depth = 0;
    for (const char *at = text; at < end;) {
        if (*at == '"') {
            at = after_string(at, end);
        } else if (*at == '-' || isdigit((unsigned char)*at)) {
            const char *start = at;
            bool is_long;
            at = after_number(at, end, &is_long);
            if (is_long) {
                text_add_bytes(quoted, copied, (size_t)(start - copied));
                text_printf(quoted, "\"%.*s\"", (int)(at - start), start);
                copied = at;
            }
        } else {
            depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
            if (depth > LIMIT_JSON_DEPTH)
                fail_as(quoted->arena, FAILURE_LIMIT, "%s: JSON is nested deeper than the limit of %d", name,
                        LIMIT_JSON_DEPTH);
            at++;
        }
    }
    if (copied != text)
        text_add_bytes(quoted, copied, (size_t)(end - copied));
}

static const char *after_space(const char *at, const char *end) {
    while (at < end && isspace((unsigned char)*at))
        at++;
    return at;
}

// What people and other languages write, and JSON does not have. NULL if nothing of the kind starts here.
static const char *slip_at(const char *at, const char *end) {
    static const char *const FOREIGN_WORDS[] = {"NaN", "Inf", "True", "False", "None"};
    const char *next = after_space(at + 1, end);
    if (*at == ',' && next < end && (*next == '}' || *next == ']'))
        return WORDS("Take out the comma before the closing bracket");
    if (*at == '/' || *at == '#')
        return WORDS("Take out the comment");
    if (*at == '`')
        return WORDS("Take out the Markdown fence");
    if (*at == '\'')
        return WORDS("Put text in double quotes");
    if ((unsigned char)*at >= 0x80)
        return WORDS("Type quotes, commas, colons and spaces in their plain ASCII forms");
    for (size_t i = 0; i < COUNT_OF(FOREIGN_WORDS); i++)
        if (bytes_start_with((Bytes){(const uint8_t *)at, (size_t)(end - at)}, FOREIGN_WORDS[i],
                             strlen(FOREIGN_WORDS[i])))
            return WORDS("Write a number, true, false or null");
    return NULL;
}

// cJSON may stop some way after the slip, so the text is read again up to there.
void json_fail_on_syntax(Arena *arena, const char *name, const char *text, const char *stop,
                         const char *end) {
    if (after_space(text, end) == end)
        fail(arena, "%s is empty", name);
    const char *slip = NULL, *at = text;
    while (at <= stop && at < end && !(slip = slip_at(at, end)))
        at = *at == '"' ? after_string(at, end) : at + 1;
    uint32_t line = 1, column = 1;
    text_move_place(text, slip ? at : stop, &line, &column);
    if (slip)
        fail_at(arena, line, column, "%s: line %u, column %u: this is not valid JSON. %s", name, line, column,
                translate(arena, slip));
    if (stop + 1 >= end || after_space(stop, end) == end)
        fail_at(arena, line, column, "%s: line %u: the JSON is cut short or ends wrongly", name, line);
    fail_at(arena, line, column, "%s: line %u, column %u: this is not valid JSON", name, line, column);
}

static void release_tree(void *tree) {
    cJSON_Delete(tree);
}

cJSON *json_parse_substring(Arena *arena, const char *name, const char *text, size_t length) {
    void **tree = arena_on_free(arena, release_tree);
    Arena *scratch = arena_new(arena);
    Text quoted = text_new(scratch);
    quote_long_integers(name, text, text + length, &quoted);
    if (quoted.count) {
        text = quoted.items;
        length = quoted.count;
    }
    const char *stop = text, *end = text + length;
    errno = 0;
    *tree = cJSON_ParseWithLengthOpts(text, length, &stop, false);
    if (!*tree && errno == ENOMEM) // cJSON has one way to fail
        fail_for_memory(arena);
    if (!*tree || (stop = after_space(stop, end)) != end)
        json_fail_on_syntax(arena, name, text, stop, end);
    arena_free(scratch);
    return *tree;
}

// From 1.7.16 cJSON prints a number that equals its `valueint` as that integer, so -0 would lose its sign.
static void keep_negative_zeros(Arena *arena, cJSON *tree) {
    LIST(cJSON *) items = {0};
    LIST_ADD(arena, items, tree);
    while (items.count > 0) {
        cJSON *item = items.items[--items.count];
        if (item->valuedouble == 0 && signbit(item->valuedouble))
            item->valueint = -1;
        for (cJSON *child = item->child; child; child = child->next)
            LIST_ADD(arena, items, child);
    }
}

cJSON *json_parse(Arena *arena, const char *name, const char *text) {
    cJSON *tree = json_parse_substring(arena, name, text, strlen(text));
    if (strstr(text, "-0"))
        keep_negative_zeros(arena, tree);
    return tree;
}

// Large files come through these two millions of times, so they call little.
const cJSON *json_get(const cJSON *object, const char *key) {
    const int case_bit = 'a' - 'A';
    const cJSON *found = NULL;
    JSON_EACH (member, object && object->type & cJSON_Object ? object : NULL) {
        const char *name = member->string, *wanted = key;
        while (*wanted && *wanted == *name) {
            name++;
            wanted++;
        }
        if (*wanted == *name) {
            found = member;
            break;
        }
        if (!found && (*wanted ^ *name) == case_bit && same_word(name, wanted))
            found = member;
    }
    return found && found->type & cJSON_NULL ? NULL : found;
}

bool json_integer(const cJSON *item, uint64_t *value) {
    if (item && item->type & (cJSON_String | cJSON_Raw))
        return parse_integer(item->valuestring, value);
    if (!item || !(item->type & cJSON_Number) || !(fabs(item->valuedouble) <= 0x1p53) ||
        item->valuedouble != (double)(int64_t)item->valuedouble)
        return false;
    *value = (uint64_t)(int64_t)item->valuedouble;
    return true;
}

const char *json_string_or(Arena *arena, const char *where, const cJSON *object, const char *key,
                           const char *fallback) {
    const cJSON *member = json_get(object, key);
    if (member && !cJSON_IsString(member))
        fail(arena, "%s: \"%s\" must be a string", where, key);
    return member ? member->valuestring : fallback;
}

const char *json_required_string(Arena *arena, const char *where, const cJSON *object, const char *key) {
    const char *string = json_string_or(arena, where, object, key, NULL);
    if (!string)
        fail(arena, "%s: \"%s\" is missing", where, key);
    return string;
}

double json_number_or(Arena *arena, const char *where, const cJSON *object, const char *key,
                      double fallback) {
    const cJSON *member = json_get(object, key);
    if (member && !(cJSON_IsNumber(member) && isfinite(member->valuedouble)))
        fail(arena, "%s: \"%s\" must be a number", where, key);
    return member ? member->valuedouble : fallback;
}

uint64_t json_count_or(Arena *arena, const char *where, const cJSON *object, const char *key,
                       uint64_t fallback, uint64_t most) {
    const cJSON *member = json_get(object, key);
    uint64_t count = fallback;
    if (member && (!json_integer(member, &count) || count > most))
        fail(arena, "%s: \"%s\" must be a whole number from 0 to %" PRIu64, where, key, most);
    return count;
}

uint32_t json_positive_or(Arena *arena, const char *where, const cJSON *object, const char *key,
                          uint32_t fallback, uint32_t most) {
    const cJSON *member = json_get(object, key);
    uint64_t count = fallback;
    if (member && (!json_integer(member, &count) || count < 1 || count > most))
        fail(arena, "%s: \"%s\" must be a whole number from 1 to %u", where, key, most);
    return (uint32_t)count;
}

bool json_bool_or(Arena *arena, const char *where, const cJSON *object, const char *key, bool fallback) {
    const cJSON *member = json_get(object, key);
    if (member && !cJSON_IsBool(member))
        fail(arena, "%s: \"%s\" must be true or false", where, key);
    return member ? cJSON_IsTrue(member) : fallback;
}

const cJSON *json_array_or_null(Arena *arena, const char *where, const cJSON *object, const char *key) {
    const cJSON *member = json_get(object, key);
    if (member && !cJSON_IsArray(member))
        fail(arena, "%s: \"%s\" must be an array", where, key);
    return member;
}
