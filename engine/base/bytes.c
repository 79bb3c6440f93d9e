#include "base/bytes.h"

#include "base/failure.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char HEX_DIGITS[] = "0123456789abcdef";

bool bytes_hold(Bytes bytes, uint64_t offset, uint64_t size) {
    return offset <= bytes.size && size <= bytes.size - offset;
}

bool bytes_equal(Bytes a, Bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

bool bytes_start_with(Bytes bytes, const void *prefix, size_t size) {
    return bytes.size >= size && memcmp(bytes.data, prefix, size) == 0;
}

const uint8_t *bytes_find(Bytes bytes, const void *pattern, size_t size) {
    if (size == 0 || bytes.size < size)
        return NULL;
    const uint8_t *end = bytes.data + bytes.size - size + 1;
    for (const uint8_t *at = bytes.data; (at = memchr(at, *(const uint8_t *)pattern, (size_t)(end - at)));
         at++)
        if (memcmp(at, pattern, size) == 0)
            return at;
    return NULL;
}

char *bytes_to_hex(Arena *arena, Bytes bytes) {
    char *hex = arena_alloc(arena, bytes.size + 1, 2);
    for (size_t i = 0; i < bytes.size; i++) {
        hex[2 * i] = HEX_DIGITS[bytes.data[i] >> 4];
        hex[2 * i + 1] = HEX_DIGITS[bytes.data[i] & 15];
    }
    return hex;
}

bool bytes_from_hex(Arena *arena, const char *hex, Bytes *bytes) {
    uint8_t *data = arena_alloc(arena, strlen(hex) / 2 + 1, 1);
    size_t digits = 0;
    if (hex[0] == '0' && (hex[1] == 'x' || hex[1] == 'X'))
        hex += 2;
    for (; *hex; hex++) {
        if (isspace((unsigned char)*hex))
            continue;
        const char *digit = strchr(HEX_DIGITS, tolower((unsigned char)*hex));
        if (!digit)
            return false;
        data[digits / 2] = (uint8_t)(data[digits / 2] << 4 | (digit - HEX_DIGITS));
        digits++;
    }
    *bytes = (Bytes){data, digits / 2};
    return digits % 2 == 0;
}

uint64_t load_little_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

void store_little_endian(uint8_t *bytes, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> (8 * i));
}

static void require(Reader *reader, uint64_t offset, uint64_t size) {
    if (!bytes_hold(reader->bytes, offset, size))
        fail(reader->arena,
             "%s is cut short: it has %zu bytes, but %" PRIu64 " are needed at offset %" PRIu64, reader->name,
             reader->bytes.size, size, offset);
}

void reader_seek(Reader *reader, uint64_t offset) {
    require(reader, offset, 0);
    reader->offset = (size_t)offset;
}

Bytes read_bytes(Reader *reader, uint64_t size) {
    require(reader, reader->offset, size);
    Bytes part = {reader->bytes.data ? reader->bytes.data + reader->offset : NULL, (size_t)size};
    reader->offset += part.size;
    return part;
}

uint64_t read_unsigned(Reader *reader, size_t size) {
    Bytes bytes = read_bytes(reader, size);
    return bytes.data ? load_little_endian(bytes.data, size) : 0;
}
