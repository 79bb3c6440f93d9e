// Vector work that makes each lane from the same lane of its sources. f16 is computed in f32, which has
// enough digits that rounding twice changes nothing, and 16-bit integers in 32 bits.
#include "values/functions.h"
#include "values/lanes.h"

#include <math.h>

// In the workbench.
enum { PACKED, LEFT, RIGHT, OLD, COMPUTED, NARROWED, PRODUCT };

typedef enum {
    NO_STEP,
    ADD,
    SUBTRACT,
    MULTIPLY,
    MAXIMUM,
    MINIMUM,
    ABSOLUTE,
    RECTIFY,
    // Of floats alone.
    DIVIDE,
    LEAK,
    ROOT,
    EXPONENTIAL,
    LOGARITHM,
    RECIPROCAL,
    INVERSE_ROOT,
    // Of integers alone.
    AND,
    OR,
    NOT,
    SHIFT_LEFT,
    SHIFT_RIGHT
} LaneStep;

// What is added to a product: the destination, or the second source, with the destination as the factor.
enum { ADDS_NOTHING, ADDS_OLD, ADDS_RIGHT };

static const struct Recipe {
    uint8_t step;
    bool rectifies;
    uint8_t adds;
} RECIPES[VECTOR_OPCODE_COUNT] = {
    [VECTOR_VADD] = {ADD},
    [VECTOR_VADDS] = {ADD},
    [VECTOR_VSUB] = {SUBTRACT},
    [VECTOR_VMUL] = {MULTIPLY},
    [VECTOR_VMULS] = {MULTIPLY},
    [VECTOR_VMULCONV] = {MULTIPLY},
    [VECTOR_VDIV] = {DIVIDE},
    [VECTOR_VMAX] = {MAXIMUM},
    [VECTOR_VMAXS] = {MAXIMUM},
    [VECTOR_VMIN] = {MINIMUM},
    [VECTOR_VMINS] = {MINIMUM},
    [VECTOR_VADDRELU] = {ADD, true},
    [VECTOR_VADDRELUCONV] = {ADD, true},
    [VECTOR_VADDDEQRELU] = {ADD, true},
    [VECTOR_VSUBRELU] = {SUBTRACT, true},
    [VECTOR_VSUBRELUCONV] = {SUBTRACT, true},
    [VECTOR_VMLA] = {MULTIPLY, false, ADDS_OLD},
    [VECTOR_VAXPY] = {MULTIPLY, false, ADDS_OLD},
    [VECTOR_VMADD] = {MULTIPLY, false, ADDS_RIGHT},
    [VECTOR_VMADDRELU] = {MULTIPLY, true, ADDS_RIGHT},
    [VECTOR_VABS] = {ABSOLUTE},
    [VECTOR_VRELU] = {RECTIFY},
    [VECTOR_VLRELU] = {LEAK},
    [VECTOR_VSQRT] = {ROOT},
    [VECTOR_VEXP] = {EXPONENTIAL},
    [VECTOR_VLN] = {LOGARITHM},
    [VECTOR_VREC] = {RECIPROCAL},
    [VECTOR_VRSQRT] = {INVERSE_ROOT},
    [VECTOR_VAND] = {AND},
    [VECTOR_VOR] = {OR},
    [VECTOR_VNOT] = {NOT},
    [VECTOR_VSHL] = {SHIFT_LEFT},
    [VECTOR_VSHR] = {SHIFT_RIGHT},
};

#define EACH_FLOAT(result)                                                                                   \
    for (size_t i = 0; i < count; i++)                                                                       \
        to[i] = float_settled(result);                                                                       \
    break

WIDE_LOOPS static void plain_float_step(LaneStep step, Float32 *restrict to, const Float32 *restrict a,
                                        const Float32 *restrict b, size_t count) {
    switch (step) {
    case ADD: EACH_FLOAT(a[i] + b[i]);
    case SUBTRACT: EACH_FLOAT(a[i] - b[i]);
    case MULTIPLY: EACH_FLOAT(a[i] * b[i]);
    case DIVIDE: EACH_FLOAT(a[i] / b[i]);
    case MAXIMUM: EACH_FLOAT(float_maximum(a[i], b[i]));
    case MINIMUM: EACH_FLOAT(float_minimum(a[i], b[i]));
    case ABSOLUTE: EACH_FLOAT(fabsf(a[i]));
    case RECTIFY: EACH_FLOAT(a[i] <= 0 ? 0.0F : a[i]);
    case LEAK: EACH_FLOAT(a[i] * (a[i] < 0 ? b[i] : 1.0F));
    default: EACH_FLOAT(sqrtf(a[i]));
    }
}

static void float_step(Arithmetic *arithmetic, LaneStep step, Float32 *to, const Float32 *a, const Float32 *b,
                       size_t count, bool for_half) {
    doubt_if(arithmetic, step == EXPONENTIAL || step == LOGARITHM, DOUBT_EXP_LOG);
    doubt_if(arithmetic, step == ROOT, DOUBT_ROOT);
    switch (step) {
    case EXPONENTIAL: floats_exp(to, a, count, for_half); break;
    case LOGARITHM: floats_log(to, a, count, for_half); break;
    case RECIPROCAL: EACH_FLOAT(float_reciprocal_estimate(arithmetic, a[i]));
    case INVERSE_ROOT: EACH_FLOAT(float_inverse_root_estimate(arithmetic, a[i], for_half));
    default: plain_float_step(step, to, a, b, count);
    }
}

#define EACH_INTEGER(result)                                                                                 \
    for (size_t i = 0; i < count; i++) {                                                                     \
        int64_t whole = (result);                                                                            \
        to[i] = (int32_t)whole;                                                                              \
        wrapped |= whole != to[i];                                                                           \
    }                                                                                                        \
    break

// Returns whether a result did not fit.
WIDE_LOOPS static bool integer_step(LaneStep step, Signed32 *restrict to, const Signed32 *restrict a,
                                    const Signed32 *restrict b, size_t count) {
    int wrapped = 0;
    switch (step) {
    case ADD: EACH_INTEGER((int64_t)a[i] + b[i]);
    case SUBTRACT: EACH_INTEGER((int64_t)a[i] - b[i]);
    case MULTIPLY: EACH_INTEGER((int64_t)a[i] * b[i]);
    case MAXIMUM: EACH_INTEGER(MAX(a[i], b[i]));
    case MINIMUM: EACH_INTEGER(MIN(a[i], b[i]));
    case ABSOLUTE: EACH_INTEGER(MAX((int64_t)a[i], -(int64_t)a[i]));
    case RECTIFY: EACH_INTEGER(MAX(a[i], 0));
    case AND: EACH_INTEGER(a[i] & b[i]);
    case OR: EACH_INTEGER(a[i] | b[i]);
    default: EACH_INTEGER(~a[i]);
    }
    return wrapped;
}

static void shift(const VectorOp *vector, LaneStep step, Signed32 *restrict to, const Signed32 *restrict from,
                  size_t count) {
    unsigned distance = (unsigned)MIN(vector->scalar, 33U);
    bool is_signed = number_type_is_signed(vector->to.type);
    int64_t half = is_signed && vector->mode ? ((int64_t)1 << distance) / 2 : 0;
    for (size_t i = 0; i < count; i++) {
        int64_t whole = is_signed ? from[i] : (int64_t)(uint32_t)from[i];
        to[i] = (int32_t)(step == SHIFT_LEFT ? (int64_t)((uint64_t)whole << distance)
                                             : (whole + half) >> distance);
    }
}

typedef struct {
    Computation *computation;
    const VectorOp *vector;
    const struct Recipe *recipe;
    void *const *arrays;
    Batch batch;
    bool has_scalar; // in its array
} Lanewise;

static void widen(void *to, const void *from, DataType type, size_t count) {
    if (!type_is_integer(type)) {
        numbers_widen(to, from, type, count);
        return;
    }
    int32_t sign = type == TYPE_INT16 ? 0x8000 : 0;
    for (size_t i = 0; i < count; i++)
        ((Signed32 *)to)[i] = (((const Bits16 *)from)[i] ^ sign) - sign;
}

// In 32 bits.
static const void *wide_lanes(Lanewise *work, VectorOperand operand, unsigned array) {
    if (type_bytes(operand.type) == 4)
        return batch_read(work->computation, &work->batch, view_strided(operand), work->arrays[array]);
    widen(work->arrays[array],
          batch_read(work->computation, &work->batch, view_strided(operand), work->arrays[PACKED]),
          operand.type, work->batch.count);
    return work->arrays[array];
}

// The first batch is the largest.
static const void *right_lanes(Lanewise *work) {
    const VectorOp *vector = work->vector;
    LaneStep step = work->recipe->step;
    if (!(VECTOR_OPCODES[vector->opcode].traits & SCALAR_IN_M))
        return wide_lanes(work, vector->from[1], RIGHT);
    if (!work->has_scalar && (step <= MINIMUM || step == LEAK)) {
        Bits32 scalar = (uint32_t)vector->scalar;
        if (type_bytes(vector->from[0].type) == 2)
            widen(&scalar, &(Bits16){(uint16_t)vector->scalar}, vector->from[0].type, 1);
        fill_with_element(work->arrays[RIGHT], work->batch.count * sizeof scalar, scalar, sizeof scalar);
    }
    work->has_scalar = true;
    return work->arrays[RIGHT];
}

static void take_step(Lanewise *work, LaneStep step, void *to, const void *a, const void *b) {
    Arithmetic *arithmetic = &work->computation->arithmetic;
    DataType type = work->vector->from[0].type;
    if (!type_is_integer(type))
        float_step(arithmetic, step, to, a, b, work->batch.count, type == TYPE_HALF);
    else if (step >= SHIFT_LEFT)
        shift(work->vector, step, to, a, work->batch.count);
    else
        doubt_if(arithmetic, integer_step(step, to, a, b, work->batch.count), DOUBT_INTEGER_WRAP);
}

static void round_to_halves(Lanewise *work, void *floats) {
    numbers_convert(&work->computation->arithmetic, work->arrays[NARROWED], TYPE_HALF, floats, TYPE_FLOAT,
                    work->batch.count, ROUNDING_EVEN);
    numbers_widen(floats, work->arrays[NARROWED], TYPE_HALF, work->batch.count);
}

static void multiply_and_add(Lanewise *work, const void *left, const void *right) {
    const VectorOp *vector = work->vector;
    const void *old = wide_lanes(work, vector->to, OLD);
    bool adds_old = work->recipe->adds == ADDS_OLD;
    take_step(work, MULTIPLY, work->arrays[PRODUCT], left, adds_old ? right : old);
    if (vector->to.type == TYPE_HALF)
        round_to_halves(work, work->arrays[PRODUCT]);
    take_step(work, ADD, work->arrays[COMPUTED], work->arrays[PRODUCT], adds_old ? old : right);
    computation_doubt(work->computation,
                      vector->to.type == vector->from[0].type && !type_is_integer(vector->to.type),
                      DOUBT_FUSED);
}

static void dequantise_to_halves(Lanewise *work, const Signed32 *from) {
    Arithmetic *arithmetic = &work->computation->arithmetic;
    float scale = float_of_half(arithmetic->settings.half_scale);
    Float32 *scaled = work->arrays[OLD];
    for (size_t i = 0; i < work->batch.count; i++)
        scaled[i] = (float)from[i] * scale;
    numbers_convert(arithmetic, work->arrays[NARROWED], TYPE_HALF, scaled, TYPE_FLOAT, work->batch.count,
                    ROUNDING_EVEN);
    doubt_if(arithmetic, true, DOUBT_QUANTISATION);
}

static void cut_to_16_bits(Lanewise *work, const Signed32 *from) {
    Bits16 *to = work->arrays[NARROWED];
    int wrapped = 0;
    for (size_t i = 0; i < work->batch.count; i++) {
        to[i] = (uint16_t)from[i];
        wrapped |= from[i] != (int16_t)from[i];
    }
    computation_doubt(work->computation, wrapped && work->vector->to.type == TYPE_INT16, DOUBT_INTEGER_WRAP);
}

static const void *narrowed(Lanewise *work, void *wide) {
    DataType from = work->vector->from[0].type, to = work->vector->to.type;
    if (type_bytes(to) == 4)
        return wide;
    if (from == TYPE_HALF && type_is_integer(to))
        round_to_halves(work, wide);
    if (from == TYPE_INT32)
        dequantise_to_halves(work, wide);
    else if (from == to && type_is_integer(to))
        cut_to_16_bits(work, wide);
    else
        numbers_convert(&work->computation->arithmetic, work->arrays[NARROWED], to, wide,
                        type_is_integer(from) ? TYPE_INT32 : TYPE_FLOAT, work->batch.count, ROUNDING_EVEN);
    return work->arrays[NARROWED];
}

// The scale of VADDDEQRELU may be negative, so that rectifies last.
static void rectify_halves(Bits16 *halves, size_t count) {
    for (size_t i = 0; i < count; i++)
        halves[i] = halves[i] & 0x8000 ? 0 : halves[i];
}

static const void *computed_lanes(Lanewise *work) {
    const VectorOp *vector = work->vector;
    const void *left = wide_lanes(work, vector->from[0], LEFT), *right = right_lanes(work);
    if (work->recipe->adds)
        multiply_and_add(work, left, right);
    else
        take_step(work, work->recipe->step, work->arrays[COMPUTED], left, right);
    if (!work->recipe->rectifies)
        return narrowed(work, work->arrays[COMPUTED]);
    if (vector->opcode == VECTOR_VADDDEQRELU) {
        dequantise_to_halves(work, work->arrays[COMPUTED]);
        rectify_halves(work->arrays[NARROWED], work->batch.count);
        return work->arrays[NARROWED];
    }
    take_step(work, RECTIFY, work->arrays[PRODUCT], work->arrays[COMPUTED], right);
    return narrowed(work, work->arrays[PRODUCT]);
}

static void dequantise_to_bytes(Lanewise *work, const Bits16 *from) {
    const OpSettings *settings = &work->computation->arithmetic.settings;
    uint64_t parameters[FRACTAL_SIDE];
    uint8_t lanes[MAX_LANES], *to = work->arrays[NARROWED];
    if (work->vector->mode == DEQUANTISES_BY_LANE)
        computation_read(work->computation, SPACE_UB, settings->lane_scales_at, parameters,
                         sizeof parameters);
    else
        fill_with_element(parameters, sizeof parameters, settings->vector_scale, sizeof *parameters);
    batch_lane_numbers(&work->batch, lanes);
    for (size_t i = 0; i < work->batch.count; i++)
        to[i] = number_quantised(
            (int16_t)from[i], quantisation_decode(parameters[lanes[i % work->batch.enabled] % FRACTAL_SIDE]));
    computation_doubt(work->computation, true, DOUBT_QUANTISATION);
}

static const void *converted_lanes(Lanewise *work) {
    const VectorOp *vector = work->vector;
    const void *from =
        batch_read(work->computation, &work->batch, view_strided(vector->from[0]), work->arrays[PACKED]);
    if (vector->mode == DEQUANTISES_TO_HALF)
        dequantise_to_halves(work, from);
    else if (vector->mode > DEQUANTISES_TO_HALF)
        dequantise_to_bytes(work, from);
    else
        numbers_convert(&work->computation->arithmetic, work->arrays[NARROWED], vector->to.type, from,
                        vector->from[0].type, work->batch.count, vector->mode);
    return work->arrays[NARROWED];
}

static bool is_known(const VectorOp *vector) {
    DataType from = vector->from[0].type, to = vector->to.type;
    LaneStep step = RECIPES[vector->opcode].step;
    if (vector->form == FORM_CONVERT) // a result of no known type is decoded as unsigned
        return vector->mode != ROUNDING_UNKNOWN && to != TYPE_UINT32;
    if (from == TYPE_INT16 && to == TYPE_UINT16) // it dequantises by lane, in a layout that no source gives
        return false;
    return step != NO_STEP && (step < DIVIDE || type_is_integer(from) == (step >= AND));
}

// The manual lets a repeat read the last one's result only so: sums gather in a destination that stays put.
static bool accumulates(const VectorOp *vector) {
    return vector->to.repeat_stride == 0 ||
           (vector->form == FORM_TWO_SOURCES && vector->from[1].repeat_stride == 0 &&
            vector->from[1].address == vector->to.address);
}

bool compute_lanewise(Computation *computation, const VectorOp *vector) {
    if (!is_known(vector))
        return false;
    Lanewise work = {computation, vector, &RECIPES[vector->opcode], computation->bench->arrays,
                     batch_start(&vector->lanes, accumulates(vector) ? 1 : BATCH_REPEATS)};
    LaneView to = view_strided(vector->to);
    if (vector->form == FORM_CONVERT && vector->mode > DEQUANTISES_TO_HALF) {
        to.address += vector->writes_upper_half ? BLOCK_BYTES / 2 : 0;
        to.element_bits = 8;
    }
    while (batch_next(&work.batch))
        batch_write(computation, &work.batch, to,
                    vector->form == FORM_CONVERT ? converted_lanes(&work) : computed_lanes(&work));
    return true;
}
