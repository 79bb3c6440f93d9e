// Places in memory, as people name them: by a tensor's indexes where its type and shape are known
// (docs/launch.md, "Tensors").
#pragma once

#include "trace/region.h"
#include "trace/trace.h"

// "y[3, 0:2048]"; NULL unless it lies in a tensor that is known.
const char *run_tensor_place(Arena *arena, const Run *run, const Region *region);
// The same, of a region that starts at or after the tensor, with no remark on where that ends.
const char *tensor_elements_text(Arena *arena, const Tensor *tensor, const Region *region);
// The same, of what an operation touches in global memory.
const char *op_tensor_place(Arena *arena, const Run *run, const Op *op);
// The same, or else where it starts: "y+0x3000", or the plain address.
const char *run_describe_region(Arena *arena, const Run *run, const Region *region);
// "y[3, 0]", "y+0x3000", or the plain address.
const char *run_describe_address(Arena *arena, const Run *run, Space space, uint64_t address);
