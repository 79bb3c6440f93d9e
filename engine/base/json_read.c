#include "base/failure.h"
#include "base/i18n.h"
#include "base/json.h"
#include "base/json_cursor.h"
#include "base/limits.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *after_string(const char *at) {
    JsonCursor cursor = {at + 1};
    json_take_string(&cursor);
    return cursor.at;
}

void json_fail_on_depth(Arena *arena, const char *name) {
    fail_as(arena, FAILURE_LIMIT, "%s: JSON is nested deeper than the limit of %d", name, LIMIT_JSON_DEPTH);
}

// Checks the nesting too, since cJSON recurses. The text itself if no integer is long.
static const char *with_long_integers_quoted(Arena *arena, const char *name, const char *text) {
    Text quoted = text_new(arena);
    const char *copied = text;
    int depth = 0;
    for (const char *at = text; *at;) {
        if (*at == '"') {
            at = after_string(at);
        } else if (*at == '-' || isdigit((unsigned char)*at)) {
            const char *start = at, *digits = at + (*at == '-');
            size_t length = strspn(digits, "0123456789.eE+-");
            at = digits + length;
            if (length > JSON_MAX_EXACT_DIGITS && length == strspn(digits, "0123456789")) {
                text_add_bytes(&quoted, copied, (size_t)(start - copied));
                text_printf(&quoted, "\"%.*s\"", (int)(at - start), start);
                copied = at;
            }
        } else {
            depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
            if (depth > LIMIT_JSON_DEPTH)
                json_fail_on_depth(arena, name);
            at++;
        }
    }
    if (copied == text)
        return text;
    text_add(&quoted, copied);
    return text_string(&quoted);
}

static const char *after_space(const char *at) {
    return at + strspn(at, " \t\n\r\f\v");
}

// What people and other languages write, and JSON does not have. NULL if nothing of the kind starts here.
static const char *slip_at(const char *at) {
    if (*at == ',' && (*after_space(at + 1) == '}' || *after_space(at + 1) == ']'))
        return N_("Take out the comma before the closing bracket");
    if (*at == '/' || *at == '#')
        return N_("Take out the comment");
    if (*at == '`')
        return N_("Take out the Markdown fence");
    if (*at == '\'')
        return N_("Put text in double quotes");
    if ((unsigned char)*at >= 0x80)
        return N_("Type quotes, commas, colons and spaces in their plain ASCII forms");
    if (isupper((unsigned char)*at) &&
        MATCHES_ANY(starts_with_word, at, "NaN", "Inf", "True", "False", "None"))
        return N_("Write a number, true, false or null");
    return NULL;
}

void json_fail_at(Arena *arena, const char *name, const char *text, const char *at) {
    uint32_t line = 1, column = 1;
    text_move_place(text, at, &line, &column);
    if (slip_at(at))
        fail_at(arena, line, column, "%s: line %u, column %u: this is not valid JSON. %s", name, line, column,
                translate(arena, slip_at(at)));
    if (!*after_space(at) || !at[1])
        fail_at(arena, line, column, "%s: line %u: the JSON is cut short or ends wrongly", name, line);
    fail_at(arena, line, column, "%s: line %u, column %u: this is not valid JSON", name, line, column);
}

void json_fail_on_syntax(Arena *arena, const char *name, const char *text, const char *stop) {
    if (!*after_space(text))
        fail(arena, "%s is empty", name);
    const char *at = text;
    while (at < stop && !slip_at(at))
        at = *at == '"' ? after_string(at) : at + 1;
    json_fail_at(arena, name, text, MIN(at, stop));
}

static void release_tree(void *tree) {
    cJSON_Delete(tree);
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
    void **tree = arena_on_free(arena, release_tree);
    Arena *scratch = arena_new(arena);
    const char *stop = text = with_long_integers_quoted(scratch, name, text);
    errno = 0;
    *tree = cJSON_ParseWithLengthOpts(text, strlen(text), &stop, false);
    if (!*tree && errno == ENOMEM) // cJSON has one way to fail
        fail_for_memory(arena);
    if (!*tree || *(stop = after_space(stop)))
        json_fail_on_syntax(arena, name, text, stop);
    if (strstr(text, "-0"))
        keep_negative_zeros(scratch, *tree);
    arena_free(scratch);
    return *tree;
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
