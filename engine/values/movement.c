// Vector work that only moves elements.
#include "values/lanes.h"

enum { PACKED, MOVED }; // in the workbench

static void duplicate(Computation *computation, const VectorOp *vector) {
    void *filled = computation->bench->arrays[MOVED];
    for (Batch batch = batch_start(&vector->lanes, BATCH_REPEATS); batch_next(&batch);) {
        fill_with_element(filled, batch.count * vector->element_bytes, vector->scalar, vector->element_bytes);
        batch_write(computation, &batch, view_strided(vector->to), filled);
    }
}

static void copy_lanes(Computation *computation, const Lanes *lanes, LaneView to, LaneView from) {
    void *const *arrays = computation->bench->arrays;
    for (Batch batch = batch_start(lanes, BATCH_REPEATS); batch_next(&batch);) {
        memcpy(arrays[MOVED], batch_read(computation, &batch, from, arrays[PACKED]),
               batch.count * from.element_bits / 8);
        batch_write(computation, &batch, to, arrays[MOVED]);
    }
}

// In count mode a repeat goes on, block after block, for as long as the count says.
static LaneView counted_row(VectorOperand operand, uint32_t repeat) {
    LaneView view = view_strided(operand);
    view.address += repeat * view.repeat_bits / 8;
    view.repeat_bits = REPEAT_BLOCKS * view.block_bits;
    return view;
}

static void copy(Computation *computation, const VectorOp *vector) {
    if (!vector->is_counted) {
        copy_lanes(computation, &vector->lanes, view_strided(vector->to), view_strided(vector->from[0]));
        return;
    }
    Lanes row = vector->lanes;
    row.repeats = vector->count / row.per_repeat;
    row.tail = vector->count % row.per_repeat;
    for (uint32_t repeat = 0; vector->count && repeat < vector->lanes.repeats; repeat++)
        copy_lanes(computation, &row, counted_row(vector->to, repeat), counted_row(vector->from[0], repeat));
}

// Each block of the result is one element repeated, or the block at an offset.
static void spread_blocks(Computation *computation, const VectorOp *vector) {
    uint8_t *list = computation->bench->arrays[PACKED], *blocks = computation->bench->arrays[MOVED];
    size_t size = vector->element_bytes, count = (size_t)vector->lanes.repeats * REPEAT_BLOCKS;
    computation_read(computation, SPACE_UB, (uint32_t)vector->from[0].address, list, count * size);
    for (size_t i = 0; i < count; i++) {
        uint64_t entry = load_little_endian(list + i * size, size);
        if (vector->form == FORM_BROADCAST)
            fill_with_element(blocks + i * BLOCK_BYTES, BLOCK_BYTES, entry, size);
        else
            computation_read(computation, SPACE_UB, (uint32_t)(vector->from[1].address + entry),
                             blocks + i * BLOCK_BYTES, BLOCK_BYTES);
    }
    for (Batch batch = batch_start(&vector->lanes, BATCH_REPEATS); batch_next(&batch);)
        batch_write(computation, &batch, view_strided(vector->to), blocks);
}

static void gather(Computation *computation, const VectorOp *vector) {
    void *const *arrays = computation->bench->arrays;
    size_t size = vector->element_bytes;
    for (Batch batch = batch_start(&vector->lanes, BATCH_REPEATS); batch_next(&batch);) {
        const Bits32 *offsets =
            batch_read(computation, &batch, view_dense(vector->from[0].address, 32, vector->lanes.per_repeat),
                       arrays[PACKED]);
        for (size_t i = 0; i < batch.count; i++)
            computation_read(computation, SPACE_UB, (uint32_t)(vector->from[1].address + offsets[i]),
                             (uint8_t *)arrays[MOVED] + i * size, size);
        batch_write(computation, &batch, view_strided(vector->to), arrays[MOVED]);
    }
}

// Element j of source block i becomes element 16 j + i of the result.
static void transpose_blocks(uint8_t *to, const uint8_t *from, size_t size, size_t columns) {
    for (size_t i = 0; i < FRACTAL_SIDE; i++)
        for (size_t j = 0; j < columns; j++)
            for (size_t byte = 0; byte < size; byte++)
                to[(j * FRACTAL_SIDE + i) * size + byte] = from[i * BLOCK_BYTES + j * size + byte];
}

static void transpose(Computation *computation, const VectorOp *vector) {
    uint8_t from[FRACTAL_BYTES], to[FRACTAL_BYTES];
    computation_read(computation, SPACE_UB, (uint32_t)vector->from[0].address, from, sizeof from);
    transpose_blocks(to, from, 2, FRACTAL_SIDE);
    computation_write(computation, SPACE_UB, (uint32_t)vector->to.address, to, sizeof to);
}

// A single repeat adds the strides once, by the manual.
static void scatter_transpose(Computation *computation, const VectorOp *vector) {
    uint32_t repeats = vector->lanes.repeats;
    size_t size = type_bytes(vector->to.type), used = size == 1 ? BLOCK_BYTES / 2 : BLOCK_BYTES;
    uint8_t from[FRACTAL_BYTES], to[FRACTAL_BYTES];
    computation_doubt(computation,
                      size == 1 ||
                          (repeats == 1 && (vector->to.repeat_stride || vector->from[0].repeat_stride)),
                      DOUBT_LAYOUT);
    for (uint32_t repeat = 0; repeat < repeats; repeat++) {
        uint64_t step = (uint64_t)(repeats == 1 ? 1 : repeat) * BLOCK_BYTES;
        uint64_t source =
            step * vector->from[0].repeat_stride + vector->reads_upper_half * (BLOCK_BYTES - used);
        uint64_t target = step * vector->to.repeat_stride + vector->writes_upper_half * (BLOCK_BYTES - used);
        for (size_t i = 0; i < FRACTAL_SIDE; i++)
            computation_read(computation, SPACE_UB, vector->addresses[i] + source, from + i * BLOCK_BYTES,
                             used);
        transpose_blocks(to, from, size, used / size);
        for (size_t i = 0; i < FRACTAL_SIDE; i++)
            computation_write(computation, SPACE_UB, vector->addresses[FRACTAL_SIDE + i] + target,
                              to + i * used, used);
    }
}

bool compute_movement(Computation *computation, const VectorOp *vector) {
    switch (vector->form) {
    case FORM_DUPLICATE: duplicate(computation, vector); break;
    case FORM_COPY: copy(computation, vector); break;
    case FORM_GATHER: gather(computation, vector); break;
    case FORM_TRANSPOSE: transpose(computation, vector); break;
    case FORM_SCATTER_TRANSPOSE: scatter_transpose(computation, vector); break;
    default: spread_blocks(computation, vector);
    }
    return true;
}
