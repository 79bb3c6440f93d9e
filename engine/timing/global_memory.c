#include "timing/global_memory.h"

#include <math.h>

// What `own` cores get of `busy` that keep asking. Main memory idles between requests, and the less the more
// ask.
static Bandwidth bandwidth_of(const Run *run, const Constants *constants, double own, double busy) {
    double all = run->chip->cores[CORE_CUBE];
    return (Bandwidth){constants->memory_rate_per_core * all * own /
                           MAX(busy, own + constants->half_bandwidth_cores),
                       constants->l2_rate_per_core * all * own / MAX(busy, own)};
}

// What `busy_cores` costs a block does not depend on how many of them are the launch's own, or a further
// block would speed the others up.
GlobalMemory global_memory_new(Arena *arena, const Run *run, const TimingOptions *options) {
    const Constants *constants = options->constants;
    double block = run_block_cores(run), own = run_resident_blocks(run) * block;
    double busy = options->busy_cores[CORE_CUBE] + options->busy_cores[CORE_VECTOR];
    // Squared below, as queues grow slowly at first.
    double load = MIN(MAX(busy - block, 0) / run->chip->cores[CORE_CUBE], 1);
    Bandwidth *of_blocks = NEW_ARRAY(arena, Bandwidth, run_resident_blocks(run));
    for (uint32_t i = 0; i < run_resident_blocks(run); i++)
        of_blocks[i] =
            busy > block ? bandwidth_of(run, constants, block, busy) : bandwidth_of(run, constants, own, own);
    return (GlobalMemory){
        {arena, run->chip->l2_bytes},
        run,
        constants,
        options->l2_warm,
        .memory_latency = constants->read_latency + constants->latency_under_load * load * load,
        .write_weight = 1 + (constants->l2_write_cost - 1) * own / MAX(own, busy),
        .of_launch = bandwidth_of(run, constants, own, busy),
        .of_blocks = of_blocks,
    };
}

static LineCounts touch_op(GlobalMemory *memory, const Op *op, uint64_t bytes) {
    const Run *run = memory->run;
    Footprint footprint;
    op_footprint(run, op, &footprint);
    // An address that came from a tensor is 0 here, but is probably a new place each time.
    for (const Region *region = footprint.regions; region < footprint.regions + footprint.count; region++)
        if (region->space == SPACE_GM && !(op->address_marks & MARK_DATA))
            return l2_touch_region(&memory->l2, region);
    return l2_touch_elsewhere(&memory->l2, bytes);
}

void global_memory_touch(GlobalMemory *memory, const Op *op, const OpCost *cost) {
    const Instruction *instruction = run_instruction(memory->run, op);
    if (cost->action == ACTION_READ || cost->action == ACTION_WRITE)
        touch_op(memory, op, cost->amount);
    else if (operation_has(instruction->operation, LOADS | STORES))
        l2_touch_lines(&memory->l2, access_decode(instruction, op).address / L2_LINE_BYTES, 1);
}

static bool is_warm(const GlobalMemory *memory) {
    return memory->starts_warm && l2_has_room(&memory->l2);
}

int64_t global_memory_scalar_miss(GlobalMemory *memory, uint64_t address, int64_t time) {
    bool misses = l2_touch_lines(&memory->l2, address / L2_LINE_BYTES, 1) && !is_warm(memory);
    int64_t from_memory = (int64_t)memory->memory_latency, from_l2 = (int64_t)memory->constants->data_miss;
    if (misses)
        l2_set_fetch(&memory->l2, (Fetch){time, time + from_memory});
    return misses ? from_memory : MAX(from_l2, MIN(memory->l2.awaited.arrives - time, from_memory));
}

// Straight between powers of two: libm's own may round differently in WebAssembly.
static double rough_log2(uint64_t value) {
    int whole = 63 - __builtin_clzll(value);
    return whole - 1 + (double)value / (double)((uint64_t)1 << whole);
}

static double queue_for(double *free, double asked, double bytes, double rate) {
    return bytes > 0 ? *free = MAX(*free, asked) + bytes / rate : 0;
}

// When both main memory and L2 have served the transfer.
static double wait_for(Bandwidth *bandwidth, double asked, uint64_t absent_lines, double bytes) {
    double from_memory = queue_for(&bandwidth->memory_free, asked, (double)absent_lines * L2_LINE_BYTES,
                                   bandwidth->memory_rate);
    double from_l2 = queue_for(&bandwidth->l2_free, asked, bytes, bandwidth->l2_rate);
    return MAX(from_memory, from_l2);
}

// Lines that another core has asked for cannot be read before they have come. A scalar unit is timed ahead of
// the transfers, so its fetch may still lie in the future, and then holds nothing up.
static int64_t finish_read(L2 *l2, LineCounts counts, Fetch own) {
    if (counts.absent)
        l2_set_fetch(l2, own);
    return l2->awaited.asked <= own.asked ? MAX(own.arrives, l2->awaited.arrives) : own.arrives;
}

Served global_memory_serve(GlobalMemory *memory, uint32_t core, const Op *op, const OpCost *cost,
                           int64_t start, int64_t pipe_free) {
    const Constants *constants = memory->constants;
    const Instruction *instruction = run_instruction(memory->run, op);
    uint64_t payload = cost->amount;
    LineCounts counts = touch_op(memory, op, payload);
    // Writes stay in L2, and warm data is there, until it is full.
    bool is_read = cost->action == ACTION_READ;
    if (is_read ? is_warm(memory) : l2_has_room(&memory->l2))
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
    double in_launch = wait_for(&memory->of_launch, asked, counts.absent,
                                (double)payload * (is_read ? 1 : memory->write_weight));
    double in_block = wait_for(&memory->of_blocks[core / run_block_cores(memory->run)], asked, counts.absent,
                               (double)payload);
    int64_t finish = (int64_t)ceil(lead + MAX(alone, MAX(in_launch, in_block)));
    return (Served){(int64_t)lead,
                    is_read ? finish_read(&memory->l2, counts, (Fetch){start, finish}) : finish};
}
