// Timing constants, as data with their sources (chip/constants.def).
#pragma once

#include "base/json.h"
#include "chip/chip.h"

enum { MOST_CONSTANT = 1000000 };

typedef enum { SET_SIMULATOR, SET_BOARD, SET_950, SET_COUNT } ConstantSet;

typedef struct Constants {
#define CONSTANT(name, ...) double name;
#include "chip/constants.def"
#undef CONSTANT
    const Chip *chip;
    ConstantSet set;
    bool is_overridden;
} Constants;

// `choice` is NULL, a set's name ("board", the default, or "simulator"), or an object with an optional
// "set" and any constants to override.
const Constants *constants_for(Arena *arena, const Chip *chip, const cJSON *choice);
// The same, but what names no set starts from `base`.
const Constants *constants_over(Arena *arena, const Constants *base, const cJSON *choice);
// In cycles of another clock than the chip's own; 0 is its own. What lies outside the cores keeps its speed.
Constants constants_at_clock(const Constants *constants, double mhz);
const char *constant_set_name(ConstantSet set);
// Each with its value, meaning and source.
void constants_to_json(const Constants *constants, Json list);

// Launches whose errors have different causes.
typedef enum { CLASS_SHORT, CLASS_CUBE, CLASS_SCALAR, CLASS_VECTOR, CLASS_COUNT } LaunchClass;

// Of the board set, over launches of one class that its fit did not see.
typedef struct {
    unsigned launches;
    double band; // at least 9 in 10 were within a factor of 1 + this
} HeldOutError;

HeldOutError constants_held_out_error(LaunchClass wanted);
