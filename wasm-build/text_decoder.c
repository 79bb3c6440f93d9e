// The converter of browsers and Node. Emscripten's iconv would add 134 kB to the page.
#include "base/encoding.h"

#include <emscripten.h>

// clang-format off
// Keeps the result for `take_decoded`, and returns its size; -1 if there is no such encoding.
EM_JS(int, decode, (const uint8_t *bytes, size_t size, const char *encoding), {
    const label = new TextDecoder().decode(HEAPU8.subarray(encoding, HEAPU8.indexOf(0, encoding)));
    try {
        Module["decoded"] = new TextEncoder().encode(new TextDecoder(label).decode(HEAPU8.subarray(bytes, bytes + size)));
        return Module["decoded"].length;
    } catch (error) {
        if (error instanceof RangeError) return -1;
        throw error;
    }
})

EM_JS(void, take_decoded, (uint8_t *to), {
    HEAPU8.set(Module["decoded"], to);
    delete Module["decoded"];
})
// clang-format on

bool encoding_convert(Arena *arena, Bytes bytes, const char *encoding, Bytes *converted) {
    int size = decode(bytes.data, bytes.size, encoding);
    if (size < 0)
        return false;
    uint8_t *text = arena_alloc(arena, (size_t)size + 1, 1);
    take_decoded(text);
    *converted = (Bytes){text, (size_t)size};
    return true;
}
