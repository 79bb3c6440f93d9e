// Arm's estimates of 1/x and 1/sqrt(x), whose every bit the manual defines.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// FRECPE, FRSQRTE
uint64_t a64_float_estimate(uint64_t number, unsigned size, bool is_of_root);
// URECPE, URSQRTE, of a fraction of 32 bits.
uint64_t a64_fraction_estimate(uint64_t fraction, bool is_of_root);
// FRECPX
uint64_t a64_exponent_estimate(uint64_t number, unsigned size);
