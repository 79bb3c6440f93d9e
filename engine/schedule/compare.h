// How two schedules differ: by pipe, by what the critical path was spent on, by overlap and by findings.
#pragma once

#include "schedule/critical_path.h"
#include "schedule/finding.h"

enum { BEFORE, AFTER, VERSION_COUNT };

typedef struct {
    const char *name, *words;
    Pipe pipe;
    double cycles[VERSION_COUNT];
} Difference;

typedef LIST(Difference) Differences;

// The cycles of `a` in one cycle of `b`; 1 unless both clocks are known.
double schedule_clock_ratio(const Schedule *a, const Schedule *b);
// Whether all events have the same times, once those of `b` are multiplied by `clocks`.
bool schedules_are_alike(const Schedule *a, const Schedule *b, double clocks);
// The busy time of the busiest lane of each name.
Differences compare_pipes(Arena *arena, const Schedule *const schedules[VERSION_COUNT]);
// Shares of the critical path, the largest change first. Their changes sum to the change in total time.
Differences compare_causes(Arena *arena, const Schedule *const schedules[VERSION_COUNT]);
// The part of the time in which two or more pipes of the busiest core work at once. Scalar work is left out.
double schedule_overlap(Arena *arena, const Schedule *schedule);
// Those of `findings` that `others` have no match for. Addresses move, so rule and wording are matched.
Findings findings_missing_from(Arena *arena, Findings findings, Findings others);
