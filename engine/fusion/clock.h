// What the fused and the separate timeline share.
#pragma once

#include "fusion/fusion.h"

// When something may start, and what it waited for.
typedef struct {
    double time;
    uint32_t cause;
    Reason reason;
} FusionMoment;

typedef struct {
    Arena *arena;
    const Fusion *fusion;
    FusionCosts costs;
    Schedule *schedule;
} FusionClock;

FusionMoment later_of(FusionMoment a, FusionMoment b);
FusionMoment clock_after(const FusionClock *clock, uint32_t event, Reason reason);
// `mark` gives the lane, kind, owner and subject.
uint32_t clock_add(FusionClock *clock, Event mark, const char *label, FusionMoment start,
                   double microseconds);
// With the stall for its code before it, if that costs anything.
uint32_t clock_add_kernel(FusionClock *clock, Event mark, const SubKernel *kernel, FusionMoment start,
                          double fetch);
double clock_fetch_microseconds(const FusionClock *clock, const SubKernel *kernel, CoreKind queue,
                                uint64_t preloaded, uint32_t copies);
uint16_t clock_add_kernel_lane(FusionClock *clock, const char *group, CoreKind queue);
