#include "measured/board.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/words.h"
#include "elf/elf.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_COLUMN = 48, LONGEST_NAME = 1024, HASH_DIGITS = 32, FASTEST_MHZ = 100000 };

static const char *const PREFIXES[CORE_KIND_COUNT] = {[CORE_CUBE] = "aic_", [CORE_VECTOR] = "aiv_"};

static const struct {
    const char *word;
    Pipe pipe;
} PIPE_COLUMNS[] = {{"scalar", PIPE_SCALAR}, {"vec", PIPE_VECTOR},  {"cube", PIPE_CUBE},
                    {"mac", PIPE_CUBE},      {"mte1", PIPE_MTE1},   {"mte2", PIPE_MTE2},
                    {"mte3", PIPE_MTE3},     {"fixpipe", PIPE_FIXP}};

static void copy_without_mix_suffix(char copy[LONGEST_NAME], const char *name) {
    snprintf(copy, LONGEST_NAME, "%s", name);
    copy[name_length_without_half(copy)] = 0;
}

bool names_kernel(const char *operator_name, const char *kernel) {
    char name[LONGEST_NAME], stem[LONGEST_NAME];
    copy_without_mix_suffix(name, operator_name);
    copy_without_mix_suffix(stem, kernel);
    if (same_name(name, stem))
        return true;
    for (char *part = strchr(stem, '_'); part; part = strchr(part + 1, '_')) {
        bool is_hash = strspn(part + 1, "0123456789abcdef") == HASH_DIGITS;
        bool is_tiling_key = part[1] && !part[1 + strspn(part + 1, "0123456789")];
        *part = 0;
        if ((is_hash || is_tiling_key) && same_name(name, stem))
            return true;
        *part = '_';
    }
    return false;
}

static uint32_t block_count(const Table *table, size_t row, const char *new_name, const char *old_name) {
    double blocks = table_number(table, row, new_name, table_number(table, row, old_name, 0));
    return blocks >= 1 && blocks <= LIMIT_BLOCKS ? (uint32_t)blocks : 0;
}

static void read_launch_row(const Table *table, size_t row, LaunchFacts *facts) {
    double mhz = table_number(table, row, "Current Freq", table_number(table, row, "Rated Freq", 0));
    if (!facts->kernel)
        facts->kernel = table_text(table, row, "Op Name");
    if (!facts->chip)
        facts->chip = table_text(table, row, "Run Soc Version");
    if (!facts->blocks)
        facts->blocks = block_count(table, row, "Block Num", "Block Dim");
    if (facts->mhz == 0 && mhz >= 1 && mhz <= FASTEST_MHZ)
        facts->mhz = mhz;
    if (facts->task_microseconds <= 0)
        facts->task_microseconds = table_number(table, row, "Task Duration(us)", 0);
}

void board_read_launch(const Table *table, LaunchFacts *facts) {
    for (size_t row = 0; table->kind == TABLE_BASIC_INFO && row < table_rows(table); row++) {
        if (table_text(table, row, "Op Name")) {
            read_launch_row(table, row, facts);
            return;
        }
    }
}

// The columns that tell of one kind of core. Older tables have no prefix, since their chips had one kind.
typedef struct {
    uint32_t cycles, microseconds;
    uint32_t ratios[COUNT_OF(PIPE_COLUMNS)];
} Columns;

static uint32_t column_for(const Table *table, CoreKind kind, const char *word, const char *suffix) {
    char name[LONGEST_COLUMN];
    snprintf(name, sizeof name, "%s%s%s", PREFIXES[kind], word, suffix);
    uint32_t column = table_column(table, name);
    return column == NONE && kind == CORE_CUBE ? table_column(table, name + strlen(PREFIXES[kind])) : column;
}

static Columns columns_for(const Table *table, CoreKind kind) {
    Columns columns = {column_for(table, kind, "total_cycles", ""), column_for(table, kind, "time(us)", "")};
    if (columns.microseconds == NONE && kind == CORE_CUBE)
        columns.microseconds = table_column(table, "aicore_time(us)");
    for (size_t i = 0; i < COUNT_OF(PIPE_COLUMNS); i++)
        columns.ratios[i] = column_for(table, kind, PIPE_COLUMNS[i].word, "_ratio");
    return columns;
}

static void read_times(const Table *table, size_t row, const Columns *columns, double cycles, Times *times) {
    times->cycles = round(cycles);
    for (size_t i = 0; i < COUNT_OF(PIPE_COLUMNS); i++) {
        Cell ratio = table_cell(table, row, columns->ratios[i]);
        if (ratio.is_number && ratio.number >= 0)
            times->busy[PIPE_COLUMNS[i].pipe] = round(ratio.number * cycles);
    }
}

static void read_blocks(Arena *arena, Profile *profile, const Table *table) {
    const Columns columns[CORE_KIND_COUNT] = {columns_for(table, CORE_CUBE), columns_for(table, CORE_VECTOR)};
    uint32_t block = table_column(table, "block_id"), sub_block = table_column(table, "sub_block_id");
    for (size_t row = 0; row < table_rows(table); row++) {
        for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++) {
            double cycles = table_cell(table, row, columns[kind].cycles).number;
            double microseconds = table_cell(table, row, columns[kind].microseconds).number;
            const char *core = table_cell(table, row, sub_block).text;
            if (cycles <= 0 || !table_cell(table, row, block).is_number)
                continue;
            core = kind == CORE_CUBE ? "cube" : core && !starts_with_word(core, "cube") ? core : "vector";
            CoreTimes *times = board_core(arena, &profile->cores, table_cell(table, row, block).number, core);
            read_times(table, row, &columns[kind], cycles, &times->measured);
            if (profile->launch.mhz == 0 && microseconds > 0 && cycles / microseconds <= FASTEST_MHZ)
                profile->launch.mhz = round(cycles / microseconds);
        }
    }
}

typedef struct {
    double microseconds;
    size_t row;
} LaunchRow;

static int compare_launches(const void *a, const void *b) {
    return COMPARE(((const LaunchRow *)a)->microseconds, ((const LaunchRow *)b)->microseconds);
}

// An op_summary sums its cycles over all blocks.
static void read_launch_means(Arena *arena, Profile *profile, const Table *table, size_t row) {
    read_launch_row(table, row, &profile->launch);
    uint32_t partners = block_count(table, row, "Mix Block Num", "Mix Block Dim");
    const char *type = table_text(table, row, "Task Type");
    CoreKind partner = type && same_name(type, "MIX_AIV") ? CORE_CUBE : CORE_VECTOR;
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++) {
        Columns columns = columns_for(table, kind);
        double cycles = table_cell(table, row, columns.cycles).number;
        uint32_t blocks = kind == partner && partners ? partners : profile->launch.blocks;
        if (cycles <= 0 || !blocks)
            continue;
        CoreTimes core = core_times_new(kind == CORE_CUBE ? say(arena, "the mean cube block")
                                                          : say(arena, "the mean vector block"),
                                        kind);
        core.is_mean = true;
        read_times(table, row, &columns, cycles / blocks, &core.measured);
        LIST_ADD(arena, profile->cores, core);
        double microseconds = table_cell(table, row, columns.microseconds).number;
        if (microseconds <= profile->launch.task_microseconds) // the profiler sometimes writes nonsense here
            profile->microseconds = MAX(profile->microseconds, microseconds);
    }
    if (profile->cores.count)
        LIST_ADD(arena, profile->notes,
                 say(arena,
                     "%s sums its cycles over the blocks, so the cycles shown are the mean of one block.",
                     table->title));
}

static void read_launches(Arena *arena, Profile *profile, const Table *table, const char *kernel) {
    LIST(LaunchRow) launches = {0};
    uint32_t names = table_column(table, "Op Name"), durations = table_column(table, "Task Duration(us)");
    const char *first = NULL;
    bool is_one_operator = true;
    for (size_t row = 0; row < table_rows(table); row++) {
        const char *name = table_cell(table, row, names).text, *type = table_text(table, row, "OP Type");
        if (!name || (kernel && !names_kernel(name, kernel) && !(type && names_kernel(type, kernel))))
            continue;
        first = first ? first : name;
        is_one_operator &= kernel || strcmp(name, first) == 0;
        LIST_ADD(arena, launches, (LaunchRow){table_cell(table, row, durations).number, row});
    }
    profile->launches = (uint32_t)launches.count;
    if (!launches.count && table_rows(table))
        profile->launch.kernel = table_cell(table, 0, names).text;
    if (!launches.count || !is_one_operator)
        return;
    LIST_SORT(arena, launches, compare_launches);
    read_launch_means(arena, profile, table, launches.items[launches.count / 2].row);
    if (launches.count > 1)
        LIST_ADD(arena, profile->notes,
                 say(arena, "Of the %zu launches of this operator in %s, the one of median time is shown.",
                     launches.count, table->title));
}

void board_read_times(Arena *arena, Profile *profile, ProfileFiles files, const char *kernel) {
    LIST_EACH (table, profile->tables)
        if (!profile->cores.count && (*table)->kind == TABLE_PIPES)
            read_blocks(arena, profile, *table);
    LIST_EACH (file, files)
        if (!profile->cores.count && file->viewer)
            LIST_EACH (core, file->viewer->cores)
                LIST_ADD(arena, profile->cores, *core);
    LIST_EACH (table, profile->tables) {
        if (!profile->cores.count && (*table)->kind == TABLE_BLOCKS)
            read_blocks(arena, profile, *table);
        else if (!profile->cores.count && (*table)->kind == TABLE_LAUNCHES)
            read_launches(arena, profile, *table, kernel);
    }
    LIST_EACH (core, profile->cores)
        profile->cycles = MAX(profile->cycles, core->measured.cycles);
    if (profile->launch.mhz > 0)
        profile->microseconds = profile->cycles / profile->launch.mhz;
}
