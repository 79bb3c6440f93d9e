// The payload is a raw deflate stream of: the document as JSON, a zero byte, and each file's bytes in turn.
#include "review/review.h"

#include "archive/zlib_stream.h"
#include "base/failure.h"
#include "base/text.h"
#include "review/link_encoding.h"

#include <string.h>

enum { CHUNK_BYTES = 1 << 16, MAX_BYTES_PACKED_HARD = 1 << 20 };

const char *review_side_name(ReviewSide side) {
    return side == SIDE_MAIN ? "main" : "baseline";
}

static Bytes deflated(Arena *arena, const Text *plain) {
    z_stream stream = zlib_stream(arena, (Bytes){(const uint8_t *)plain->items, plain->count});
    int level = plain->count > MAX_BYTES_PACKED_HARD ? Z_DEFAULT_COMPRESSION : Z_BEST_COMPRESSION;
    deflateInit2(&stream, level, Z_DEFLATED, RAW_STREAM, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
    stream.avail_out = (uInt)deflateBound(&stream, (uLong)plain->count);
    uint8_t *packed = stream.next_out = arena_alloc(arena, stream.avail_out, 1);
    deflate(&stream, Z_FINISH);
    return (Bytes){packed, stream.total_out};
}

const char *review_write(Arena *arena, const Review *review) {
    const char *json = json_print(arena, review->document, false);
    if (strlen(json) > LIMIT_REVIEW_JSON_BYTES)
        fail_as(arena, FAILURE_LIMIT,
                "The review's settings and comments are larger than the limit of %d MiB.",
                LIMIT_REVIEW_JSON_BYTES >> 20);
    Text plain = text_new(arena);
    text_add_bytes(&plain, json, strlen(json) + 1);
    for (ReviewSide side = 0; side < SIDE_COUNT; side++)
        LIST_EACH (file, review->files[side]) {
            if (plain.count + file->bytes.size > LIMIT_REVIEW_BYTES)
                fail_as(arena, FAILURE_LIMIT, "With %s, the review is larger than the limit of %zu MiB.",
                        file->path, LIMIT_REVIEW_BYTES / MEBIBYTE);
            text_add_bytes(&plain, file->bytes.data, file->bytes.size);
        }
    return link_encoding_write(arena, deflated(arena, &plain));
}

static _Noreturn void fail_as_damaged(Arena *arena, const char *name) {
    fail(arena, "%s is damaged: what it holds is no review.", name);
}

static Bytes inflated(Arena *arena, const char *name, Bytes packed) {
    z_stream stream = zlib_stream(arena, packed);
    inflateInit2(&stream, RAW_STREAM);
    Text plain = text_new(arena);
    int status = Z_OK;
    while (status == Z_OK) {
        LIST_RESERVE(arena, plain, plain.count + CHUNK_BYTES);
        stream.next_out = (Bytef *)plain.items + plain.count;
        stream.avail_out = CHUNK_BYTES;
        status = inflate(&stream, Z_NO_FLUSH);
        plain.count = stream.total_out;
        if (plain.count > LIMIT_REVIEW_BYTES)
            fail_as(arena, FAILURE_LIMIT, "%s expands past the limit of %zu MiB.", name,
                    LIMIT_REVIEW_BYTES / MEBIBYTE);
    }
    if (status != Z_STREAM_END)
        fail_as_damaged(arena, name);
    return (Bytes){(const uint8_t *)plain.items, plain.count};
}

static ReviewFiles read_files(Reader *reader, const cJSON *side) {
    Arena *arena = reader->arena;
    const cJSON *setup = json_get(side, "setup");
    if ((side && !cJSON_IsObject(side)) || (setup && !cJSON_IsObject(setup)))
        fail_as_damaged(arena, reader->name);
    ReviewFiles files = {0};
    JSON_EACH (entry, json_array_or_null(arena, reader->name, side, "files")) {
        if (files.count == LIMIT_FILES)
            fail_as(arena, FAILURE_LIMIT, "%s holds more than the limit of %d files", reader->name,
                    LIMIT_FILES);
        uint64_t size = json_count_or(arena, reader->name, entry, "bytes", 0, LIMIT_REVIEW_BYTES);
        const char *path = json_required_string(arena, reader->name, entry, "path");
        LIST_ADD(arena, files, (ReviewFile){path, read_bytes(reader, size)});
    }
    return files;
}

static void check_words(Arena *arena, const char *name, const cJSON *document) {
    json_string_or(arena, name, document, "title", NULL);
    json_required_string(arena, name, document, "model");
    JSON_EACH (comment, json_array_or_null(arena, name, document, "comments"))
        json_required_string(arena, name, comment, "text");
}

Review review_read(Arena *arena, const char *name, const char *text) {
    Reader reader = {arena, name, inflated(arena, name, link_encoding_read(arena, name, text)), 0};
    const uint8_t *end = memchr(reader.bytes.data, 0, MIN(reader.bytes.size, LIMIT_REVIEW_JSON_BYTES + 1U));
    if (!end)
        fail_as_damaged(arena, name);
    Review review = {json_parse(arena, name, text_as_utf8(arena, (const char *)reader.bytes.data))};
    check_words(arena, name, review.document);
    reader_seek(&reader, (uint64_t)(end - reader.bytes.data) + 1);
    for (ReviewSide side = 0; side < SIDE_COUNT; side++)
        review.files[side] = read_files(&reader, json_get(review.document, review_side_name(side)));
    return review;
}
