// Which operations of a block touch the same bytes, in on-chip and global memory, honouring strides and
// masks. Only direct dependencies are given: a read depends on the last write of each byte; a write on the
// last read by each pipe since then, and on that write.
#pragma once

#include "check/order.h"
#include "trace/footprint.h"

typedef enum { READ_AFTER_WRITE, WRITE_AFTER_READ, WRITE_AFTER_WRITE } Hazard;

// Given once for each earlier operation, hazard and memory.
typedef struct {
    Place from;
    unsigned from_track;
    Hazard hazard;
    Space space;
    uint64_t address, bytes; // the first byte that both touch, and how many there are
    bool is_exact;           // both surely touch them
    bool is_ordered;         // `from` has surely finished with them, by step_follows or by the unit flag
} Dependency;

// Either function may be NULL.
typedef struct {
    // For every operation, before its dependencies. False ends the walk.
    bool (*step)(void *user, const Step *step, const Footprint *footprint);
    void (*dependency)(void *user, const Step *step, const Dependency *dependency);
    void *user;
    // The walk ends when it has used this up, at one for each operation and each contiguous range. NULL gives
    // it DEPENDENCY_EFFORT.
    uint64_t *effort;
} DependencyVisitor;

enum { DEPENDENCY_EFFORT = 12000000 };

// In the order of order_walk. False if it ended before the last operation.
bool dependencies_walk(Arena *arena, const Run *run, Block block, const DependencyVisitor *visitor);
// The bytes that `later` and the earlier operation both touch, as "y[3, 0:2048]"; or else the first of them.
const char *dependency_place(Arena *arena, const Run *run, Place later, const Dependency *dependency);
