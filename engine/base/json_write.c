// Nodes are cJSON's own type, but taken from the arena: cJSON's allocator hooks are global state.
#include "base/failure.h"
#include "base/json.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>

static cJSON *add_node(Json parent, const char *key, int type) {
    cJSON *node = NEW(parent.arena, cJSON);
    node->type = type;
    if (key)
        node->string = arena_string(parent.arena, text_as_utf8(parent.arena, key));
    cJSON_AddItemToArray(parent.node, node);
    return node;
}

Json json_new_object(Arena *arena) {
    cJSON *node = NEW(arena, cJSON);
    node->type = cJSON_Object;
    return (Json){arena, node};
}

Json json_add_object(Json parent, const char *key) {
    return (Json){parent.arena, add_node(parent, key, cJSON_Object)};
}

Json json_add_array(Json parent, const char *key) {
    return (Json){parent.arena, add_node(parent, key, cJSON_Array)};
}

Json json_object_member(Json parent, const char *key) {
    cJSON *member = cJSON_GetObjectItemCaseSensitive(parent.node, key);
    return member ? (Json){parent.arena, member} : json_add_object(parent, key);
}

void json_add_string(Json parent, const char *key, const char *string) {
    if (!string)
        return;
    char *copy = arena_string(parent.arena, text_as_utf8(parent.arena, string));
    add_node(parent, key, cJSON_String)->valuestring = copy;
}

void json_add_strings(Json parent, const char *key, Strings strings) {
    Json list = json_add_array(parent, key);
    LIST_EACH (string, strings)
        json_add_string(list, NULL, *string);
}

void json_add_number(Json parent, const char *key, double number) {
    if (isfinite(number))
        cJSON_SetNumberHelper(add_node(parent, key, cJSON_Number), number + 0.0); // the sum is never -0
    else
        json_add_null(parent, key);
}

void json_add_rounded(Json parent, const char *key, double number, int decimals) {
    double scale = 1;
    while (decimals-- > 0)
        scale *= 10;
    json_add_number(parent, key, round(number * scale) / scale);
}

void json_add_integer(Json parent, const char *key, int64_t number) {
    const int64_t printed_exactly = 1000000000000000; // by cJSON
    if (number > -printed_exactly && number < printed_exactly)
        json_add_number(parent, key, (double)number);
    else
        json_add_raw(parent, key, format_string(parent.arena, "%" PRId64, number));
}

void json_add_hex(Json parent, const char *key, uint64_t number) {
    json_add_string(parent, key, format_string(parent.arena, "0x%" PRIx64, number));
}

void json_add_bool(Json parent, const char *key, bool truth) {
    add_node(parent, key, truth ? cJSON_True : cJSON_False);
}

void json_add_null(Json parent, const char *key) {
    add_node(parent, key, cJSON_NULL);
}

void json_add_raw(Json parent, const char *key, const char *json) {
    char *copy = arena_string(parent.arena, json);
    add_node(parent, key, cJSON_Raw)->valuestring = copy;
}

void json_add_copy(Json parent, const char *key, const cJSON *item) {
    if (!item)
        return;
    cJSON *copy = json_parse(parent.arena, "JSON", json_print(parent.arena, item, false));
    // A node of our own stands for the copy's root, which cJSON will free as a tree apart.
    cJSON *node = add_node(parent, key, copy->type);
    node->child = copy->child;
    node->valuestring = copy->valuestring;
    node->valuedouble = copy->valuedouble;
    node->valueint = copy->valueint;
}

char *json_print(Arena *arena, const cJSON *item, bool indented) {
    void **text = arena_on_free(arena, cJSON_free);
    *text = cJSON_PrintBuffered(item, 1024, indented);
    if (!*text)
        fail_for_memory(arena);
    return *text;
}
