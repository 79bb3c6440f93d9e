#include "measured/counters.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_COLUMN_BYTES = 48 };

static const char *const PREFIXES[CORE_KIND_COUNT] = {[CORE_CUBE] = "aic_", [CORE_VECTOR] = "aiv_"};

static const struct {
    const char *word;
    Pipe pipe;
} PIPE_COUNTERS[PIPE_COUNTER_COUNT] = {{"scalar", PIPE_SCALAR}, {"vec", PIPE_VECTOR},  {"cube", PIPE_CUBE},
                                       {"mac", PIPE_CUBE},      {"mte1", PIPE_MTE1},   {"mte2", PIPE_MTE2},
                                       {"mte3", PIPE_MTE3},     {"fixpipe", PIPE_FIXP}};

static uint32_t column_for(const Table *table, CoreKind kind, const char *word, const char *suffix) {
    char name[MAX_COLUMN_BYTES];
    snprintf(name, sizeof name, "%s%s%s", PREFIXES[kind], word, suffix);
    return kind == CORE_CUBE ? table_either_column(table, name, name + strlen(PREFIXES[kind]))
                             : table_column(table, name);
}

CounterColumns counter_columns(const Table *table, CoreKind kind) {
    CounterColumns columns = {column_for(table, kind, "total_cycles", ""),
                              column_for(table, kind, "time(us)", "")};
    if (columns.microseconds == NONE && kind == CORE_CUBE)
        columns.microseconds = table_column(table, "aicore_time(us)");
    columns.is_of_any_kind = columns.cycles != NONE && columns.cycles == table_column(table, "total_cycles");
    for (size_t i = 0; i < PIPE_COUNTER_COUNT; i++) {
        columns.ratios[i] = column_for(table, kind, PIPE_COUNTERS[i].word, "_ratio");
        if (columns.ratios[i] == NONE) // the same share, as some chips name it for some or all pipes
            columns.ratios[i] = column_for(table, kind, PIPE_COUNTERS[i].word, "_exe_ratio");
    }
    return columns;
}

void counters_read(const Table *table, size_t row, const CounterColumns *columns, double cycles,
                   BusyTimes *times) {
    times->cycles = round(cycles);
    for (size_t i = 0; i < PIPE_COUNTER_COUNT; i++) {
        Cell ratio = table_cell(table, row, columns->ratios[i]);
        if (ratio.is_number && ratio.number >= 0)
            times->busy[PIPE_COUNTERS[i].pipe] = round(ratio.number * cycles);
    }
}
