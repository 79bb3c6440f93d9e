#include "run/launch.h"
#include "analysis/inputs.h"
#include "base/text.h"

#include <string.h>

enum { MOST_LAUNCH_BYTES = 32 << 20, SMALL_LAUNCH_BYTES = 16 << 10 };

static bool has_key(const char *text, const char *quoted_key) {
    for (const char *at = text; (at = strchr(at, '"')); at++)
        if (starts_with_word(at, quoted_key))
            return true;
    return false;
}

// Also below a comment or a Markdown fence, which is then reported and not passed over in silence.
static bool opens_object(const char *text) {
    text += strspn(text, " \t\n");
    while (starts_with_word(text, "//") || starts_with_word(text, "# ") || starts_with_word(text, "```")) {
        text += strcspn(text, "\n");
        text += strspn(text, " \t\n");
    }
    return *text == '{';
}

// Told without parsing, so that a launch with a slip in it gets a message about the slip.
static const char *recognise(Arena *scratch, const Input *input) {
    (void)scratch;
    const char *text = input->text;
    if (!text || input->bytes.size > MOST_LAUNCH_BYTES || !opens_object(text))
        return NULL;
    bool has_header =
        has_key(text, "\"version\"") || has_key(text, "\"kernel\"") || has_key(text, "\"chip\"");
    bool has_args = has_key(text, "\"args\""), has_buffer = has_key(text, "\"buffer\"");
    // Any two of the three, so that one with a misspelt member is told so.
    bool has_arguments = has_args + has_header + has_buffer >= 2 &&
                         (has_args || input->bytes.size < SMALL_LAUNCH_BYTES) && !has_key(text, "\"ph\"");
    bool is_short_form = input->bytes.size < 1024 && has_key(text, "\"blocks\"");
    bool is_of_msprof = has_key(text, "\"test_cases\"") && has_key(text, "\"param_desc\"");
    return has_arguments || is_short_form || is_of_msprof ? "launch" : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    return launch_from_json(arena, input->path, json_parse(arena, input->path, input->text));
}

const Format launch_format = {.rank = 25, .recognise = recognise, .read = read};
