// Expanding, within the limit.
#include "archive/parts.h"
#include "archive/zlib_stream.h"
#include "base/failure.h"

enum { MAX_RATIO = 1032, PROBE_BYTES = 1 << 16 };

// Gzip files may be joined end to end. Anything else after the last, such as a signature, is passed over.
static int inflate_joined(z_stream *stream) {
    int status;
    while ((status = inflate(stream, Z_NO_FLUSH)) == Z_STREAM_END &&
           bytes_start_with((Bytes){stream->next_in, stream->avail_in}, "\x1f\x8b\x08", 3))
        inflateReset(stream);
    return status;
}

static bool expand(Unpacking *unpacking, Bytes input, int kind, size_t size, Bytes *result) {
    unpacking_check_room(unpacking, size);
    if (size / MAX_RATIO > input.size)
        return false;
    unpacking->allowance->used += size;
    uint8_t *output = arena_alloc(unpacking->arena, size + 1, 1);
    Arena *scratch = arena_new(unpacking->arena);
    z_stream stream = zlib_stream(scratch, input);
    inflateInit2(&stream, kind);
    stream.next_out = output;
    stream.avail_out = (uInt)size + 1;
    bool is_whole = inflate_joined(&stream) == Z_STREAM_END && stream.avail_out == 1;
    arena_free(scratch);
    *result = (Bytes){output, size};
    return is_whole;
}

bool inflate_exactly(Unpacking *unpacking, Bytes stream, size_t size, Bytes *result) {
    return expand(unpacking, stream, RAW_STREAM, size, result);
}

// The size at a gzip file's end may be false or partial, so the stream is measured, with nothing kept.
static size_t measure_gzip(Unpacking *unpacking, Bytes bytes) {
    Arena *scratch = arena_new(unpacking->arena);
    uint8_t *probe = arena_alloc(scratch, PROBE_BYTES, 1);
    z_stream stream = zlib_stream(scratch, bytes);
    inflateInit2(&stream, GZIP_STREAM);
    size_t size = 0;
    int status = Z_OK;
    while (status == Z_OK) {
        stream.next_out = probe;
        stream.avail_out = PROBE_BYTES;
        status = inflate_joined(&stream);
        size += PROBE_BYTES - stream.avail_out;
        unpacking_check_room(unpacking, size);
    }
    arena_free(scratch);
    if (status == Z_STREAM_END)
        return size;
    unpacking->allowance->used += size; // or many damaged members could each take the whole limit's time
    if (status == Z_BUF_ERROR)
        fail(unpacking->arena, "%s is cut short: its compressed data ends early", unpacking->name);
    fail(unpacking->arena, "%s is damaged: its compressed data does not match its checksum or is not valid",
         unpacking->name);
}

Bytes gzip_expand(Unpacking *unpacking, Bytes bytes) {
    Bytes content = {0};
    expand(unpacking, bytes, GZIP_STREAM, measure_gzip(unpacking, bytes), &content);
    return content;
}
