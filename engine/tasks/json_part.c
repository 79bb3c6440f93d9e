#include "tasks/json_part.h"

#include "base/json_text.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 256,
    CHARACTERS_PER_NODE = 32,
    MOST_DEPTH = 32,
    MOST_EXACT_DIGITS = 15, // as in json_parse
    LONGEST_NUMBER = 40,
};

// Each function below returns where it stopped reading, or NULL if it gives up.
typedef struct {
    cJSON *node, *nodes_end;
    char *character, *characters_end;
} Room;

static inline bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static char unescaped(char letter) {
    switch (letter) {
    case '"':
    case '\\':
    case '/': return letter;
    case 'n': return '\n';
    case 't': return '\t';
    default: return 0;
    }
}

static inline const char *read_string(Room *room, const char *at, char **string) {
    char *next = *string = room->character, *end = room->characters_end;
    for (at++; next < end; at++) {
        char character = *at;
        if (character == '"') {
            *next = 0;
            room->character = next + 1;
            return at + 1;
        }
        if (character == '\\')
            character = unescaped(*++at);
        if (!character)
            return NULL;
        *next++ = character;
    }
    room->character = end;
    return NULL;
}

static const char *read_long_integer(Room *room, const char *at, const char *end, cJSON *node) {
    node->type = cJSON_String;
    node->valuestring = room->character;
    if (end - at >= room->characters_end - room->character) {
        room->character = room->characters_end;
        return NULL;
    }
    while (at < end)
        *room->character++ = *at++;
    *room->character++ = 0;
    return end;
}

static const char *read_real(const char *at, cJSON *node) {
    char *end;
    node->valuedouble = strtod(at, &end);
    return end - at <= LONGEST_NUMBER ? end : NULL;
}

static inline const char *read_number(Room *room, const char *at, cJSON *node) {
    const char *digits = at + (*at == '-'), *end = digits;
    uint64_t value = 0;
    for (; is_digit(*end); end++)
        value = value * 10 + (uint64_t)(*end - '0');
    if (end == digits)
        return NULL;
    node->type = cJSON_Number;
    if (*end == '.' || *end == 'e' || *end == 'E')
        return read_real(at, node);
    if (end - digits > MOST_EXACT_DIGITS)
        return read_long_integer(room, at, end, node);
    node->valuedouble = *at == '-' ? -(double)(int64_t)value : (double)(int64_t)value;
    return end;
}

static const char *read_word(const char *at, const char *word, int type, cJSON *node) {
    node->type = type;
    while (*word && *at == *word) {
        at++;
        word++;
    }
    return *word ? NULL : at;
}

// An array or object is only opened.
static inline const char *read_value(Room *room, const char *at, cJSON *node) {
    switch (*at) {
    case '"': node->type = cJSON_String; return read_string(room, at, &node->valuestring);
    case '{': node->type = cJSON_Object; return at + 1;
    case '[': node->type = cJSON_Array; return at + 1;
    case 't': return read_word(at, "true", cJSON_True, node);
    case 'f': return read_word(at, "false", cJSON_False, node);
    case 'n': return read_word(at, "null", cJSON_NULL, node);
    default: return read_number(room, at, node);
    }
}

static inline const char *read_item(Room *room, const char *at, bool has_key, cJSON *node) {
    *node = (cJSON){0};
    if (has_key) {
        at = *at == '"' ? read_string(room, at, &node->string) : NULL;
        if (!at || *(at = json_after_space(at)) != ':')
            return NULL;
        at = json_after_space(at + 1);
    }
    return read_value(room, at, node);
}

static inline bool closes(const cJSON *container, char character) {
    return character == (container->type == cJSON_Object ? '}' : ']');
}

static const char *read_tree(Room *room, const char *at) {
    cJSON *open[MOST_DEPTH], *root, **link = &root;
    size_t depth = 0;
    while (room->node < room->nodes_end) {
        cJSON *node = *link = room->node++;
        at = read_item(room, at, depth && open[depth - 1]->type == cJSON_Object, node);
        if (!at || depth == MOST_DEPTH)
            return NULL;
        at = json_after_space(at);
        if (node->type == cJSON_Object || node->type == cJSON_Array) {
            open[depth++] = node;
            link = &node->child;
            if (!closes(node, *at))
                continue;
        }
        for (; depth && closes(open[depth - 1], *at); at = json_after_space(at + 1))
            node = open[--depth];
        if (!depth)
            return *at == ',' || *at == ']' || *at == '}' ? at : NULL;
        if (*at != ',')
            return NULL;
        at = json_after_space(at + 1);
        link = &node->next;
    }
    return NULL;
}

static void grow(PartBuilder *builder) {
    size_t old = builder->capacity, capacity = old ? 2 * old : FIRST_CAPACITY;
    builder->nodes =
        arena_resize(builder->arena, builder->nodes, old * sizeof(cJSON), capacity * sizeof(cJSON));
    builder->characters = arena_resize(builder->arena, builder->characters, old * CHARACTERS_PER_NODE,
                                       capacity * CHARACTERS_PER_NODE);
    builder->capacity = capacity;
}

const cJSON *part_build(PartBuilder *builder, const char **at) {
    if (!builder->capacity)
        grow(builder);
    for (;; grow(builder)) {
        Room room = {builder->nodes, builder->nodes + builder->capacity, builder->characters,
                     builder->characters + builder->capacity * CHARACTERS_PER_NODE};
        const char *end = read_tree(&room, *at);
        if (end) {
            *at = end;
            return builder->nodes;
        }
        if (room.node < room.nodes_end && room.character < room.characters_end)
            return NULL;
    }
}
