// The special registers that decide only values. An Op leaves them out, since they change no size or time.
#pragma once

#include "base/bytes.h"
#include "tensor/data_type.h"

// As they were when the operation was issued.
typedef struct {
    uint64_t control, copy_pad, window_pad, window_repeat, vector_scale, fixpipe_scale, fixpipe_addresses;
} SettingRegisters;

typedef enum { ATOMIC_ADD, ATOMIC_MAXIMUM, ATOMIC_MINIMUM } AtomicOperation;

typedef struct {
    bool saturates;      // 16-bit floats: infinity becomes the largest finite number, and NaN 0
    bool keeps_low_bits; // of a conversion to an integer that does not fit
    bool hf32_ties_away;
    bool repeats_window;
    bool is_atomic;
    DataType atomic_type; // TYPE_NONE for one that is not known
    AtomicOperation atomic_operation;
    uint64_t copy_pad, window_pad;
    uint16_t half_scale;                       // of a vector, from int32 to f16
    uint64_t vector_scale, fixpipe_scale;      // each a Quantisation
    uint32_t lane_scales_at, column_scales_at; // lists of those, in UB and in the fixpipe buffer
} OpSettings;

#define CONTROL_IEEE_HALVES ((uint64_t)1 << 48)

static inline OpSettings settings_decode(const SettingRegisters *registers) {
    static const uint8_t ATOMIC_TYPES[8] = {TYPE_NONE,  TYPE_FLOAT, TYPE_HALF, TYPE_INT16,
                                            TYPE_INT32, TYPE_INT8,  TYPE_BF16};
    uint64_t control = registers->control;
    return (OpSettings){
        .saturates = !(control & CONTROL_IEEE_HALVES),
        .keeps_low_bits = bits(control, 59, 59),
        .hf32_ties_away = bits(control, 47, 47),
        .repeats_window = bits(registers->window_repeat, 23, 16) > 1,
        .is_atomic = bits(control, 8, 6),
        .atomic_type = bits(control, 10, 9) <= ATOMIC_MINIMUM ? ATOMIC_TYPES[bits(control, 8, 6)] : TYPE_NONE,
        .atomic_operation = bits(control, 10, 9),
        .copy_pad = registers->copy_pad,
        .window_pad = registers->window_pad,
        .half_scale = bits(registers->vector_scale, 15, 0),
        .vector_scale = registers->vector_scale,
        .fixpipe_scale = registers->fixpipe_scale,
        .lane_scales_at = bits(registers->vector_scale, 13, 0) * 32,
        .column_scales_at = bits(registers->fixpipe_addresses, 15, 8) * 128,
    };
}

typedef struct {
    uint32_t scale; // the bits of an f32
    uint8_t shift;  // of an int32, which is then narrowed to 16 bits; 0 for neither
    int16_t offset;
    bool is_signed;
} Quantisation;

static inline Quantisation quantisation_decode(uint64_t parameter) {
    return (Quantisation){(uint32_t)bits(parameter, 31, 13) << 13,
                          bits(parameter, 36, 36) ? bits(parameter, 35, 32) + 1 : 0,
                          (int16_t)sign_extend(bits(parameter, 45, 37), 9), bits(parameter, 46, 46)};
}
