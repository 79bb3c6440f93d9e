#include "timing/global_memory.h"

#include <math.h>

// Cores that run other work are taken to ask as much of the memory as ours do.
GlobalMemory global_memory_new(Arena *arena, const Run *run, const TimingOptions *options) {
    const Constants *constants = options->constants;
    double own = (double)run_resident_blocks(run) * run_block_cores(run), all = run->chip->cores[CORE_CUBE];
    double busy = MAX(own, options->busy_cores[CORE_CUBE] + options->busy_cores[CORE_VECTOR]);
    double load = MIN((busy - 1) / all, 1); // squared below, as queues grow slowly at first
    return (GlobalMemory){
        {arena, run->chip->l2_bytes},
        run,
        constants,
        options->l2_warm,
        .memory_latency = constants->read_latency + constants->latency_under_load * load * load,
        .memory_rate = constants->memory_rate_per_core * all * own / busy,
        .l2_rate = constants->l2_rate_per_core * all * own / busy,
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

static bool is_warm(const GlobalMemory *memory) {
    return memory->starts_warm && l2_has_room(&memory->l2);
}

int64_t global_memory_scalar_miss(GlobalMemory *memory, uint64_t address) {
    bool misses = l2_touch_lines(&memory->l2, address / L2_LINE_BYTES, 1) && !is_warm(memory);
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
    double from_memory =
        queue_for(&memory->memory_free, asked, (double)counts.absent * L2_LINE_BYTES, memory->memory_rate);
    double from_l2 = queue_for(&memory->l2_free, asked, (double)payload, memory->l2_rate);
    return (Served){(int64_t)lead, (int64_t)ceil(lead + MAX(alone, MAX(from_memory, from_l2)))};
}
