// Characters of UTF-8 strings.
#include "base/text.h"

#include <string.h>

// 0 for bytes that encode no character.
static size_t sequence_length(const uint8_t *at) {
    if (*at < 0x80)
        return 1;
    if (*at < 0xc2 || *at > 0xf4)
        return 0;
    size_t length = 2U + (*at >= 0xe0) + (*at >= 0xf0);
    for (size_t i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    bool overlong = (*at == 0xe0 && at[1] < 0xa0) || (*at == 0xf0 && at[1] < 0x90);
    bool unassigned = (*at == 0xed && at[1] >= 0xa0) || (*at == 0xf4 && at[1] >= 0x90);
    return overlong || unassigned ? 0 : length;
}

bool text_is_utf8(const char *string) {
    const uint8_t *at = (const uint8_t *)string, *end = at + strlen(string);
    // Whole files come through here, and nearly all of each is ASCII.
    for (uint64_t word; end - at >= 8 && (memcpy(&word, at, 8), !(word & 0x8080808080808080U));)
        at += 8;
    size_t length;
    while (*at && (length = sequence_length(at)))
        at += length;
    return !*at;
}

const char *text_as_utf8(Arena *arena, const char *string) {
    if (text_is_utf8(string))
        return string;
    Text text = text_new(arena);
    for (size_t length; *string; string += MAX(length, 1U)) {
        length = sequence_length((const uint8_t *)string);
        if (length)
            text_add_bytes(&text, string, length);
        else
            text_add(&text, REPLACEMENT_CHARACTER);
    }
    return text_string(&text);
}

void text_mend_utf8(char *string) {
    while (*string) {
        size_t length = sequence_length((const uint8_t *)string);
        if (!length)
            *string = '?';
        string += MAX(length, 1U);
    }
}

// 0 for a character that has no plain form.
static char plain_form(const uint8_t *at, size_t length) {
    enum { FULL_WIDTH_SHIFT = 0xff01 - '!' };
    uint32_t code = *at & (0x7fU >> length);
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (at[i] & 0x3fU);
    if (code == 0xa0 || code == 0x202f || code == 0x3000)
        return ' ';
    return code >= 0xff01 && code <= 0xff5e ? (char)(code - FULL_WIDTH_SHIFT) : '\0';
}

void text_make_plain(char *string) {
    char *write = string;
    for (const char *read = string; *read;) {
        size_t length = sequence_length((const uint8_t *)read);
        char plain = length > 1 ? plain_form((const uint8_t *)read, length) : '\0';
        *write++ = plain ? plain : *read;
        read += plain ? length : 1;
    }
    *write = 0;
}
