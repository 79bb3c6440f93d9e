#include "review/link_encoding.h"

#include "base/failure.h"
#include "base/text.h"
#include "review/review.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { CHECKSUM_DIGITS = 8, MAX_VERSION_DIGITS = 6 };

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

static const char *checksum_of(Arena *arena, Bytes bytes) {
    return format_string(arena, "%08lx", crc32(0, bytes.data, (uInt)bytes.size));
}

const char *link_encoding_write(Arena *arena, Bytes bytes) {
    Text text = text_new(arena);
    text_printf(&text, REVIEW_MARK "%d.", REVIEW_VERSION);
    uint32_t held = 0;
    unsigned count = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        held = held << 8 | bytes.data[i];
        for (count += 8; count >= 6; count -= 6)
            text_add_char(&text, DIGITS[held >> (count - 6) & 63]);
    }
    if (count)
        text_add_char(&text, DIGITS[held << (6 - count) & 63]);
    text_printf(&text, ".%s", checksum_of(arena, bytes));
    return text_string(&text);
}

// Passes over white space, the ">" of quoted mail, the backslash of Markdown, and what is not ASCII, such
// as a soft hyphen. An address bar turns these into percent escapes. Stays at the end of the text.
static char next_character(const char **at) {
    while (**at) {
        unsigned char character = (unsigned char)*(*at)++;
        if (character == '%' && isxdigit((unsigned char)(*at)[0]) && isxdigit((unsigned char)(*at)[1])) {
            character = (unsigned char)strtoul((char[]){(*at)[0], (*at)[1], 0}, NULL, 16);
            *at += 2;
        }
        if (character > ' ' && character < 0x7f && character != '>' && character != '\\')
            return (char)character;
    }
    return 0;
}

static _Noreturn void fail_as_cut_short(Arena *arena, const char *name) {
    fail(arena, "%s is cut short: its end is missing. Copy all of it, or ask for the review as a file.",
         name);
}

static void read_version(Arena *arena, const char *name, const char **at) {
    unsigned version = 0;
    char character = next_character(at);
    for (int i = 0; i < MAX_VERSION_DIGITS && isdigit(character); i++, character = next_character(at))
        version = version * 10 + (unsigned)(character - '0');
    if (version > REVIEW_VERSION)
        fail(arena,
             "%s comes from a later version of Pipescope: its format is %u, and this copy reads up to %d.",
             name, version, REVIEW_VERSION);
    if (character != '.' || version == 0)
        fail_as_cut_short(arena, name);
}

static Bytes read_payload(Arena *arena, const char *name, const char **at) {
    uint8_t values[128] = {0};
    for (uint8_t i = 0; DIGITS[i]; i++)
        values[(unsigned char)DIGITS[i]] = i + 1;
    Text bytes = text_new(arena);
    uint32_t held = 0;
    unsigned count = 0;
    for (char character; (character = next_character(at)) != '.';) {
        if (!values[(unsigned char)character])
            fail_as_cut_short(arena, name);
        held = held << 6 | (values[(unsigned char)character] - 1U);
        count += 6;
        if (count >= 8) {
            count -= 8;
            text_add_char(&bytes, (char)(held >> count));
        }
    }
    const char *data = text_string(&bytes);
    return (Bytes){(const uint8_t *)data, bytes.count};
}

Bytes link_encoding_read(Arena *arena, const char *name, const char *text) {
    const char *at = strstr(text, REVIEW_MARK);
    if (!at)
        fail(arena, "%s holds no review: a review's link has \"%s\" in it.", name, REVIEW_MARK);
    at += strlen(REVIEW_MARK);
    read_version(arena, name, &at);
    Bytes bytes = read_payload(arena, name, &at);
    char checksum[CHECKSUM_DIGITS + 1] = {0};
    for (int i = 0; i < CHECKSUM_DIGITS; i++) {
        checksum[i] = next_character(&at);
        if (!isxdigit(checksum[i]))
            fail_as_cut_short(arena, name);
    }
    if (!same_word(checksum, checksum_of(arena, bytes)))
        fail(arena, "%s is damaged: it does not match its checksum, so a part was changed or lost.", name);
    return bytes;
}
