#include "base/failure.h"
#include "base/i18n.h"
#include "base/json_members.h"
#include "base/text.h"
#include "tiling/memory.h"
#include "tiling/plan.h"

#include <ctype.h>
#include <string.h>

const char *const SCRATCH_SIZE_NAMES[SCRATCH_SIZE_COUNT] = {"min", "max", "tilelang"};

static const cJSON *read_list(Arena *arena, const char *where, const cJSON *json, const char *key, int most) {
    const cJSON *list = json_array_or_null(arena, where, json, key);
    if (cJSON_GetArraySize(list) > most)
        fail_as(arena, FAILURE_LIMIT, "%s: \"%s\" has more than the limit of %d entries", where, key, most);
    return list;
}

static const char *read_name(Arena *arena, const char *where, const cJSON *json) {
    const char *name = json_required_string(arena, where, json, "name");
    if (strlen(name) > LIMIT_PLAN_NAME)
        fail_as(arena, FAILURE_LIMIT, "%s: a name is longer than the limit of %d bytes", where,
                LIMIT_PLAN_NAME);
    return name;
}

static const JsonMember VARIABLE_MEMBERS[] = {{"name"}, {"value"}, {"step"}, {"most", "max"}, {0}};
static const JsonMember BUFFER_MEMBERS[] = {{"name"},   {"shape"},  {"type", "dtype"}, {"depth"},
                                            {"memory"}, {"shares"}, {"pad_rows"},      {0}};
static const JsonMember CALL_MEMBERS[] = {{"call"}, {"scratch"}, {"shares"}, {0}};
static const JsonMember PLAN_MEMBERS[] = {{"chip"},
                                          {"variables", NULL, VARIABLE_MEMBERS},
                                          {"buffers", NULL, BUFFER_MEMBERS},
                                          {"calls", NULL, CALL_MEMBERS},
                                          {"api_reserve"},
                                          {0}};

static void read_variable(Arena *arena, const char *where, const cJSON *json, Plan *plan) {
    const char *name = read_name(arena, where, json);
    if (!*name || isdigit((unsigned char)*name) || name[word_length(name)] || same_word(name, "x"))
        fail(arena,
             "%s: \"%s\" cannot name a variable: use letters, digits and _, as in M or tile_n, but not x "
             "alone",
             where, name);
    LIST_EACH (other, plan->variables)
        if (strcmp(other->name, name) == 0)
            fail(arena, "%s: two variables are named \"%s\"", where, name);
    where = format_string(arena, "%s: %s", where, name);
    if (!json_get(json, "value"))
        fail(arena, "%s: \"%s\" is missing", where, "value");
    LIST_ADD(arena, plan->variables,
             (PlanVariable){name, json_positive_or(arena, where, json, "value", 1, LIMIT_TILE),
                            json_positive_or(arena, where, json, "step", 0, LIMIT_TILE),
                            json_positive_or(arena, where, json, "most", LIMIT_TILE, LIMIT_TILE)});
}

static uint32_t buffer_named(const Plan *plan, const char *name) {
    LIST_EACH (buffer, plan->buffers)
        if (strcmp(buffer->name, name) == 0)
            return (uint32_t)(buffer - plan->buffers.items);
    return NONE;
}

static uint32_t read_host(Arena *arena, const char *where, const char *name, const Plan *plan, Space space) {
    if (!*name)
        return NONE;
    uint32_t host = buffer_named(plan, name);
    if (host == NONE || plan->buffers.items[host].space != space)
        fail(arena, "%s: it cannot share with \"%.80s\", which is no earlier buffer of the same memory",
             where, name);
    return plan->buffers.items[host].shares == NONE ? host : plan->buffers.items[host].shares;
}

static void read_buffer(Arena *arena, const char *where, const cJSON *json, Plan *plan) {
    PlanBuffer buffer = {read_name(arena, where, json)};
    if (buffer_named(plan, buffer.name) != NONE)
        fail(arena, "%s: two buffers are named \"%s\"", where, buffer.name);
    where = buffer.where = format_string(arena, "%s: %s", where, buffer.name);
    if (!json_get(json, "shape"))
        fail(arena, "%s: \"%s\" is missing", where, "shape");
    buffer.shape = member_as_text(arena, json_get(json, "shape"));
    buffer.type = type_require(arena, where, json_string_or(arena, where, json, "type", "half"));
    const char *memory = json_string_or(arena, where, json, "memory", "UB");
    buffer.space = memory_find(memory);
    if (buffer.space == SPACE_NONE)
        fail(arena, "%s: no memory is named \"%.80s\"; there are UB, L1, L0A, L0B and L0C", where, memory);
    buffer.depth = json_positive_or(arena, where, json, "depth", 1, LIMIT_PLAN_DEPTH);
    buffer.shares =
        read_host(arena, where, json_string_or(arena, where, json, "shares", ""), plan, buffer.space);
    buffer.pads_rows = json_bool_or(arena, where, json, "pad_rows", false);
    LIST_ADD(arena, plan->buffers, buffer);
}

static ScratchSize read_scratch_size(Arena *arena, const char *where, const cJSON *json) {
    const char *name = json_string_or(arena, where, json, "scratch", SCRATCH_SIZE_NAMES[SIZE_MIN]);
    for (ScratchSize size = 0; size < SCRATCH_SIZE_COUNT; size++)
        if (same_word(SCRATCH_SIZE_NAMES[size], name))
            return size;
    fail(arena, "%s: scratch must be min, max or tilelang, not \"%.80s\"", where, name);
}

// Its words may end with "shares=NAME", in place of the member.
static PlanCall read_call(Arena *arena, const char *where, const cJSON *json, const Plan *plan) {
    static const char SHARES[] = " shares=";

    const char *words =
        cJSON_IsString(json) ? json->valuestring : json_required_string(arena, where, json, "call");
    const char *host = json_string_or(arena, where, json, "shares", ""), *ending = word_in(words, SHARES);
    if (ending && !*host) {
        host = ending + strlen(SHARES);
        words = arena_substring(arena, words, (size_t)(ending - words));
    }
    return (PlanCall){
        words, read_scratch_size(arena, where, json),
        read_host(arena, say(arena, "%s: call %zu", where, plan->calls.count + 1), host, plan, SPACE_UB)};
}

void plan_check_members(Arena *arena, const char *where, const cJSON *json) {
    if (!cJSON_IsObject(json))
        fail(arena, "%s: a plan must be a JSON object", where);
    json_check_members(arena, where, json, PLAN_MEMBERS);
}

Plan *plan_from_json(Arena *arena, const char *where, const cJSON *json) {
    plan_check_members(arena, where, json);
    Plan *plan = NEW(arena, Plan);
    plan->where = where;
    plan->chip = tiling_chip(arena, where, json_string_or(arena, where, json, "chip", NULL));
    JSON_EACH (variable, read_list(arena, where, json, "variables", LIMIT_PLAN_VARIABLES))
        read_variable(arena, where, variable, plan);
    JSON_EACH (buffer, read_list(arena, where, json, "buffers", LIMIT_PLAN_BUFFERS))
        read_buffer(arena, where, buffer, plan);
    JSON_EACH (call, read_list(arena, where, json, "calls", LIMIT_PLAN_CALLS))
        LIST_ADD(arena, plan->calls, read_call(arena, where, call, plan));
    if (json_get(json, "api_reserve"))
        plan->api_reserve =
            json_bool_or(arena, where, json, "api_reserve", true) ? RESERVE_ALWAYS : RESERVE_NEVER;
    return plan;
}
