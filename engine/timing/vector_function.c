// A SIMD function runs out of order, so it takes as long as its busiest port or its longest chain of results.
// That is a lower bound: the vendor's simulator takes 1.1 to 1.8 times as long on most functions.
#include "trace/vector_function.h"
#include "timing/costs.h"

#include <string.h>

enum {
    DISPATCHED = 5,
    LOAD_PORTS = 2,
    COMPUTE_PORTS = 2,
    ACCESS_LATENCY = 9,
    FORWARDED_FROM_LOAD = 6,
    FORWARDED_EARLY = 4,
    STORE_LATER = 2
};

typedef struct {
    const char *name;
    uint8_t latency[2], interval[2]; // for 32-bit and 16-bit elements
    bool needs_first_port;
} SimdCost;

// From the cost model of hw-native-sys/pto-isa (see NOTICE).
// clang-format off
static const SimdCost COSTS[] = {
    {"VEXP", {16, 21}, {4, 8}}, {"VDIV", {17, 22}, {4, 8}}, {"VSQRT", {17, 22}, {4, 8}},
    {"VMUL", {8, 8}, {1, 1}},   {"VMULS", {8, 8}, {1, 1}},  {"VABS", {5, 5}, {1, 1}},
    {"VMAX", {6, 6}, {1, 1}},   {"VMAXS", {6, 6}, {1, 1}},  {"VMIN", {6, 6}, {1, 1}},  {"VMINS", {6, 6}, {1, 1}},
    {"VAND", {6, 6}, {1, 1}},   {"VSEL", {6, 6}, {1, 1}},   {"VCGMAX", {13, 14}, {1, 1}},
    {"VCMAX", {16, 17}, {1, 1}, true}, {"VCMIN", {16, 17}, {1, 1}, true}, {"VCADD", {22, 24}, {1, 1}, true},
    {"VDUP", {6, 6}, {1, 1}, true},
};
// clang-format on
static const SimdCost LIKE_AN_ADD = {"", {7, 7}, {1, 1}};

typedef struct {
    int64_t vectors[32], predicates[32]; // when each result can be used
    int64_t chain, instructions, loads, stores, computing, first_port;
} Estimate;

static const SimdCost *cost_of(const char *name) {
    for (const SimdCost *cost = COSTS; name && cost < COSTS + COUNT_OF(COSTS); cost++)
        if (strcmp(cost->name, name) == 0)
            return cost;
    return &LIKE_AN_ADD;
}

static int64_t latest(const int64_t *times, uint32_t registers) {
    int64_t time = 0;
    for (; registers; registers &= registers - 1)
        time = MAX(time, times[__builtin_ctz(registers)]);
    return time;
}

static void set_times(int64_t *times, uint32_t registers, int64_t time) {
    for (; registers; registers &= registers - 1)
        times[__builtin_ctz(registers)] = time;
}

static void add(void *user, uint32_t code_index, const SimdInstruction *instruction, uint32_t address) {
    (void)code_index, (void)address;
    Estimate *estimate = user;
    int64_t start = MAX(latest(estimate->vectors, instruction->vectors_read),
                        latest(estimate->predicates, instruction->predicates_read));
    int64_t latency = ACCESS_LATENCY, usable = FORWARDED_FROM_LOAD;
    estimate->instructions++;
    if (instruction->unit == SIMD_CLASS_SCALAR)
        return;
    if (instruction->unit == SIMD_CLASS_LOAD) {
        estimate->loads++;
    } else if (instruction->unit == SIMD_CLASS_STORE) {
        estimate->stores++;
        start += STORE_LATER;
    } else {
        const SimdCost *cost = cost_of(instruction->name);
        bool is_half = instruction->type && strstr(instruction->type, "16");
        latency = cost->latency[is_half];
        usable = latency - FORWARDED_EARLY;
        estimate->computing += cost->interval[is_half];
        estimate->first_port += cost->needs_first_port;
    }
    set_times(estimate->vectors, instruction->vectors_written, start + usable);
    set_times(estimate->predicates, instruction->predicates_written, start + usable);
    estimate->chain = MAX(estimate->chain, start + latency);
}

int64_t vector_function_cycles(const Run *run, const Op *op, const Constants *constants) {
    Estimate estimate = {0};
    uint64_t steps = 0;
    vector_function_follow(run->program, op, run_extra(run, op), add, &estimate, &steps);
    int64_t ports = MAX(MAX(estimate.loads / LOAD_PORTS, estimate.stores),
                        MAX(estimate.computing / COMPUTE_PORTS, estimate.first_port));
    return (int64_t)constants->vector_function +
           MAX(MAX(ports, estimate.instructions / DISPATCHED), estimate.chain);
}
