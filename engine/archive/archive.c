#include "archive/parts.h"
#include "base/failure.h"
#include "base/text.h"

#include <string.h>

#define MAX_SCRIPT_BYTES MEBIBYTE
#define MIN_ALLOWANCE (64 * MEBIBYTE)
#define MAX_EXPANSION 2000

static const struct {
    const char *name, *magic;
    size_t size;
} OTHER_COMPRESSIONS[] = {
    {"xz", "\3757zXZ", 6},      {"Zstandard", "\x28\xb5\x2f\xfd", 4}, {"7-Zip", "7z\xbc\xaf\x27\x1c", 6},
    {"RAR", "Rar!\x1a\x07", 6}, {"LZ4", "\x04\x22\x4d\x18", 4},       {"compress (.Z)", "\x1f\x9d", 2},
};

static const char *other_compression(Bytes bytes) {
    for (size_t i = 0; i < COUNT_OF(OTHER_COMPRESSIONS); i++)
        if (bytes_start_with(bytes, OTHER_COMPRESSIONS[i].magic, OTHER_COMPRESSIONS[i].size))
            return OTHER_COMPRESSIONS[i].name;
    bool is_bzip2 =
        bytes.size >= 10 && bytes_start_with(bytes, "BZh", 3) && memcmp(bytes.data + 4, "1AY&SY", 6) == 0;
    return is_bzip2 ? "bzip2" : NULL;
}

static bool is_gzip(Bytes bytes) {
    return bytes_start_with(bytes, "\x1f\x8b\x08", 3);
}

static bool is_zip(Bytes bytes) {
    return bytes_start_with(bytes, "PK\3\4", 4) || bytes_start_with(bytes, "PK\5\6", 4);
}

static bool is_plain_archive(Bytes bytes) {
    return is_gzip(bytes) || is_zip(bytes) || tar_recognise(bytes) || other_compression(bytes);
}

// A package is a shell script with an archive after its last line. Anything else is its own payload.
static Bytes payload_of(Bytes bytes) {
    if (!bytes_start_with(bytes, "#!", 2))
        return bytes;
    for (size_t offset = 1; offset < MIN(bytes.size, MAX_SCRIPT_BYTES); offset++) {
        Bytes rest = {bytes.data + offset, bytes.size - offset};
        if (bytes.data[offset - 1] == '\n' && is_plain_archive(rest))
            return rest;
    }
    return bytes;
}

bool archive_recognise(Bytes bytes) {
    return is_plain_archive(payload_of(bytes));
}

// Deflate gains at most 1,032 times, so only archives packed within each other meet the lower limits.
Allowance archive_allowance(const char *name, size_t archive_bytes) {
    uint64_t in_proportion = round_up((uint64_t)archive_bytes * MAX_EXPANSION, MEBIBYTE);
    return (Allowance){.name = name, .limit = MIN(MAX(in_proportion, MIN_ALLOWANCE), LIMIT_EXPANDED_BYTES)};
}

void unpacking_check_room(const Unpacking *unpacking, uint64_t bytes) {
    const Allowance *allowance = unpacking->allowance;
    if (bytes > allowance->limit - allowance->used)
        fail_as(unpacking->arena, FAILURE_LIMIT,
                "%s expands past the limit of %zu MiB for an archive of its size. Unpack it, and give only "
                "the files that are needed",
                allowance->name, (size_t)allowance->limit / MEBIBYTE);
}

void unpacking_add(Unpacking *unpacking, const char *path, Bytes bytes) {
    while (path[0] == '/' || (path[0] == '.' && path[1] == '/'))
        path++;
    bool is_macos_sidecar = starts_with_word(base_name(path), "._");
    if (!*base_name(path) || is_macos_sidecar)
        return;
    if (unpacking->members.count == LIMIT_FILES)
        fail_as(unpacking->arena, FAILURE_LIMIT, "%s holds more than the limit of %d files", unpacking->name,
                LIMIT_FILES);
    LIST_ADD(unpacking->arena, unpacking->members, (ArchiveMember){path, bytes});
}

void fail_on_compression(Arena *arena, const char *name, const char *compression) {
    fail(arena,
         "%s is compressed with %s, which Pipescope does not read. Unpack it first, or pack it as .zip or "
         ".tar.gz",
         name, compression);
}

static void unpack_gzip(Unpacking *unpacking, Bytes bytes) {
    Bytes content = gzip_expand(unpacking, bytes);
    if (tar_recognise(content)) {
        tar_unpack(unpacking, content);
        return;
    }
    const char *name = base_name(unpacking->name);
    size_t length = strlen(name);
    length -= length > 3 && ends_with_word(name, ".gz") ? 3 : 0;
    unpacking_add(unpacking, arena_substring(unpacking->arena, name, length), content);
}

void archive_unpack(Unpacking *unpacking, Bytes bytes) {
    bytes = payload_of(bytes);
    if (tar_recognise(bytes))
        tar_unpack(unpacking, bytes);
    else if (is_gzip(bytes))
        unpack_gzip(unpacking, bytes);
    else if (is_zip(bytes))
        zip_unpack(unpacking, bytes);
    else
        fail_on_compression(unpacking->arena, unpacking->name, other_compression(bytes));
    if (unpacking->members.count == 0)
        fail(unpacking->arena, "%s is an archive with no files in it", unpacking->name);
}
