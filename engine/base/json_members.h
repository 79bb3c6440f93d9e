// Which members an object may have. One that is misspelt or repeated would change a result in silence.
#pragma once

#include "base/json.h"

// A list of these ends with {0}. An empty list allows any name, once.
typedef struct JsonMember {
    const char *name;
    const char *mistaken_as;          // other names that people give it, between spaces; or NULL
    const struct JsonMember *members; // of the object that it holds, or of each in its array; or NULL
} JsonMember;

extern const JsonMember JSON_ANY_MEMBERS[];

// Fails, with the nearest right name, on a member that is unknown or repeated, at any depth.
// Remarks such as "comment" and "_why" are allowed everywhere.
void json_check_members(Arena *arena, const char *where, const cJSON *object, const JsonMember *members);
// Takes out what that refuses, from a tree that json_parse made. True if there was any.
bool json_drop_stray_members(Arena *arena, cJSON *object, const JsonMember *members);
