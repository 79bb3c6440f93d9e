// One leaf on one core, cycle for cycle as PyPTO's simulator runs it in its shipped configuration.
// Order comes only from tiles: flags, address reuse and buffer sizes play no part.
#pragma once

#include "schedule/schedule.h"
#include "tasks/function.h"

// An operation, or the allocation of a tile.
typedef struct {
    TilePipe pipe;
    TileCost cost;
    bool is_unknown; // its opcode or type is, so it is given one cycle
    bool ran;
    int64_t start, end;
    uint32_t cause; // a step, or NONE
    Reason reason;
} LeafStep;

typedef struct {
    const TileFunction *function;
    LeafStep *steps; // one for each operation, then one for each tile
    int64_t cycles;
    bool uses_cube;
    uint32_t unknown_ops, stuck_ops;
    uint32_t quirks; // of all its operations
} LeafTiming;

LeafTiming *leaf_time(Arena *arena, const TileFunction *function, TileArch arch);
// An event's `subject` is its step.
Schedule *leaf_schedule(Arena *arena, const LeafTiming *timing, double mhz);

// The vendor's name, such as "MTE_IN", and the hardware's pipe.
const char *tile_pipe_name(TilePipe pipe);
Pipe tile_pipe_in_hardware(TilePipe pipe);
