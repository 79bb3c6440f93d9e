#pragma once

#include "base/bytes.h"

#include <zlib.h>

// For inflateInit2 and deflateInit2: no wrapping, or gzip's.
enum { RAW_STREAM = -MAX_WBITS, GZIP_STREAM = 16 + MAX_WBITS };

// A stream over these bytes, whose memory goes with the arena.
z_stream zlib_stream(Arena *arena, Bytes input);
