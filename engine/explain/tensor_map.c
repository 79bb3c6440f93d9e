#include "explain/tensor_map.h"

enum { LEAST_OWN_LINES = 4, LEAST_OWN_COLUMNS = 8, OVERRUN_SHARE = 8, LEAST_SHOWN_OVERRUN = 64 };

static uint64_t parts_of(uint64_t whole, uint64_t part) {
    return (whole + part - 1) / part;
}

// Tiles are mostly powers of two, and then line up.
static uint64_t power_of_two_from(uint64_t least) {
    uint64_t power = 1;
    while (power < least)
        power *= 2;
    return power;
}

uint32_t tensor_unit_bytes(const Tensor *tensor) {
    return tensor_has_indexes(tensor) ? MAX(type_bytes(tensor->type), 1) : 1;
}

int64_t tensor_shown_bytes(const Tensor *tensor, const BufferUse *use) {
    uint64_t size, reach = MAX(use->reads.reach, use->writes.reach);
    if (tensor_size(tensor, &size))
        reach = MAX(size, MIN(reach, size + MAX(size / OVERRUN_SHARE, LEAST_SHOWN_OVERRUN)));
    return (int64_t)MIN(MAX(reach, 1), BUFFER_SPACING);
}

TensorGrid tensor_grid(const Tensor *tensor, int64_t from, int64_t to, uint32_t rows, uint32_t columns) {
    uint64_t unit = tensor_unit_bytes(tensor), span = (uint64_t)(to - from), size;
    bool has_rows = tensor_size(tensor, &size) && size && type_bytes(tensor->type) && tensor->shape.rank > 1;
    uint64_t width = has_rows ? (uint64_t)tensor->shape.sizes[tensor->shape.rank - 1] : 0;
    TensorGrid grid = {from, to, .cell_lines = 1};
    if (width >= LEAST_OWN_COLUMNS && MIN(rows, span / unit / width) >= LEAST_OWN_LINES) {
        int64_t pitch = (int64_t)(width * unit);
        grid.pitch = (uint64_t)pitch;
        grid.from -= (from % pitch + pitch) % pitch;
        grid.cell_bytes = parts_of(width, columns) * unit;
        grid.cell_lines = parts_of(parts_of((uint64_t)(to - grid.from), grid.pitch), rows);
    } else {
        uint64_t least = parts_of(parts_of(span, unit), (uint64_t)rows * columns);
        grid.cell_bytes = (rows > 1 ? power_of_two_from(least) : least) * unit;
        grid.pitch = MIN(columns, parts_of(span, grid.cell_bytes)) * grid.cell_bytes;
    }
    grid.columns = (uint32_t)parts_of(grid.pitch, grid.cell_bytes);
    grid.rows = (uint32_t)parts_of((uint64_t)(to - grid.from), grid.pitch * grid.cell_lines);
    return grid;
}

static uint32_t either_block(uint32_t a, uint32_t b) {
    return a == NONE || a == b ? b : b == NONE ? a : SEVERAL_BLOCKS;
}

// `each` describes one byte. They come in order of address.
static void add_to_cell(TensorCell *cell, const TensorCell *each, int64_t offset, uint64_t count) {
    if (each->state > cell->state || !(cell->bytes | cell->read_outside | cell->written_outside))
        cell->state = each->state, cell->focus = offset;
    cell->bytes += each->bytes * count;
    cell->read += each->read * count;
    cell->written += each->written * count;
    cell->rewritten += each->rewritten * count;
    cell->read_outside += each->read_outside * count;
    cell->written_outside += each->written_outside * count;
    cell->reader = either_block(cell->reader, each->reader);
    cell->writer = either_block(cell->writer, each->writer);
}

// Whole lines go a row of cells at a time, so a long range costs no more than the cells that it meets.
static void add_to_grid(TensorMap *map, const TensorCell *each, int64_t from, int64_t to) {
    const TensorGrid *grid = &map->grid;
    to = MIN(to, grid->to);
    for (from = MAX(from, grid->from); from < to;) {
        uint64_t at = (uint64_t)(from - grid->from), left = (uint64_t)(to - from);
        uint64_t line = at / grid->pitch, start = at % grid->pitch, end = MIN(grid->pitch, start + left);
        uint64_t lines =
            start ? 1 : MAX(1, MIN(left / grid->pitch, grid->cell_lines - line % grid->cell_lines));
        TensorCell *row = map->cells + line / grid->cell_lines * grid->columns;
        for (uint64_t low = start, high; low < end; low = high) {
            uint64_t column = low / grid->cell_bytes;
            high = MIN(end, (column + 1) * grid->cell_bytes);
            add_to_cell(&row[column], each, from + (int64_t)(low - start), (high - low) * lines);
        }
        from += (int64_t)((end - start) * lines);
    }
}

static void add_part(TensorMap *map, TensorCell *total, const TensorCell *each, int64_t from, int64_t to) {
    if (from >= to)
        return;
    add_to_cell(total, each, from, (uint64_t)(to - from));
    add_to_grid(map, each, from, to);
}

typedef struct {
    int64_t size, done; // `done` is where the last touched range ended
    bool is_sized;
} MapProgress;

typedef struct {
    const Run *run;
    TensorMap *maps;
    MapProgress *progress;
} Mapper;

static void add_untouched(TensorMap *map, MapProgress *progress, int64_t end) {
    TensorCell each = {map->marks_gaps ? CELL_GAP : CELL_UNTOUCHED, .bytes = 1, .reader = NONE,
                       .writer = NONE};
    add_part(map, &map->whole, &each, progress->done, MIN(end, progress->size));
}

static TensorCell byte_under(const Run *run, const Covering *coverings, size_t count, bool marks_gaps) {
    TensorCell each = {.bytes = 1, .reader = NONE, .writer = NONE};
    size_t of_kind[TOUCH_WRITE_BACK + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        const Touch *touch = coverings[i].touch;
        uint32_t *block = touch->kind == TOUCH_READ ? &each.reader : &each.writer;
        *block = either_block(*block, run->traces.items[touch->place.trace].block);
        of_kind[touch->kind]++;
    }
    each.read = each.reader != NONE;
    each.written = each.writer != NONE;
    each.rewritten = of_kind[TOUCH_WRITE] > 1;
    each.state = each.rewritten          ? CELL_REWRITTEN
                 : of_kind[TOUCH_ATOMIC] ? CELL_ADDED
                 : each.written          ? CELL_WRITTEN
                 : marks_gaps            ? CELL_GAP
                                         : CELL_READ;
    return each;
}

static uint64_t visit(void *user, Extent range, Covering *coverings, size_t count) {
    const Mapper *mapper = user;
    const Tensor *tensor = run_buffer_near(mapper->run, range.start);
    size_t index = tensor ? (size_t)(tensor - mapper->run->buffers.items) : 0;
    TensorMap *map = &mapper->maps[index];
    if (!tensor || !map->wanted)
        return 0;
    MapProgress *progress = &mapper->progress[index];
    int64_t from = (int64_t)(range.start - tensor->address), to = (int64_t)(range.end - tensor->address);
    TensorCell inside = byte_under(mapper->run, coverings, count, map->marks_gaps);
    TensorCell outside = {inside.written ? CELL_WRITTEN_OUTSIDE : CELL_READ_OUTSIDE,
                          .read_outside = inside.read, .written_outside = inside.written,
                          .reader = inside.reader, .writer = inside.writer};
    // With no size, a pointer may be into the middle of something.
    int64_t start = progress->is_sized ? 0 : INT64_MIN;
    add_untouched(map, progress, from);
    add_part(map, &map->before, &outside, from, MIN(to, start));
    add_part(map, &map->whole, &inside, MAX(from, start), MIN(to, progress->size));
    add_part(map, &map->after, &outside, MAX(from, progress->size), to);
    progress->done = MAX(to, 0);
    return 0;
}

bool tensor_maps_fill(Arena *arena, const Run *run, TensorMap *maps, uint64_t effort) {
    static const TensorCell EMPTY = {.reader = NONE, .writer = NONE};
    Arena *scratch = arena_new(arena);
    Mapper mapper = {run, maps, NEW_ARRAY(scratch, MapProgress, run->buffers.count)};
    uint8_t *wanted = NEW_ARRAY(scratch, uint8_t, run->buffers.count), any = 0;
    for (size_t i = 0; i < run->buffers.count; i++) {
        TensorMap *map = &maps[i];
        uint64_t size;
        size_t cells = (size_t)map->grid.rows * map->grid.columns;
        any |= wanted[i] = map->wanted;
        mapper.progress[i].is_sized = tensor_size(&run->buffers.items[i], &size);
        mapper.progress[i].size = mapper.progress[i].is_sized ? (int64_t)size : INT64_MAX;
        map->cells = NEW_ARRAY(arena, TensorCell, cells);
        map->before = map->after = map->whole = EMPTY;
        for (size_t cell = 0; cell < cells; cell++)
            map->cells[cell] = EMPTY;
    }
    Touches touches = any ? touches_collect(scratch, run, wanted) : (Touches){.is_complete = true};
    bool is_complete = touches.is_complete && touches_sweep(scratch, &touches, effort, visit, &mapper);
    for (size_t i = 0; i < run->buffers.count; i++)
        if (maps[i].wanted)
            add_untouched(&maps[i], &mapper.progress[i],
                          mapper.progress[i].is_sized ? INT64_MAX : maps[i].grid.to);
    arena_free(scratch);
    return is_complete;
}
