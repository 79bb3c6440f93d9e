// From a vector mask and strides to regions.
#include "trace/footprint_parts.h"

enum { MASK_BITS = 128, BLOCK_BITS = 256, MOST_STRETCHES = 3 };

// Elements that the mask enables without a gap.
typedef struct {
    uint32_t start, end;
} Stretch;

static uint64_t low_bits(uint32_t count) {
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

Elements elements_all(uint32_t per_repeat, uint32_t repeats) {
    return (Elements){
        per_repeat, repeats, {low_bits(per_repeat), low_bits(per_repeat - MIN(per_repeat, 64))}, 0};
}

Elements elements_selected(const Op *op, uint32_t per_repeat) {
    if (op->modes & MODE_COUNT) {
        uint32_t count = (uint32_t)op->state[0];
        Elements elements = elements_all(per_repeat, count / per_repeat);
        elements.tail = count % per_repeat;
        return elements;
    }
    Elements elements = elements_all(per_repeat, (uint32_t)bits(op->t, 63, 56));
    elements.mask[0] &= op->state[0];
    elements.mask[1] &= op->state[1];
    if ((elements.mask[0] | elements.mask[1]) == 0)
        elements.repeats = 0;
    return elements;
}

// The first element from `from` on whose mask bit is `wanted`; MASK_BITS if there is none.
static uint32_t find_bit(const Elements *elements, uint32_t from, bool wanted) {
    for (uint32_t half = from / 64; half < 2; half++) {
        uint64_t matching = wanted ? elements->mask[half] : ~elements->mask[half];
        if (half == from / 64)
            matching &= ~low_bits(from % 64);
        if (matching)
            return half * 64 + (uint32_t)__builtin_ctzll(matching);
    }
    return MASK_BITS;
}

uint32_t elements_reach(const Elements *elements) {
    if (elements->mask[1])
        return MASK_BITS - (uint32_t)__builtin_clzll(elements->mask[1]);
    return elements->mask[0] ? 64 - (uint32_t)__builtin_clzll(elements->mask[0]) : 0;
}

bool elements_are_leading(const Elements *elements) {
    return find_bit(elements, 0, false) == elements_reach(elements);
}

static uint32_t find_stretches(const Elements *elements, Stretch *stretches) {
    uint32_t count = 0;
    for (uint32_t start = find_bit(elements, 0, true); start < MASK_BITS; count++) {
        stretches[count] = (Stretch){start, find_bit(elements, start, false)};
        start = find_bit(elements, stretches[count].end, true);
    }
    return count;
}

// A stretch within one block, in the first repeat.
static Region piece_of(const StridedOperand *operand, Stretch stretch) {
    uint32_t first_bit = stretch.start * operand->element_bits;
    uint32_t length = (uint32_t)divide_up(stretch.end * operand->element_bits, 8) - first_bit / 8;
    Region region = region_read(SPACE_UB, operand->address, length);
    region.writes = operand->writes;
    return region_shifted(region, (uint64_t)(first_bit / BLOCK_BITS) * operand->block_stride * BLOCK_BYTES +
                                      first_bit % BLOCK_BITS / 8);
}

static void add_blocks(Footprint *footprint, const StridedOperand *operand, Region piece, uint32_t blocks,
                       uint32_t repeats) {
    piece = region_repeated(piece, blocks, (int64_t)operand->block_stride * BLOCK_BYTES);
    piece = region_repeated(piece, repeats, (int64_t)operand->repeat_stride * BLOCK_BYTES);
    footprint_add(footprint, region_merged(piece));
}

// At most three regions: the end of a block, whole blocks, and the start of a block.
static void add_stretch(Footprint *footprint, const StridedOperand *operand, Stretch stretch,
                        uint32_t repeats, bool is_exact) {
    uint32_t per_block = BLOCK_BITS / operand->element_bits;
    while (stretch.start < stretch.end) {
        uint32_t end = MIN(stretch.end, (stretch.start / per_block + 1) * per_block);
        uint32_t blocks = end - stretch.start == per_block ? (stretch.end - stretch.start) / per_block : 1;
        Region piece = region_exact_if(piece_of(operand, (Stretch){stretch.start, end}), is_exact);
        add_blocks(footprint, operand, piece, blocks, repeats);
        stretch.start += (end - stretch.start) * blocks;
    }
}

// A mask such as 0x5555... or 0x000f000f..., whose period divides a block or is whole blocks, is one region.
static bool add_periodic(Footprint *footprint, StridedOperand operand, const Stretch *stretches,
                         uint32_t count, uint32_t repeats) {
    uint32_t per_block = BLOCK_BITS / operand.element_bits, period = stretches[1].start - stretches[0].start;
    uint32_t in_block = MAX(per_block / period, 1), blocks_apart = MAX(period / per_block, 1);
    if (operand.element_bits < 8 || period * in_block != per_block * blocks_apart || count % in_block != 0 ||
        stretches[0].start / per_block != (stretches[in_block - 1].end - 1) / per_block)
        return false;
    for (uint32_t i = 1; i < count; i++)
        if (stretches[i].start != stretches[0].start + i * period ||
            stretches[i].end != stretches[0].end + i * period)
            return false;
    Region piece =
        region_repeated(piece_of(&operand, stretches[0]), in_block, period * operand.element_bits / 8);
    operand.block_stride *= blocks_apart;
    add_blocks(footprint, &operand, piece, count / in_block, repeats);
    return true;
}

void footprint_add_strided(Footprint *footprint, StridedOperand operand, const Elements *elements) {
    Stretch stretches[MASK_BITS / 2];
    uint32_t count = elements->repeats ? find_stretches(elements, stretches) : 0;
    if (count <= MOST_STRETCHES) {
        for (uint32_t i = 0; i < count; i++)
            add_stretch(footprint, &operand, stretches[i], elements->repeats, true);
    } else if (!add_periodic(footprint, operand, stretches, count, elements->repeats)) {
        add_stretch(footprint, &operand, (Stretch){stretches[0].start, stretches[count - 1].end},
                    elements->repeats, false);
    }
    operand.address += (uint64_t)elements->repeats * operand.repeat_stride * BLOCK_BYTES;
    add_stretch(footprint, &operand, (Stretch){0, elements->tail}, 1, true);
}
