#include "archive/zlib_stream.h"

static void *allocate(void *arena, unsigned count, unsigned size) {
    return arena_alloc(arena, count, size);
}

static void leave_to_arena(void *arena, void *memory) {
    (void)arena;
    (void)memory;
}

z_stream zlib_stream(Arena *arena, Bytes input) {
    return (z_stream){.next_in = (Bytef *)input.data,
                      .avail_in = (uInt)input.size,
                      .zalloc = allocate,
                      .zfree = leave_to_arena,
                      .opaque = arena};
}
