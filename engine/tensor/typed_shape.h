// A tensor's shape from a box or an option. web/lib/typed-shape.ts reads the same forms.
#pragma once

#include "tensor/tensor.h"

// 8x2048, 8*2048, [8, 2048], (8, 2048), torch.Size([8, 2048]) or 8, 2048. [] is one element. It fails with
// `where` and the cause, also where the text has two readings, as 16,384 has.
Shape shape_from_text(Arena *arena, const char *where, const char *text);
