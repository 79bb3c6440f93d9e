// Comparisons, and the instructions that choose lanes by their bits.
#include "values/lanes.h"

enum { PACKED, LEFT, RIGHT, CHOICES, CHOSEN }; // in the workbench

static const void *compared_lanes(Computation *computation, const Batch *batch, VectorOperand operand,
                                  unsigned array) {
    void *const *arrays = computation->bench->arrays;
    if (operand.type != TYPE_HALF)
        return batch_read(computation, batch, view_strided(operand), arrays[array]);
    numbers_widen(arrays[array], batch_read(computation, batch, view_strided(operand), arrays[PACKED]),
                  TYPE_HALF, batch->count);
    return arrays[array];
}

// Returns whether any was NaN.
WIDE_LOOPS static bool compare_floats(Condition condition, uint8_t *restrict holds, const Float32 *restrict a,
                                      const Float32 *restrict b, size_t count) {
    int if_equal = condition == CONDITION_EQ || condition == CONDITION_GE || condition == CONDITION_LE;
    int if_less = condition == CONDITION_LT || condition == CONDITION_LE;
    int if_greater = condition == CONDITION_GT || condition == CONDITION_GE;
    int if_unequal = condition == CONDITION_NE, has_nan = 0;
    for (size_t i = 0; i < count; i++) {
        holds[i] = (uint8_t)((a[i] == b[i] ? if_equal : if_unequal) | ((a[i] < b[i]) & if_less) |
                             ((a[i] > b[i]) & if_greater));
        has_nan |= (a[i] != a[i]) | (b[i] != b[i]);
    }
    return has_nan;
}

static const uint8_t *compare_batch(Computation *computation, const VectorOp *vector, const Batch *batch) {
    void *const *arrays = computation->bench->arrays;
    DataType type = vector->from[0].type;
    const void *left = compared_lanes(computation, batch, vector->from[0], LEFT), *right = arrays[RIGHT];
    if (vector->form == FORM_COMPARE_SCALAR)
        fill_with_element(arrays[RIGHT], batch->count * sizeof(float),
                          type == TYPE_HALF ? bits_of_float(float_of_half((uint32_t)vector->scalar))
                                            : vector->scalar,
                          sizeof(float));
    else
        right = compared_lanes(computation, batch, vector->from[1], RIGHT);
    uint8_t *holds = arrays[CHOICES];
    if (type_is_integer(type))
        for (size_t i = 0; i < batch->count; i++)
            holds[i] = ((const Bits32 *)left)[i] == ((const Bits32 *)right)[i];
    else
        computation_doubt(computation, compare_floats(vector->mode, holds, left, right, batch->count),
                          DOUBT_NAN_ORDER);
    return holds;
}

static void compare_into_mask(Computation *computation, const VectorOp *vector) {
    Lanes lanes = vector->lanes;
    lanes.repeats = vector->is_counted ? MIN(lanes.repeats, 1U) : lanes.mask[0] || lanes.mask[1];
    Batch batch = batch_start(&lanes, 1);
    uint8_t numbers[MAX_LANES], *mask = computation->memories->compare_mask;
    memset(mask, 0, COMPARE_MASK_BYTES);
    if (!batch_next(&batch))
        return;
    const uint8_t *holds = compare_batch(computation, vector, &batch);
    batch_lane_numbers(&batch, numbers);
    for (size_t i = 0; i < batch.count; i++)
        mask[numbers[i] / 8] |= (uint8_t)(holds[i] << numbers[i] % 8);
}

static const uint8_t *choices_of(Computation *computation, const VectorOp *vector, const Batch *batch) {
    const uint8_t *mask = computation->memories->compare_mask;
    uint8_t numbers[MAX_LANES], *choices = computation->bench->arrays[CHOICES];
    if (vector->mode != SELECT_BY_COMPARE_MASK) {
        uint64_t address =
            vector->mode == SELECT_BY_BITS_AT_M ? vector->from[1].address : load_little_endian(mask, 4);
        return batch_read(computation, batch, view_dense(address, 1, vector->lanes.per_repeat), choices);
    }
    batch_lane_numbers(batch, numbers);
    for (size_t i = 0; i < batch->count; i++)
        choices[i] =
            i < batch->enabled ? mask[numbers[i] / 8] >> numbers[i] % 8 & 1 : choices[i - batch->enabled];
    return choices;
}

static void select_lanes(Computation *computation, const VectorOp *vector) {
    void *const *arrays = computation->bench->arrays;
    size_t size = vector->element_bytes;
    for (Batch batch = batch_start(&vector->lanes, BATCH_REPEATS); batch_next(&batch);) {
        const uint8_t *choices = choices_of(computation, vector, &batch);
        const void *a = batch_read(computation, &batch, view_strided(vector->from[0]), arrays[LEFT]),
                   *b = arrays[RIGHT];
        if (vector->mode == SELECT_BY_BITS_AT_M)
            fill_with_element(arrays[RIGHT], batch.count * size,
                              load_little_endian(computation->memories->compare_mask, size), size);
        else
            b = batch_read(computation, &batch, view_strided(vector->from[1]), arrays[RIGHT]);
        for (size_t i = 0; i < batch.count; i++) {
            if (size == 2)
                ((Bits16 *)arrays[CHOSEN])[i] = ((const Bits16 *)(choices[i] ? a : b))[i];
            else
                ((Bits32 *)arrays[CHOSEN])[i] = ((const Bits32 *)(choices[i] ? a : b))[i];
        }
        batch_write(computation, &batch, view_strided(vector->to), arrays[CHOSEN]);
    }
}

// A bit for each of a block's elements.
static uint32_t kept_in_block(Computation *computation, const VectorOp *vector, uint32_t repeat,
                              uint64_t first) {
    static const uint16_t PATTERNS[] = {0, 0x5555, 0xaaaa, 0x1111, 0x2222, 0x4444, 0x8888, 0xffff};
    const VectorOperand *choices = &vector->from[1];
    uint16_t kept = PATTERNS[vector->mode];
    if (vector->mode == PATTERN_FROM_BITS)
        computation_read(computation, SPACE_UB,
                         (uint32_t)choices->address +
                             (uint64_t)repeat * choices->repeat_stride * BLOCK_BYTES + first / 8,
                         &kept, BLOCK_BYTES / vector->element_bytes / 8);
    return kept;
}

static void compress(Computation *computation, const VectorOp *vector) {
    const VectorOperand *from = &vector->from[0];
    uint32_t size = vector->element_bytes, per_block = BLOCK_BYTES / size;
    uint64_t count = vector->is_counted ? vector->count : vector->lanes.per_repeat, total = 0;
    uint8_t block[BLOCK_BYTES], *packed = computation->bench->arrays[CHOSEN];
    for (uint32_t repeat = 0; count && repeat < vector->lanes.repeats; repeat++) {
        for (uint64_t first = 0; first < count; first += per_block) {
            uint32_t lanes = (uint32_t)MIN(count - first, per_block);
            uint64_t blocks = (uint64_t)repeat * from->repeat_stride + first / per_block * from->block_stride;
            computation_read(computation, SPACE_UB, (uint32_t)from->address + blocks * BLOCK_BYTES, block,
                             (size_t)lanes * size);
            uint32_t kept = kept_in_block(computation, vector, repeat, first) & ((1U << lanes) - 1);
            for (; kept; kept &= kept - 1, total++)
                if (total * size < WORK_ARRAY_BYTES)
                    memcpy(packed + total * size, block + (size_t)__builtin_ctz(kept) * size, size);
        }
    }
    computation_write(computation, SPACE_UB, (uint32_t)vector->to.address, packed,
                      (size_t)MIN(total * size, (uint64_t)WORK_ARRAY_BYTES));
    computation->result_kind = RESULT_KEPT_COUNT;
    computation->result = total;
}

static bool compare(Computation *computation, const VectorOp *vector) {
    if (vector->mode > CONDITION_LE)
        return false;
    if (vector->form == FORM_COMPARE) {
        compare_into_mask(computation, vector);
        return true;
    }
    for (Batch batch = batch_start(&vector->lanes, BATCH_REPEATS); batch_next(&batch);)
        batch_write(computation, &batch, view_dense(vector->to.address, 1, vector->lanes.per_repeat),
                    compare_batch(computation, vector, &batch));
    return true;
}

bool compute_selection(Computation *computation, const VectorOp *vector) {
    uint8_t *mask = computation->memories->compare_mask;
    switch (vector->form) {
    case FORM_LOAD_MASK:
        computation_read(computation, SPACE_UB, (uint32_t)vector->to.address, mask, COMPARE_MASK_BYTES);
        return true;
    case FORM_STORE_MASK:
        computation_write(computation, SPACE_UB, (uint32_t)vector->to.address, mask, COMPARE_MASK_BYTES);
        return true;
    case FORM_SELECT:
        if (vector->mode > SELECT_BY_BITS_AT_COMPARE_MASK)
            return false;
        select_lanes(computation, vector);
        return true;
    case FORM_COMPRESS:
        if (vector->mode > PATTERN_ALL)
            return false;
        compress(computation, vector);
        return true;
    default: return compare(computation, vector);
    }
}
