// Loads of fractals for the cube. A fractal is 16 rows of one block.
#include "base/inlining.h"
#include "values/parts.h"

enum { MAX_SQUARE_BYTES = 4 * FRACTAL_BYTES };

// A matrix whose rows are cut into blocks. Strides are in bytes.
typedef struct {
    uint8_t *bytes;
    size_t block_stride;   // to the same row's next block
    size_t fractal_stride; // to the next 16 rows
} Blocked;

ALWAYS_INLINE static uint8_t *row_start(Blocked matrix, size_t row) {
    return matrix.bytes + row / FRACTAL_SIDE * matrix.fractal_stride + row % FRACTAL_SIDE * BLOCK_BYTES;
}

// Each block of `to` is a column of a block's worth of rows, which lie side by side in `from`.
ALWAYS_INLINE static void transpose_of_size(Blocked to, Blocked from, size_t rows, size_t columns,
                                            size_t size) {
    const size_t per_block = BLOCK_BYTES / size;
    for (size_t column = 0; column < columns; column++) {
        const uint8_t *source =
            from.bytes + column / per_block * from.block_stride + column % per_block * size;
        uint8_t *target = row_start(to, column);
        for (size_t row = 0; row < rows; row += per_block, target += to.block_stride)
            for (size_t i = 0; i < per_block; i++)
                memcpy(target + i * size, source + (row + i) * BLOCK_BYTES, size);
    }
}

static void transpose_nibbles(Blocked to, Blocked from, size_t side) {
    memset(to.bytes, 0, side * BLOCK_BYTES);
    for (size_t row = 0; row < side; row++)
        for (size_t column = 0; column < side; column++)
            row_start(to, column)[row / 2] |=
                (uint8_t)((row_start(from, row)[column / 2] >> column % 2 * 4 & 15) << row % 2 * 4);
}

// `rows` must be a whole number of blocks. Of 4-bit elements it takes one square.
static void transpose(Blocked to, Blocked from, size_t rows, size_t columns, uint32_t element_bits) {
    switch (element_bits) {
    case 4: transpose_nibbles(to, from, rows); break;
    case 8: transpose_of_size(to, from, rows, columns, 1); break;
    case 16: transpose_of_size(to, from, rows, columns, 2); break;
    default: transpose_of_size(to, from, rows, columns, 4);
    }
}

// A repeat is one fractal, or the least square of them.
static void load_squares(Computation *computation, const CopyOp *copy) {
    const Region *from = &copy->from, *to = &copy->to;
    uint32_t width = copy->operation == OP_LOAD_2D ? 16 : type_bits(copy->type);
    size_t fractals = (size_t)from->length / FRACTAL_BYTES,
           side = MAX(8U * BLOCK_BYTES / width, (uint32_t)FRACTAL_SIDE);
    uint8_t square[MAX_SQUARE_BYTES], transposed[MAX_SQUARE_BYTES];
    for (uint64_t repeat = 0; repeat < region_pieces(from); repeat++) {
        computation_read(computation, from->space, region_piece(from, repeat), square, (size_t)from->length);
        if (copy->transposes)
            transpose((Blocked){transposed, FRACTAL_BYTES, FRACTAL_BYTES},
                      (Blocked){square, FRACTAL_BYTES, FRACTAL_BYTES}, side, side, width);
        for (size_t i = 0; i < fractals; i++)
            computation_write(computation, to->space, region_piece(to, repeat * fractals + i),
                              (copy->transposes ? transposed : square) + i * FRACTAL_BYTES, FRACTAL_BYTES);
    }
}

// How many places the filter has along an axis; 0 if it has none.
static uint32_t window_places(const FilterWindow *window, unsigned axis) {
    uint32_t padded = (uint32_t)window->size[axis] + window->pad_before[axis] + window->pad_after[axis];
    uint32_t span = (window->filter[axis] - 1U) * window->dilation[axis] + 1;
    return window->filter[axis] && window->stride[axis] && span <= padded
               ? (padded - span) / window->stride[axis] + 1
               : 0;
}

// A row is a place of the filter. Its blocks go by channel block, filter row and filter column.
static uint64_t window_source(const FilterWindow *window, uint32_t row, uint32_t block) {
    uint32_t across = window_places(window, 0), area = (uint32_t)window->filter[0] * window->filter[1];
    if (!across)
        return FROM_PADDING;
    uint32_t taps[] = {block % window->filter[0], block % area / window->filter[0]};
    uint32_t places[] = {(window->first_row + row) % across, (window->first_row + row) / across}, at[2];
    for (unsigned axis = 0; axis < 2; axis++)
        at[axis] = places[axis] * window->stride[axis] + taps[axis] * window->dilation[axis] -
                   window->pad_before[axis];
    uint64_t pixel = ((uint64_t)block / area * window->size[1] + at[1]) * window->size[0] + at[0];
    return at[0] < window->size[0] && at[1] < window->size[1] ? window->base + pixel * BLOCK_BYTES
                                                              : FROM_PADDING;
}

static void read_through_window(Computation *computation, const CopyOp *copy, uint32_t block, uint8_t *to) {
    for (uint32_t row = 0; row < copy->rows; row++, to += BLOCK_BYTES) {
        uint64_t source = window_source(&copy->window, row, block);
        if (source != FROM_PADDING)
            computation_read(computation, SPACE_L1, source, to, BLOCK_BYTES);
        else
            fill_with_element(to, BLOCK_BYTES, computation->arithmetic.settings.window_pad,
                              unpacked_bytes(copy->type));
    }
}

static bool is_known_window(const Computation *computation, const CopyOp *copy, uint32_t per_block) {
    const FilterWindow *window = &copy->window;
    if (computation->arithmetic.settings.repeats_window || (copy->transposes && type_bits(copy->type) < 8))
        return false;
    return window->is_plain_matrix ||
           (window->channels % per_block == 0 && window_places(window, 0) && window_places(window, 1));
}

// What LOAD_3D makes.
typedef struct {
    size_t blocks, rows;   // before any transposing
    size_t height, length; // after it, in fractals
} Loaded;

static Loaded loaded_matrix(const CopyOp *copy, uint32_t per_block) {
    size_t blocks = (size_t)divide_up(copy->columns, per_block);
    size_t rows =
        (size_t)round_up(copy->rows, !copy->transposes             ? FRACTAL_SIDE
                                     : copy->to.space == SPACE_L0A ? MAX(per_block, (uint32_t)FRACTAL_SIDE)
                                                                   : per_block);
    return copy->transposes
               ? (Loaded){blocks, rows, (size_t)divide_up(copy->columns, FRACTAL_SIDE), rows / per_block}
               : (Loaded){blocks, rows, rows / FRACTAL_SIDE, blocks};
}

// L0A has its fractals row by row, and L0B column by column. Rows that fill up a fractal are zeros.
static bool load_through_window(Computation *computation, const CopyOp *copy) {
    uint32_t width = type_bits(copy->type), per_block = 8 * BLOCK_BYTES / width;
    if (!is_known_window(computation, copy, per_block))
        return false;
    computation_doubt(computation, !copy->window.is_plain_matrix, DOUBT_LAYOUT);
    bool is_left = copy->to.space == SPACE_L0A;
    const Loaded loaded = loaded_matrix(copy, per_block);
    const size_t blocks = loaded.blocks, rows = loaded.rows, height = loaded.height, length = loaded.length;
    uint64_t size = (uint64_t)height * length * FRACTAL_BYTES;
    uint8_t *place = memories_place(computation->memories, copy->to.space, copy->to.base, size);
    computation_doubt(computation, !place, DOUBT_OUTSIDE);
    if (!place)
        return true;
    Blocked from = {computation->bench->arrays[0], rows * BLOCK_BYTES, FRACTAL_BYTES};
    Blocked to = {place, (is_left ? 1 : height) * FRACTAL_BYTES, (is_left ? length : 1) * FRACTAL_BYTES};
    for (size_t block = 0; block < blocks; block++) {
        uint8_t *column = from.bytes + block * from.block_stride;
        if (copy->window.is_plain_matrix)
            computation_read(computation, SPACE_L1, region_piece(&copy->from, block), column,
                             (size_t)copy->from.length);
        else
            read_through_window(computation, copy, copy->window.first_column / per_block + (uint32_t)block,
                                column);
        memset(column + (size_t)copy->rows * BLOCK_BYTES, 0, (rows - copy->rows) * BLOCK_BYTES);
        for (size_t i = 0; !copy->transposes && i < height; i++)
            memcpy(to.bytes + block * to.block_stride + i * to.fractal_stride, column + i * FRACTAL_BYTES,
                   FRACTAL_BYTES);
    }
    if (copy->transposes) {
        memset(place, 0, (size_t)size);
        transpose(to, from, rows, MIN(blocks * per_block, height * FRACTAL_SIDE), width);
    }
    return true;
}

bool compute_cube_load(Computation *computation, const CopyOp *copy) {
    if (copy->bytes == 0)
        return true;
    if (copy->operation == OP_LOAD_3D)
        return load_through_window(computation, copy);
    load_squares(computation, copy);
    return true;
}

static uint64_t source_in_square(const CopyOp *copy, uint64_t address, uint64_t size) {
    const uint64_t piece = region_piece_at(&copy->to, address), fractals = copy->from.length / FRACTAL_BYTES;
    const uint64_t within = address - region_piece(&copy->to, piece), fractal = piece % fractals,
                   per_block = BLOCK_BYTES / size;
    const uint64_t square = region_piece(&copy->from, piece / fractals);
    if (!copy->transposes)
        return square + fractal * FRACTAL_BYTES + within;
    uint64_t row = within / BLOCK_BYTES + (size == 1 ? fractal * FRACTAL_SIDE : 0);
    uint64_t column = within % BLOCK_BYTES / size + (size == 1 ? 0 : fractal * per_block);
    return square + row / per_block * FRACTAL_BYTES + column * BLOCK_BYTES + row % per_block * size +
           within % size;
}

uint64_t cube_load_source(const CopyOp *copy, uint64_t address) {
    if (copy->operation != OP_LOAD_3D)
        return source_in_square(copy, address, copy->operation == OP_LOAD_2D ? 2 : type_bytes(copy->type));
    const uint32_t size = type_bytes(copy->type), per_block = BLOCK_BYTES / size;
    const Loaded loaded = loaded_matrix(copy, per_block);
    const bool is_left = copy->to.space == SPACE_L0A;
    const uint64_t offset = address - copy->to.base, fractal = offset / FRACTAL_BYTES;
    uint64_t down = (is_left ? fractal / loaded.length : fractal % loaded.height) * FRACTAL_SIDE +
                    offset % FRACTAL_BYTES / BLOCK_BYTES;
    uint64_t along = (is_left ? fractal % loaded.length : fractal / loaded.height) * per_block +
                     offset % BLOCK_BYTES / size;
    uint64_t row = copy->transposes ? along : down, column = copy->transposes ? down : along,
             block = column / per_block;
    if (row >= copy->rows || block >= loaded.blocks)
        return FROM_PADDING;
    uint64_t source = copy->window.is_plain_matrix
                          ? region_piece(&copy->from, block) + row * BLOCK_BYTES
                          : window_source(&copy->window, (uint32_t)row,
                                          copy->window.first_column / per_block + (uint32_t)block);
    return source == FROM_PADDING ? source : source + column % per_block * size + offset % size;
}
