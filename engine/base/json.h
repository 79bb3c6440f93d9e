// cJSON with arena lifetimes. Never call cJSON_Delete or cJSON_Create*: a tree goes with its arena.
#pragma once

#include "base/list.h"

#include <cJSON.h>

// --- Reading. `name` and `where` name the file or request in a failure.

// Integers too long for a double become strings, so hashes and addresses survive; json_integer reads both.
cJSON *json_parse(Arena *arena, const char *name, const char *text);

// For other readers of JSON. The first names a fault at `at`, and its fix if it is a usual slip. The second
// looks for such a slip up to where a reader stopped.
enum { JSON_MAX_EXACT_DIGITS = 15 };
_Noreturn void json_fail_at(Arena *arena, const char *name, const char *text, const char *at);
_Noreturn void json_fail_on_syntax(Arena *arena, const char *name, const char *text, const char *stop);
_Noreturn void json_fail_on_depth(Arena *arena, const char *name);

// NULL if `object` is NULL or no object, or the member is absent or null. An exact key wins over other case.
const cJSON *json_get(const cJSON *object, const char *key);
// Accepts a whole number, or a string that holds one. A negative one gives two's complement.
bool json_integer(const cJSON *item, uint64_t *value);

// An absent member gives the fallback; one of the wrong type or range fails.
const char *json_string_or(Arena *arena, const char *where, const cJSON *object, const char *key,
                           const char *fallback);
double json_number_or(Arena *arena, const char *where, const cJSON *object, const char *key, double fallback);
uint64_t json_count_or(Arena *arena, const char *where, const cJSON *object, const char *key,
                       uint64_t fallback, uint64_t most);
// The same, from 1.
uint32_t json_positive_or(Arena *arena, const char *where, const cJSON *object, const char *key,
                          uint32_t fallback, uint32_t most);
bool json_bool_or(Arena *arena, const char *where, const cJSON *object, const char *key, bool fallback);
// NULL when absent.
const cJSON *json_array_or_null(Arena *arena, const char *where, const cJSON *object, const char *key);
const char *json_required_string(Arena *arena, const char *where, const cJSON *object, const char *key);

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here
#define JSON_EACH(item, parent) for (const cJSON *item = json_first_child(parent); item; item = item->next)
// NOLINTEND(bugprone-macro-parentheses)

static inline const cJSON *json_first_child(const cJSON *parent) {
    return parent ? parent->child : NULL;
}

// --- Writing. Keys and strings are copied. `key` is NULL for an element of an array.

typedef struct {
    Arena *arena;
    cJSON *node;
} Json;

Json json_new_object(Arena *arena);
Json json_add_object(Json parent, const char *key);
Json json_add_array(Json parent, const char *key);
// The member if it is there already, else a new object.
Json json_object_member(Json parent, const char *key);
// Adds nothing for NULL.
void json_add_string(Json parent, const char *key, const char *string);
void json_add_strings(Json parent, const char *key, Strings strings);
// A value that is not finite becomes null.
void json_add_number(Json parent, const char *key, double number);
void json_add_rounded(Json parent, const char *key, double number, int decimals);
// Every digit is written. Use json_add_hex for what may pass 2^53.
void json_add_integer(Json parent, const char *key, int64_t number);
void json_add_hex(Json parent, const char *key, uint64_t number);
void json_add_bool(Json parent, const char *key, bool truth);
void json_add_null(Json parent, const char *key);
// Text that is JSON already.
void json_add_raw(Json parent, const char *key, const char *json);
// A deep copy, to which nothing may be added. Adds nothing for NULL.
void json_add_copy(Json parent, const char *key, const cJSON *item);

char *json_print(Arena *arena, const cJSON *item, bool indented);
