#include "tensor/typed_shape.h"
#include "tests/support/check.h"
#include "tests/support/random.h"
#include "trace/places.h"

#include <stdlib.h>
#include <string.h>

#define Y_ADDRESS (2 * BUFFER_SPACING)

// It has a buffer x of which nothing is known, and then y.
static const Run *run_with(Arena *arena, DataType type, const char *shape) {
    Run *run = NEW(arena, Run);
    LIST_ADD(arena, run->buffers, (Tensor){"x", .address = Y_ADDRESS - BUFFER_SPACING});
    LIST_ADD(arena, run->buffers,
             (Tensor){"y", shape_from_text(arena, "y", shape), type, ROLE_OUTPUT, Y_ADDRESS});
    return run;
}

static Region bytes_at(int64_t offset, uint64_t length) {
    return region_read(SPACE_GM, Y_ADDRESS + (uint64_t)offset, length);
}

static const char *place(Arena *arena, const char *shape, Region region) {
    return run_describe_region(arena, run_with(arena, TYPE_HALF, shape), &region);
}

TEST(rows_and_boxes_are_slices) {
    CHECK_STRING(place(arena, "8x2048", bytes_at(12288, 4096)), "y[3, 0:2048]");
    CHECK_STRING(place(arena, "8x2048", bytes_at(4096, 8192)), "y[1:3, 0:2048]");
    CHECK_STRING(place(arena, "8x2048", bytes_at(4106, 2)), "y[1, 5]");
    CHECK_STRING(place(arena, "16384", bytes_at(4096, 8192)), "y[2048:6144]");
    CHECK_STRING(place(arena, "8x1", bytes_at(0, 16)), "y[0:8, 0]");
    CHECK_STRING(place(arena, "2x1x4x8", bytes_at(0, 128)), "y[0:2, 0, 0:4, 0:8]");
    CHECK_STRING(place(arena, "64x512", region_repeated(bytes_at(256, 256), 16, 1024)), "y[0:16, 128:256]");
    CHECK_STRING(place(arena, "64x512", region_repeated(bytes_at(0, 32), 4, 2048)), "y[0:7:2, 0:16]");
    CHECK_STRING(place(arena, "4x8x64", region_repeated(bytes_at(0, 32), 16, 128)), "y[0:2, 0:8, 0:16]");
    CHECK_STRING(place(arena, "64x512", region_repeated(bytes_at(3072, 32), 4, -1024)), "y[0:4, 0:16]");
}

TEST(the_order_of_the_pieces_does_not_matter) {
    Region fractals = region_repeated(region_repeated(bytes_at(0, 32), 16, 1024), 4, 32);
    CHECK_STRING(place(arena, "64x512", fractals), "y[0:16, 0:64]");
    CHECK_STRING(place(arena, "64x512", region_repeated(fractals, 2, 16384)), "y[0:32, 0:64]");
}

TEST(what_is_no_box_goes_by_its_first_and_last_elements) {
    CHECK_STRING(place(arena, "8x2048", bytes_at(14336, 3072)), "y[3, 1024] to y[4, 511]");
    CHECK_STRING(place(arena, "8x2048", region_repeated(bytes_at(0, 32), 3, 3000)),
                 "parts of y[0, 0] to y[1, 967]");
}

TEST(places_outside_a_tensor_say_so) {
    CHECK_STRING(place(arena, "8x2048", bytes_at(28672, 4096)), "y[7, 0:2048]");
    CHECK_STRING(place(arena, "8x2048", bytes_at(32768, 4096)), "y[8, 0:2048] (past the end of 8x2048)");
    CHECK_STRING(place(arena, "100", bytes_at(192, 32)), "y[96:112] (partly past the end of 100)");
    CHECK_STRING(place(arena, "8x2048", bytes_at(-64, 4096)), "y[0, 0] - 64 B");
}

TEST(parts_of_elements_say_so) {
    CHECK_STRING(place(arena, "8x2048", bytes_at(0, 5)), "y[0, 0:3] (not whole elements)");
    CHECK_STRING(place(arena, "8x2048", bytes_at(3, 2)), "y[0, 1:3] (not whole elements)");
    CHECK_STRING(run_describe_address(arena, run_with(arena, TYPE_FLOAT, "4x4"), SPACE_GM, Y_ADDRESS + 22),
                 "y[1, 1] + 2 B");
    Region packed = bytes_at(32, 16);
    CHECK_STRING(run_describe_region(arena, run_with(arena, TYPE_INT4, "4x64"), &packed), "y[1, 0:32]");
}

TEST(without_a_type_and_elements_a_place_is_an_offset) {
    Region region = bytes_at(12288, 4096);
    CHECK_STRING(run_describe_region(arena, run_with(arena, TYPE_NONE, "8x2048"), &region), "y+0x3000");
    CHECK_STRING(place(arena, "8x0", region), "y+0x3000");
    CHECK_STRING(place(arena, "8x2048", bytes_at(64 - (int64_t)BUFFER_SPACING, 32)), "x+0x40");
    CHECK_STRING(place(arena, "8x2048", region_read(SPACE_UB, 64, 32)), "0x40");
}

enum { ROWS = 4, COLUMNS = 6, MAX_ELEMENTS = 4096 };

// Marks what "y[a:b:c, d, e:f]" names, as NumPy would read it.
static void mark_slices(const char *text, bool *named) {
    long start[3], stop[3], step[3];
    char *at = strchr(text, '[');
    for (int i = 0; i < 3; i++) {
        start[i] = strtol(at + 1, &at, 10);
        stop[i] = *at == ':' ? strtol(at + 1, &at, 10) : start[i] + 1;
        step[i] = *at == ':' ? strtol(at + 1, &at, 10) : 1;
    }
    CHECK(stop[1] <= ROWS && stop[2] <= COLUMNS);
    for (long i = start[0]; i < stop[0]; i += step[0])
        for (long j = start[1]; j < stop[1]; j += step[1])
            for (long k = start[2]; k < stop[2]; k += step[2])
                named[(i * ROWS + j) * COLUMNS + k] = true;
}

TEST(a_slice_names_exactly_the_elements_that_are_touched) {
    static const int64_t STRIDES[] = {1, 2, 3, 5, 6, 12, 18, 24, 48, -6, -24};
    const Run *run = run_with(arena, TYPE_INT8, "170x4x6");
    uint64_t seed = 1, boxes = 0;
    for (int trial = 0; trial < 5000; trial++) {
        Region region = bytes_at(1200 + pick(&seed, 24), 1 + pick(&seed, 6));
        for (uint64_t repeats = pick(&seed, 4); repeats > 0; repeats--) {
            uint64_t count = 1 + pick(&seed, 8);
            region = region_repeated(region, count, STRIDES[pick(&seed, COUNT_OF(STRIDES))]);
        }
        const char *text = run_tensor_place(arena, run, &region);
        if (strstr(text, " to "))
            continue;
        bool named[MAX_ELEMENTS] = {0}, touched[MAX_ELEMENTS] = {0};
        mark_slices(text, named);
        for (uint64_t i = 0; i < region_pieces(&region); i++)
            memset(touched + (region_piece(&region, i) - Y_ADDRESS), true, region.length);
        CHECK(memcmp(named, touched, sizeof named) == 0);
        boxes++;
    }
    CHECK(boxes > 1000);
}
