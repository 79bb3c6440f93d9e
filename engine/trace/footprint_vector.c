// Vector instructions of A2. Xt is the control register, with the repeat count in [63:56].
#include "trace/footprint_parts.h"

enum { RECORD_BYTES = 8 };

typedef struct {
    const Op *op;
    const OpExtra *extra;
    uint32_t word;
    uint32_t size, per_repeat; // of elements
    uint32_t repeats;          // as the control register has it
    Elements elements;
    Footprint *footprint;
} VectorOp;

static uint32_t control(const VectorOp *vector, unsigned high, unsigned low) {
    return (uint32_t)bits(vector->op->t, high, low);
}

// With two sources there are three block strides of 8 bits, then three repeat strides. Operand 0 is Xd.
static StridedOperand one_of_three(const VectorOp *vector, unsigned operand) {
    const uint64_t addresses[] = {vector->op->d, vector->op->n, vector->op->m};
    return (StridedOperand){addresses[operand], vector->size * 8,
                            control(vector, operand * 8 + 7, operand * 8),
                            control(vector, operand * 8 + 31, operand * 8 + 24), operand == 0};
}

// With one source: block strides [15:0] and [31:16]; repeat strides [55:52]:[39:32] and [51:40].
static StridedOperand sole_destination(const VectorOp *vector) {
    return (StridedOperand){vector->op->d, vector->size * 8, control(vector, 15, 0),
                            control(vector, 55, 52) << 8 | control(vector, 39, 32), true};
}

static StridedOperand sole_source(const VectorOp *vector) {
    return (StridedOperand){vector->op->n, vector->size * 8, control(vector, 31, 16), control(vector, 51, 40),
                            false};
}

static void add(const VectorOp *vector, StridedOperand operand) {
    footprint_add_strided(vector->footprint, operand, &vector->elements);
}

static void add_read(const VectorOp *vector, uint64_t address, uint64_t length) {
    footprint_add(vector->footprint, region_read(SPACE_UB, address, length));
}

static void add_written(const VectorOp *vector, uint64_t address, uint64_t length) {
    footprint_add(vector->footprint, region_written(SPACE_UB, address, length));
}

// An array with `element_bits` for each element, whose repeats follow each other.
static Region array_beside(const VectorOp *vector, uint64_t address, uint64_t element_bits) {
    const Elements *elements = &vector->elements;
    uint64_t count = (uint64_t)elements->repeats * elements->per_repeat + elements->tail;
    if (elements->repeats > 0)
        count -= elements->per_repeat - elements_reach(elements);
    bool is_dense = elements_are_leading(elements) &&
                    (elements->repeats <= 1 || elements_reach(elements) == elements->per_repeat);
    return region_exact_if(region_read(SPACE_UB, address, divide_up(count * element_bits, 8)), is_dense);
}

static void ignore_mask(VectorOp *vector) {
    vector->elements = elements_all(vector->per_repeat, vector->repeats);
}

static void two_sources(VectorOp *vector) {
    add(vector, one_of_three(vector, 1));
    add(vector, one_of_three(vector, 2));
    add(vector, one_of_three(vector, 0));
}

static void one_source(VectorOp *vector) {
    add(vector, sole_source(vector));
    add(vector, sole_destination(vector));
}

// Types 1 and 3 are f16 and f32. The others are taken to add f16 products to f32.
static void accumulate(VectorOp *vector, StridedOperand sum, StridedOperand *sources, unsigned count) {
    bool is_mixed = !bits(vector->word, 22, 22);
    for (unsigned i = 0; i < count; i++) {
        sources[i].element_bits = is_mixed ? 16 : sum.element_bits;
        add(vector, sources[i]);
    }
    sum.writes = false;
    add(vector, sum);
    sum.writes = true;
    add(vector, sum);
    if (is_mixed)
        footprint_doubt(vector->footprint);
}

static void accumulate_two(VectorOp *vector) {
    accumulate(vector, one_of_three(vector, 0),
               (StridedOperand[]){one_of_three(vector, 1), one_of_three(vector, 2)}, 2);
}

static void axpy(VectorOp *vector) {
    accumulate(vector, sole_destination(vector), (StridedOperand[]){sole_source(vector)}, 1);
}

// Source type [24:22], result type [6:3]. Rounding 7 marks dequantising forms, whose types are less sure.
static void convert(VectorOp *vector) {
    static const uint8_t BITS[] = {32, 16, 16, 64, 32, 16, 8, 8, 4};
    uint64_t result_type = bits(vector->word, 6, 3);
    StridedOperand from = sole_source(vector), to = sole_destination(vector);
    from.element_bits = BITS[bits(vector->word, 24, 22)];
    to.element_bits = result_type < COUNT_OF(BITS) ? BITS[result_type] : 32;
    uint32_t widest = MAX(from.element_bits, to.element_bits);
    vector->elements = elements_selected(vector->op, REPEAT_BYTES * 8 / MAX(widest, 16));
    add(vector, from);
    add(vector, to);
    if (bits(vector->word, 2, 0) == 7 || result_type >= COUNT_OF(BITS))
        footprint_doubt(vector->footprint);
}

static void duplicate(VectorOp *vector) {
    add(vector, sole_destination(vector));
}

// In count mode, VCOPY and VREDUCEV2 take that many elements in every repeat.
static void add_counted_rows(const VectorOp *vector, StridedOperand operand, uint32_t repeats) {
    uint64_t bytes = (uint64_t)(uint32_t)vector->op->state[0] * vector->size, blocks = bytes / BLOCK_BYTES;
    int64_t block_step = (int64_t)operand.block_stride * BLOCK_BYTES;
    Region block = region_read(SPACE_UB, operand.address, BLOCK_BYTES);
    block.writes = operand.writes;
    Region parts[] = {region_repeated(block, blocks, block_step),
                      region_shifted(block, blocks * (uint64_t)block_step)};
    parts[1].length = bytes % BLOCK_BYTES;
    for (unsigned i = 0; i < COUNT_OF(parts); i++)
        footprint_add(vector->footprint,
                      region_repeated(parts[i], repeats, (int64_t)operand.repeat_stride * BLOCK_BYTES));
}

static void copy(VectorOp *vector) {
    if (vector->op->modes & MODE_COUNT) {
        add_counted_rows(vector, sole_source(vector), vector->repeats);
        add_counted_rows(vector, sole_destination(vector), vector->repeats);
    } else {
        one_source(vector);
    }
}

static void broadcast(VectorOp *vector) {
    ignore_mask(vector);
    add_read(vector, vector->op->n, (uint64_t)8 * vector->size * vector->repeats);
    add(vector, sole_destination(vector));
}

static void compare(VectorOp *vector) {
    add(vector, one_of_three(vector, 1));
    add(vector, one_of_three(vector, 2));
}

static void compare_vectors(VectorOp *vector) {
    ignore_mask(vector);
    compare(vector);
    add_written(vector, vector->op->d, vector->repeats * vector->per_repeat / 8);
}

static void compare_scalar(VectorOp *vector) {
    ignore_mask(vector);
    add(vector, sole_source(vector));
    add_written(vector, vector->op->d, vector->repeats * vector->per_repeat / 8);
}

static void move_mask(VectorOp *vector) {
    Region mask = region_read(SPACE_UB, vector->op->d, 16);
    mask.alignment = 16;
    mask.writes = !(vector->word & 1);
    footprint_add(vector->footprint, mask);
}

// Mode [49:48]. 0: the bits are the compare mask. 1: they are at Xm. 2: at the address in the compare mask.
static void select_elements(VectorOp *vector) {
    uint32_t mode = control(vector, 49, 48);
    add(vector, one_of_three(vector, 1));
    if (mode == 1)
        footprint_add(vector->footprint, array_beside(vector, vector->op->m, 1));
    else
        add(vector, one_of_three(vector, 2));
    if (mode == 2 && vector->extra)
        footprint_add(vector->footprint,
                      region_exact_if(array_beside(vector, vector->extra->words[0], 1), false));
    else if (mode >= 2)
        vector->footprint->is_complete = false;
    add(vector, one_of_three(vector, 0));
}

// Xn holds the offsets. Where they lead is data.
static void gather(VectorOp *vector) {
    StridedOperand result = sole_destination(vector);
    result.block_stride = 1;
    footprint_add(vector->footprint, array_beside(vector, vector->op->n, 32));
    add(vector, result);
    vector->footprint->is_complete = false;
}

static void gather_blocks(VectorOp *vector) {
    StridedOperand result = sole_destination(vector);
    result.block_stride = control(vector, 47, 40);
    ignore_mask(vector);
    add_read(vector, vector->op->n, (uint64_t)BLOCK_BYTES * vector->repeats);
    add(vector, result);
    vector->footprint->is_complete = false;
}

enum { PATTERN_FROM_BITS = 0, FIRST_PATTERN_OF_FOURS = 3, PATTERN_ALL = 7 };

// Patterns 1 and 2 keep the first or second of every two elements, and 3 to 6 one of every four.
static uint64_t most_kept(uint32_t pattern, uint64_t count) {
    if (pattern == PATTERN_FROM_BITS || pattern >= PATTERN_ALL)
        return count;
    uint32_t period = pattern < FIRST_PATTERN_OF_FOURS ? 2 : 4;
    uint32_t first = pattern < FIRST_PATTERN_OF_FOURS ? pattern - 1 : pattern - FIRST_PATTERN_OF_FOURS;
    return (count + period - 1 - first) / period;
}

// Repeats [63:56]:[7:0], block stride [15:8], pattern [23:16], repeat strides [39:24] and [55:40].
// Pattern 0 keeps as many elements as the data says.
static void compress(VectorOp *vector) {
    uint32_t repeats = vector->repeats << 8 | control(vector, 7, 0), pattern = control(vector, 23, 16);
    StridedOperand from = {vector->op->n, vector->size * 8, control(vector, 15, 8), control(vector, 39, 24),
                           false};
    uint64_t count = vector->op->modes & MODE_COUNT ? (uint32_t)vector->op->state[0] : vector->per_repeat;
    vector->elements = elements_all(vector->per_repeat, repeats);
    if (vector->op->modes & MODE_COUNT)
        add_counted_rows(vector, from, repeats);
    else
        add(vector, from);
    if (pattern == PATTERN_FROM_BITS)
        footprint_add(vector->footprint,
                      region_repeated(region_read(SPACE_UB, vector->op->m, divide_up(count, 8)), repeats,
                                      (int64_t)control(vector, 55, 40) * BLOCK_BYTES));
    Region kept = region_written(SPACE_UB, vector->op->d, most_kept(pattern, count) * repeats * vector->size);
    footprint_add(vector->footprint,
                  region_exact_if(kept, pattern != PATTERN_FROM_BITS && pattern <= PATTERN_ALL));
}

static void transpose(VectorOp *vector) {
    add_read(vector, vector->op->n, FRACTAL_BYTES);
    add_written(vector, vector->op->d, FRACTAL_BYTES);
}

// Repeat strides [15:0] for the destination and [31:16] for the source. A single repeat adds them once, by
// the manual; other sources differ. 8-bit forms use half of each block.
static void scatter_transpose(VectorOp *vector) {
    if (!vector->extra) {
        vector->footprint->is_complete = false;
        return;
    }
    for (unsigned i = 0; i < COUNT_OF(vector->extra->words); i++) {
        bool writes = i >= 16;
        uint32_t step = (writes ? control(vector, 15, 0) : control(vector, 31, 16)) * BLOCK_BYTES;
        Region block = region_read(SPACE_UB, vector->extra->words[i], BLOCK_BYTES);
        block.writes = writes;
        block =
            region_repeated(region_shifted(block, vector->repeats == 1 ? step : 0), vector->repeats, step);
        footprint_add(vector->footprint, region_exact_if(block, vector->repeats > 1 || step == 0));
    }
    if (bits(vector->word, 23, 22) == 0)
        footprint_doubt(vector->footprint);
}

static void sort(VectorOp *vector) {
    uint64_t count = (uint64_t)32 * vector->repeats;
    add_read(vector, vector->op->n, count * vector->size);
    add_read(vector, vector->op->m, count * 4);
    add_written(vector, vector->op->d, count * RECORD_BYTES);
}

// Xn and Xm pack four addresses and lengths, in records. Repeats [7:0], valid lists [11:8], stop early [12].
static void merge(VectorOp *vector) {
    uint64_t repeats = control(vector, 7, 0), total = 0;
    for (unsigned list = 0; list < 4; list++)
        if (control(vector, 8 + list, 8 + list))
            total += bits(vector->op->m, list * 16 + 15, list * 16) * RECORD_BYTES;
    for (unsigned list = 0; list < 4; list++) {
        Region records = region_read(SPACE_UB, bits(vector->op->n, list * 16 + 15, list * 16) * RECORD_BYTES,
                                     bits(vector->op->m, list * 16 + 15, list * 16) * RECORD_BYTES);
        records.alignment = RECORD_BYTES;
        if (control(vector, 8 + list, 8 + list))
            footprint_add(vector->footprint, region_repeated(records, repeats, (int64_t)total));
    }
    add_written(vector, vector->op->d, total * repeats);
    if (control(vector, 12, 12))
        footprint_doubt(vector->footprint);
}

// Destination repeat stride [15:0], source block stride [31:16], source repeat stride [47:32].
static void add_reduced(const VectorOp *vector) {
    add(vector, (StridedOperand){vector->op->n, vector->size * 8, control(vector, 31, 16),
                                 control(vector, 47, 32), false});
}

// Each `group` of elements gives `result_bytes`; a group that is masked off gives none.
static void reduce(const VectorOp *vector, uint32_t group, uint32_t result_bytes) {
    const Elements *elements = &vector->elements;
    uint32_t unit = vector->per_repeat / group * result_bytes;
    uint64_t step = (uint64_t)control(vector, 15, 0) * unit;
    Region results =
        region_written(SPACE_UB, vector->op->d, divide_up(elements_reach(elements), group) * result_bytes);
    results.alignment = (uint16_t)MIN(unit, BLOCK_BYTES);
    results.is_exact = group == vector->per_repeat || elements_are_leading(elements);
    add_reduced(vector);
    footprint_add(vector->footprint, region_repeated(results, elements->repeats, (int64_t)step));
    results.length = divide_up(elements->tail, group) * result_bytes;
    footprint_add(vector->footprint, region_shifted(results, elements->repeats * step));
}

static void reduce_sum(VectorOp *vector) {
    if (vector->word & 2) // the sum goes to a special register
        add_reduced(vector);
    else
        reduce(vector, vector->per_repeat, vector->size);
}

// By [1:0]: value and index, index and value, the value, the index.
static void reduce_extreme(VectorOp *vector) {
    const uint32_t bytes[] = {2 * vector->size, 2 * vector->size, vector->size, 4};
    reduce(vector, vector->per_repeat, bytes[vector->word & 3]);
}

static void reduce_blocks(VectorOp *vector) {
    reduce(vector, BLOCK_BYTES / vector->size, vector->size);
}

static void reduce_pairs(VectorOp *vector) {
    reduce(vector, 2, vector->size);
}

void vector_footprint(const Instruction *instruction, const Op *op, const OpExtra *extra,
                      Footprint *footprint) {
    static void (*const BY_FORM[FORM_COUNT])(VectorOp *) = {
        [FORM_TWO_SOURCES] = two_sources,
        [FORM_ACCUMULATE_TWO] = accumulate_two,
        [FORM_ONE_SOURCE] = one_source,
        [FORM_AXPY] = axpy,
        [FORM_CONVERT] = convert,
        [FORM_DUPLICATE] = duplicate,
        [FORM_COPY] = copy,
        [FORM_BROADCAST] = broadcast,
        [FORM_COMPARE] = compare,
        [FORM_COMPARE_VECTORS] = compare_vectors,
        [FORM_COMPARE_SCALAR] = compare_scalar,
        [FORM_LOAD_MASK] = move_mask,
        [FORM_STORE_MASK] = move_mask,
        [FORM_SELECT] = select_elements,
        [FORM_GATHER] = gather,
        [FORM_GATHER_BLOCKS] = gather_blocks,
        [FORM_COMPRESS] = compress,
        [FORM_TRANSPOSE] = transpose,
        [FORM_SCATTER_TRANSPOSE] = scatter_transpose,
        [FORM_SORT] = sort,
        [FORM_MERGE] = merge,
        [FORM_REDUCE_SUM] = reduce_sum,
        [FORM_REDUCE_EXTREME] = reduce_extreme,
        [FORM_REDUCE_BLOCKS] = reduce_blocks,
        [FORM_REDUCE_PAIRS] = reduce_pairs,
    };
    if (!BY_FORM[instruction->variant]) {
        footprint->is_complete = false;
        return;
    }
    uint32_t size = vector_element_bytes(instruction);
    VectorOp vector = {.op = op,
                       .extra = extra,
                       .word = instruction->word,
                       .size = size,
                       .per_repeat = REPEAT_BYTES / size,
                       .repeats = (uint32_t)bits(op->t, 63, 56),
                       .elements = elements_selected(op, REPEAT_BYTES / size),
                       .footprint = footprint};
    BY_FORM[instruction->variant](&vector);
}
