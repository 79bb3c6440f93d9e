#include "values/parts.h"

enum { ATOMIC_BYTES = 1024 }; // at a time

static void combine_floats(Arithmetic *arithmetic, void *old, const void *added, size_t count) {
    const OpSettings *settings = &arithmetic->settings;
    Float32 a[ATOMIC_BYTES / 2], b[ATOMIC_BYTES / 2];
    numbers_widen(a, old, settings->atomic_type, count);
    numbers_widen(b, added, settings->atomic_type, count);
    for (size_t i = 0; i < count; i++)
        a[i] = float_settled(settings->atomic_operation == ATOMIC_ADD       ? a[i] + b[i]
                             : settings->atomic_operation == ATOMIC_MAXIMUM ? float_maximum(a[i], b[i])
                                                                            : float_minimum(a[i], b[i]));
    if (settings->atomic_type == TYPE_FLOAT)
        memcpy(old, a, count * sizeof *a);
    else
        numbers_convert(arithmetic, old, settings->atomic_type, a, TYPE_FLOAT, count, ROUNDING_EVEN);
    doubt_if(arithmetic, settings->atomic_operation == ATOMIC_ADD, DOUBT_ATOMIC_ORDER);
}

static void combine_integers(Arithmetic *arithmetic, uint8_t *old, const uint8_t *added, size_t count) {
    AtomicOperation operation = arithmetic->settings.atomic_operation;
    unsigned size = type_bytes(arithmetic->settings.atomic_type);
    for (size_t at = 0; at < count * size; at += size) {
        int64_t a = sign_extend(load_little_endian(old + at, size), 8 * size);
        int64_t b = sign_extend(load_little_endian(added + at, size), 8 * size);
        int64_t result = operation == ATOMIC_ADD       ? a + b
                         : operation == ATOMIC_MAXIMUM ? MAX(a, b)
                                                       : MIN(a, b);
        doubt_if(arithmetic, result != sign_extend((uint64_t)result, 8 * size), DOUBT_INTEGER_WRAP);
        store_little_endian(old + at, (uint64_t)result, size);
    }
}

void transfer_write(Computation *computation, Space space, uint64_t address, const void *bytes, size_t size) {
    Arithmetic *arithmetic = &computation->arithmetic;
    DataType type = arithmetic->settings.atomic_type;
    if (space != SPACE_GM || !type) {
        computation_write(computation, space, address, bytes, size);
        return;
    }
    for (size_t done = 0; done < size; done += ATOMIC_BYTES) {
        uint32_t old[ATOMIC_BYTES / 4] = {0}, added[ATOMIC_BYTES / 4] = {0};
        size_t part = MIN(size - done, sizeof old), count = (size_t)divide_up(part, type_bytes(type));
        computation_read(computation, space, address + done, old, part);
        memcpy(added, (const uint8_t *)bytes + done, part);
        if (type_is_integer(type))
            combine_integers(arithmetic, (uint8_t *)old, (const uint8_t *)added, count);
        else
            combine_floats(arithmetic, old, added, count);
        computation_write(computation, space, address + done, old, part);
    }
}
