#include "base/text.h"

#include <string.h>

static void add_code_point(Text *text, uint32_t code) {
    static const uint8_t LEAD[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text_add_char(text, (char)(LEAD[tail] | code >> (6 * tail)));
    while (tail--)
        text_add_char(text, (char)(0x80 | ((code >> (6 * tail)) & 0x3f)));
}

static uint32_t utf16_unit(const uint8_t *at, bool big_endian) {
    return (uint32_t)at[big_endian] | (uint32_t)at[!big_endian] << 8;
}

static Bytes from_utf16(Arena *arena, Bytes bytes, bool big_endian) {
    Text text = text_new(arena);
    for (size_t at = 2; at + 2 <= bytes.size; at += 2) {
        uint32_t code = utf16_unit(bytes.data + at, big_endian);
        if (code >> 10 == 0xd800 >> 10 && at + 4 <= bytes.size) {
            at += 2;
            code = 0x10000 + ((code & 0x3ff) << 10) + (utf16_unit(bytes.data + at, big_endian) & 0x3ff);
        }
        add_code_point(&text, code);
    }
    const char *string = text_string(&text);
    return (Bytes){(const uint8_t *)string, text.count};
}

static const char *with_plain_line_ends(Arena *arena, Bytes bytes) {
    char *copy = arena_alloc(arena, bytes.size + 1, 1), *next = copy;
    for (size_t i = 0; i < bytes.size; i++) {
        if (bytes.data[i] != '\r')
            *next++ = (char)bytes.data[i];
        else if (bytes.data[i + 1] != '\n')
            *next++ = '\n';
    }
    return copy;
}

const char *text_decode(Arena *arena, Bytes bytes) {
    if (bytes_start_with(bytes, "\xff\xfe", 2) || bytes_start_with(bytes, "\xfe\xff", 2))
        bytes = from_utf16(arena, bytes, bytes.data[0] == 0xfe);
    while (bytes_start_with(bytes, "\xef\xbb\xbf", 3))
        bytes = (Bytes){bytes.data + 3, bytes.size - 3};
    if (memchr(bytes.data, 0, bytes.size))
        return NULL;
    return memchr(bytes.data, '\r', bytes.size) ? with_plain_line_ends(arena, bytes)
                                                : (const char *)bytes.data;
}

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

const char *text_as_utf8(Arena *arena, const char *string) {
    const uint8_t *at = (const uint8_t *)string;
    size_t length;
    while (*at && (length = sequence_length(at)))
        at += length;
    if (!*at)
        return string;
    Text text = text_new(arena);
    for (at = (const uint8_t *)string; *at; at += MAX(length, 1U)) {
        length = sequence_length(at);
        if (length)
            text_add_bytes(&text, at, length);
        else
            add_code_point(&text, 0xfffd);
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
