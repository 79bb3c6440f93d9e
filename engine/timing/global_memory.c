#include "timing/global_memory.h"

#include "trace/footprint.h"

#include <math.h>

enum {
    L2_LINE_BYTES = 512,
    GRANULE_LINES = 64,
    MOST_PIECES = 4096,
    MOST_GRANULES = 1 << 20,
    PLENTY_TOUCHED = 1 << 26
};

typedef struct Granule {
    uint64_t present;   // a bit for each line
    uint64_t filled_at; // GlobalMemory.filled_bytes when it last took a line
} Granule;

// Cores that run other work are taken to ask as much of the memory as ours do.
GlobalMemory global_memory_new(Arena *arena, const Run *run, const TimingOptions *options) {
    const Constants *constants = options->constants;
    double own = (double)run_resident_blocks(run) * run_block_cores(run), all = run->chip->cores[CORE_CUBE];
    double busy = MAX(own, options->busy_cores[CORE_CUBE] + options->busy_cores[CORE_VECTOR]);
    double load = MIN((busy - 1) / all, 1); // squared below, as queues grow slowly at first
    return (GlobalMemory){
        arena,
        run,
        constants,
        options->l2_warm,
        .memory_latency = constants->read_latency + constants->latency_under_load * load * load,
        .memory_rate = constants->memory_rate_per_core * all * own / busy,
        .l2_rate = constants->l2_rate_per_core * all * own / busy,
    };
}

static Granule *granule_of(GlobalMemory *memory, uint64_t number) {
    uint32_t index = map_get(&memory->granules_by_number, number);
    if (index == NONE) {
        if (memory->granules.count == MOST_GRANULES)
            return NULL;
        index = (uint32_t)memory->granules.count;
        LIST_ADD(memory->arena, memory->granules, (Granule){0});
        map_put(memory->arena, &memory->granules_by_number, number, index);
    }
    Granule *granule = &memory->granules.items[index];
    if (memory->filled_bytes - granule->filled_at > memory->run->chip->l2_bytes)
        granule->present = 0;
    return granule;
}

// Brings the lines in, and counts those that were absent.
static uint64_t touch_lines(GlobalMemory *memory, uint64_t first, uint64_t count) {
    uint64_t absent = 0;
    for (uint64_t taken; count; first += taken, count -= taken) {
        taken = MIN(count, GRANULE_LINES - first % GRANULE_LINES);
        uint64_t wanted = UINT64_MAX >> (GRANULE_LINES - taken) << first % GRANULE_LINES;
        Granule *granule = ++memory->granules_touched < 2 * PLENTY_TOUCHED
                               ? granule_of(memory, first / GRANULE_LINES)
                               : NULL;
        uint64_t added = (uint64_t)__builtin_popcountll(granule ? wanted & ~granule->present : wanted);
        absent += added;
        memory->filled_bytes += added * L2_LINE_BYTES;
        if (granule && added)
            *granule = (Granule){granule->present | wanted, memory->filled_bytes};
    }
    return absent;
}

typedef struct {
    uint64_t lines, absent;
} LineCounts;

static LineCounts touch_region(GlobalMemory *memory, const Region *region) {
    LineCounts counts = {0};
    uint64_t pieces = region_pieces(region), length = MIN(region->length, memory->run->chip->l2_bytes);
    if (region->strides[0] == (int64_t)length && pieces == region->counts[0] &&
        pieces * length <= memory->run->chip->l2_bytes)
        length *= pieces, pieces = 1;
    // Of very many pieces, in one transfer or in the whole launch, the first stand for all.
    uint64_t most = memory->granules_touched < PLENTY_TOUCHED
                        ? MIN(MOST_PIECES, memory->run->chip->l2_bytes / length)
                        : 1;
    uint64_t sampled = MAX(MIN(pieces, most), 1U);
    for (uint64_t i = 0; i < sampled; i++) {
        uint64_t address = region_piece(region, i);
        uint64_t lines = divide_up(address % L2_LINE_BYTES + length, L2_LINE_BYTES);
        counts.lines += lines;
        counts.absent += touch_lines(memory, address / L2_LINE_BYTES, lines);
    }
    return (LineCounts){counts.lines * pieces / sampled, counts.absent * pieces / sampled};
}

static LineCounts touch_op(GlobalMemory *memory, const Op *op, uint64_t bytes) {
    const Run *run = memory->run;
    Footprint footprint;
    op_footprint(run->program->family, run_instruction(run, op), op, NULL, &footprint);
    // An address that came from a tensor is 0 here, but is probably a new place each time.
    for (const Region *region = footprint.regions; region < footprint.regions + footprint.count; region++)
        if (region->space == SPACE_GM && !(op->address_marks & MARK_DATA))
            return touch_region(memory, region);
    uint64_t lines = divide_up(bytes, L2_LINE_BYTES);
    memory->filled_bytes += lines * L2_LINE_BYTES;
    return (LineCounts){lines, lines};
}

static bool is_warm(const GlobalMemory *memory) {
    return memory->starts_warm && memory->filled_bytes <= memory->run->chip->l2_bytes;
}

int64_t global_memory_scalar_miss(GlobalMemory *memory, uint64_t address) {
    bool misses = touch_lines(memory, address / L2_LINE_BYTES, 1) && !is_warm(memory);
    return (int64_t)(misses ? memory->memory_latency : memory->constants->data_miss);
}

// Straight between powers of two: libm's own may round differently in WebAssembly.
static double rough_log2(uint64_t value) {
    int whole = 63 - __builtin_clzll(value);
    return whole - 1 + (double)value / (double)((uint64_t)1 << whole);
}

static double queue_for(double *free, double asked, double bytes, double rate) {
    return bytes > 0 ? *free = MAX(*free, asked) + bytes / rate : 0;
}

Served global_memory_serve(GlobalMemory *memory, uint32_t index, const OpCost *cost, int64_t start,
                           int64_t pipe_free) {
    const Constants *constants = memory->constants;
    const Op *op = &memory->run->ops.items[index];
    const Instruction *instruction = run_instruction(memory->run, op);
    uint64_t payload = cost->work.gm_read_bytes + cost->work.gm_write_bytes;
    LineCounts counts = touch_op(memory, op, payload);
    // Writes stay in L2, and warm data is there, until it is full.
    bool is_read = cost->action == ACTION_READ,
         has_room = memory->filled_bytes <= memory->run->chip->l2_bytes;
    if (is_read ? is_warm(memory) : has_room)
        counts.absent = 0;
    double missed = (double)counts.absent / (double)counts.lines, bytes = (double)cost->charged_bytes;
    double lead = constants->write_latency, slowest_line = 0;
    double occupancy =
        bytes / (instruction->operation == OP_FIXPIPE ? constants->fixpipe_rate : constants->write_rate);
    if (is_read) {
        lead = counts.absent ? memory->memory_latency : constants->l2_read_latency;
        slowest_line = counts.absent ? constants->latency_spread * rough_log2(counts.absent) : 0;
        occupancy =
            instruction->variant == SPACE_UB
                ? bytes / constants->ub_read_rate
                : bytes * (missed / constants->l1_read_rate + (1 - missed) / constants->l2_to_l1_rate);
    }
    lead *= cost->latency_share;
    double asked = MAX((double)start, (double)pipe_free - lead);
    double alone = MAX(asked + MAX(occupancy, (double)cost->occupancy),
                       (double)start + slowest_line * cost->latency_share);
    double from_memory =
        queue_for(&memory->memory_free, asked, (double)counts.absent * L2_LINE_BYTES, memory->memory_rate);
    double from_l2 = queue_for(&memory->l2_free, asked, (double)payload, memory->l2_rate);
    return (Served){(int64_t)lead, (int64_t)ceil(lead + MAX(alone, MAX(from_memory, from_l2)))};
}
