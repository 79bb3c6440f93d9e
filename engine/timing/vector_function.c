#include "timing/costs.h"

bool vector_function_cycles(const Run *run, const Op *op, const Constants *constants, int64_t *cycles) {
    (void)run, (void)op;
    *cycles = (int64_t)constants->vector_function;
    return false;
}
