// The .json beside an operator's kernel file.
#include "elf/companion.h"

#include "analysis/inputs.h"

#include <string.h>

enum { MOST_COMPANION_BYTES = 8 << 20 }; // so that a large trace is not searched through

static const char *recognise(Arena *scratch, const Input *input) {
    (void)scratch;
    const char *text = input->text;
    bool is_companion = text && input->bytes.size <= MOST_COMPANION_BYTES &&
                        text[strspn(text, " \t\n")] == '{' && strstr(text, "\"binFileName\"") &&
                        strstr(text, "\"kernelName\"");
    return is_companion ? "companion" : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    return companion_read(arena, input->path, input->text);
}

const Format companion_format = {.rank = 20, .recognise = recognise, .read = read};
