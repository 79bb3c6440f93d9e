// POSIX and GNU tar: a header of 512 bytes before each file, with long names in entries of their own.
#include "archive/parts.h"
#include "base/encoding.h"
#include "base/failure.h"
#include "base/text.h"

#include <string.h>

enum {
    BLOCK_BYTES = 512,
    NAME_BYTES = 100,
    SIZE_OFFSET = 124,
    SIZE_BYTES = 12,
    CHECKSUM_OFFSET = 148,
    CHECKSUM_BYTES = 8,
    TYPE_OFFSET = 156,
    MAGIC_OFFSET = 257,
    PREFIX_OFFSET = 345,
    PREFIX_BYTES = 155,
    MAX_PATH_BYTES = 4096,
};

// UINT64_MAX for the binary form, which only sizes past 8 GiB need.
static uint64_t octal(const uint8_t *field, size_t size) {
    if (field[0] & 0x80)
        return UINT64_MAX;
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        if (field[i] >= '0' && field[i] <= '7')
            value = 8 * value + (uint64_t)(field[i] - '0');
    return value;
}

static bool has_right_checksum(const uint8_t *header) {
    uint64_t sum = 0;
    for (size_t i = 0; i < BLOCK_BYTES; i++)
        sum += i >= CHECKSUM_OFFSET && i < CHECKSUM_OFFSET + CHECKSUM_BYTES ? ' ' : header[i];
    return sum == octal(header + CHECKSUM_OFFSET, CHECKSUM_BYTES);
}

bool tar_recognise(Bytes bytes) {
    return bytes.size >= BLOCK_BYTES && memcmp(bytes.data + MAGIC_OFFSET, "ustar", 5) == 0 &&
           has_right_checksum(bytes.data);
}

static const char *header_path(Arena *arena, const uint8_t *header) {
    const char *name = (const char *)header, *prefix = name + PREFIX_OFFSET;
    bool has_prefix = memcmp(header + MAGIC_OFFSET, "ustar", 6) == 0 && *prefix;
    return format_string(arena, "%.*s%s%.*s", has_prefix ? PREFIX_BYTES : 0, prefix, has_prefix ? "/" : "",
                         NAME_BYTES, name);
}

// Each record is a line, "LENGTH key=value".
static const char *extended_path(Arena *arena, Bytes records) {
    static const char KEY[] = " path=";
    const uint8_t *key = bytes_find(records, KEY, strlen(KEY));
    if (!key)
        return NULL;
    const uint8_t *value = key + strlen(KEY);
    const uint8_t *end =
        memchr(value, '\n', MIN((size_t)(records.data + records.size - value), MAX_PATH_BYTES));
    return end ? arena_substring(arena, (const char *)value, (size_t)(end - value)) : NULL;
}

void tar_unpack(Unpacking *unpacking, Bytes bytes) {
    Arena *arena = unpacking->arena;
    const char *long_path = NULL;
    for (size_t offset = 0; offset < bytes.size && bytes.data[offset];) {
        const uint8_t *header = bytes.data + offset;
        if (!bytes_hold(bytes, offset, BLOCK_BYTES))
            fail(arena, "%s is cut short: it ends within a file's header", unpacking->name);
        if (!has_right_checksum(header))
            fail(arena, "%s is damaged: the header at offset %zu does not match its checksum",
                 unpacking->name, offset);
        const char *path = long_path ? long_path : header_path(arena, header);
        uint64_t size = octal(header + SIZE_OFFSET, SIZE_BYTES);
        if (!bytes_hold(bytes, offset + BLOCK_BYTES, size))
            fail(arena, "%s is cut short: it ends within %s", unpacking->name, path);
        Bytes content = {header + BLOCK_BYTES, (size_t)size};
        long_path = NULL;
        switch (header[TYPE_OFFSET]) {
        case 'L':
            long_path = arena_substring(arena, (const char *)content.data, MIN(content.size, MAX_PATH_BYTES));
            break;
        case 'x': long_path = extended_path(arena, content); break;
        case '0':
        case '\0':
            unpacking_add(unpacking,
                          unpacking->encoding ? path_decode(unpacking->arena, path, unpacking->encoding)
                                              : path,
                          content);
            break;
        default: break; // folders, links and devices
        }
        offset += BLOCK_BYTES + (size_t)round_up(size, BLOCK_BYTES);
    }
}
