#include "values/parts.h"

Workbench workbench_new(Arena *arena) {
    Workbench bench = {.arena = arena};
    // Arrays that lie a whole number of pages apart would compete for the same cache sets.
    for (size_t i = 0; i < WORK_ARRAYS; i++)
        bench.arrays[i] = NEW_ARRAY(arena, uint8_t, WORK_ARRAY_BYTES + 512 * i) + 512 * i;
    return bench;
}

void fill_with_element(void *bytes, size_t size, uint64_t element, size_t element_bytes) {
    uint8_t *to = bytes;
    size_t done = MIN(size, element_bytes);
    memcpy(to, &element, done);
    for (; done < size; done *= 2)
        memcpy(to + done, to, MIN(done, size - done));
}

static bool compute_vector(Computation *computation, const VectorOp *vector) {
    switch (vector->form) {
    case FORM_TWO_SOURCES:
    case FORM_ACCUMULATE_TWO:
    case FORM_ONE_SOURCE:
    case FORM_AXPY:
    case FORM_CONVERT: return compute_lanewise(computation, vector);
    case FORM_COMPARE:
    case FORM_COMPARE_VECTORS:
    case FORM_COMPARE_SCALAR:
    case FORM_LOAD_MASK:
    case FORM_STORE_MASK:
    case FORM_SELECT:
    case FORM_COMPRESS: return compute_selection(computation, vector);
    case FORM_DUPLICATE:
    case FORM_COPY:
    case FORM_BROADCAST:
    case FORM_GATHER:
    case FORM_GATHER_BLOCKS:
    case FORM_TRANSPOSE:
    case FORM_SCATTER_TRANSPOSE: return compute_movement(computation, vector);
    case FORM_SORT:
    case FORM_MERGE: return compute_sort(computation, vector);
    case FORM_REDUCE_SUM:
    case FORM_REDUCE_EXTREME:
    case FORM_REDUCE_BLOCKS:
    case FORM_REDUCE_PAIRS: return compute_reduction(computation, vector);
    case FORM_OTHER: break;
    }
    return false;
}

static bool compute_transfer(Computation *computation, const CopyOp *copy) {
    const OpSettings *settings = &computation->arithmetic.settings;
    if (copy->to.space == SPACE_GM && settings->is_atomic && !settings->atomic_type)
        return false;
    switch (copy->operation) {
    case OP_LOAD_2D:
    case OP_LOAD_2D_TRANSPOSE:
    case OP_LOAD_3D: return compute_cube_load(computation, copy);
    case OP_FIXPIPE: return compute_fixpipe(computation, copy);
    default: return compute_copy(computation, copy);
    }
}

bool compute_op(Computation *computation, const DecodedOp *decoded) {
    switch (decoded->kind) {
    case DECODED_VECTOR: return compute_vector(computation, &decoded->vector);
    case DECODED_COPY: return compute_transfer(computation, &decoded->copy);
    case DECODED_MATMUL: return compute_matmul(computation, &decoded->matmul);
    default: return false;
    }
}

static uint64_t region_effort(const Region *region) {
    return region_pieces(region) * divide_up(region->length, BLOCK_BYTES) / REPEAT_BLOCKS;
}

uint64_t compute_effort(const DecodedOp *decoded) {
    switch (decoded->kind) {
    case DECODED_VECTOR: return decoded->vector.repeats;
    case DECODED_COPY: return MAX(region_effort(&decoded->copy.from), region_effort(&decoded->copy.to));
    case DECODED_MATMUL: return decoded->matmul.steps;
    default: return 0;
    }
}
