// A what-if model of one SuperKernel. The queues' order, barriers, flushes and preloads are facts; their
// lengths in time are assumptions (fusion/costs.h).
//
// Not modelled: the overlap that early start allows (it is given as a bound), the single-line flushes inside
// a sub-kernel, contention for memory between the two queues, and the 950's cutting into mixed and unmixed
// runs.
#pragma once

#include "fusion/costs.h"
#include "fusion/options.h"
#include "fusion/scope.h"
#include "schedule/finding.h"
#include "schedule/graph.h"

typedef struct Fusion {
    FusionScope scope;
    FusionOptions *options;
    FusionCosts costs;
    const Chip *chip;
    bool chip_is_assumed;
    bool keeps_dumped_queues;

    // fusion_model fills in the rest.
    uint32_t cores[CORE_KIND_COUNT]; // of the fused launch
    uint32_t copies;
    Indexes order; // of the sub-kernels, such that each comes after what it needs, unless it hangs
    Queues queues;
    Schedule *fused, *separate;
    double cycles_without_flushes;
    bool hangs;
} Fusion;

// An event's `owner` is its queue, or OWNER_SEPARATE; its `subject` is then its task, or its sub-kernel.
enum { OWNER_SEPARATE = CORE_KIND_COUNT };

void fusion_model(Arena *arena, Fusion *fusion);

// verdict.c
const char *fusion_verdict(Arena *arena, const Fusion *fusion);
// What overlap could save at most.
Strings fusion_bounds(Arena *arena, const Fusion *fusion);
Strings fusion_assumptions(Arena *arena, const Fusion *fusion);
Strings fusion_notes(Arena *arena, const Fusion *fusion);

// order.c and queues.c
Indexes fusion_order(Arena *arena, const Fusion *fusion);
Queues fusion_queues(Arena *arena, const Fusion *fusion);

// timeline.c and separate.c
Schedule *fusion_schedule(Arena *arena, Fusion *fusion, FusionCosts costs);
Schedule *separate_schedule(Arena *arena, const Fusion *fusion);
const char *task_kind_name(TaskKind kind);
const char *task_label(Arena *arena, const Fusion *fusion, CoreKind queue, const QueueTask *task);
const char *queue_title(Arena *arena, CoreKind queue);
// The first event of the sub-kernel in the fused schedule, or NONE, for each sub-kernel.
uint32_t *fusion_kernel_events(Arena *arena, const Fusion *fusion);

// hazards.c
void fusion_findings(Arena *arena, const Fusion *fusion, Findings *findings);

// graphs.c
const Graph *fusion_kernel_graph(Arena *arena, const Fusion *fusion, Strings open);
const Graph *fusion_queue_graph(Arena *arena, const Fusion *fusion, Strings open);
