#include "trace/footprint_parts.h"

enum { FIXPIPE_BUFFER_BYTES = 1 << 16 };

static void copy_footprint(const CopyOp *copy, Footprint *footprint) {
    footprint_add(footprint, copy->from);
    if (copy->from.space == SPACE_L0C)
        footprint_add(footprint, copy->fixpipe.last_columns);
    footprint_add(footprint, copy->to);
    if (footprint->count > 0 && copy->from.space == SPACE_L0C && copy->fixpipe.reads_parameters)
        footprint_add(footprint,
                      region_exact_if(region_read(SPACE_FIXPIPE_BUFFER, 0, FIXPIPE_BUFFER_BYTES), false));
}

static void matmul_footprint(const MatmulOp *matmul, Footprint *footprint) {
    if (matmul->steps == 0)
        return;
    uint64_t row_tiles = divide_up(matmul->m, FRACTAL_SIDE),
             column_tiles = divide_up(matmul->n, FRACTAL_SIDE);
    uint64_t k_bytes = divide_up((uint64_t)matmul->k * type_bits(matmul->type), 8);
    uint64_t tile_row_bytes = divide_up(k_bytes, BLOCK_BYTES) * FRACTAL_BYTES;
    Region tiles =
        region_repeated(region_read(SPACE_L0A, matmul->left, tile_row_bytes), row_tiles, matmul->left_stride);
    footprint_add(footprint, matmul->m == 1 ? region_read(SPACE_L0A, matmul->left, k_bytes) : tiles);
    footprint_add(footprint, region_read(SPACE_L0B, matmul->right, tile_row_bytes * column_tiles));

    Region result = region_read(SPACE_L0C, matmul->result, row_tiles * column_tiles * L0C_TILE_BYTES);
    result.alignment = L0C_TILE_BYTES;
    result.is_exact = type_bits(matmul->result_type) == 32;
    if (matmul->start == START_FROM_RESULT)
        footprint_add(footprint, result);
    else if (matmul->start == START_FROM_BIAS)
        footprint_add(footprint,
                      region_exact_if(region_read(SPACE_BIAS_TABLE, matmul->bias, 4ULL * matmul->n), false));
    result.writes = true;
    footprint_add(footprint, result);
}

// What the emulator saw a 950 vector function load and store. Some of those accesses need no alignment.
static void function_footprint(const OpExtra *extra, Footprint *footprint) {
    for (const FunctionAccess *access = extra->accesses; access < extra->accesses + extra->access_count;
         access++) {
        Region region = region_read(SPACE_UB, access->start, access->end - access->start);
        region.writes = access->writes;
        region.alignment = 1;
        footprint_add(footprint, region_exact_if(region, access->is_exact));
    }
}

void decoded_footprint(const DecodedOp *decoded, Footprint *footprint) {
    footprint->count = 0;
    footprint->is_complete = decoded->is_complete;
    switch (decoded->kind) {
    case DECODED_ACCESS: footprint_add(footprint, region_accessed(decoded->access)); break;
    case DECODED_COPY: copy_footprint(&decoded->copy, footprint); break;
    case DECODED_MATMUL: matmul_footprint(&decoded->matmul, footprint); break;
    case DECODED_VECTOR: vector_footprint(&decoded->vector, footprint); break;
    case DECODED_FUNCTION: function_footprint(decoded->function, footprint); break;
    default: break;
    }
    for (uint32_t i = 0; !decoded->is_exact && i < footprint->count; i++)
        footprint->regions[i].is_exact = false;
}

void op_footprint(const Run *run, const Op *op, Footprint *footprint) {
    DecodedOp decoded;
    op_decode(run, op, &decoded);
    decoded_footprint(&decoded, footprint);
}
