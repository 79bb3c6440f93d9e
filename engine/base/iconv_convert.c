// The native build's converter. WebAssembly has wasm-build/text_decoder.c in its place.
#include "base/encoding.h"
#include "base/text.h"

#include <errno.h>
#include <iconv.h>

static void close_converter(void *converter) {
    iconv_close(converter);
}

bool encoding_convert(Arena *arena, Bytes bytes, const char *encoding, Bytes *converted) {
    Arena *scratch = arena_new(arena);
    void **opened = arena_on_free(scratch, close_converter);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    *opened = converter;
    const size_t unit = word_in(encoding, "utf-16") ? 2 : 1;
    Text text = text_new(arena);
    char *input = (char *)bytes.data;
    for (size_t left = bytes.size; left > 0;) {
        char chunk[4096], *output = chunk;
        size_t room = sizeof chunk;
        bool is_invalid = iconv(converter, &input, &left, &output, &room) == (size_t)-1 && errno != E2BIG;
        text_add_bytes(&text, chunk, sizeof chunk - room);
        if (is_invalid) {
            text_add(&text, REPLACEMENT_CHARACTER);
            input += MIN(unit, left);
            left -= MIN(unit, left);
        }
    }
    arena_free(scratch);
    const char *string = text_string(&text);
    *converted = (Bytes){(const uint8_t *)string, text.count};
    return true;
}
