#include "base/json_members.h"

#include "base/failure.h"
#include "base/map.h"
#include "base/text.h"

#include <string.h>

const JsonMember JSON_ANY_MEMBERS[] = {{0}};

typedef struct {
    const char *where;
    cJSON *object;
    const JsonMember *members;
} Pending;

typedef struct {
    Arena *arena;
    bool drops, has_dropped;
    LIST(Pending) pending;
} Walk;

static bool is_among(const char *key, const char *words) {
    for (size_t length; words && *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (strlen(key) == length && starts_with_word(words, key))
            return true;
    }
    return false;
}

static bool is_remark(const char *key) {
    return (*key && strchr("_$#/", *key)) || is_among(key, "comment comments description note notes title");
}

static const JsonMember *find_member(const JsonMember *members, const char *key) {
    while (members->name && !same_word(members->name, key))
        members++;
    return members->name ? members : NULL;
}

static const char *nearest_name(const JsonMember *members, const char *key) {
    for (const JsonMember *member = members; member->name; member++)
        if (is_among(key, member->mistaken_as))
            return member->name;
    for (const JsonMember *member = members; member->name; member++)
        if (is_slip_for(key, member->name))
            return member->name;
    return NULL;
}

static _Noreturn void fail_on_unknown(Arena *arena, Pending holder, const char *key) {
    const char *nearest = nearest_name(holder.members, key);
    if (nearest)
        fail(arena, "%s has no member \"%.80s\"; did you mean \"%s\"?", holder.where, key, nearest);
    Text names = text_new(arena);
    for (const JsonMember *member = holder.members; member->name; member++)
        text_printf(&names, "%s%s", names.count ? ", " : "", member->name);
    fail(arena, "%s has no member \"%.80s\"; it may have %s", holder.where, key, text_string(&names));
}

static void look_inside(Walk *walk, const char *where, cJSON *value, const JsonMember *member) {
    where = format_string(walk->arena, "%s: %s", where, member->name);
    if (!cJSON_IsArray(value)) {
        LIST_ADD(walk->arena, walk->pending, (Pending){where, value, member->members});
        return;
    }
    unsigned index = 0;
    for (cJSON *item = value->child; item; item = item->next)
        LIST_ADD(walk->arena, walk->pending,
                 (Pending){format_string(walk->arena, "%s[%u]", where, index++), item, member->members});
}

static void drop(Walk *walk, cJSON *object, cJSON *value) {
    cJSON_Delete(cJSON_DetachItemViaPointer(object, value));
    walk->has_dropped = true;
}

// Of two with one name, a reader by name takes the first, and one that takes them in turn keeps the last.
static void check_object(Walk *walk, Pending holder) {
    bool allows_any = !holder.members->name;
    Names seen = {0};
    LIST(cJSON *) kept = {0};
    for (cJSON *value = holder.object->child, *next; value; value = next) {
        next = value->next;
        const JsonMember *member = find_member(holder.members, value->string);
        if (!member && !allows_any) {
            if (is_remark(value->string))
                continue;
            if (!walk->drops)
                fail_on_unknown(walk->arena, holder, value->string);
            drop(walk, holder.object, value);
            continue;
        }
        uint32_t index = names_add(walk->arena, &seen, member ? member->name : value->string);
        if (index == kept.count) {
            LIST_ADD(walk->arena, kept, value);
            if (member && member->members)
                look_inside(walk, holder.where, value, member);
        } else if (!walk->drops) {
            fail(walk->arena, "%s has \"%.80s\" twice; keep the one that you mean", holder.where,
                 value->string);
        } else if (allows_any) {
            drop(walk, holder.object, LIST_AT(kept, index));
            LIST_AT(kept, index) = value;
        } else {
            drop(walk, holder.object, value);
        }
    }
}

static bool walk_members(Arena *arena, Pending root, bool drops) {
    Walk walk = {arena_new(arena), drops};
    LIST_ADD(walk.arena, walk.pending, root);
    for (size_t i = 0; i < walk.pending.count; i++)
        if (cJSON_IsObject(walk.pending.items[i].object))
            check_object(&walk, walk.pending.items[i]);
    arena_free(walk.arena);
    return walk.has_dropped;
}

void json_check_members(Arena *arena, const char *where, const cJSON *object, const JsonMember *members) {
    walk_members(arena, (Pending){where, (cJSON *)object, members}, false);
}

bool json_drop_stray_members(Arena *arena, cJSON *object, const JsonMember *members) {
    return walk_members(arena, (Pending){"", object, members}, true);
}
