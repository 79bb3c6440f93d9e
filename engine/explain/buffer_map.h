// How a kernel uses its on-chip memories. An operand counts from its lowest byte to its highest, with any
// gaps between its pieces, since a kernel reserves those too.
#pragma once

#include "timing/timing.h"

typedef struct {
    Space space;
    uint64_t peak_bytes; // the most that one core touches
    uint64_t top;        // one past the highest byte that any does
    uint32_t trace;      // a core with that peak
} MemoryUse;

typedef struct {
    LIST(MemoryUse) memories; // those that are used
    bool is_lower_bound;      // some operation's bytes are not known, or were not looked at
} MemoryUses;

MemoryUses memory_uses(Arena *arena, const Run *run);

typedef enum {
    PATCH_HELD, // from the end of a write to the end of the last read of it
    PATCH_READ,
    PATCH_WRITE,
} PatchKind;

// A rectangle of addresses and time.
typedef struct {
    PatchKind kind;
    Space space;
    Pipe pipe; // for PATCH_HELD, the writer's
    uint32_t event;
    uint64_t low, high;
    double start, end;
} Patch;

typedef struct {
    LIST(Patch) patches;
    double start, end;
    bool is_cut; // the core works on past `end`
} BufferMap;

enum { BUFFER_MAP_OPERATIONS = 20000 };

// Of one core whose events were kept, from the cycle `from`.
BufferMap buffer_map(Arena *arena, const Run *run, const Schedule *schedule, uint32_t trace, double from);
