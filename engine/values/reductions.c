// Sums and extremes of a repeat, of a block or of a pair.
#include "values/lanes.h"

#include <math.h>

enum { PACKED, WIDE }; // in the workbench

typedef struct {
    Computation *computation;
    const VectorOp *vector;
    bool is_half, is_sum, is_maximum;
    uint32_t group;        // lanes that give one result
    uint32_t result_bytes; // of each
    float total;           // over all repeats
    uint64_t total_index;
} Reduction;

static float sum_of(Reduction *reduction, float a, float b) {
    return reduction->is_half ? number_rounded_to_half(&reduction->computation->arithmetic, a + b) : a + b;
}

static float extreme_of(const Reduction *reduction, float a, float b) {
    return reduction->is_maximum ? float_maximum(a, b) : float_minimum(a, b);
}

// A balanced tree of neighbours, which leaves each group's result at the front.
static void fold(Reduction *reduction, float *lanes) {
    uint32_t per_repeat = reduction->vector->lanes.per_repeat;
    for (size_t count = per_repeat / 2; count >= per_repeat / reduction->group; count /= 2) {
        if (reduction->is_sum && !reduction->is_half)
            for (size_t i = 0; i < count; i++)
                lanes[i] = lanes[2 * i] + lanes[2 * i + 1];
        else
            for (size_t i = 0; i < count; i++)
                lanes[i] = reduction->is_sum ? sum_of(reduction, lanes[2 * i], lanes[2 * i + 1])
                                             : extreme_of(reduction, lanes[2 * i], lanes[2 * i + 1]);
    }
}

static uint64_t element_of(const Reduction *reduction, float number) {
    return reduction->is_half ? half_of_float(number) : bits_of_float(float_settled(number));
}

static bool is_same_float(float a, float b) {
    return bits_of_float(float_settled(a)) == bits_of_float(float_settled(b));
}

// Among equals the lowest lane wins.
static uint64_t extreme_result(Reduction *reduction, float extreme, const Float32 *packed,
                               const uint8_t *numbers, uint32_t repeat) {
    uint32_t at = 0, width = 8 * reduction->vector->element_bytes;
    while (!is_same_float(packed[at], extreme))
        at++;
    uint64_t value = element_of(reduction, extreme), index = numbers[at];
    if (repeat == 0 || !is_same_float(extreme_of(reduction, reduction->total, extreme), reduction->total)) {
        reduction->total = extreme;
        reduction->total_index = (uint64_t)repeat * reduction->vector->lanes.per_repeat + index;
    }
    const uint64_t by_order[] = {index << width | value, value << width | index, value, index};
    return by_order[reduction->vector->mode];
}

static void reduce_repeat(Reduction *reduction, const Float32 *packed, const uint8_t *numbers,
                          uint32_t enabled, uint32_t repeat) {
    const VectorOp *vector = reduction->vector;
    float lanes[MAX_LANES] = {0};
    if (enabled == vector->lanes.per_repeat) {
        memcpy(lanes, packed, enabled * sizeof *lanes);
    } else {
        for (uint32_t i = 0; !reduction->is_sum && i < MAX_LANES; i++)
            lanes[i] = reduction->is_maximum ? -INFINITY : INFINITY;
        for (uint32_t i = 0; i < enabled; i++)
            lanes[numbers[i]] = packed[i];
    }
    fold(reduction, lanes);
    if (vector->form == FORM_REDUCE_SUM && vector->mode == SUM_INTO_REGISTER) {
        reduction->total = sum_of(reduction, reduction->total, lanes[0]);
        return;
    }
    // A group with no enabled lane gives no result.
    uint32_t group_bits = (uint32_t)__builtin_ctz(reduction->group),
             results = vector->lanes.per_repeat >> group_bits;
    for (uint32_t i = 0, last = NONE; i < enabled && last != results - 1; i++) {
        uint32_t group = numbers[i] >> group_bits;
        if (group == last)
            continue;
        last = group;
        uint64_t result = vector->form == FORM_REDUCE_EXTREME
                              ? extreme_result(reduction, lanes[0], packed, numbers, repeat)
                              : element_of(reduction, lanes[group]);
        uint64_t place = (uint64_t)repeat * vector->to.repeat_stride * results + group;
        computation_write(reduction->computation, SPACE_UB,
                          (uint32_t)vector->to.address + place * reduction->result_bytes, &result,
                          reduction->result_bytes);
    }
}

bool compute_reduction(Computation *computation, const VectorOp *vector) {
    DataType type = vector->from[0].type;
    VectorOpcode opcode = vector->opcode;
    uint32_t size = vector->element_bytes;
    if (type_is_integer(type))
        return false;
    Reduction reduction = {computation,
                           vector,
                           .is_half = type == TYPE_HALF,
                           .is_sum =
                               opcode == VECTOR_VCADD || opcode == VECTOR_VCGADD || opcode == VECTOR_VCPADD,
                           .is_maximum = opcode == VECTOR_VCMAX || opcode == VECTOR_VCGMAX,
                           .group = vector->form == FORM_REDUCE_PAIRS    ? 2
                                    : vector->form == FORM_REDUCE_BLOCKS ? BLOCK_BYTES / size
                                                                         : vector->lanes.per_repeat,
                           .result_bytes = size};
    if (vector->form == FORM_REDUCE_EXTREME && vector->mode != VALUE_ALONE)
        reduction.result_bytes = vector->mode == INDEX_ALONE ? sizeof(uint32_t) : 2 * size;
    void *const *arrays = computation->bench->arrays;
    uint8_t numbers[MAX_LANES];
    for (Batch batch = batch_start(&vector->lanes, BATCH_REPEATS); batch_next(&batch);) {
        Float32 *wide = arrays[WIDE];
        numbers_widen(wide, batch_read(computation, &batch, view_strided(vector->from[0]), arrays[PACKED]),
                      type, batch.count);
        batch_lane_numbers(&batch, numbers);
        for (uint32_t i = 0; i < batch.repeats; i++)
            reduce_repeat(&reduction, wide + (size_t)i * batch.enabled, numbers, batch.enabled,
                          batch.first + i);
    }
    if (vector->form == FORM_REDUCE_EXTREME)
        computation->result_kind = RESULT_EXTREME;
    else if (vector->form == FORM_REDUCE_SUM && vector->mode == SUM_INTO_REGISTER)
        computation->result_kind = RESULT_SUM;
    computation->result = reduction.total_index << 32 | element_of(&reduction, reduction.total);
    return true;
}
