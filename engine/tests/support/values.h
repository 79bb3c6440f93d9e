// Runs one instruction on small memories of awkward numbers, and holds every byte against what a plain
// reference expects. The references use long doubles and libm, and nothing of engine/values.
#pragma once

#include "tests/support/check.h"
#include "tests/support/random.h"
#include "values/compute.h"

enum { RIG_BYTES = 1 << 15 };
#define RIG_GLOBAL BUFFER_SPACING // where its global memory starts

typedef struct {
    uint64_t seed;
    GlobalBytes global;
    Memories memories;
    Workbench bench;
    SettingRegisters settings;
    OpExtra extra;
    uint8_t before[SPACE_COUNT][RIG_BYTES], expected[SPACE_COUNT][RIG_BYTES];
    Computation done; // the last
} Rig;

Rig *rig_new(Arena *arena);
// Zeros, infinities, NaN, subnormals, ties, equal values and random bits.
uint64_t rig_awkward(Rig *rig, DataType type);
void rig_fill(Rig *rig, Space space, DataType type);
// Addresses count bits, so that elements of any width are alike. Putting changes what is expected.
uint64_t rig_get(const Rig *rig, Space space, uint64_t bit, unsigned width);
uint64_t rig_get_expected(const Rig *rig, Space space, uint64_t bit, unsigned width);
void rig_put(Rig *rig, Space space, uint64_t bit, unsigned width, uint64_t element);
// Changes the memory itself, before the instruction.
void rig_preset(Rig *rig, Space space, uint64_t bit, unsigned width, uint64_t element);
bool rig_try(Rig *rig, uint32_t word, Op op);
// Fails the test unless it is computed, and leaves all as expected.
void rig_check(Rig *rig, uint32_t word, Op op);

long double plain_value(uint64_t element, DataType type);
long double plain_whole(long double value, Rounding rounding);
// A float follows the rig's saturation, and an integer is clamped.
uint64_t plain_element(const Rig *rig, long double value, DataType type, Rounding rounding);
long double plain_rounded(const Rig *rig, long double value, DataType type);
long double plain_extreme(long double a, long double b, bool is_maximum);
uint64_t plain_quantised(long double value, uint64_t parameter);
// With a scale of moderate size.
uint64_t rig_quantisation(Rig *rig);
