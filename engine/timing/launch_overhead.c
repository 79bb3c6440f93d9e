#include "timing/launch_overhead.h"

#include <math.h>

// Cores that start together queue for the same code, and queues grow slowly at first.
static double queueing(const Run *run, const Constants *constants, double cores) {
    double crowd = MAX(cores - 1, 0) / run->chip->cores[CORE_VECTOR];
    return constants->crowded_fetch * crowd * crowd;
}

double crowded_fetch_cycles(const Run *run, const Constants *constants, CoreKind kind) {
    return queueing(run, constants, (double)run_resident_blocks(run) * run->cores_per_block[kind]);
}

double crowded_start_cycles(const Run *run, const TimingOptions *options, uint32_t blocks) {
    Constants constants = constants_at_clock(options->constants, options->mhz);
    double bytes = 0;
    for (uint32_t code_index = 0; code_index < run->program->code_words; code_index++)
        bytes += run->executions[code_index] ? WORD_BYTES : 0;
    double fetches = ceil(MIN(bytes, constants.crowded_code_bytes) / constants.code_batch_bytes);
    uint32_t cores = blocks * MAX(run->cores_per_block[CORE_CUBE], run->cores_per_block[CORE_VECTOR]);
    return fetches * queueing(run, &constants, cores);
}

// A core's counter runs only while it has a block, so these delays are in no schedule.
double task_duration(Arena *arena, const Run *run, const TimingOptions *options, const Timing *timing) {
    if (run->is_call || run->is_one_core_of_many)
        return 0;
    Constants constants = constants_at_clock(options->constants, options->mhz);
    double *delays = NEW_ARRAY(arena, double, timing->schedule->lanes.count),
           last = 0; // by a core's first lane
    for (size_t i = 0; i < run->traces.count; i++) {
        uint32_t block = run->traces.items[i].block;
        double *delay = &delays[timing->traces[i].first_lane];
        *delay = block < run_resident_blocks(run) ? block * constants.block_start
                                                  : *delay + constants.block_change;
        last = MAX(last, timing->traces[i].end + *delay);
    }
    return constants.task_start + last;
}
