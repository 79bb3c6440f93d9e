#include "tests/support/check.h"
#include "tests/support/random.h"
#include "timing/l2.h"

// Small enough that lines also leave.
TEST(a_strided_transfer_finds_absent_what_its_pieces_would_one_by_one) {
    L2 whole = {arena, 1 << 20}, by_piece = {arena, 1 << 20};
    uint64_t seed = 1, absent_in_all = 0, lines_in_all = 0;
    for (unsigned round = 0; round < 2000; round++) {
        Region region = {SPACE_GM, .base = (1 << 24) + 32 * pick(&seed, 1 << 15),
                         .length = 32U << pick(&seed, 6),
                         .counts = {1 + pick(&seed, 70), 1 + pick(&seed, 2), 1}, .strides = {0, 1 << 16}};
        region.strides[0] = ((int64_t)pick(&seed, 80) - 8) * (round % 2 ? L2_LINE_BYTES : 96);
        if (region.strides[0] == (int64_t)region.length)
            continue; // counted as one piece
        LineCounts expected = {0};
        for (uint64_t piece = 0; piece < region_pieces(&region); piece++) {
            uint64_t address = region_piece(&region, piece), first = address / L2_LINE_BYTES;
            uint64_t lines = (address + region.length - 1) / L2_LINE_BYTES + 1 - first;
            expected.lines += lines;
            expected.absent += l2_touch_lines(&by_piece, first, lines);
        }
        LineCounts counts = l2_touch_region(&whole, &region);
        CHECK_EQUAL(counts.lines, expected.lines);
        CHECK_EQUAL(counts.absent, expected.absent);
        absent_in_all += counts.absent;
        lines_in_all += counts.lines;
    }
    CHECK(absent_in_all > whole.capacity / L2_LINE_BYTES && absent_in_all < lines_in_all);
}
