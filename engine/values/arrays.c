#include "values/arrays.h"

#include "base/map.h"
#include "values/numbers.h"

#include <math.h>

enum { STRETCH = 1024 }; // elements at a time

// Small integers can also serve as indexes.
DrawnRange usual_range(DataType type) {
    return type == TYPE_BOOL       ? (DrawnRange){0, 2}
           : type_is_integer(type) ? (DrawnRange){0, 8}
                                   : (DrawnRange){-1, 1};
}

static double drawn(uint64_t seed, uint64_t index, DrawnRange range) {
    uint64_t random = hash_mix(hash_mix(hash_mix(seed, index), seed), 0);
    return range.low + (range.high - range.low) * ((double)(int64_t)(random >> 11) * 0x1p-53);
}

Bytes array_drawn(Arena *arena, const Tensor *tensor, DrawnRange range, uint64_t seed) {
    DataType type = tensor->type;
    size_t size = (size_t)tensor_byte_count(tensor), count = (size_t)shape_element_count(&tensor->shape);
    size_t element_bytes = type_bytes(type);
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, size);
    seed = hash_mix(hash_bytes(tensor->name, strlen(tensor->name)), seed);
    for (size_t first = 0; !type_is_integer(type) && first < count; first += STRETCH) {
        Float32 numbers[STRETCH];
        size_t part = MIN(count - first, (size_t)STRETCH);
        for (size_t i = 0; i < part; i++)
            numbers[i] = (float)drawn(seed, first + i, range);
        if (type == TYPE_FLOAT)
            memcpy(bytes + first * element_bytes, numbers, part * element_bytes);
        else
            numbers_convert(&(Arithmetic){0}, bytes + first * element_bytes, type, numbers, TYPE_FLOAT, part,
                            ROUNDING_EVEN);
    }
    for (size_t i = 0; type_is_integer(type) && i < count; i++) {
        uint64_t element = number_from_value(floor(drawn(seed, i, range)), type);
        if (element_bytes)
            store_little_endian(bytes + i * element_bytes, element, element_bytes);
        else
            bytes[i / 2] |= (uint8_t)(element << i % 2 * 4);
    }
    return (Bytes){bytes, size};
}

uint64_t array_element(const uint8_t *bytes, DataType type, uint64_t index) {
    size_t size = type_bytes(type);
    return size ? load_little_endian(bytes + index * size, size)
                : (uint64_t)(bytes[index / 2] >> index % 2 * 4 & 15);
}

Tolerance usual_tolerance(DataType type) {
    switch (type) {
    case TYPE_HALF: return (Tolerance){1e-3, 1e-5};
    case TYPE_BF16: return (Tolerance){1.6e-2, 1e-5};
    case TYPE_FLOAT: return (Tolerance){1.3e-6, 1e-5};
    case TYPE_DOUBLE: return (Tolerance){1e-7, 1e-7};
    default: return (Tolerance){0};
    }
}

// A float of 8 bits or fewer is shown as its bits.
static double value_of(uint64_t element, DataType type) {
    return number_type_is_known(type) ? number_value(element, type) : (double)element;
}

static bool values_are_close(double got, double expected, Tolerance tolerance) {
    if (!isfinite(got) || !isfinite(expected))
        return got == expected || (isnan(got) && isnan(expected));
    return fabs(got - expected) <= tolerance.atol + tolerance.rtol * fabs(expected);
}

bool element_is_close(uint64_t got, DataType type, uint64_t expected, DataType expected_type,
                      Tolerance tolerance) {
    if (type_is_integer(type) || !number_type_is_known(type))
        return type == expected_type ? got == expected
                                     : value_of(got, type) == value_of(expected, expected_type);
    return values_are_close(number_value(got, type), number_value(expected, expected_type), tolerance);
}

Mismatch arrays_compare(const uint8_t *got, DataType type, const uint8_t *expected, DataType expected_type,
                        uint64_t elements, Tolerance tolerance) {
    Mismatch mismatch = {elements};
    size_t stretch_bytes = STRETCH * type_bits(type) / 8;
    double largest = -1;
    for (uint64_t i = 0; i < elements; i++) {
        size_t offset = (size_t)(i / STRETCH) * stretch_bytes;
        if (type == expected_type && i % STRETCH == 0 && elements - i >= STRETCH &&
            memcmp(got + offset, expected + offset, stretch_bytes) == 0) {
            i += STRETCH - 1;
            continue;
        }
        uint64_t ours = array_element(got, type, i), theirs = array_element(expected, expected_type, i);
        if (type == expected_type ? ours == theirs
                                  : element_is_close(ours, type, theirs, expected_type, (Tolerance){0}))
            continue;
        bool is_wrong = !element_is_close(ours, type, theirs, expected_type, tolerance);
        double a = value_of(ours, type), b = value_of(theirs, expected_type);
        double error = isnan(a - b) ? (is_wrong ? INFINITY : 0) : fabs(a - b);
        if (is_wrong ? !mismatch.wrong || error > largest : !mismatch.wrong && error > largest) {
            largest = error;
            mismatch.worst = i;
            mismatch.got = a;
            mismatch.expected = b;
        }
        mismatch.different++;
        mismatch.wrong += is_wrong;
    }
    return mismatch;
}
