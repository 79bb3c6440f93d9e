#include "base/encoding.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

#include <string.h>

static const char UTF8[] = "utf-8", UTF8_MARK[] = "\xef\xbb\xbf";

const char *encoding_marked_in(Bytes bytes) {
    return bytes_start_with(bytes, "\xff\xfe", 2)   ? "utf-16le"
           : bytes_start_with(bytes, "\xfe\xff", 2) ? "utf-16be"
           : bytes_start_with(bytes, UTF8_MARK, 3)  ? UTF8
                                                    : NULL;
}

static Bytes as_utf8(Arena *arena, Bytes bytes, const char *encoding) {
    if (encoding && !same_word(encoding, UTF8) && !encoding_convert(arena, bytes, encoding, &bytes))
        fail(arena, "there is no text encoding named \"%.40s\"; usual ones are utf-8 and gb18030", encoding);
    return bytes;
}

void encoding_require(Arena *arena, const char *encoding) {
    as_utf8(arena, text_bytes(""), encoding);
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

DecodedText text_decode_checked(Arena *arena, Bytes bytes, const char *encoding) {
    encoding = encoding_marked_in(bytes) ? encoding_marked_in(bytes) : encoding;
    if (encoding && !word_in(encoding, "utf-16") && memchr(bytes.data, 0, bytes.size))
        return (DecodedText){0};
    bytes = as_utf8(arena, bytes, encoding);
    while (bytes_start_with(bytes, UTF8_MARK, 3))
        bytes = (Bytes){bytes.data + 3, bytes.size - 3};
    TextSurvey survey = text_survey(bytes);
    if (survey.has_nul)
        return (DecodedText){0};
    return (DecodedText){survey.has_return ? with_plain_line_ends(arena, bytes) : (const char *)bytes.data,
                         !survey.is_utf8};
}

const char *text_decode(Arena *arena, Bytes bytes, const char *encoding) {
    return text_decode_checked(arena, bytes, encoding).text;
}

// Two bytes of GBK often make a rare Latin letter of UTF-8. Chinese in UTF-8 has characters of three bytes.
static bool is_plainly_utf8(const char *name) {
    const uint8_t first_of_three = 0xe0;
    const char *at = name;
    while (*at && (uint8_t)*at < first_of_three)
        at++;
    return *at && text_is_utf8(name);
}

static void add_name(Text *path, const char *name, const char *encoding) {
    if (!is_plainly_utf8(name))
        name = (const char *)as_utf8(path->arena, text_bytes(name), encoding).data;
    for (bool is_decoded = text_is_utf8(name); *name; name++) {
        if (is_decoded || (uint8_t)*name < 0x80)
            text_add_char(path, *name);
        else
            text_printf(path, "%%%02X", (uint8_t)*name);
    }
}

const char *path_decode(Arena *arena, const char *path, const char *encoding) {
    if (word_in(encoding, "utf-16")) // no system names its files so
        encoding = NULL;
    if (!encoding && text_is_utf8(path))
        return path;
    Text decoded = text_new(arena);
    for (size_t length; *path; path += length) {
        length = strcspn(path, "/");
        length += path[length] == '/';
        add_name(&decoded, arena_substring(arena, path, length), encoding);
    }
    return text_string(&decoded);
}

const char *encoding_advice(Arena *arena, const char *path) {
    return say(arena,
               "%s has a name or text that is not UTF-8. If it is from Chinese Windows, give --encoding "
               "gb18030, or choose that in the page's list of files.",
               path);
}
