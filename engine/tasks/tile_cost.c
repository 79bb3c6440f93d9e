// The vendor computes in signed 32 bits and lets them wrap. Here that is done in unsigned arithmetic.
#include "tasks/tile_cost.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "chip/chip.h"
#include "chip/units.h"

#include <string.h>

enum {
    DYNAMIC_DIMENSION = 256,
    CYCLES_PER_REPEAT = 2,
    CYCLES_PER_MICROSECOND = 2000,
    LOAD_CYCLES = 1400,
    STORE_CYCLES = 300,
    MAX_DIMENSIONS = 32,
};

static const struct {
    const char *name, *words;
} QUIRKS[QUIRK_COUNT] = {
    [QUIRK_WRAPS] = {"wraps", N_("The vendor's 32-bit arithmetic overflows, so the result means nothing.")},
    [QUIRK_FLAT_OPERAND] =
        {"flat-operand",
         N_("An operand with one dimension counts as one element, so the result is too low.")},
    [QUIRK_MAXIMUM_SLOPE] = {"maximum-slope", N_("The A2A3 slope of MAXIMUM is over 100 times that of "
                                                 "ADD, so the result is probably far too high.")},
    [QUIRK_SUB_SLOPE] =
        {"sub-slope",
         N_("The A5 slope of SUB is over 5 times that of ADD, so the result is probably too high.")},
    [QUIRK_NO_LOAD_LATENCY] = {"no-load-latency", N_("Only the names COPY_IN and COPY_OUT pay the latency "
                                                     "of global memory, so the result is too low.")},
    [QUIRK_SMALLEST_OPERAND] = {"smallest-operand",
                                N_("The smallest operand sets the cost, so a reduction, broadcast or "
                                   "matrix product is charged too little.")},
    [QUIRK_DYNAMIC_DIMENSION] = {"dynamic-dimension",
                                 N_("A dynamic dimension counts as 256, whatever its real size.")},
    [QUIRK_HALVED] = {"halved",
                      N_("This operation is charged half in this type, as much as in a 16-bit type.")},
    [QUIRK_ROUNDS_DOWN] = {"rounds-down",
                           N_("Repeats of 256 bytes are rounded down, so the last part is free.")},
    [QUIRK_MISSING_LATENCY] =
        {"missing-latency",
         N_("The vendor's table lacks UB_ADD in FP16, which gets a latency of 10 in place of 6.")},
    [QUIRK_WRONG_ARCH] = {"wrong-architecture",
                          N_("Every Ascend 950 but ASCEND_950PR_9579 is costed as A2A3.")},
};

const char *quirk_name(Quirk quirk) {
    return QUIRKS[quirk].name;
}

const char *quirk_text(Arena *arena, Quirk quirk) {
    return translate(arena, QUIRKS[quirk].words);
}

void tile_shape_add(Arena *arena, const char *where, TileShape *shape, int64_t size) {
    if (size != (int32_t)size)
        fail(arena, "%s: each dimension of a shape must be a whole number that fits 32 bits", where);
    if (shape->count == MAX_DIMENSIONS)
        fail_as(arena, FAILURE_LIMIT, "%s: a shape has more than the limit of %d dimensions", where,
                MAX_DIMENSIONS);
    LIST_ADD(arena, *shape, (int32_t)size);
}

TileShape tile_shape_from_json(Arena *arena, const char *where, const cJSON *dimensions) {
    if (dimensions && !cJSON_IsArray(dimensions))
        fail(arena, "%s: a shape must be an array of whole numbers", where);
    TileShape shape = {0};
    JSON_EACH (dimension, dimensions) {
        uint64_t value;
        tile_shape_add(arena, where, &shape, json_integer(dimension, &value) ? (int64_t)value : INT64_MAX);
    }
    return shape;
}

const char *tile_shape_text(Arena *arena, TileShape shape) {
    Text text = text_new(arena);
    text_add_char(&text, '[');
    for (size_t i = 0; i < shape.count; i++)
        text_printf(&text, "%s%d", i ? ", " : "", shape.items[i]);
    text_add_char(&text, ']');
    return text_string(&text);
}

static int32_t wrapped_product(int32_t a, int32_t b) {
    return (int32_t)((uint32_t)a * (uint32_t)b);
}

OperandSizes operand_sizes_new(void) {
    return (OperandSizes){.plane = INT32_MAX, .batch = INT32_MAX};
}

void operand_sizes_add(OperandSizes *sizes, TileShape shape) {
    int32_t plane = 1, batch = 1;
    int64_t elements = 1;
    for (size_t i = 0; i < shape.count; i++) {
        int32_t dimension = shape.items[i] > 0 ? shape.items[i] : DYNAMIC_DIMENSION;
        sizes->has_dynamic_dimension |= shape.items[i] <= 0;
        elements = MIN(elements * dimension, (int64_t)UINT32_MAX);
        if (i + 2 < shape.count)
            batch = wrapped_product(batch, dimension);
        else if (shape.count >= 2)
            plane = wrapped_product(plane, dimension);
    }
    sizes->first_is_empty |= sizes->operands++ == 0 && shape.count == 0;
    sizes->has_flat_operand |= shape.count == 1 && elements > 1;
    sizes->largest_elements = MAX(sizes->largest_elements, elements);
    sizes->plane = MIN(sizes->plane, plane);
    sizes->batch = MIN(sizes->batch, batch);
}

static bool is(const char *name, const char *other) {
    return *name == *other && strcmp(name, other) == 0;
}

static uint32_t flag(Quirk quirk, bool applies) {
    return (uint32_t)applies << quirk;
}

// A transfer's global operand has the shape of the whole tensor, so there the smallest is the right one.
static uint32_t size_quirks(const char *opcode, OperandSizes sizes) {
    TilePipe pipe = tile_opcode_pipe(opcode);
    bool computes = (pipe == TILE_PIPE_VECTOR_ALU || pipe == TILE_PIPE_CUBE) && !strstr(opcode, "MOVE");
    int64_t charged = (int64_t)sizes.plane * sizes.batch;
    return flag(QUIRK_WRAPS, sizes.plane <= 0 || sizes.batch <= 0 || !sizes.operands) |
           flag(QUIRK_FLAT_OPERAND, sizes.has_flat_operand) |
           flag(QUIRK_DYNAMIC_DIMENSION, sizes.has_dynamic_dimension) |
           flag(QUIRK_SMALLEST_OPERAND,
                computes && !sizes.has_flat_operand && charged <= sizes.largest_elements / 4);
}

TileCost tile_cost_generic(const char *opcode, const TileType *type, OperandSizes sizes) {
    if (!sizes.operands || sizes.first_is_empty)
        return (TileCost){.refusal = "shape"};
    if (!type)
        return (TileCost){.refusal = "dtype"};
    int64_t bytes = wrapped_product(wrapped_product(sizes.plane, sizes.batch), (int32_t)type->bytes);
    int64_t repeats = (bytes - REPEAT_BYTES) / REPEAT_BYTES + 1;
    bool loses_a_tenth = bytes > REPEAT_BYTES && bytes % REPEAT_BYTES * 10 > bytes;
    return (TileCost){.cycles = (int32_t)(tile_latency(opcode, type) + CYCLES_PER_REPEAT * repeats - 1),
                      .quirks =
                          size_quirks(opcode, sizes) |
                          flag(QUIRK_WRAPS, (double)sizes.plane * sizes.batch * type->bytes > INT32_MAX) |
                          flag(QUIRK_ROUNDS_DOWN, loses_a_tenth) |
                          flag(QUIRK_MISSING_LATENCY, is(opcode, "UB_ADD") && is(type->name, "FP16"))};
}

static bool is_halved(const char *opcode, const TileType *type) {
    if (is(type->name, "INT32"))
        return is(opcode, "MUL") || is(opcode, "MULS");
    return is(type->name, "FP32") &&
           (is(opcode, "DIV") || is(opcode, "EXP") || is(opcode, "LN") || is(opcode, "SQRT"));
}

TileCost tile_cost(TileArch arch, const char *opcode, const TileType *type, OperandSizes sizes) {
    const TileFit *fit = tile_fit(arch, opcode);
    if (!fit)
        return tile_cost_generic(opcode, type, sizes);
    if (!type)
        return (TileCost){.refusal = "dtype"};
    bool halved = is_halved(opcode, type);
    // These two products must round to float; all that follows is double.
    float scaled = fit->slope * (float)((uint64_t)MAX(sizes.plane, 0) * type->bytes) * (halved ? 1.0F : 2.0F);
    uint64_t per_plane = (uint64_t)(((double)scaled * 1e-6 + fit->intercept) * CYCLES_PER_MICROSECOND) + 1;
    uint32_t extra = is(opcode, "COPY_IN") ? LOAD_CYCLES : is(opcode, "COPY_OUT") ? STORE_CYCLES : 0;
    bool is_copy = ends_with_word(opcode, "_COPY_IN") || ends_with_word(opcode, "_COPY_OUT");
    return (TileCost){.cycles = (int32_t)((uint32_t)sizes.batch * (uint32_t)per_plane + extra),
                      .is_fitted = true,
                      .quirks =
                          size_quirks(opcode, sizes) |
                          flag(QUIRK_WRAPS, (double)sizes.batch * (double)per_plane + extra > INT32_MAX) |
                          flag(QUIRK_HALVED, halved) | flag(QUIRK_NO_LOAD_LATENCY, is_copy) |
                          flag(QUIRK_MAXIMUM_SLOPE, arch == ARCH_A2A3 && is(opcode, "MAXIMUM")) |
                          flag(QUIRK_SUB_SLOPE, arch == ARCH_A5 && is(opcode, "SUB"))};
}

TileCost tile_cost_on_platform(const char *platform, const char *opcode, const TileType *type,
                               OperandSizes sizes) {
    bool selects_a5 = !*platform || is(platform, "ASCEND_950PR_9579");
    TileCost cost = tile_cost(selects_a5 ? ARCH_A5 : ARCH_A2A3, opcode, type, sizes);
    cost.quirks |= flag(QUIRK_WRONG_ARCH, !selects_a5 && strstr(platform, "950"));
    return cost;
}

const char *tile_opcode_warning(Arena *arena, const char *opcode) {
    if (tile_opcode_is_listed(opcode))
        return NULL;
    const char *meant = NULL;
    for (const TileOpcode *known = TILE_OPCODES; known < TILE_OPCODES + TILE_OPCODE_COUNT; known++)
        if (same_word(opcode, known->name) || (!meant && is_slip_for(opcode, known->name)))
            meant = known->name;
    const char *warning =
        say(arena, "PyPTO's cost model does not list the opcode \"%.80s\", and gives it the default cost.",
            opcode);
    return meant ? say(arena, "%s Did you mean %s?", warning, meant) : warning;
}

const char *tile_platform_warning(Arena *arena, const char *platform) {
    static const char BRAND[] = "ASCEND_";
    const Chip *chip = chip_find(platform + (starts_with_word(platform, BRAND) ? strlen(BRAND) : 0));
    if (!*platform || (chip && (chip->family == FAMILY_A2 || chip->family == FAMILY_A5)))
        return NULL;
    return say(arena,
               "\"%.80s\" is no known 910B, 910_93 or 950, such as ASCEND_910B2 or ASCEND_950PR_9579. PyPTO "
               "costs it as A2A3 all the same.",
               platform);
}
