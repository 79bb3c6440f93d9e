// More work never takes less time: not more blocks, more bytes or more busy cores. The one exception is last.
#include "tests/support/kernels.h"
#include "tests/support/random.h"

enum { SEEDS = 24, APART = 1 << 22 };

typedef struct {
    unsigned blocks, bytes, transfers, busy_cores;
    unsigned block_stride; // from one block's data to the next one's; with 0 they share it
    bool is_warm, reads_scalar, writes, pauses;
} Load;

static Load random_load(uint64_t seed) {
    Load load = {.block_stride = seed % 2 ? 0 : APART};
    load.blocks = 1 + pick(&seed, 48);
    load.bytes = 512U << pick(&seed, 7);
    load.transfers = 2 + pick(&seed, 12);
    load.busy_cores = pick(&seed, 3) ? 2 + pick(&seed, 46) : 0;
    load.is_warm = !pick(&seed, 4);
    load.reads_scalar = pick(&seed, 2);
    load.writes = pick(&seed, 2);
    load.pauses = pick(&seed, 2);
    return load;
}

static double cycles_of_body(Arena *arena, Load load, const char *body) {
    Arena *scratch = arena_new(arena);
    const KernelModel *model = model_of_text(
        scratch,
        format_string(scratch, ".chip Ascend910B2; .arg x; .arg y; .blocks %u; %s; END", load.blocks, body),
        NULL);
    TimingOptions options = model->options;
    options.busy_cores[CORE_VECTOR] = load.busy_cores;
    options.l2_warm = load.is_warm;
    double cycles = timing_run(scratch, model->run, &options)->schedule->cycles;
    arena_free(scratch);
    return cycles;
}

static double cycles_of(Arena *arena, Load load) {
    const char *write = format_string(arena, "copy out + i * 65536, UB(65536), %u;", load.bytes);
    return cycles_of_body(
        arena, load,
        format_string(
            arena,
            "let own = x + BLOCKID * %u; let out = y + BLOCKID * %u; let step = 0; %s for i in 0..%u; "
            "copy UB(0), own + 512 + i * 65536, %u; %s %s endfor",
            load.block_stride, APART, load.reads_scalar ? "LD.b64 step, [own, 0]; ADD step, step, step;" : "",
            load.transfers, load.bytes, load.writes ? write : "", load.pauses ? "barrier ALL;" : ""));
}

// `member` points into `load`.
static void check_growth(Arena *arena, Load *load, unsigned *member, const unsigned *values, size_t count) {
    double less = 0;
    for (size_t i = 0; i < count; i++) {
        *member = values[i];
        double cycles = cycles_of(arena, *load);
        CHECK(cycles >= less);
        less = cycles;
    }
}

TEST(more_blocks_of_the_same_work_never_take_less_time) {
    static const unsigned BLOCKS[] = {1, 2, 3, 7, 8, 24, 48, 49};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Load load = random_load(seed);
        check_growth(arena, &load, &load.blocks, BLOCKS, COUNT_OF(BLOCKS));
    }
}

TEST(more_bytes_never_take_less_time) {
    static const unsigned BYTES[] = {32, 128, 512, 544, 4096, 8192, 32768}, COUNTS[] = {2, 3, 8, 9, 20};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Load longer = random_load(seed), more = longer;
        check_growth(arena, &longer, &longer.bytes, BYTES, COUNT_OF(BYTES));
        check_growth(arena, &more, &more.transfers, COUNTS, COUNT_OF(COUNTS));
    }
}

TEST(more_busy_cores_never_take_less_time) {
    static const unsigned BUSY[] = {0, 1, 2, 3, 8, 23, 24, 25, 48};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Load load = random_load(seed);
        check_growth(arena, &load, &load.busy_cores, BUSY, COUNT_OF(BUSY));
    }
}

// Each block starts at another place, and later finds in L2 what the other has fetched.
TEST(a_further_block_that_fetches_shared_lines_ahead_does_save_time) {
    const char *body =
        "for i in 0..64; copy UB(0), x + ((i + BLOCKID * 32) & 63) * 4096, 4096; barrier ALL; endfor";
    CHECK(cycles_of_body(arena, (Load){.blocks = 2}, body) <
          cycles_of_body(arena, (Load){.blocks = 1}, body));
}
