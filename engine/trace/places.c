#include "trace/places.h"

#include "base/i18n.h"
#include "tensor/expression.h"
#include "trace/footprint.h"

#include <inttypes.h>

// A tensor in row-major order. Its first dimension goes on without end, so every place has indexes.
typedef struct {
    const Tensor *tensor;
    uint32_t rank;
    uint64_t element_bits, elements;
    uint64_t pitches[MAX_DIMENSIONS]; // in elements
} RowMajor;

// `count` indexes of one dimension, `step` apart.
typedef struct {
    uint64_t start, count, step;
} IndexRange;

typedef struct {
    IndexRange ranges[MAX_DIMENSIONS];
} IndexBox;

static RowMajor row_major(const Tensor *tensor) {
    RowMajor layout = {tensor, tensor->shape.rank, type_bits(tensor->type), 1};
    for (uint32_t i = layout.rank; i-- > 0;) {
        layout.pitches[i] = layout.elements;
        layout.elements =
            (uint64_t)figure_multiply(figure_of((int64_t)layout.elements), figure_of(tensor->shape.sizes[i]))
                .exact;
    }
    return layout;
}

static IndexBox box_of_element(const RowMajor *layout, uint64_t element) {
    IndexBox box = {0};
    for (uint32_t i = 0; i < layout->rank; i++) {
        box.ranges[i] = (IndexRange){element / layout->pitches[i], 1, 1};
        element %= layout->pitches[i];
    }
    return box;
}

// Repeats the box, `stride` elements apart. False if the result is no box.
static bool repeat_box(const RowMajor *layout, IndexBox *box, uint64_t count, uint64_t stride) {
    while (count > 1) {
        uint32_t i = 0;
        while (layout->pitches[i] > stride)
            i++;
        IndexRange *range = &box->ranges[i];
        uint64_t step = stride / layout->pitches[i], size = (uint64_t)layout->tensor->shape.sizes[i];
        if (stride % layout->pitches[i] || range->count > 1)
            return false;
        bool fits = i == 0 || range->start + (count - 1) * step < size;
        // What does not fit must fill this dimension, and go on in the one before it.
        if (!fits && (size % step || range->start >= step || count % (size / step)))
            return false;
        *range = (IndexRange){range->start, fits ? count : size / step, step};
        count /= range->count;
        stride *= range->count;
    }
    return true;
}

static const char *box_text(Arena *arena, const RowMajor *layout, const IndexBox *box) {
    Text text = text_new(arena);
    text_add(&text, layout->tensor->name);
    for (uint32_t i = 0; i < layout->rank; i++) {
        const IndexRange *range = &box->ranges[i];
        text_printf(&text, "%s%" PRIu64, i ? ", " : "[", range->start);
        if (range->count > 1)
            text_printf(&text, ":%" PRIu64, range->start + (range->count - 1) * range->step + 1);
        if (range->count > 1 && range->step > 1)
            text_printf(&text, ":%" PRIu64, range->step);
    }
    text_add_char(&text, ']');
    return text_string(&text);
}

static const char *element_text(Arena *arena, const RowMajor *layout, uint64_t element) {
    IndexBox box = box_of_element(layout, element);
    return box_text(arena, layout, &box);
}

// The elements that some bytes touch, counted from the tensor's first.
typedef struct {
    uint64_t first, last;
} ElementSpan;

static ElementSpan elements_touched(const RowMajor *layout, uint64_t address, uint64_t bytes) {
    uint64_t offset = address - layout->tensor->address;
    return (ElementSpan){offset * 8 / layout->element_bits,
                         ((offset + bytes) * 8 - 1) / layout->element_bits};
}

static bool is_whole_elements(const RowMajor *layout, uint64_t bytes) {
    return bytes * 8 % layout->element_bits == 0;
}

// A repeat that carries on where another stops is joined to it, as two groups of 16 rows are 32 rows.
static void join_repeats(Region *region) {
    for (unsigned pass = 0; pass < REGION_DIMENSIONS * REGION_DIMENSIONS * 2; pass++) {
        unsigned inner = pass % REGION_DIMENSIONS, outer = pass / REGION_DIMENSIONS % REGION_DIMENSIONS;
        uint64_t joined = (uint64_t)region->counts[inner] * region->counts[outer];
        if (region->counts[inner] > 1 && joined <= UINT32_MAX &&
            region->strides[inner] * region->counts[inner] == region->strides[outer]) {
            region->counts[inner] = (uint32_t)joined;
            region->counts[outer] = 1;
            region->strides[outer] = 0;
        }
    }
}

static bool find_box(const RowMajor *layout, Region region, IndexBox *box) {
    ElementSpan piece = elements_touched(layout, region.base, region.length);
    *box = box_of_element(layout, piece.first);
    bool is_box = repeat_box(layout, box, piece.last - piece.first + 1, 1);
    join_repeats(&region);
    for (unsigned i = 0; is_box && i < REGION_DIMENSIONS; i++) {
        uint64_t stride = (uint64_t)region.strides[i];
        is_box = is_whole_elements(layout, stride) &&
                 repeat_box(layout, box, region.counts[i], stride * 8 / layout->element_bits);
    }
    return is_box;
}

static const char *elements_text(Arena *arena, const RowMajor *layout, const Region *region,
                                 ElementSpan span) {
    IndexBox box;
    if (find_box(layout, *region, &box))
        return box_text(arena, layout, &box);
    const char *first = element_text(arena, layout, span.first),
               *last = element_text(arena, layout, span.last);
    return region_pieces(region) == 1 ? say(arena, "%s to %s", first, last)
                                      : say(arena, "parts of %s to %s", first, last);
}

static const char *with_overrun(Arena *arena, const RowMajor *layout, const char *place, ElementSpan span) {
    if (span.last < layout->elements)
        return place;
    const char *shape = shape_text(arena, &layout->tensor->shape);
    return span.first < layout->elements ? say(arena, "%s (partly past the end of %s)", place, shape)
                                         : say(arena, "%s (past the end of %s)", place, shape);
}

// NULL unless it has indexes.
static const Tensor *tensor_near(const Run *run, Space space, uint64_t address) {
    const Tensor *tensor = space == SPACE_GM ? run_buffer_near(run, address) : NULL;
    return tensor_has_indexes(tensor) ? tensor : NULL;
}

static const char *before_start(Arena *arena, const RowMajor *layout, uint64_t address) {
    return format_string(arena, "%s - %s B", element_text(arena, layout, 0),
                         grouped(arena, layout->tensor->address - address));
}

const char *tensor_elements_text(Arena *arena, const Tensor *tensor, const Region *region) {
    Extent extent = region_extent(region);
    if (!tensor_has_indexes(tensor) || extent.end - extent.start > BUFFER_SPACING)
        return format_string(arena, "%s+0x%" PRIx64, tensor->name, extent.start - tensor->address);
    RowMajor layout = row_major(tensor);
    Region pieces = region_ascending(region);
    const char *place = elements_text(arena, &layout, &pieces,
                                      elements_touched(&layout, extent.start, extent.end - extent.start));
    return is_whole_elements(&layout, (pieces.base - tensor->address) | pieces.length)
               ? place
               : say(arena, "%s (not whole elements)", place);
}

const char *run_tensor_place(Arena *arena, const Run *run, const Region *region) {
    Extent extent = region_extent(region);
    const Tensor *tensor = tensor_near(run, region->space, extent.start);
    if (!tensor || !region->length || extent.end - extent.start > BUFFER_SPACING)
        return NULL;
    RowMajor layout = row_major(tensor);
    if (extent.start < tensor->address)
        return before_start(arena, &layout, extent.start);
    return with_overrun(arena, &layout, tensor_elements_text(arena, tensor, region),
                        elements_touched(&layout, extent.start, extent.end - extent.start));
}

const char *op_tensor_place(Arena *arena, const Run *run, const Op *op) {
    Footprint footprint;
    op_footprint(run, op, &footprint);
    for (uint32_t i = 0; i < footprint.count; i++)
        if (footprint.regions[i].space == SPACE_GM)
            return run_tensor_place(arena, run, &footprint.regions[i]);
    return NULL;
}

const char *run_describe_region(Arena *arena, const Run *run, const Region *region) {
    const char *place = run_tensor_place(arena, run, region);
    return place ? place : run_describe_address(arena, run, region->space, region->base);
}

static const char *tensor_address_text(Arena *arena, const Tensor *tensor, uint64_t address) {
    RowMajor layout = row_major(tensor);
    if (address < tensor->address)
        return before_start(arena, &layout, address);
    uint64_t element = elements_touched(&layout, address, 1).first;
    uint64_t bytes_in = (address - tensor->address) * 8 % layout.element_bits / 8;
    const char *place = element_text(arena, &layout, element);
    if (bytes_in)
        place = format_string(arena, "%s + %" PRIu64 " B", place, bytes_in);
    return with_overrun(arena, &layout, place, (ElementSpan){element, element});
}

const char *run_describe_address(Arena *arena, const Run *run, Space space, uint64_t address) {
    const Tensor *tensor = tensor_near(run, space, address);
    if (tensor)
        return tensor_address_text(arena, tensor, address);
    const Tensor *buffer = space == SPACE_GM ? run_buffer_at(run, address) : NULL;
    if (!buffer)
        return format_string(arena, "0x%" PRIx64, address);
    return format_string(arena, "%s+0x%" PRIx64, buffer->name, address - buffer->address);
}
