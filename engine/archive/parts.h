// What the readers of this folder share.
#pragma once

#include "archive/archive.h"

// Fails if this many more bytes would pass the limit.
void unpacking_check_room(const Unpacking *unpacking, uint64_t bytes);
void unpacking_add(Unpacking *unpacking, const char *path, Bytes bytes);
_Noreturn void fail_on_compression(Arena *arena, const char *name, const char *compression);

// `size` is what the archive promises. False if the stream is damaged, or gives another size.
bool inflate_exactly(Unpacking *unpacking, Bytes stream, size_t size, Bytes *result);
Bytes gzip_expand(Unpacking *unpacking, Bytes bytes);

bool tar_recognise(Bytes bytes);
void tar_unpack(Unpacking *unpacking, Bytes bytes);
void zip_unpack(Unpacking *unpacking, Bytes bytes);
