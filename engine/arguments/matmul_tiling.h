// TCubeTiling, the tiling data of the vendor's Matmul API.
#pragma once

#include "arguments/survey.h"

enum { MATMUL_TILING_FIELDS = 50, MATMUL_TILING_BYTES = 4 * MATMUL_TILING_FIELDS };

// The product, and the share of its result that each core asks for.
typedef struct {
    uint32_t m, n, k;
    uint32_t core_m, core_n;
} MatmulShares;

// Whether its vector cores post requests to the cube core, as the API does in a mixed kernel.
bool uses_matmul_api(const Program *program);
// The cores of a block that call the API: its vector cores, or the cube core of a kernel that has none.
uint32_t matmul_callers(const Kernel *kernel);
// `shape` is M, N and K. As in the vendor's tiling, the result is cut into a grid of at most one share for
// each caller, and K stays whole.
MatmulShares matmul_shares(const uint32_t shape[3], uint32_t blocks, uint32_t callers);
uint32_t matmul_used_cores(MatmulShares shares);
// Whether the last shares are as large as the others.
bool matmul_is_even(MatmulShares shares);
// A valid tiling. It is not the vendor's own choice, which keeps more of K in L1 and so reads less.
// Whether there is a bias is the kernel's affair, so that field stays as it is in `bytes`.
void matmul_tiling_fill(uint8_t *bytes, MatmulShares shares);
// Whether a block is seen to do as much with smaller shares, as in a kernel that gives each core whole
// products of a batch. The launch has a whole TCubeTiling at this place.
bool matmul_ignores_shares(Arena *arena, const LaunchTarget *target, const Launch *launch, TilingPlace place);
