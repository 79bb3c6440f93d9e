// TCubeTiling, the tiling data of the vendor's Matmul API.
#pragma once

#include "isa/program.h"

enum { MATMUL_TILING_FIELDS = 50, MATMUL_TILING_BYTES = 4 * MATMUL_TILING_FIELDS };

// Whether its vector cores post requests to the cube core, as the API does in a mixed kernel.
bool uses_matmul_api(const Program *program);
// A valid tiling that splits M between the two vector cores of one block. It is not the vendor's own choice,
// which keeps more of K in L1 and so reads less.
void matmul_tiling_fill(uint8_t *bytes, uint32_t m, uint32_t n, uint32_t k);
