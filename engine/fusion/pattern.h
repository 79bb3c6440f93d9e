// The vendor's name patterns: `.` is any byte, `*` repeats what stands before it, and the whole name must
// match.
#pragma once

#include "base/list.h"

typedef enum { RELEASE_MAY, RELEASE_JULY } Release;

// "2026-05" or "2026-07"; NULL gives the later.
Release release_require(Arena *arena, const char *where, const char *name);
const char *release_name(Release release);

// Matching takes time in proportion to the pattern's length times the name's. This fails if that product is
// large.
void pattern_require_work(Arena *arena, uint64_t pattern_bytes, uint64_t name_bytes);
// Why the July release rejects it: "empty_pattern", "bad_character" or "leading_star". Else NULL.
const char *pattern_fault(Arena *arena, const char *pattern);
bool pattern_matches(Arena *arena, Release release, const char *pattern, const char *name);
