// Whether two writes put the same value in a byte of global memory, without computing either: they do if the
// same instructions made it from the same inputs.
#pragma once

#include "check/touches.h"

typedef enum { VALUES_EQUAL, VALUES_MAY_DIFFER, VALUES_DIFFER } ValueMatch;

// `effort` counts operations and is used up; without any, values may differ.
ValueMatch compare_written_values(const Run *run, const BufferUse *uses, Place first, Place second,
                                  uint64_t address, uint64_t *effort);
