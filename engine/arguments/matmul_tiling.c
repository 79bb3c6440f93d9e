#include "arguments/matmul_tiling.h"

bool uses_matmul_api(const Program *program) {
    const int workspace_cleared = 15; // the flag that the vector cores first wait for
    for (const Instruction *instruction = program->code; instruction < program->code + program->code_words;
         instruction++)
        if (instruction->operation == OP_WAIT_CROSS_CORE && instruction->flags & HAS_IMMEDIATE &&
            instruction->immediate == workspace_cleared)
            return true;
    return false;
}

static uint32_t base_size(uint32_t size, uint32_t most) {
    return (uint32_t)MIN(round_up(size, 16), most);
}

void matmul_tiling_fill(uint8_t *bytes, uint32_t m, uint32_t n, uint32_t k) {
    uint32_t core_m = MAX(base_size((uint32_t)divide_up(m, 2), m), 1U);
    // clang-format off
    const uint32_t fields[MATMUL_TILING_FIELDS] = {
        (uint32_t)divide_up(m, core_m),                              // usedCoreNum
        m, n, k, k,                                                  // M, N, Ka, Kb
        core_m, n, k,                                                // singleCoreM, N, K
        base_size(core_m, 128), base_size(n, 128), base_size(k, 64), // baseM, N, K
        2, 2, 1, 1,                                                  // depthA1, depthB1, stepM, stepN
        0, 0, 1,                                                     // isBias, transLength, iterateOrder
        0, 0, 0, 0,                                                  // shareMode, and the shared sizes
        1, 1, 1, 1,                                                  // batchM, batchN, singleBatchM, singleBatchN
        1, 1, 0, 0,                                                  // stepKa, stepKb, and the UB caches
        2, 2, 1,                                                     // dbL0A, dbL0B, dbL0C
    };
    // clang-format on
    for (size_t i = 0; i < MATMUL_TILING_FIELDS; i++)
        store_little_endian(bytes + 4 * i, fields[i], 4);
}
