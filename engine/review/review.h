// A review as text (docs/reviews.md): "#review=1.PAYLOAD.CHECKSUM". A link, a review file and a saved page
// differ only in what stands around that. The format is promised for ever: add members, and change none.
#pragma once

#include "base/bytes.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/list.h"

#define REVIEW_MARK "#review="
#define LIMIT_REVIEW_BYTES (64 * MEBIBYTE) // before compression

enum { REVIEW_VERSION = 1, LIMIT_REVIEW_JSON_BYTES = 16 << 20 };

// What is reviewed, and what it is compared with.
typedef enum { SIDE_MAIN, SIDE_BASELINE, SIDE_COUNT } ReviewSide;

typedef struct {
    const char *path;
    Bytes bytes;
} ReviewFile;

typedef LIST(ReviewFile) ReviewFiles;

typedef struct {
    const cJSON *document;         // docs/schemas/review.schema.json
    ReviewFiles files[SIDE_COUNT]; // as each side's "files" lists them
} Review;

// The side's member in the document.
const char *review_side_name(ReviewSide side);
// From the mark to the checksum.
const char *review_write(Arena *arena, const Review *review);
// Reads the first review in the text, passing over the breaks and quoting that mail and chat add.
Review review_read(Arena *arena, const char *name, const char *text);

// Whether a file that starts so is a review, and not something else that mentions a link.
bool review_recognise(const char *text);
// The three wrappings of what review_write returned. `base` may be NULL. `page` is the built page's HTML.
const char *review_as_link(Arena *arena, const char *written, const char *base);
const char *review_as_file(Arena *arena, const char *written);
const char *review_as_page(Arena *arena, const char *written, const char *name, const char *page);
