// Bytes to text. Nothing is guessed: the encoding is the one that a byte order mark or the user states,
// else UTF-8. `encoding` is a name such as "gb18030", or NULL.
#pragma once

#include "base/bytes.h"

// UTF-8 with LF line ends and no byte order mark; NULL for binary data. Bytes that are not UTF-8 stay in text
// that was taken for it. `bytes` must be followed by a NUL, so that clean text needs no copy.
const char *text_decode(Arena *arena, Bytes bytes, const char *encoding);

typedef struct {
    const char *text;
    bool has_undecoded; // bytes that are not UTF-8
} DecodedText;

DecodedText text_decode_checked(Arena *arena, Bytes bytes, const char *encoding);
// NULL if the bytes start with no byte order mark.
const char *encoding_marked_in(Bytes bytes);
// Fails if there is no such encoding.
void encoding_require(Arena *arena, const char *encoding);

// A path may mix names from several systems, so those that are plainly UTF-8 stay as they are. With no
// encoding their bytes become %XX, which keeps different names different.
const char *path_decode(Arena *arena, const char *path, const char *encoding);
// The sentence that tells how to have a file read rightly.
const char *encoding_advice(Arena *arena, const char *path);

// The system's converter: iconv, or TextDecoder in WebAssembly. The result is UTF-8 followed by a NUL, with
// U+FFFD for what is not valid. False if there is no such encoding.
bool encoding_convert(Arena *arena, Bytes bytes, const char *encoding, Bytes *converted);
