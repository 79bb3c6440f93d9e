#include "base/failure.h"
#include "base/text.h"
#include "review/review.h"

#include <string.h>

enum { MAX_BYTES_BEFORE_MARK = 2048 };

// Without a host, a link names only the page's file, and is pasted into one's own copy.
static const char DEFAULT_BASE[] = "index.html";
static const char CHARSET[] = "<meta charset=\"utf-8\"";

bool review_recognise(const char *text) {
    text += strspn(text, " \t\r\n");
    Bytes head = {(const uint8_t *)text, strnlen(text, MAX_BYTES_BEFORE_MARK)};
    const uint8_t *mark = bytes_find(head, REVIEW_MARK, strlen(REVIEW_MARK));
    if (!mark || strchr("{;/", *text))
        return false;
    return starts_with_word(text, "<!doctype html") || !memchr(text, '\n', (size_t)(mark - head.data));
}

const char *review_as_link(Arena *arena, const char *written, const char *base) {
    if (!base || !*base)
        base = DEFAULT_BASE;
    return format_string(arena, "%.*s%s", (int)strcspn(base, "#"), base, written);
}

const char *review_as_file(Arena *arena, const char *written) {
    return format_string(arena, "Pipescope review %s\n", written);
}

// The review stands after the charset, which a browser must find among the first bytes.
const char *review_as_page(Arena *arena, const char *written, const char *name, const char *page) {
    const char *charset = strstr(page, CHARSET), *end = charset ? strchr(charset, '>') : NULL;
    if (!end || !strstr(page, "pipescope-review"))
        fail(arena, "%s is not Pipescope's page", name);
    if (review_recognise(page))
        fail(arena, "%s holds a review already; give the plain page", name);
    return format_string(arena, "%.*s<meta name=\"pipescope-review\" content=\"%s\">%s",
                         (int)(end + 1 - page), page, written, end + 1);
}
