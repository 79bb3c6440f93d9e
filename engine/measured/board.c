#include "measured/board.h"

#include "base/text.h"
#include "elf/elf.h"
#include "measured/counters.h"
#include "measured/launch_profile.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_NAME_BYTES = 1024, HASH_DIGITS = 32, MAX_MHZ = 100000 };

static void copy_without_mix_suffix(char copy[MAX_NAME_BYTES], const char *name) {
    snprintf(copy, MAX_NAME_BYTES, "%s", name);
    copy[name_length_without_half(copy)] = 0;
}

bool names_kernel(const char *operator_name, const char *kernel) {
    char name[MAX_NAME_BYTES], stem[MAX_NAME_BYTES];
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

static void read_launch_row(const Table *table, size_t row, LaunchFacts *facts) {
    double mhz = table_number(table, row, "Current Freq", table_number(table, row, "Rated Freq", 0));
    if (!facts->kernel)
        facts->kernel = table_text(table, row, "Op Name");
    if (!facts->chip)
        facts->chip = table_text(table, row, "Run Soc Version");
    if (!facts->blocks)
        facts->blocks =
            cell_blocks(table_cell(table, row, table_either_column(table, "Block Num", "Block Dim")));
    if (facts->mhz == 0 && mhz >= 1 && mhz <= MAX_MHZ)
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

// The profiler's times are its cycles over the clock, so they give a clock that the files do not state.
static void derive_clock(LaunchFacts *facts, double cycles, double microseconds) {
    if (facts->mhz == 0 && cycles > 0 && microseconds > 0 && cycles / microseconds <= MAX_MHZ)
        facts->mhz = round(cycles / microseconds);
}

static void add_viewer_cores(Arena *arena, Profile *profile, const ViewerData *viewer) {
    LIST_EACH (core, viewer->cores) {
        LIST_ADD(arena, profile->cores, *core);
        if (core->extent == EXTENT_CORE)
            derive_clock(&profile->launch, core->measured.cycles, core->microseconds);
    }
}

static void read_blocks(Arena *arena, Profile *profile, const Table *table) {
    const CounterColumns columns[CORE_KIND_COUNT] = {counter_columns(table, CORE_CUBE),
                                                     counter_columns(table, CORE_VECTOR)};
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
            counters_read(table, row, &columns[kind], cycles, &times->measured);
            derive_clock(&profile->launch, cycles, microseconds);
        }
    }
}

void board_read_times(Arena *arena, Profile *profile, ProfileFiles files, const ProfileChoice *choice) {
    LIST_EACH (table, profile->tables)
        if (!profile->cores.count && (*table)->kind == TABLE_PIPES)
            read_blocks(arena, profile, *table);
    LIST_EACH (file, files)
        if (!profile->cores.count && file->viewer)
            add_viewer_cores(arena, profile, file->viewer);
    LIST_EACH (table, profile->tables)
        if (!profile->cores.count && (*table)->kind == TABLE_BLOCKS)
            read_blocks(arena, profile, *table);
    if (profile->tables.count == 1 && profile->tables.items[0]->kind == TABLE_LAUNCHES) // it stands alone
        launch_profile_read(arena, profile, profile->tables.items[0], choice);
    LIST_EACH (core, profile->cores) {
        profile->microseconds = MAX(profile->microseconds, core->microseconds);
        if (core->extent != EXTENT_SUM)
            profile->cycles = MAX(profile->cycles, core->measured.cycles);
    }
    if (profile->launch.mhz > 0 && profile->cycles > 0)
        profile->microseconds = profile->cycles / profile->launch.mhz;
}
