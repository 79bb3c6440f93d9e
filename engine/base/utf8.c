// Characters of UTF-8 strings.
#include "base/inlining.h"
#include "base/text.h"

#include <string.h>

ALWAYS_INLINE Utf8Character utf8_character(const char *text) {
    const uint8_t *at = (const uint8_t *)text;
    const Utf8Character invalid = {.bytes = 1};
    if (*at < 0x80)
        return (Utf8Character){*at, 1, true};
    if (*at < 0xc2 || *at > 0xf4)
        return invalid;
    uint32_t bytes = 2U + (*at >= 0xe0) + (*at >= 0xf0), code = *at & (0x7fU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return invalid;
        code = code << 6 | (at[i] & 0x3fU);
    }
    bool is_overlong = (bytes == 3 && code < 0x800) || (bytes == 4 && code < 0x10000);
    bool is_unassigned = (code >= 0xd800 && code <= 0xdfff) || code > 0x10ffff;
    return is_overlong || is_unassigned ? invalid : (Utf8Character){code, bytes, true};
}

typedef int8_t ByteVector __attribute__((vector_size(16)));

// Whether all are ASCII, and none is NUL or CR.
static bool starts_plainly(const char *text) {
    ByteVector bytes;
    memcpy(&bytes, text, sizeof bytes);
    ByteVector unusual = (bytes <= 0) | (bytes == '\r');
    uint64_t halves[2];
    memcpy(halves, &unusual, sizeof halves);
    return !(halves[0] | halves[1]);
}

// Returns where it stopped: at a NUL, or at the first character from `end` on.
STAYS_A_CALL static const char *survey_part(TextSurvey *survey, const char *at, const char *end) {
    while (at < end && *at) {
        while (end - at >= (ptrdiff_t)sizeof(ByteVector) && starts_plainly(at))
            at += sizeof(ByteVector);
        for (size_t i = 0; i < sizeof(ByteVector) && *at; i++) {
            Utf8Character character = utf8_character(at);
            survey->is_utf8 &= character.is_valid;
            survey->has_return |= *at == '\r';
            at += character.bytes;
        }
    }
    return at;
}

TextSurvey text_survey(Bytes bytes) {
    enum { PART_BYTES = 1 << 14 };
    TextSurvey survey = {.is_utf8 = true};
    const char *at = (const char *)bytes.data, *end = at + bytes.size;
    while (*at)
        at = survey_part(&survey, at, at + MIN(end - at, PART_BYTES));
    survey.has_nul = at < end;
    return survey;
}

bool text_is_utf8(const char *string) {
    return text_survey(text_bytes(string)).is_utf8;
}

const char *text_as_utf8(Arena *arena, const char *string) {
    if (text_is_utf8(string))
        return string;
    Text text = text_new(arena);
    for (Utf8Character character; *string; string += character.bytes) {
        character = utf8_character(string);
        if (character.is_valid)
            text_add_bytes(&text, string, character.bytes);
        else
            text_add(&text, REPLACEMENT_CHARACTER);
    }
    return text_string(&text);
}

void text_mend_utf8(char *string) {
    for (; *string; string += utf8_character(string).bytes)
        if (!utf8_character(string).is_valid)
            *string = '?';
}

// 0 for a character that has no plain form.
static char plain_form(uint32_t code) {
    enum { FULL_WIDTH_SHIFT = 0xff01 - '!' };
    if (code == 0xa0 || code == 0x202f || code == 0x3000)
        return ' ';
    return code >= 0xff01 && code <= 0xff5e ? (char)(code - FULL_WIDTH_SHIFT) : '\0';
}

void text_make_plain(char *string) {
    char *write = string;
    for (const char *read = string; *read;) {
        Utf8Character character = utf8_character(read);
        char plain = plain_form(character.code);
        *write++ = plain ? plain : *read;
        read += plain ? character.bytes : 1;
    }
    *write = 0;
}
