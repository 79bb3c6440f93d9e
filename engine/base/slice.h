// Part of a longer text, with no NUL of its own.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *start;
    uint32_t length;
} Slice;

// For a literal the compiler unrolls this, whereas memcmp stays a call in WebAssembly.
static inline bool slice_is(Slice slice, const char *word) {
    size_t length = strlen(word);
    if (slice.length != length)
        return false;
    for (size_t i = 0; i < length; i++)
        if (slice.start[i] != word[i])
            return false;
    return true;
}

// The line at `*text`, without its end. Moves `*text` to the next.
static inline Slice take_line(const char **text) {
    Slice line = {*text, (uint32_t)strcspn(*text, "\n")};
    *text += line.length + (line.start[line.length] != 0);
    return line;
}
