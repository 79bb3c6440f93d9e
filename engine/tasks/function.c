#include "tasks/function.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

TileUsers tile_users(Arena *arena, const TileFunction *function) {
    DagLinks writes = {0}, reads = {0};
    for (uint32_t index = 0; index < function->ops.count; index++) {
        const TileOp *op = &function->ops.items[index];
        for (uint32_t i = 0; i < op->operands.count; i++) {
            DagLinks *links = i < op->input_count ? &reads : &writes;
            LIST_ADD(arena, *links, (DagLink){op->operands.items[i], index});
        }
    }
    uint32_t tiles = (uint32_t)function->tiles.count;
    return (TileUsers){dag_from_links(arena, tiles, writes), dag_from_links(arena, tiles, reads)};
}

bool tile_opcode_is_dropped(const char *opcode) {
    return strcmp(opcode, "NOP") == 0 || strstr(opcode, "ALLOC") || strstr(opcode, "PHASE") ||
           strstr(opcode, "SYNC") || strstr(opcode, "BAR");
}

static const struct {
    const char *name;
    uint64_t number;
    TileMemory memory;
} MEMORIES[] = {
    {"UB", 0, MEMORY_UB},
    {"L1", 1, MEMORY_L1},
    {"L0A", 2, MEMORY_L0A},
    {"L0B", 3, MEMORY_L0B},
    {"L0C", 4, MEMORY_L0C},
    {"FIX", 5, MEMORY_OTHER_LOCAL},
    {"BT", 12, MEMORY_OTHER_LOCAL},
    {"L0AMX", 21, MEMORY_OTHER_LOCAL},
    {"L0BMX", 22, MEMORY_OTHER_LOCAL},
};

TileMemory tile_memory_from_json(const cJSON *memory) {
    uint64_t number;
    if (!json_integer(memory, &number))
        number = UINT64_MAX;
    const char *name = cJSON_IsString(memory) ? memory->valuestring : "";
    if (starts_with_word(name, "MEM_"))
        name += strlen("MEM_");
    for (size_t i = 0; i < COUNT_OF(MEMORIES); i++)
        if (MEMORIES[i].number == number || same_word(MEMORIES[i].name, name))
            return MEMORIES[i].memory;
    return MEMORY_GLOBAL;
}

const TileType *tile_type_from_json(const cJSON *type) {
    uint64_t number;
    if (json_integer(type, &number))
        return number < TILE_TYPE_COUNT ? &TILE_TYPES[number] : NULL;
    return cJSON_IsString(type) ? tile_type_named(type->valuestring) : NULL;
}

const char *tile_text(Arena *arena, const Tile *tile) {
    const char *type = tile->type ? tile->type->name : "?", *shape = tile_shape_text(arena, tile->shape);
    if (tile->memory == MEMORY_OTHER_LOCAL)
        return format_string(arena, "%s %s", type, shape);
    return say(arena, "%s %s in %s", type, shape,
               tile->memory == MEMORY_GLOBAL ? "GM" : MEMORIES[tile->memory].name);
}

static void add_operands(Arena *arena, const char *where, const Map *tiles, const cJSON *ids, TileOp *op) {
    JSON_EACH (item, ids) {
        uint64_t id;
        if (!json_integer(item, &id) || map_get(tiles, id) == NONE)
            fail(arena, "%s: operation %" PRIu64 " uses a tile that is not listed", where, op->id);
        LIST_ADD(arena, op->operands, map_get(tiles, id));
    }
}

TileFunction tile_function_from_json(Arena *arena, const char *where, const cJSON *json) {
    if (!json_get(json, "ops"))
        fail(arena, "%s: \"%s\" is missing", where, "ops");
    TileFunction function = {.name = where, .is_leaf = true};
    Map tiles = {0};
    JSON_EACH (item, json_array_or_null(arena, where, json, "tiles")) {
        Tile tile = {json_count_or(arena, where, item, "id", function.tiles.count, UINT64_MAX),
                     tile_shape_from_json(arena, where, json_get(item, "shape")),
                     tile_type_from_json(json_get(item, "dtype")),
                     tile_memory_from_json(json_get(item, "mem"))};
        map_put(arena, &tiles, tile.id, (uint32_t)function.tiles.count);
        LIST_ADD(arena, function.tiles, tile);
    }
    JSON_EACH (item, json_array_or_null(arena, where, json, "ops")) {
        TileOp op = {.id = json_count_or(arena, where, item, "id", function.ops.count, UINT64_MAX),
                     .opcode = arena_string(arena, json_required_string(arena, where, item, "op"))};
        if (tile_opcode_is_dropped(op.opcode)) {
            function.dropped_ops++;
            continue;
        }
        add_operands(arena, where, &tiles, json_array_or_null(arena, where, item, "in"), &op);
        op.input_count = (uint32_t)op.operands.count;
        add_operands(arena, where, &tiles, json_array_or_null(arena, where, item, "out"), &op);
        LIST_ADD(arena, function.ops, op);
    }
    return function;
}
