#include "fusion/pattern.h"

#include "base/failure.h"
#include "base/text.h"
#include "fusion/pieces.h"

#include <string.h>

#define LIMIT_MATCH_STEPS ((uint64_t)500000000)

static const char *const RELEASES[] = {"2026-05", "2026-07"};

Release release_require(Arena *arena, const char *where, const char *name) {
    if (!name || strcmp(name, RELEASES[RELEASE_JULY]) == 0)
        return RELEASE_JULY;
    if (strcmp(name, RELEASES[RELEASE_MAY]) != 0)
        fail(arena, "%s must be %s or %s, not \"%.80s\"", format_string(arena, "%s: release", where),
             RELEASES[RELEASE_MAY], RELEASES[RELEASE_JULY], name);
    return RELEASE_MAY;
}

const char *release_name(Release release) {
    return RELEASES[release];
}

void pattern_require_work(Arena *arena, uint64_t pattern_bytes, uint64_t name_bytes) {
    if (pattern_bytes && name_bytes > LIMIT_MATCH_STEPS / pattern_bytes)
        fail_as(arena, FAILURE_LIMIT, "the patterns' length times the names' is more than the limit of %u",
                (unsigned)LIMIT_MATCH_STEPS);
}

const char *pattern_fault(Arena *arena, const char *pattern) {
    pattern = trimmed(arena, pattern, strlen(pattern));
    if (!*pattern)
        return "empty_pattern";
    if (!is_made_of(pattern, "_-.*"))
        return "bad_character";
    return *pattern == '*' ? "leading_star" : NULL;
}

static bool accepts(char wanted, char found) {
    return found && (wanted == '.' || wanted == found);
}

// row[j] tells whether the first j bytes of the pattern match the name so far. `character` is 0 for the first
// row.
static bool fill_row(const char *pattern, size_t length, char character, const bool *above, bool *row) {
    bool any = row[0] = character == 0;
    for (size_t j = 1; j <= length; j++) {
        if (pattern[j - 1] == '*')
            row[j] = row[j - 2] || (above[j] && accepts(pattern[j - 2], character));
        else
            row[j] = above[j - 1] && accepts(pattern[j - 1], character);
        any |= row[j];
    }
    return any;
}

static bool table_matches(Arena *arena, const char *pattern, const char *name) {
    size_t length = strlen(pattern);
    bool *above = NEW_ARRAY(arena, bool, length + 1), *row = NEW_ARRAY(arena, bool, length + 1);
    bool alive = fill_row(pattern, length, 0, above, row);
    for (; *name && alive; name++) {
        bool *older = above;
        above = row;
        row = older;
        alive = fill_row(pattern, length, *name, above, row);
    }
    return row[length];
}

bool pattern_matches(Arena *arena, Release release, const char *pattern, const char *name) {
    Arena *scratch = arena_new(arena);
    bool is_valid = release == RELEASE_JULY ? !pattern_fault(scratch, pattern) : *pattern != '*';
    if (release == RELEASE_JULY)
        pattern = trimmed(scratch, pattern, strlen(pattern));
    bool matches = is_valid && table_matches(scratch, pattern, name);
    arena_free(scratch);
    return matches;
}
