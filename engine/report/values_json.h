// The member `values` of a report and of a comparison (docs/values.md).
#pragma once

#include "kernel/results.h"

// All but what was expected.
void values_to_json(const KernelModel *model, Json values);
// Bits of no known type are in hexadecimal.
const char *element_text(Arena *arena, uint64_t element, DataType type);
void result_check_to_json(const ResultCheck *check, Json json);
// "z[3, 17] is 1.5, and not 2"; the check must have a difference.
const char *result_worst_text(Arena *arena, const ResultCheck *check);
