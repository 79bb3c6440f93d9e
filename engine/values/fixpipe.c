// Out of L0C, a row at a time.
#include "values/parts.h"

enum { SUMS, CONVERTED, SCALED, PARAMETERS }; // in the workbench

static float scaled_source(uint32_t sum, DataType type, Quantisation quantisation) {
    if (type == TYPE_FLOAT)
        return float_of_bits(sum);
    int32_t whole = (int32_t)sum >> quantisation.shift;
    return (float)(quantisation.shift ? MAX(MIN(whole, INT16_MAX), INT16_MIN) : whole);
}

static void quantise_row(Computation *computation, const CopyOp *copy, size_t count) {
    void *const *arrays = computation->bench->arrays;
    for (size_t i = 0; i < count; i++) {
        Quantisation quantisation =
            quantisation_decode(load_little_endian((uint8_t *)arrays[PARAMETERS] + 8 * i, 8));
        float number = scaled_source(((Bits32 *)arrays[SUMS])[i], copy->fixpipe.sum_type, quantisation);
        if (copy->type == TYPE_HALF)
            ((Float32 *)arrays[SCALED])[i] = number * float_of_bits(quantisation.scale);
        else
            ((uint8_t *)arrays[CONVERTED])[i] = number_quantised(number, quantisation);
    }
    if (copy->type == TYPE_HALF)
        numbers_convert(&computation->arithmetic, arrays[CONVERTED], TYPE_HALF, arrays[SCALED], TYPE_FLOAT,
                        count, ROUNDING_EVEN);
}

static const uint8_t *converted_row(Computation *computation, const CopyOp *copy, uint64_t source,
                                    size_t count) {
    const FixpipeOp *fixpipe = &copy->fixpipe;
    void *const *arrays = computation->bench->arrays;
    Signed32 *sums = arrays[SUMS];
    for (size_t first = 0; first < count; first += FRACTAL_SIDE, source += fixpipe->group_stride)
        computation_read(computation, SPACE_L0C, source, sums + first,
                         MIN(count - first, (size_t)FRACTAL_SIDE) * sizeof *sums);
    // A float is negative where the integer of its bits is.
    for (size_t i = 0; fixpipe->activation == ACTIVATION_RELU && i < count; i++)
        sums[i] = MAX(sums[i], 0);
    if (type_bits(copy->type) == 32)
        return arrays[SUMS];
    if (fixpipe->scale)
        quantise_row(computation, copy, count);
    else
        numbers_convert(&computation->arithmetic, arrays[CONVERTED], copy->type, sums, TYPE_FLOAT, count,
                        ROUNDING_EVEN);
    return arrays[CONVERTED];
}

bool compute_fixpipe(Computation *computation, const CopyOp *copy) {
    const FixpipeOp *fixpipe = &copy->fixpipe;
    const OpSettings *settings = &computation->arithmetic.settings;
    if (!fixpipe->sum_type || fixpipe->activation > ACTIVATION_RELU)
        return false;
    if (!copy->columns)
        return true;
    size_t size = type_bytes(copy->type), piece = fixpipe->piece_columns;
    size_t count = (size_t)round_up(copy->columns, MIN(piece, fixpipe->is_row_major ? piece : FRACTAL_SIDE));
    void *parameters = computation->bench->arrays[PARAMETERS];
    if (fixpipe->scale == SCALE_BY_COLUMN)
        computation_read(computation, SPACE_FIXPIPE_BUFFER, settings->column_scales_at, parameters,
                         count * sizeof(uint64_t));
    else if (fixpipe->scale == SCALE_FOR_ALL)
        fill_with_element(parameters, count * sizeof(uint64_t), settings->fixpipe_scale, sizeof(uint64_t));
    computation_doubt(computation, fixpipe->scale, DOUBT_QUANTISATION);
    for (uint64_t matrix = 0; matrix < fixpipe->matrices; matrix++) {
        for (uint64_t row = 0; row < copy->rows; row++) {
            const uint8_t *converted =
                converted_row(computation, copy,
                              copy->from.base + matrix * fixpipe->matrix_stride + row * L0C_ROW_BYTES, count);
            uint64_t target =
                copy->to.base + matrix * fixpipe->to_matrix_stride + row * fixpipe->to_row_stride;
            for (size_t first = 0; first < count; first += piece, target += fixpipe->to_piece_stride)
                transfer_write(computation, copy->to.space, target, converted + first * size,
                               MIN(piece, count - first) * size);
        }
    }
    return true;
}
