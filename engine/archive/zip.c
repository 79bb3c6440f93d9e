// Zip, with its 64-bit extension. The directory at the end gives every size before anything is expanded.
#include "archive/parts.h"
#include "base/encoding.h"
#include "base/failure.h"
#include "base/text.h"

#include <string.h>
#include <zlib.h>

enum {
    END_BYTES = 22,
    LOCATOR_BYTES = 20,
    MAX_COMMENT_BYTES = 65535,
    ENTRY_BYTES = 46,
    LOCAL_HEADER_BYTES = 30,
    EXTRA_64_BIT = 1,
    FLAG_ENCRYPTED = 1,
    FLAG_UTF8 = 1 << 11,
    METHOD_STORED = 0,
    METHOD_DEFLATE = 8,
};

typedef struct {
    char *path;
    uint32_t flags, method, checksum;
    uint64_t packed_size, size, offset;
} ZipEntry;

typedef LIST(ZipEntry) ZipEntries;

static size_t find_end(const Reader *reader) {
    Bytes bytes = reader->bytes;
    for (size_t back = END_BYTES; back <= MIN(bytes.size, END_BYTES + MAX_COMMENT_BYTES); back++)
        if (memcmp(bytes.data + bytes.size - back, "PK\5\6", 4) == 0)
            return bytes.size - back;
    fail(reader->arena, "%s is cut short: the list of files at the end of a zip is missing", reader->name);
}

// Leaves the reader at the first entry, and returns their count.
static uint64_t find_directory(Reader *reader) {
    size_t end = find_end(reader);
    const uint8_t *record = reader->bytes.data + end;
    uint64_t count = load_little_endian(record + 10, 2), offset = load_little_endian(record + 16, 4);
    if (end >= LOCATOR_BYTES && memcmp(record - LOCATOR_BYTES, "PK\6\7", 4) == 0) {
        reader_seek(reader, load_little_endian(record - LOCATOR_BYTES + 8, 8));
        record = read_bytes(reader, 56).data;
        count = load_little_endian(record + 32, 8);
        offset = load_little_endian(record + 48, 8);
    }
    reader_seek(reader, offset);
    return count;
}

static void read_wide_fields(Reader extra, ZipEntry *entry) {
    while (reader_left(&extra) >= 4) {
        uint64_t kind = read_unsigned(&extra, 2), size = read_unsigned(&extra, 2);
        if (kind != EXTRA_64_BIT) {
            read_bytes(&extra, MIN(size, reader_left(&extra)));
            continue;
        }
        uint64_t *fields[] = {&entry->size, &entry->packed_size, &entry->offset};
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            if (*fields[i] == UINT32_MAX)
                *fields[i] = read_unsigned(&extra, 8);
        return;
    }
}

static ZipEntry read_entry(Reader *reader, const char *encoding) {
    const uint8_t *at = read_bytes(reader, ENTRY_BYTES).data;
    if (memcmp(at, "PK\1\2", 4) != 0)
        fail(reader->arena, "%s is damaged: its list of files is not where it should be", reader->name);
    Bytes path = read_bytes(reader, load_little_endian(at + 28, 2));
    ZipEntry entry = {.path = bytes_as_string(reader->arena, path),
                      .flags = (uint32_t)load_little_endian(at + 8, 2),
                      .method = (uint32_t)load_little_endian(at + 10, 2),
                      .checksum = (uint32_t)load_little_endian(at + 16, 4),
                      .packed_size = load_little_endian(at + 20, 4),
                      .size = load_little_endian(at + 24, 4),
                      .offset = load_little_endian(at + 42, 4)};
    // Decoded first, since the second byte of a GBK character may be a backslash.
    if (encoding && !word_in(encoding, "utf-16") && !(entry.flags & FLAG_UTF8) &&
        encoding_convert(reader->arena, path, encoding, &path))
        entry.path = arena_string(reader->arena, (const char *)path.data);
    for (char *slash = entry.path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    Bytes extra = read_bytes(reader, load_little_endian(at + 30, 2));
    read_wide_fields((Reader){reader->arena, reader->name, extra, 0}, &entry);
    read_bytes(reader, load_little_endian(at + 32, 2));
    return entry;
}

static const char *method_name(uint32_t method) {
    switch (method) {
    case 9: return "Deflate64";
    case 12: return "bzip2";
    case 14: return "LZMA";
    case 93: return "Zstandard";
    case 95: return "xz";
    case 98: return "PPMd";
    default: return NULL;
    }
}

static void check_readable(const Reader *reader, const ZipEntry *entry) {
    if (entry->flags & FLAG_ENCRYPTED)
        fail(reader->arena, "%s is protected by a password. Unpack it first", reader->name);
    if (method_name(entry->method))
        fail_on_compression(reader->arena, reader->name, method_name(entry->method));
    if (entry->method != METHOD_STORED && entry->method != METHOD_DEFLATE)
        fail(reader->arena, "%s: %s is compressed by an unknown method, number %u", reader->name, entry->path,
             entry->method);
}

static ZipEntries read_directory(Unpacking *unpacking, Reader *reader) {
    ZipEntries entries = {0};
    uint64_t total = 0, packed_total = 0;
    for (uint64_t left = find_directory(reader); left > 0; left--) {
        ZipEntry entry = read_entry(reader, unpacking->encoding);
        check_readable(reader, &entry);
        unpacking_check_room(unpacking, entry.size);
        total += entry.size;
        unpacking_check_room(unpacking, total);
        if (!bytes_hold(reader->bytes, packed_total, entry.packed_size))
            fail(reader->arena, "%s is damaged: its files take more room than it has", reader->name);
        packed_total += entry.packed_size;
        LIST_ADD(reader->arena, entries, entry);
    }
    return entries;
}

static Bytes extract(Unpacking *unpacking, Reader *reader, const ZipEntry *entry) {
    reader_seek(reader, entry->offset);
    const uint8_t *header = read_bytes(reader, LOCAL_HEADER_BYTES).data;
    read_bytes(reader, load_little_endian(header + 26, 2) + load_little_endian(header + 28, 2));
    Bytes content = read_bytes(reader, entry->packed_size);
    bool is_whole = entry->method == METHOD_STORED || entry->packed_size == 0 ||
                    inflate_exactly(unpacking, content, (size_t)entry->size, &content);
    if (!is_whole || crc32(0, content.data, (uInt)content.size) != entry->checksum)
        fail(reader->arena, "%s is damaged: %s does not match its size or checksum", reader->name,
             entry->path);
    return content;
}

void zip_unpack(Unpacking *unpacking, Bytes bytes) {
    Reader reader = {.arena = unpacking->arena, .name = unpacking->name, .bytes = bytes};
    ZipEntries entries = read_directory(unpacking, &reader);
    LIST_EACH (entry, entries)
        unpacking_add(unpacking, entry->path, extract(unpacking, &reader, entry));
}
