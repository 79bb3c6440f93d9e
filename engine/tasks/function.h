// A PyPTO function: operations that read and write tiles. A leaf is one that a single core runs.
#pragma once

#include "base/map.h"
#include "tasks/dag.h"
#include "tasks/tile_cost.h"

// The first five have an allocator each, in the order of TilePipe.
typedef enum {
    MEMORY_UB,
    MEMORY_L1,
    MEMORY_L0A,
    MEMORY_L0B,
    MEMORY_L0C,
    MEMORY_OTHER_LOCAL,
    MEMORY_GLOBAL
} TileMemory;

typedef struct {
    uint64_t id;
    TileShape shape;
    const TileType *type; // or NULL
    TileMemory memory;
} Tile;

typedef struct {
    uint64_t id;
    const char *opcode;
    const char *label; // the author's, or NULL
    const char *place; // "file:line", or NULL
    Indexes operands;  // in the function's tiles, inputs first
    uint32_t input_count;
} TileOp;

typedef struct {
    const char *name;
    uint64_t hash;
    bool is_leaf;
    LIST(Tile) tiles;
    LIST(TileOp) ops; // without those that the simulator drops
    uint32_t dropped_ops;
} TileFunction;

// From each tile to operations, in listed order.
typedef struct {
    Dag writers, readers;
} TileUsers;

TileUsers tile_users(Arena *arena, const TileFunction *function);

// Allocation, synchronisation and the like, which the vendor's simulator leaves out.
bool tile_opcode_is_dropped(const char *opcode);
// From a dump's number, or a name with or without "MEM_". What is not known counts as global.
TileMemory tile_memory_from_json(const cJSON *memory);
// From a dump's number or a name. NULL if there is none.
const TileType *tile_type_from_json(const cJSON *type);
// "FP32 [64, 128] in UB"
const char *tile_text(Arena *arena, const Tile *tile);

// From the plain form: {"tiles": [{id, shape, dtype, mem}], "ops": [{id, op, in, out}]}.
TileFunction tile_function_from_json(Arena *arena, const char *where, const cJSON *json);
