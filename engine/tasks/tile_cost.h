// The cycles of one tile operation, exactly as PyPTO's fast cost model gives them, its bugs included.
#pragma once

#include "base/json.h"
#include "base/list.h"
#include "tasks/tile_tables.h"

// A dimension of 0 or less is dynamic.
typedef LIST(int32_t) TileShape;
typedef LIST(TileShape) TileShapes;

// The smallest plane (last two dimensions) and batch (the others) over all operands, inputs first.
typedef struct {
    int32_t plane, batch;
    int64_t largest_elements;
    uint32_t operands;
    bool first_is_empty, has_flat_operand, has_dynamic_dimension;
} OperandSizes;

// What makes a result differ from what the hardware would plausibly take.
typedef enum {
    QUIRK_WRAPS,
    QUIRK_FLAT_OPERAND,
    QUIRK_MAXIMUM_SLOPE,
    QUIRK_SUB_SLOPE,
    QUIRK_NO_LOAD_LATENCY,
    QUIRK_SMALLEST_OPERAND,
    QUIRK_DYNAMIC_DIMENSION,
    QUIRK_HALVED,
    QUIRK_ROUNDS_DOWN,
    QUIRK_MISSING_LATENCY,
    QUIRK_WRONG_ARCH,
    QUIRK_COUNT
} Quirk;

typedef struct {
    const char *refusal; // the vendor's: "shape", "dtype" or NULL
    int32_t cycles;
    bool is_fitted;
    uint32_t quirks; // one bit for each Quirk
} TileCost;

// Fails on a size past 32 bits, and on too many.
void tile_shape_add(Arena *arena, const char *where, TileShape *shape, int64_t size);
TileShape tile_shape_from_json(Arena *arena, const char *where, const cJSON *dimensions);
// "64x128; 64x1", "64x128, 64x1" or "[64, 128], [64, 1]". Fails on what could be read in two ways.
TileShapes tile_shapes_from_text(Arena *arena, const char *where, const char *text);
// "[64, 128]"
const char *tile_shape_text(Arena *arena, TileShape shape);

OperandSizes operand_sizes_new(void);
void operand_sizes_add(OperandSizes *sizes, TileShape shape);

// `Simulate` and `SimulateForPass`. `type` is the first operand's, or NULL if the vendor has no such type.
TileCost tile_cost_generic(const char *opcode, const TileType *type, OperandSizes sizes);
// `PostSimulate` and `PostSimulateForPass`: the opcode's fit, or without one the generic formula.
TileCost tile_cost(TileArch arch, const char *opcode, const TileType *type, OperandSizes sizes);
// `GetCyclesForPass`. `platform` is the device_platform setting, or "" if that is missing.
TileCost tile_cost_on_platform(const char *platform, const char *opcode, const TileType *type,
                               OperandSizes sizes);

// A sentence if PyPTO does not know the name, which it costs all the same. Otherwise NULL.
const char *tile_opcode_warning(Arena *arena, const char *opcode);
const char *tile_platform_warning(Arena *arena, const char *platform);

// The name used in JSON, and a sentence for people.
const char *quirk_name(Quirk quirk);
const char *quirk_text(Arena *arena, Quirk quirk);
