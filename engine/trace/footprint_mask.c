// From a vector mask and strides to regions.
#include "trace/footprint_parts.h"

enum { MASK_BITS = 128, BLOCK_BITS = 256, MAX_STRETCHES = 3 };

// Elements that the mask enables without a gap.
typedef struct {
    uint32_t start, end;
} Stretch;

typedef struct {
    uint64_t address;
    uint32_t element_bits, block_stride, repeat_stride;
    bool writes;
} StridedOperand;

// The first element from `from` on whose mask bit is `wanted`; MASK_BITS if there is none.
static uint32_t find_bit(const Lanes *lanes, uint32_t from, bool wanted) {
    for (uint32_t half = from / 64; half < 2; half++) {
        uint64_t matching = wanted ? lanes->mask[half] : ~lanes->mask[half];
        if (half == from / 64)
            matching &= UINT64_MAX << from % 64;
        if (matching)
            return half * 64 + (uint32_t)__builtin_ctzll(matching);
    }
    return MASK_BITS;
}

uint32_t lanes_reach(const Lanes *lanes) {
    if (lanes->mask[1])
        return MASK_BITS - (uint32_t)__builtin_clzll(lanes->mask[1]);
    return lanes->mask[0] ? 64 - (uint32_t)__builtin_clzll(lanes->mask[0]) : 0;
}

bool lanes_are_leading(const Lanes *lanes) {
    return find_bit(lanes, 0, false) == lanes_reach(lanes);
}

static uint32_t find_stretches(const Lanes *lanes, Stretch *stretches) {
    uint32_t count = 0;
    for (uint32_t start = find_bit(lanes, 0, true); start < MASK_BITS; count++) {
        stretches[count] = (Stretch){start, find_bit(lanes, start, false)};
        start = find_bit(lanes, stretches[count].end, true);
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

void footprint_add_strided(Footprint *footprint, VectorOperand of, bool writes, const Lanes *lanes) {
    StridedOperand operand = {of.address, type_bits(of.type), of.block_stride, of.repeat_stride, writes};
    Stretch stretches[MASK_BITS / 2];
    uint32_t count = lanes->repeats ? find_stretches(lanes, stretches) : 0;
    if (count <= MAX_STRETCHES) {
        for (uint32_t i = 0; i < count; i++)
            add_stretch(footprint, &operand, stretches[i], lanes->repeats, true);
    } else if (!add_periodic(footprint, operand, stretches, count, lanes->repeats)) {
        add_stretch(footprint, &operand, (Stretch){stretches[0].start, stretches[count - 1].end},
                    lanes->repeats, false);
    }
    operand.address += (uint64_t)lanes->repeats * operand.repeat_stride * BLOCK_BYTES;
    add_stretch(footprint, &operand, (Stretch){0, lanes->tail}, 1, true);
}
