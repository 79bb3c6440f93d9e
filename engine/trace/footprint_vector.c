// What each form of vector instruction reads and writes.
#include "trace/footprint_parts.h"

static void add_read(Footprint *footprint, uint64_t address, uint64_t length) {
    footprint_add(footprint, region_read(SPACE_UB, address, length));
}

static void add_written(Footprint *footprint, uint64_t address, uint64_t length) {
    footprint_add(footprint, region_written(SPACE_UB, address, length));
}

// In count mode, VCOPY and VREDUCEV2 take that many elements in every repeat.
static void add_counted_rows(const VectorOp *vector, VectorOperand operand, bool writes,
                             Footprint *footprint) {
    uint64_t bytes = (uint64_t)vector->count * vector->element_bytes, blocks = bytes / BLOCK_BYTES;
    int64_t block_step = (int64_t)operand.block_stride * BLOCK_BYTES;
    Region block = region_read(SPACE_UB, operand.address, BLOCK_BYTES);
    block.writes = writes;
    Region parts[] = {region_repeated(block, blocks, block_step),
                      region_shifted(block, blocks * (uint64_t)block_step)};
    parts[1].length = bytes % BLOCK_BYTES;
    for (unsigned i = 0; i < COUNT_OF(parts); i++)
        footprint_add(footprint, region_repeated(parts[i], vector->lanes.repeats,
                                                 (int64_t)operand.repeat_stride * BLOCK_BYTES));
}

static void add_strided(const VectorOp *vector, VectorOperand operand, bool writes, Footprint *footprint) {
    if (vector->is_counted && VECTOR_OPCODES[vector->opcode].traits & COUNTS_EACH_REPEAT)
        add_counted_rows(vector, operand, writes, footprint);
    else
        footprint_add_strided(footprint, operand, writes, &vector->lanes);
}

static void add_sources(const VectorOp *vector, unsigned count, Footprint *footprint) {
    for (unsigned i = 0; i < count; i++)
        add_strided(vector, vector->from[i], false, footprint);
}

static void element_wise(const VectorOp *vector, unsigned sources, Footprint *footprint) {
    add_sources(vector, sources, footprint);
    if (vector->form == FORM_ACCUMULATE_TWO || vector->form == FORM_AXPY)
        add_strided(vector, vector->to, false, footprint);
    add_strided(vector, vector->to, true, footprint);
}

// An array with `element_bits` for each lane, whose repeats follow each other.
static Region array_beside(const Lanes *lanes, uint64_t address, uint64_t element_bits) {
    uint64_t count = (uint64_t)lanes->repeats * lanes->per_repeat + lanes->tail;
    if (lanes->repeats > 0)
        count -= lanes->per_repeat - lanes_reach(lanes);
    bool is_dense =
        lanes_are_leading(lanes) && (lanes->repeats <= 1 || lanes_reach(lanes) == lanes->per_repeat);
    return region_exact_if(region_read(SPACE_UB, address, divide_up(count * element_bits, 8)), is_dense);
}

static void compare_into_bits(const VectorOp *vector, unsigned sources, Footprint *footprint) {
    add_sources(vector, sources, footprint);
    add_written(footprint, vector->to.address, vector->lanes.repeats * vector->lanes.per_repeat / 8);
}

static void move_mask(const VectorOp *vector, Footprint *footprint) {
    Region mask = region_read(SPACE_UB, vector->to.address, 16);
    mask.alignment = 16;
    mask.writes = vector->form == FORM_STORE_MASK;
    footprint_add(footprint, mask);
}

static void select_elements(const VectorOp *vector, Footprint *footprint) {
    add_sources(vector, vector->mode == SELECT_BY_BITS_AT_M ? 1 : 2, footprint);
    if (vector->mode == SELECT_BY_BITS_AT_M)
        footprint_add(footprint, array_beside(&vector->lanes, vector->from[1].address, 1));
    else if (vector->mode == SELECT_BY_BITS_AT_COMPARE_MASK && vector->addresses)
        footprint_add(footprint,
                      region_exact_if(array_beside(&vector->lanes, vector->addresses[0], 1), false));
    else if (vector->mode != SELECT_BY_COMPARE_MASK)
        footprint->is_complete = false;
    element_wise(vector, 0, footprint);
}

// Each element or block of the result comes from its own place in a list.
static void spread(const VectorOp *vector, Footprint *footprint) {
    uint64_t list = vector->from[0].address, blocks = (uint64_t)REPEAT_BLOCKS * vector->lanes.repeats;
    if (vector->form == FORM_GATHER)
        footprint_add(footprint, array_beside(&vector->lanes, list, 32));
    else
        add_read(footprint, list, blocks * vector->element_bytes);
    element_wise(vector, 0, footprint);
    footprint->is_complete = vector->form == FORM_BROADCAST; // where offsets lead is data
}

static uint64_t most_kept(uint32_t pattern, uint64_t count) {
    if (pattern == PATTERN_FROM_BITS || pattern >= PATTERN_ALL)
        return count;
    uint32_t period = pattern < FIRST_PATTERN_OF_FOURS ? 2 : 4;
    uint32_t first = pattern < FIRST_PATTERN_OF_FOURS ? pattern - 1 : pattern - FIRST_PATTERN_OF_FOURS;
    return (count + period - 1 - first) / period;
}

// PATTERN_FROM_BITS keeps as many elements as the data says.
static void compress(const VectorOp *vector, Footprint *footprint) {
    uint32_t repeats = vector->lanes.repeats, pattern = vector->mode;
    uint64_t count = vector->is_counted ? vector->count : vector->lanes.per_repeat;
    add_sources(vector, 1, footprint);
    if (pattern == PATTERN_FROM_BITS)
        footprint_add(footprint,
                      region_repeated(region_read(SPACE_UB, vector->from[1].address, divide_up(count, 8)),
                                      repeats, (int64_t)vector->from[1].repeat_stride * BLOCK_BYTES));
    Region kept = region_written(SPACE_UB, vector->to.address,
                                 most_kept(pattern, count) * repeats * vector->element_bytes);
    footprint_add(footprint, region_exact_if(kept, pattern != PATTERN_FROM_BITS && pattern <= PATTERN_ALL));
}

// A single repeat adds the strides once, by the manual; other sources differ.
static void scatter_transpose(const VectorOp *vector, Footprint *footprint) {
    uint32_t repeats = vector->lanes.repeats;
    footprint->is_complete = vector->addresses != NULL;
    for (unsigned i = 0; vector->addresses && i < 2 * FRACTAL_SIDE; i++) {
        Region block = region_read(SPACE_UB, vector->addresses[i], BLOCK_BYTES);
        block.writes = i >= FRACTAL_SIDE;
        uint32_t step = (block.writes ? vector->to : vector->from[0]).repeat_stride * BLOCK_BYTES;
        block = region_repeated(region_shifted(block, repeats == 1 ? step : 0), repeats, step);
        footprint_add(footprint, region_exact_if(block, repeats > 1 || step == 0));
    }
}

static void sort(const VectorOp *vector, Footprint *footprint) {
    uint64_t count = (uint64_t)32 * vector->lanes.repeats;
    add_read(footprint, vector->from[0].address, count * vector->element_bytes);
    add_read(footprint, vector->from[1].address, count * sizeof(uint32_t));
    add_written(footprint, vector->to.address, count * SORT_RECORD_BYTES);
}

static void merge(const VectorOp *vector, Footprint *footprint) {
    uint64_t total = 0;
    for (unsigned i = 0; i < MERGED_LISTS; i++)
        total += vector->lists[i].bytes;
    for (unsigned i = 0; i < MERGED_LISTS; i++) {
        Region records = region_read(SPACE_UB, vector->lists[i].address, vector->lists[i].bytes);
        records.alignment = SORT_RECORD_BYTES;
        footprint_add(footprint, region_repeated(records, vector->lanes.repeats, (int64_t)total));
    }
    add_written(footprint, vector->to.address, total * vector->lanes.repeats);
}

// Each `group` of lanes gives `result_bytes`; a group that is masked off gives none.
static void reduce(const VectorOp *vector, uint32_t group, uint32_t result_bytes, Footprint *footprint) {
    const Lanes *lanes = &vector->lanes;
    uint32_t unit = lanes->per_repeat / group * result_bytes;
    uint64_t step = (uint64_t)vector->to.repeat_stride * unit;
    Region results =
        region_written(SPACE_UB, vector->to.address, divide_up(lanes_reach(lanes), group) * result_bytes);
    results.alignment = (uint16_t)MIN(unit, BLOCK_BYTES);
    results.is_exact = group == lanes->per_repeat || lanes_are_leading(lanes);
    add_sources(vector, 1, footprint);
    footprint_add(footprint, region_repeated(results, lanes->repeats, (int64_t)step));
    results.length = divide_up(lanes->tail, group) * result_bytes;
    footprint_add(footprint, region_shifted(results, lanes->repeats * step));
}

void vector_footprint(const VectorOp *vector, Footprint *footprint) {
    uint32_t size = vector->element_bytes, all = vector->lanes.per_repeat;
    // By the mode: value and index, index and value, the value, the index.
    const uint32_t extreme_bytes[] = {2 * size, 2 * size, size, sizeof(uint32_t)};
    switch (vector->form) {
    case FORM_TWO_SOURCES:
    case FORM_ACCUMULATE_TWO: element_wise(vector, 2, footprint); break;
    case FORM_ONE_SOURCE:
    case FORM_AXPY:
    case FORM_CONVERT:
    case FORM_COPY: element_wise(vector, 1, footprint); break;
    case FORM_DUPLICATE: element_wise(vector, 0, footprint); break;
    case FORM_COMPARE: add_sources(vector, 2, footprint); break;
    case FORM_COMPARE_VECTORS: compare_into_bits(vector, 2, footprint); break;
    case FORM_COMPARE_SCALAR: compare_into_bits(vector, 1, footprint); break;
    case FORM_LOAD_MASK:
    case FORM_STORE_MASK: move_mask(vector, footprint); break;
    case FORM_SELECT: select_elements(vector, footprint); break;
    case FORM_BROADCAST:
    case FORM_GATHER:
    case FORM_GATHER_BLOCKS: spread(vector, footprint); break;
    case FORM_COMPRESS: compress(vector, footprint); break;
    case FORM_TRANSPOSE:
        add_read(footprint, vector->from[0].address, FRACTAL_BYTES);
        add_written(footprint, vector->to.address, FRACTAL_BYTES);
        break;
    case FORM_SCATTER_TRANSPOSE: scatter_transpose(vector, footprint); break;
    case FORM_SORT: sort(vector, footprint); break;
    case FORM_MERGE: merge(vector, footprint); break;
    case FORM_REDUCE_SUM:
        if (vector->mode == SUM_INTO_REGISTER)
            add_sources(vector, 1, footprint);
        else
            reduce(vector, all, size, footprint);
        break;
    case FORM_REDUCE_EXTREME: reduce(vector, all, extreme_bytes[vector->mode], footprint); break;
    case FORM_REDUCE_BLOCKS: reduce(vector, BLOCK_BYTES / size, size, footprint); break;
    case FORM_REDUCE_PAIRS: reduce(vector, 2, size, footprint); break;
    case FORM_OTHER: footprint->is_complete = false; break;
    }
}
