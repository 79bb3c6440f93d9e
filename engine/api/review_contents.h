// What a review must carry to give an analysis again.
#pragma once

#include "api/analysis.h"
#include "review/review.h"

typedef struct {
    ReviewFiles files;
    const cJSON *setup;
    bool has_code;
} ReviewContents;

// The least that gives the same figures, which is checked by analysing it. Source text, debug information
// and the names of folders are left out unless `with_source`; it fails if the figures need them.
ReviewContents review_contents(Arena *arena, const Analysis *analysis, bool with_source);
void analysis_figures(const Analysis *analysis, Json figures);
