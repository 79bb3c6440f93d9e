// Replaces the searches of Emscripten's C library, which go a byte or a word at a time. Telling a file's kind
// passes over all of it several times, and that was a quarter of the time of opening a large one.
//
// A load that may pass the end of a string is aligned, so it never passes that of the memory.
#include <stdint.h>
#include <string.h>
#include <wasm_simd128.h>

enum { LANES = sizeof(v128_t) };

static const char *block_of(const void *address) {
    return (const char *)address - (uintptr_t)address % LANES;
}

// A bit for each byte of the block that is not before `start`.
static unsigned lanes_from(const void *start) {
    return ~0U << (uintptr_t)start % LANES;
}

// A bit for each byte of the block that is `wanted`.
static unsigned matches(const char *block, char wanted) {
    return (unsigned)wasm_i8x16_bitmask(wasm_i8x16_eq(wasm_v128_load(block), wasm_i8x16_splat(wanted)));
}

void *memchr(const void *bytes, int wanted, size_t size) {
    if (size == 0)
        return NULL;
    const char *start = bytes, *block = block_of(start);
    unsigned found = matches(block, (char)wanted) & lanes_from(start);
    while (!found && (size_t)(block + LANES - start) < size)
        found = matches(block += LANES, (char)wanted);
    const char *first = found ? block + __builtin_ctz(found) : NULL;
    return first && (size_t)(first - start) < size ? (void *)first : NULL;
}

int memcmp(const void *first, const void *second, size_t size) {
    const unsigned char *a = first, *b = second;
    size_t at = 0;
    while (size - at >= LANES &&
           !wasm_v128_any_true(wasm_v128_xor(wasm_v128_load(a + at), wasm_v128_load(b + at))))
        at += LANES;
    while (at < size && a[at] == b[at])
        at++;
    return at < size ? a[at] - b[at] : 0;
}

char *strstr(const char *text, const char *word) {
    size_t length = strlen(word);
    if (length < 2)
        return length ? strchr(text, *word) : (char *)text;
    // A start counts if the word's second and third letters follow it, or would lie in the next block.
    const unsigned last = 1U << (LANES - 1), last_two = length > 2 ? last | last >> 1 : ~0U;
    unsigned valid = lanes_from(text);
    for (const char *block = block_of(text);; block += LANES, valid = ~0U) {
        unsigned ends = matches(block, 0) & valid, before_end = (ends & -ends) - 1;
        unsigned starts = matches(block, word[0]) & (matches(block, word[1]) >> 1 | last) &
                          (matches(block, word[2]) >> 2 | last_two) & valid & before_end;
        for (; starts; starts &= starts - 1)
            if (strncmp(block + __builtin_ctz(starts), word, length) == 0)
                return (char *)block + __builtin_ctz(starts);
        if (ends)
            return NULL;
    }
}
