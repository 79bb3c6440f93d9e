// Declares the part of zlib 1 that the engine uses, for a host that has libz.so.1 and not its header.
#pragma once

#include <stddef.h>

#define ZLIB_VERSION "1"

enum { Z_OK = 0, Z_STREAM_END = 1, Z_BUF_ERROR = -5 };
enum { Z_NO_FLUSH = 0, Z_FINISH = 4 };
enum { Z_DEFAULT_STRATEGY = 0, Z_DEFLATED = 8, Z_DEFAULT_COMPRESSION = -1, Z_BEST_COMPRESSION = 9 };
enum { MAX_MEM_LEVEL = 9, MAX_WBITS = 15 };

typedef unsigned char Bytef;
typedef unsigned uInt;
typedef unsigned long uLong;

typedef struct {
    Bytef *next_in;
    uInt avail_in;
    uLong total_in;
    Bytef *next_out;
    uInt avail_out;
    uLong total_out;
    char *msg;
    void *state;
    void *(*zalloc)(void *opaque, uInt count, uInt size);
    void (*zfree)(void *opaque, void *memory);
    void *opaque;
    int data_type;
    uLong adler, reserved;
} z_stream;

const char *zlibVersion(void);
uLong crc32(uLong crc, const Bytef *bytes, uInt size);
int inflateInit2_(z_stream *stream, int window_bits, const char *version, int stream_bytes);
int inflate(z_stream *stream, int flush);
int inflateReset(z_stream *stream);
int deflateInit2_(z_stream *stream, int level, int method, int window_bits, int memory_level, int strategy,
                  const char *version, int stream_bytes);
uLong deflateBound(z_stream *stream, uLong size);
int deflate(z_stream *stream, int flush);

#define inflateInit2(...) inflateInit2_(__VA_ARGS__, ZLIB_VERSION, sizeof(z_stream))
#define deflateInit2(...) deflateInit2_(__VA_ARGS__, ZLIB_VERSION, sizeof(z_stream))
