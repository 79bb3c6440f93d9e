#include "values/lanes.h"

enum { BLOCK_BITS = 8 * BLOCK_BYTES };

LaneView view_strided(VectorOperand operand) {
    uint32_t width = type_bits(operand.type);
    return (LaneView){(uint32_t)operand.address, (uint64_t)operand.block_stride * BLOCK_BITS,
                      (uint64_t)operand.repeat_stride * BLOCK_BITS, width, BLOCK_BITS / width};
}

LaneView view_dense(uint64_t address, uint32_t element_bits, uint32_t per_repeat) {
    uint64_t repeat_bits = (uint64_t)element_bits * per_repeat;
    return (LaneView){(uint32_t)address, repeat_bits, repeat_bits, element_bits, per_repeat};
}

static void add_stretch(Batch *batch, uint32_t first, uint32_t count) {
    uint32_t last = batch->stretch_count - 1;
    if (batch->stretch_count && batch->stretches[last].first + batch->stretches[last].count == first) {
        batch->stretches[last].count += count;
    } else {
        batch->stretches[batch->stretch_count].first = (uint8_t)first;
        batch->stretches[batch->stretch_count++].count = (uint8_t)count;
    }
    batch->enabled += count;
}

Batch batch_start(const Lanes *lanes, uint32_t most_repeats) {
    Batch batch = {lanes, most_repeats};
    for (uint32_t half = 0; half < 2; half++) {
        for (uint64_t left = lanes->mask[half]; left;) {
            uint64_t lowest = left & (0 - left), stretch = left & ~(left + lowest);
            add_stretch(&batch, 64 * half + (uint32_t)__builtin_ctzll(left),
                        (uint32_t)__builtin_popcountll(stretch));
            left ^= stretch;
        }
    }
    return batch;
}

bool batch_next(Batch *batch) {
    const Lanes *lanes = batch->lanes;
    batch->first += batch->repeats;
    if (batch->first < lanes->repeats) {
        batch->repeats = MIN(lanes->repeats - batch->first, batch->most_repeats);
    } else if (batch->first == lanes->repeats && lanes->tail) {
        batch->repeats = 1;
        batch->stretch_count = batch->enabled = 0;
        add_stretch(batch, 0, lanes->tail);
    } else {
        return false;
    }
    batch->count = (size_t)batch->repeats * batch->enabled;
    return true;
}

void batch_lane_numbers(const Batch *batch, uint8_t numbers[MAX_LANES]) {
    for (uint32_t i = 0; i < batch->stretch_count; i++)
        for (uint32_t lane = 0; lane < batch->stretches[i].count; lane++)
            *numbers++ = (uint8_t)(batch->stretches[i].first + lane);
}

// Lanes that lie side by side, from the start of their repeat.
typedef struct {
    uint64_t first_bit;
    uint32_t count;
} LanePiece;

static uint32_t find_pieces(const Batch *batch, const LaneView *view, LanePiece *pieces) {
    bool blocks_touch = view->block_bits == (uint64_t)view->per_block * view->element_bits;
    uint32_t found = 0;
    for (uint32_t i = 0; i < batch->stretch_count; i++) {
        uint32_t end = batch->stretches[i].first + batch->stretches[i].count;
        for (uint32_t lane = batch->stretches[i].first, count; lane < end; lane += count) {
            uint32_t in_block = lane % view->per_block;
            count = blocks_touch ? end - lane : MIN(end - lane, view->per_block - in_block);
            pieces[found++] = (LanePiece){
                lane / view->per_block * view->block_bits + (uint64_t)in_block * view->element_bits, count};
        }
    }
    return found;
}

static void move_bits(Computation *computation, uint64_t first_bit, uint32_t width, uint8_t *packed,
                      uint32_t count, bool writes) {
    uint8_t bytes[MAX_LANES / 2 + 1];
    uint32_t at = first_bit % 8, ones = (1U << width) - 1;
    size_t size = (size_t)divide_up(at + count * width, 8);
    computation_read(computation, SPACE_UB, first_bit / 8, bytes, size);
    for (uint32_t i = 0; i < count; i++, at += width) {
        if (writes)
            bytes[at / 8] = (uint8_t)((bytes[at / 8] & ~(ones << at % 8)) | (packed[i] & ones) << at % 8);
        else
            packed[i] = bytes[at / 8] >> at % 8 & ones;
    }
    if (writes)
        computation_write(computation, SPACE_UB, first_bit / 8, bytes, size);
}

static void move_piece(Computation *computation, uint64_t first_bit, uint32_t width, uint8_t *packed,
                       uint32_t count, bool writes) {
    if (width < 8)
        move_bits(computation, first_bit, width, packed, count, writes);
    else if (writes)
        computation_write(computation, SPACE_UB, first_bit / 8, packed, (size_t)count * width / 8);
    else
        computation_read(computation, SPACE_UB, first_bit / 8, packed, (size_t)count * width / 8);
}

// Returns where the packed lanes are.
static const void *move_batch(Computation *computation, const Batch *batch, const LaneView *view,
                              uint8_t *packed, bool writes) {
    LanePiece pieces[MAX_LANES];
    uint32_t piece_count = find_pieces(batch, view, pieces), width = view->element_bits;
    uint64_t start = 8 * view->address + batch->first * view->repeat_bits;
    if (piece_count == 1 && width >= 8 &&
        (batch->repeats == 1 || view->repeat_bits == (uint64_t)batch->enabled * width)) {
        start += pieces[0].first_bit;
        const uint8_t *place =
            memories_place(computation->memories, SPACE_UB, start / 8, batch->count * width / 8);
        if (!writes && place && start % width == 0)
            return place;
        move_piece(computation, start, width, packed, (uint32_t)batch->count, writes);
        return packed;
    }
    uint8_t *next = packed;
    for (uint32_t repeat = 0; repeat < batch->repeats; repeat++, start += view->repeat_bits) {
        for (const LanePiece *piece = pieces; piece < pieces + piece_count; piece++) {
            move_piece(computation, start + piece->first_bit, width, next, piece->count, writes);
            next += (size_t)piece->count * MAX(width / 8, 1U);
        }
    }
    return packed;
}

const void *batch_read(Computation *computation, const Batch *batch, LaneView view, void *room) {
    return move_batch(computation, batch, &view, room, false);
}

void batch_write(Computation *computation, const Batch *batch, LaneView view, const void *packed) {
    move_batch(computation, batch, &view, (uint8_t *)packed, true);
}
