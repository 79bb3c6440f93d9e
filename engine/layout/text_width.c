#include "layout/text_width.h"

#include "base/text.h"

#include <string.h>

// In ems. A character of several bytes is charged to its first.
static double byte_width(unsigned char byte) {
    if (byte >= 0xe3)
        return 1;
    if (byte >= 0x80)
        return byte >= 0xc0 ? 0.75 : 0;
    if (strchr(" .,:;'|!ijlI()[]/-ftr", byte))
        return 0.36;
    if (strchr("mwMW%@", byte))
        return 0.93;
    return byte >= 'A' && byte <= 'Z' ? 0.72 : 0.61;
}

double text_width(const char *text, double font_size) {
    double ems = 0;
    for (; text && *text; text++)
        ems += byte_width((unsigned char)*text);
    return ems * font_size;
}

const char *text_cut(Arena *arena, const char *text, double font_size, double width) {
    if (text_width(text, font_size) <= width + 0.5)
        return text;
    double ems = MAX(width / font_size - 1, 0), for_end = strchr(text, ' ') ? 0 : ems / 2;
    const unsigned char *bytes = (const unsigned char *)text;
    size_t end = strlen(text), length = 0;
    for (double taken = 0;
         end > 0 && (taken + byte_width(bytes[end - 1]) < for_end || byte_width(bytes[end]) == 0); end--)
        taken += byte_width(bytes[end - 1]);
    ems -= text_width(text + end, 1);
    for (; length < end && byte_width(bytes[length]) <= MAX(ems, 0); length++)
        ems -= byte_width(bytes[length]);
    return format_string(arena, "%.*s…%s", (int)length, text, text + end);
}
