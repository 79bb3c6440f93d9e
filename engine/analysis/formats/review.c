// A link, a review file or a saved page. It brings a setup too, so it is opened by "review_open".
#include "review/review.h"

#include "analysis/inputs.h"

static const char *recognise(const FileContent *file) {
    return file->text && review_recognise(file->text) ? "review" : NULL;
}

const Format review_format = {.rank = 11, .recognise = recognise};
