// How long one core ran, and how busy its pipes were: as measured, and as modelled.
#pragma once

#include "base/list.h"
#include "chip/pipe.h"

#define NOT_KNOWN (-1.0)

// In cycles, or NOT_KNOWN.
typedef struct {
    double cycles;
    double busy[PIPE_COUNT];
} BusyTimes;

// One core, or the mean or the sum over all blocks on one kind of core.
typedef enum { EXTENT_CORE, EXTENT_MEAN, EXTENT_SUM } CoreExtent;

typedef struct {
    const char *name;
    CoreKind kind;
    uint32_t block;  // NONE if the profile does not say
    uint32_t number; // of the simulator's core; else NONE
    uint32_t sub_block;
    CoreExtent extent;
    bool is_of_any_kind; // the chip has one kind of core, with all the pipes
    double microseconds; // where the files state it for each core; else 0
    BusyTimes measured, modelled;
} CoreTimes;

typedef LIST(CoreTimes) Cores;

// With nothing known.
CoreTimes core_times_new(const char *name, CoreKind kind);
// The core of a board's table, added if it is new. `sub_block` is as the vendor spells it: "vector1",
// "Cube0".
CoreTimes *board_core(Arena *arena, Cores *cores, double block, const char *sub_block);
