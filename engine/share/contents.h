// What a review must carry to give an analysis again.
#pragma once

#include "analysis/analysis.h"
#include "review/exposure.h"
#include "review/paths.h"
#include "review/review.h"

typedef struct {
    ReviewFiles files;
    const cJSON *setup;
    bool has_code, has_tensors;
    Exposures exposures;
} ReviewContents;

// The least that gives the same figures, which is checked by analysing it. Source text, comments, debug
// information and paths are left out unless `with_source`; it fails if the figures need them.
ReviewContents review_contents(Redactor *redactor, const Analysis *analysis, bool with_source,
                               bool with_tensors);
// As a reviewer who lacks its tensors sees it: with no verdict on its values.
const Analysis *analysis_without_values(Arena *arena, const Analysis *analysis);
void analysis_figures(const Analysis *analysis, Json figures);
