// Bytes as text that survives a URL, and tells when it has not: "#review=VERSION.BASE64URL.CRC32".
// The checksum comes last, so a link ends in a letter or digit, and whatever follows is no part of it.
#pragma once

#include "base/bytes.h"

const char *link_encoding_write(Arena *arena, Bytes bytes);
Bytes link_encoding_read(Arena *arena, const char *name, const char *text);
