#pragma once

#include <stdbool.h>

// An A2 vector instruction takes the constant `vector_lead`, its depth, and its rate for each repeat.
typedef struct {
    const char *name;
    float depth;
    float rate_16, rate_32; // by the width of an element
    bool is_assumed;        // no source has its rate
} VectorCost;

// `name` may have a type suffix.
const VectorCost *vector_cost(const char *name);
