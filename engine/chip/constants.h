// Timing constants, as data with their sources (chip/constants.def).
#pragma once

#include "base/json.h"
#include "chip/chip.h"

typedef struct Constants Constants;

// `choice` is NULL, a set's name ("board", the default, or "simulator"), or an object with an optional
// "set" and any constants to override.
const Constants *constants_for(Arena *arena, const Chip *chip, const cJSON *choice);
