// Untrusted bytes, and a little-endian reader that cannot leave them.
#pragma once

#include "base/arena.h"

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

bool bytes_hold(Bytes bytes, uint64_t offset, uint64_t size);
bool bytes_equal(Bytes a, Bytes b);
bool bytes_start_with(Bytes bytes, const void *prefix, size_t size);
// The first match, or NULL.
const uint8_t *bytes_find(Bytes bytes, const void *pattern, size_t size);

// A copy, followed by a NUL.
static inline char *bytes_as_string(Arena *arena, Bytes bytes) {
    return arena_substring(arena, (const char *)bytes.data, bytes.size);
}

char *bytes_to_hex(Arena *arena, Bytes bytes);
// White space and a leading 0x are passed over. False for any other stray character or an odd count.
bool bytes_from_hex(Arena *arena, const char *hex, Bytes *bytes);

// `size` is 1 to 8.
uint64_t load_little_endian(const uint8_t *bytes, size_t size);
void store_little_endian(uint8_t *bytes, uint64_t value, size_t size);

// Bits [high:low], both included, as the fact sheets write them.
static inline uint64_t bits(uint64_t value, unsigned high, unsigned low) {
    return (value >> low) & (UINT64_MAX >> (63 - (high - low)));
}

static inline int64_t sign_extend(uint64_t value, unsigned width) {
    return (int64_t)(value << (64 - width)) >> (64 - width);
}

static inline uint64_t divide_up(uint64_t value, uint64_t unit) {
    return value / unit + (value % unit != 0);
}

static inline uint64_t round_up(uint64_t value, uint64_t unit) {
    return divide_up(value, unit) * unit;
}

// Reading past the end fails with "<name> is cut short ...".
typedef struct {
    Arena *arena;
    const char *name;
    Bytes bytes;
    size_t offset;
} Reader;

void reader_seek(Reader *reader, uint64_t offset);
Bytes read_bytes(Reader *reader, uint64_t size);
uint64_t read_unsigned(Reader *reader, size_t size);

static inline size_t reader_left(const Reader *reader) {
    return reader->bytes.size - reader->offset;
}
