// What is known of a run's values, for the stage that keeps it and the requests that read it.
#pragma once

#include "analysis/analysis.h"
#include "explain/trail.h"
#include "explain/wrong_values.h"

// NULL unless that buffer of the run has elements that are not as expected.
const WrongValues *analysis_wrong_values(const Analysis *analysis, size_t buffer);
// Whether the setup's `data` takes an array from this file.
bool analysis_reads_array(const Analysis *analysis, const Input *input);

// trail_report.c
void elements_to_json(const Run *run, const Elements *elements, Json json);
// Adds "steps", or "unfollowed" with the reason.
void trail_to_json(const Analysis *analysis, const Trail *trail, Json json);
SourcePlace step_source(Arena *arena, const Analysis *analysis, const TrailStep *step);
