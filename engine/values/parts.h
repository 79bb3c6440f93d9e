// Shared by the files that compute.
#pragma once

#include "chip/units.h"
#include "values/compute.h"

static inline void computation_doubt(Computation *computation, bool holds, Doubt doubt) {
    doubt_if(&computation->arithmetic, holds, doubt);
}

static inline void computation_read(Computation *computation, Space space, uint64_t address, void *bytes,
                                    size_t size) {
    computation_doubt(computation, !memories_read(computation->memories, space, address, bytes, size),
                      DOUBT_OUTSIDE);
}

static inline void computation_write(Computation *computation, Space space, uint64_t address,
                                     const void *bytes, size_t size) {
    computation_doubt(computation, !memories_write(computation->memories, space, address, bytes, size),
                      DOUBT_OUTSIDE);
}

// compute.c: `size` bytes of an element that repeats.
void fill_with_element(void *bytes, size_t size, uint64_t element, size_t element_bytes);

// atomic.c: a transfer's write, which may combine with what global memory holds.
void transfer_write(Computation *computation, Space space, uint64_t address, const void *bytes, size_t size);

// These return false for a form that is not known.
bool compute_copy(Computation *computation, const CopyOp *copy);          // copies.c
bool compute_cube_load(Computation *computation, const CopyOp *copy);     // cube_loads.c
bool compute_fixpipe(Computation *computation, const CopyOp *copy);       // fixpipe.c
bool compute_matmul(Computation *computation, const MatmulOp *matmul);    // matmul.c
bool compute_lanewise(Computation *computation, const VectorOp *vector);  // lanewise.c
bool compute_selection(Computation *computation, const VectorOp *vector); // selection.c
bool compute_reduction(Computation *computation, const VectorOp *vector); // reductions.c
bool compute_movement(Computation *computation, const VectorOp *vector);  // movement.c
bool compute_sort(Computation *computation, const VectorOp *vector);      // sorting.c
