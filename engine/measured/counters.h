// The columns of a board's table that hold a core's cycles and the shares of its pipes.
#pragma once

#include "measured/core_times.h"
#include "measured/table.h"

enum { PIPE_COUNTER_COUNT = 8 };

// Each is NONE if the table lacks it.
typedef struct {
    uint32_t cycles, microseconds;
    uint32_t ratios[PIPE_COUNTER_COUNT];
    bool is_of_any_kind; // of a chip with one kind of core, whose columns have no prefix and go as the cube's
} CounterColumns;

CounterColumns counter_columns(const Table *table, CoreKind kind);
// Busy cycles are the row's ratios of `cycles`.
void counters_read(const Table *table, size_t row, const CounterColumns *columns, double cycles,
                   BusyTimes *times);
