// Follows a 950 SIMD function through its loops, with the parameters that the scalar unit passed it.
#pragma once

#include "isa/program.h"
#include "isa/simd.h"
#include "trace/op.h"

// `address` is the place in UB of a load or store, or NONE if that could not be worked out.
typedef void (*SimdVisitor)(void *user, uint32_t code_index, const SimdInstruction *instruction,
                            uint32_t address);

// `op` has the body's address in `n`. False if it could not be followed to its end: a SIMT function, a
// branch, a trip count of 0, or more instructions than the limit. `steps` grows by the instructions followed.
bool vector_function_follow(const Program *program, const Op *op, const OpExtra *extra, SimdVisitor visit,
                            void *user, uint64_t *steps);
// Follows it, and fills in the extra's accesses, `trips` and `is_followed`.
void vector_function_summarise(const Program *program, const Op *op, OpExtra *extra, uint64_t *steps);
