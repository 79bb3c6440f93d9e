// Transfers that keep the order of bytes, and fills.
#include "values/parts.h"

// Straight from one memory to the other where it can.
static void move_bytes(Computation *computation, Space to, uint64_t target, Space from, uint64_t source,
                       uint64_t size) {
    Memories *memories = computation->memories;
    uint8_t *written = from == to ? NULL : memories_place(memories, to, target, size);
    const uint8_t *read = from == to || written ? NULL : memories_place(memories, from, source, size);
    if (written) {
        computation_read(computation, from, source, written, (size_t)size);
    } else if (read) {
        transfer_write(computation, to, target, read, (size_t)size);
    } else {
        for (uint64_t done = 0; done < size; done += WORK_ARRAY_BYTES) {
            size_t part = (size_t)MIN(size - done, (uint64_t)WORK_ARRAY_BYTES);
            computation_read(computation, from, source + done, computation->bench->arrays[0], part);
            transfer_write(computation, to, target + done, computation->bench->arrays[0], part);
        }
    }
}

static void fill_bytes(Computation *computation, Space space, uint64_t address, uint64_t size,
                       uint64_t element, size_t element_bytes) {
    uint8_t *place = size ? memories_place(computation->memories, space, address, size) : NULL;
    computation_doubt(computation, size && !place, DOUBT_OUTSIDE);
    if (place)
        fill_with_element(place, (size_t)size, element, element_bytes);
}

// With no pads, the rest of the last block repeats the burst's first element.
static void pad_burst(Computation *computation, const CopyOp *copy, uint64_t target) {
    size_t size = type_bytes(copy->type);
    uint64_t pad = computation->arithmetic.settings.copy_pad, end = copy->left_pad + copy->from.length;
    if (!copy->left_pad && !copy->right_pad)
        computation_read(computation, copy->to.space, target, &pad, size);
    fill_bytes(computation, copy->to.space, target, copy->left_pad, pad, size);
    fill_bytes(computation, copy->to.space, target + end, copy->to.length - end, pad, size);
}

static void widen_burst(Computation *computation, const CopyOp *copy, uint64_t target, uint64_t source) {
    void *const *arrays = computation->bench->arrays;
    size_t size = (size_t)MIN(copy->from.length, WORK_ARRAY_BYTES / 2U);
    computation_read(computation, copy->from.space, source, arrays[0], size);
    numbers_convert(&computation->arithmetic, arrays[1], TYPE_FLOAT, arrays[0], TYPE_HALF, size / 2,
                    ROUNDING_EVEN);
    computation_write(computation, copy->to.space, target, arrays[1], 2 * size);
}

static void copy_bursts(Computation *computation, const CopyOp *copy) {
    const Region *from = &copy->from, *to = &copy->to;
    for (uint64_t burst = 0; burst < region_pieces(from); burst++) {
        uint64_t source = region_piece(from, burst), target = region_piece(to, burst);
        if (copy->widens) {
            widen_burst(computation, copy, target, source);
            continue;
        }
        move_bytes(computation, to->space, target + copy->left_pad, from->space, source, from->length);
        if (to->length > from->length)
            pad_burst(computation, copy, target);
    }
}

// Each row is cut into blocks, of which the last is filled with zeros.
static void copy_into_blocks(Computation *computation, const CopyOp *copy) {
    const Region *from = &copy->from, *to = &copy->to;
    uint8_t *row = computation->bench->arrays[0];
    size_t length = (size_t)from->length, blocks = (size_t)divide_up(length, BLOCK_BYTES);
    uint64_t block_stride = blocks > 1 ? region_piece(to, copy->rows) - to->base : 0;
    memset(row + length, 0, blocks * BLOCK_BYTES - length);
    for (uint64_t i = 0; i < region_pieces(from); i++) {
        uint64_t target = region_piece(to, i / copy->rows * blocks * copy->rows + i % copy->rows);
        uint8_t *place = memories_place(computation->memories, to->space, target,
                                        (blocks - 1) * block_stride + BLOCK_BYTES);
        computation_read(computation, from->space, region_piece(from, i), row, length);
        for (size_t block = 0; block < blocks; block++) {
            if (place)
                memcpy(place + block * block_stride, row + block * BLOCK_BYTES, BLOCK_BYTES);
            else
                computation_write(computation, to->space, target + block * block_stride,
                                  row + block * BLOCK_BYTES, BLOCK_BYTES);
        }
    }
}

bool compute_copy(Computation *computation, const CopyOp *copy) {
    if (copy->type == TYPE_UINT64) // the fourth size has no meaning
        return false;
    if (copy->bytes == 0)
        return true;
    if (copy->operation == OP_FILL)
        for (uint64_t i = 0; i < region_pieces(&copy->to); i++)
            fill_bytes(computation, copy->to.space, region_piece(&copy->to, i), copy->to.length, copy->filler,
                       type_bytes(copy->type));
    else if (copy->operation == OP_COPY_ND2NZ)
        copy_into_blocks(computation, copy);
    else
        copy_bursts(computation, copy);
    return true;
}
