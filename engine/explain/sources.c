// The inverse of each layout in engine/values. Where there is none, an element may come from any operand.
#include "explain/sources.h"

#include "values/lanes.h"

static void add_operand(Sources *sources, Region region, DataType type) {
    region.writes = false;
    if (sources->count < MAX_SOURCES)
        sources->operands[sources->count++] = elements_in(region, type);
}

static void add_element(Sources *sources, Space space, uint64_t address, DataType type) {
    add_operand(sources, region_read(space, address, element_size(type)), type);
}

// --- Vector work

typedef struct {
    uint32_t repeat, number;
} Lane;

static bool is_enabled(const Lanes *lanes, Lane lane) {
    return lane.number < lanes->per_repeat &&
           (lane.repeat < lanes->repeats ? lanes->mask[lane.number / 64] >> lane.number % 64 & 1
                                         : lane.number < lanes->tail);
}

static uint64_t lane_address(VectorOperand operand, Lane lane) {
    LaneView view = view_strided(operand);
    return view.address + (lane.repeat * view.repeat_bits + lane.number / view.per_block * view.block_bits +
                           (uint64_t)(lane.number % view.per_block) * view.element_bits) /
                              8;
}

// The last lane that writes there.
static bool find_lane(const VectorOp *vector, uint64_t address, Lane *found) {
    const uint32_t size = type_bytes(vector->to.type), per_block = BLOCK_BYTES / size;
    for (uint32_t repeat = vector->lanes.repeats + 1; repeat-- > 0;) {
        for (uint32_t block = REPEAT_BLOCKS; block-- > 0;) {
            uint64_t offset = address - lane_address(vector->to, (Lane){repeat, block * per_block});
            *found = (Lane){repeat, block * per_block + (uint32_t)(offset / size)};
            if (offset < BLOCK_BYTES && is_enabled(&vector->lanes, *found))
                return true;
        }
    }
    return false;
}

static bool lane_sources(const VectorOp *vector, uint64_t address, uint32_t count, Sources *sources) {
    Lane lane;
    if (!find_lane(vector, address, &lane))
        return false;
    uint64_t within = address - lane_address(vector->to, lane);
    DataType moved = vector_moves_bits(vector) ? sources->result.type : TYPE_NONE;
    if (vector->form == FORM_BROADCAST) {
        uint64_t index =
            (uint64_t)lane.repeat * REPEAT_BLOCKS + lane.number * vector->element_bytes / BLOCK_BYTES;
        add_element(sources, SPACE_UB, vector->from[0].address + index * vector->element_bytes + within,
                    moved);
    }
    for (uint32_t i = 0; i < count; i++)
        add_element(sources, SPACE_UB, lane_address(vector->from[i], lane) + within,
                    vector_moves_bits(vector) ? moved : vector->from[0].type);
    if (vector->form == FORM_ACCUMULATE_TWO || vector->form == FORM_AXPY)
        add_element(sources, SPACE_UB, address, vector->to.type);
    return true;
}

// Each `group` of lanes gives `result_bytes`. The group's enabled lanes must be its first.
static bool group_sources(const VectorOp *vector, uint64_t address, uint32_t group, uint32_t result_bytes,
                          Sources *sources) {
    const Lanes *lanes = &vector->lanes;
    const uint32_t size = vector->element_bytes, unit = lanes->per_repeat / group * result_bytes;
    for (uint32_t repeat = lanes->repeats + (lanes->tail > 0); repeat-- > 0;) {
        uint64_t offset =
            address - (uint32_t)vector->to.address - (uint64_t)repeat * vector->to.repeat_stride * unit;
        if (offset >= unit)
            continue;
        uint32_t first = (uint32_t)offset / result_bytes * group, count = 0;
        for (uint32_t i = 0; i < group; i++)
            if (is_enabled(lanes, (Lane){repeat, first + i}) && count++ != i)
                return false;
        Region region = region_read(SPACE_UB, lane_address(vector->from[0], (Lane){repeat, first}),
                                    (uint64_t)count * size);
        if (!count || (region.length > BLOCK_BYTES && vector->from[0].block_stride != 1))
            return false;
        add_operand(sources, region, vector->from[0].type);
        return true;
    }
    return false;
}

static bool vector_sources(const VectorOp *vector, uint64_t address, Sources *sources) {
    const uint32_t size = vector->element_bytes, all = vector->lanes.per_repeat;
    if (vector->form == FORM_DUPLICATE)
        return true;
    if (!type_bytes(vector->to.type) || !type_bytes(vector->from[0].type))
        return false;
    switch (vector->form) {
    case FORM_TWO_SOURCES:
    case FORM_ACCUMULATE_TWO: return lane_sources(vector, address, 2, sources);
    case FORM_ONE_SOURCE:
    case FORM_AXPY: return lane_sources(vector, address, 1, sources);
    case FORM_CONVERT:
        return vector->mode < DEQUANTISES_TO_BYTES && lane_sources(vector, address, 1, sources);
    case FORM_COPY: return !vector->is_counted && lane_sources(vector, address, 1, sources);
    case FORM_SELECT:
        return lane_sources(vector, address, vector->mode == SELECT_BY_BITS_AT_M ? 1 : 2, sources);
    case FORM_BROADCAST: return lane_sources(vector, address, 0, sources);
    case FORM_REDUCE_SUM: return group_sources(vector, address, all, size, sources);
    case FORM_REDUCE_EXTREME:
        return vector->mode != INDEX_ALONE &&
               group_sources(vector, address, all, vector->mode == VALUE_ALONE ? size : 2 * size, sources);
    case FORM_REDUCE_BLOCKS: return group_sources(vector, address, BLOCK_BYTES / size, size, sources);
    case FORM_REDUCE_PAIRS: return group_sources(vector, address, 2, size, sources);
    default: return false;
    }
}

// --- The cube

static bool matmul_sources(const MatmulOp *matmul, uint64_t address, Sources *sources) {
    const uint64_t row_tiles = divide_up(matmul->m, FRACTAL_SIDE),
                   column_tiles = divide_up(matmul->n, FRACTAL_SIDE);
    const uint64_t offset = address - matmul->result, tile = offset / L0C_TILE_BYTES;
    const uint64_t row = offset % L0C_TILE_BYTES / L0C_ROW_BYTES,
                   column = offset % L0C_ROW_BYTES / sizeof(uint32_t);
    const uint64_t k_bytes = divide_up((uint64_t)matmul->k * type_bits(matmul->type), 8),
                   blocks = divide_up(k_bytes, BLOCK_BYTES);
    Region left = region_read(
        SPACE_L0A, matmul->left + tile % row_tiles * matmul->left_stride + row * BLOCK_BYTES, BLOCK_BYTES);
    Region right = region_read(
        SPACE_L0B, matmul->right + tile / row_tiles * FRACTAL_BYTES + column * BLOCK_BYTES, BLOCK_BYTES);
    add_operand(sources, region_repeated(left, blocks, matmul->m == 1 ? BLOCK_BYTES : FRACTAL_BYTES),
                matmul->type);
    add_operand(sources, region_repeated(right, blocks, (int64_t)(column_tiles * FRACTAL_BYTES)),
                matmul->right_type);
    for (uint32_t i = 0; i < 2; i++)
        sources->operands[i].count = k_bytes / element_size(sources->operands[i].type);
    if (matmul->start == START_FROM_RESULT)
        add_element(sources, SPACE_L0C, address, matmul->result_type);
    else if (matmul->start == START_FROM_BIAS)
        add_element(sources, SPACE_BIAS_TABLE,
                    matmul->bias + tile / row_tiles * L0C_ROW_BYTES + column * sizeof(uint32_t),
                    matmul->result_type);
    return true;
}

static bool fixpipe_sources(const CopyOp *copy, uint64_t address, Sources *sources) {
    const FixpipeOp *fixpipe = &copy->fixpipe;
    const uint64_t size = element_size(copy->type), piece = fixpipe->piece_columns;
    for (uint64_t line = (uint64_t)fixpipe->matrices * copy->rows; line-- > 0;) {
        uint64_t matrix = line / copy->rows, row = line % copy->rows;
        uint64_t offset =
            address - (copy->to.base + matrix * fixpipe->to_matrix_stride + row * fixpipe->to_row_stride);
        uint64_t pieces =
            piece < copy->columns && fixpipe->to_piece_stride ? offset / fixpipe->to_piece_stride : 0;
        uint64_t within = (offset - pieces * fixpipe->to_piece_stride) / size,
                 column = pieces * piece + within;
        if (within >= piece || pieces >= copy->columns || column >= copy->columns)
            continue;
        add_element(sources, SPACE_L0C,
                    copy->from.base + matrix * fixpipe->matrix_stride + row * L0C_ROW_BYTES +
                        column / FRACTAL_SIDE * fixpipe->group_stride +
                        column % FRACTAL_SIDE * sizeof(uint32_t),
                    fixpipe->sum_type);
        return true;
    }
    return false;
}

// --- Transfers

static bool copy_sources(const CopyOp *copy, uint64_t address, Sources *sources) {
    if (copy->operation == OP_FIXPIPE)
        return fixpipe_sources(copy, address, sources);
    if (copy->operation == OP_FILL)
        return true;
    uint64_t piece = region_piece_at(&copy->to, address);
    bool has_typed_layout = copy->operation == OP_LOAD_3D || copy->operation == OP_LOAD_2D_TRANSPOSE;
    if (piece == NO_PIECE || (has_typed_layout && !type_bytes(copy->type)))
        return false;
    if (has_typed_layout || copy->operation == OP_LOAD_2D) {
        uint64_t source = cube_load_source(copy, address);
        if (source != FROM_PADDING)
            add_element(sources, copy->from.space, source, sources->result.type);
        return true;
    }
    uint64_t offset = address - region_piece(&copy->to, piece) - copy->left_pad;
    if (copy->operation == OP_COPY_ND2NZ) {
        uint64_t blocks = divide_up(copy->from.length, BLOCK_BYTES);
        offset += piece / copy->rows % blocks * BLOCK_BYTES;
        piece = piece / copy->rows / blocks * copy->rows + piece % copy->rows;
    } else if (copy->widens) {
        offset /= 2;
    }
    if (offset < copy->from.length) // the rest is padding
        add_element(sources, copy->from.space, region_piece(&copy->from, piece) + offset,
                    copy->widens ? TYPE_HALF : sources->result.type);
    return true;
}

Sources element_sources(const DecodedOp *decoded, bool is_atomic, uint64_t address, DataType type) {
    Footprint footprint;
    decoded_footprint(decoded, &footprint);
    const Region *written = footprint.regions;
    while (!written->writes)
        written++;
    DataType own = operand_type(decoded, written);
    type = own ? own : type;
    address -= own ? address % element_size(own) : 0;
    Sources sources = {elements_in(region_written(written->space, address, element_size(type)), type)};
    sources.is_narrowed =
        decoded->kind == DECODED_VECTOR   ? vector_sources(&decoded->vector, address, &sources)
        : decoded->kind == DECODED_MATMUL ? matmul_sources(&decoded->matmul, address, &sources)
        : decoded->kind == DECODED_COPY   ? copy_sources(&decoded->copy, address, &sources)
                                          : true;
    for (const Region *region = footprint.regions;
         !sources.is_narrowed && region < footprint.regions + footprint.count; region++)
        if (!region->writes)
            add_operand(&sources, *region,
                        operand_type(decoded, region) ? operand_type(decoded, region) : type);
    if (is_atomic && decoded->kind == DECODED_COPY && written->space == SPACE_GM)
        add_element(&sources, SPACE_GM, address, type);
    return sources;
}
