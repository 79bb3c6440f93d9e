// Two analyses side by side (docs/comparing.md).
#pragma once

#include "kernel/results.h"
#include "review/code_diff.h"

typedef struct {
    const char *title, *file;
    const cJSON *report;
    const Schedule *measured, *modelled; // the first of each, or NULL. A model may rest on assumptions.
    const Schedule *schedule;            // the one that is compared, at first the one that is shown; or NULL
    const struct TaskModel *tasks;       // or NULL
    const KernelModel *kernel;           // or NULL
    Findings findings;
    Strings incomplete;
} Compared;

// Why a change of time would not be the whole story. Each is a sentence.
typedef struct {
    Strings regressions;  // the new one is broken where the old one was not
    Strings doubts;       // whether it is broken or slower cannot be told
    ResultChecks results; // of the new one against the old, where both computed values
    const char *sameness; // a sentence, if they compute the same
} Objections;

// Sets each side's `schedule`, like with like where it can. Returns a sentence that names the basis, or NULL
// where nothing was measured or no common basis exists.
const char *comparison_choose_basis(Arena *arena, Compared sides[VERSION_COUNT]);
bool compared_ends(const Compared *side);
// `appeared` are the findings that only the new one has.
Objections comparison_objections(Arena *arena, const Compared sides[VERSION_COUNT], Findings appeared);
void comparison_to_json(Compared sides[VERSION_COUNT], Json comparison);
// The changed rows and those near them.
void code_diff_to_json(const KernelModel *const models[VERSION_COUNT], Json code);
// From the JSON. In Markdown, nothing that came from a file can act as markup.
const char *comparison_to_text(Arena *arena, const cJSON *comparison, bool as_markdown);
