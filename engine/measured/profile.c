#include "measured/profile.h"

#include "base/i18n.h"
#include "base/limits.h"
#include "base/lists.h"
#include "base/text.h"
#include "measured/board.h"
#include "measured/causes.h"
#include "measured/instruction_totals.h"
#include "measured/timeline.h"

#include <string.h>

// The simulator's reports for the 910B convert cycles at this clock.
enum { SIMULATOR_MHZ = 1850, NANOSECOND_MHZ = 1000, PAGE_BYTES = 4096 };

static const char UNNAMED_CORE[] = "core";

typedef struct {
    Arena *arena;
    Profile *profile;
    const ProfileChoice *choice;
    Names cores; // that have a timeline; those with logs come first
} Making;

static bool is_left_out(const Making *making, const char *core) {
    return making->choice->core && (!core || strcmp(core, making->choice->core) != 0);
}

static void add_log(Making *making, const SimLog *log) {
    Profile *profile = making->profile;
    const char *name = core_name_in(making->arena, log->path);
    if (is_left_out(making, name))
        return;
    uint32_t index = names_add(making->arena, &making->cores, name ? name : UNNAMED_CORE);
    if (index == profile->logs.count)
        LIST_ADD(making->arena, profile->logs, (CoreLogs){making->cores.list.items[index]});
    const SimLog *displaced = core_logs_add(&profile->logs.items[index], log);
    if (displaced && strcmp(displaced->path, log->path) != 0)
        LIST_ADD(making->arena, profile->notes,
                 say(making->arena,
                     "%s was passed over for %s. Cores are told apart by names such as core0.veccore1.",
                     displaced->path, log->path));
    if (log->blocks <= LIMIT_BLOCKS)
        profile->launch.blocks = log->blocks;
}

static void add_table(Making *making, const Table *table) {
    const char *core = core_name_in(making->arena, table->path);
    if (core && is_left_out(making, core))
        return;
    LIST_ADD(making->arena, making->profile->tables, table);
    strings_add(making->arena, &making->profile->notes, table->note);
    if (table->kind == TABLE_INSTRUCTIONS || table->kind == TABLE_SOURCE_LINES)
        making->profile->origin = ORIGIN_SIMULATOR;
}

static void add_viewer_data(Making *making, const ViewerData *viewer) {
    LIST_EACH (table, viewer->tables)
        add_table(making, *table);
    strings_add(making->arena, &making->profile->notes, viewer->note);
}

static void add_part(Making *making, const Recording *recording, const char *core) {
    Profile *profile = making->profile;
    LIST_ADD(making->arena, profile->parts, (TimelinePart){recording, core});
    strings_add_all(making->arena, &profile->notes, recording->notes);
    profile->origin = recording->is_simulated ? ORIGIN_SIMULATOR : ORIGIN_TRACE;
    profile->is_lower_bound |= recording->is_cut_off || recording->ends_early;
    profile->is_clock_assumed |= recording->is_clock_assumed;
    if (profile->launch.mhz == 0)
        profile->launch.mhz = recording->mhz;
}

// A folder holds each core's timeline up to four times. Logs are the most exact, and are taken first.
static void add_trace(Making *making, const Recording *trace) {
    const char *named = core_name_in(making->arena, trace->path);
    bool has_new_core = false;
    LIST_EACH (track, trace->tracks) {
        const char *core = track->core ? track->core : named;
        has_new_core |= !is_left_out(making, core) &&
                        (core ? names_find(&making->cores, core) == NONE : !making->cores.list.count);
    }
    if (!has_new_core)
        return;
    add_part(making, trace, named ? named : UNNAMED_CORE);
    LIST_EACH (track, trace->tracks)
        names_add(making->arena, &making->cores,
                  track->core ? track->core : LIST_LAST(making->profile->parts).core);
}

static void choose_clock(Making *making) {
    Profile *profile = making->profile;
    const ProfileChoice *choice = making->choice;
    if (profile->launch.mhz > 0 || profile->origin != ORIGIN_SIMULATOR)
        return;
    const Chip *chip = choice->chip           ? choice->chip
                       : profile->launch.chip ? chip_find(profile->launch.chip)
                                              : NULL;
    profile->launch.mhz = choice->mhz > 0 ? choice->mhz : chip ? chip->mhz : SIMULATOR_MHZ;
    profile->is_clock_assumed = choice->mhz <= 0 && !chip;
}

static uint64_t lowest_page(const Profile *profile) {
    uint64_t lowest = UINT64_MAX;
    LIST_EACH (part, profile->parts)
        LIST_EACH (span, part->recording->spans)
            if (span->pc && span->kind != EVENT_STALL)
                lowest = MIN(lowest, span->pc);
    return lowest == UINT64_MAX ? 0 : lowest / PAGE_BYTES * PAGE_BYTES;
}

// Only a trace that we exported can be partial, and it is a profile by itself.
static void note_missing_events(Arena *arena, Profile *profile) {
    Schedule *schedule = profile->schedule;
    schedule->lacks_totals = !profile->parts.items[0].recording->has_totals;
    schedule->note =
        schedule->lacks_totals
            ? say(arena, "The events of this trace are partial, and it has no totals, so busy times are not "
                         "given. Export it again to get them.")
            : say(arena,
                  "The events of this trace are partial; its cycles and busy times cover all the work.");
    LIST_ADD(arena, profile->notes, schedule->note);
}

static void add_timeline(Making *making) {
    Arena *arena = making->arena;
    Profile *profile = making->profile;
    bool has_clock = profile->launch.mhz > 0;
    double mhz = has_clock ? profile->launch.mhz : NANOSECOND_MHZ;
    profile->schedule = timeline_make(arena, profile, making->choice->core, mhz);
    if (profile->schedule->basis == BASIS_MEASURED) {
        profile->microseconds = profile->schedule->cycles / mhz;
        profile->cycles = has_clock ? profile->schedule->cycles : 0;
    }
    if (!has_clock)
        profile->schedule->note =
            say(arena, "The trace names no clock, so each cycle here is one nanosecond.");
    if (schedule_is_partial(profile->schedule))
        note_missing_events(arena, profile);
    if (profile->origin == ORIGIN_SIMULATOR) {
        profile_set_load_address(profile, lowest_page(profile));
        profile->cores = timeline_cores(arena, profile);
        infer_causes(profile->schedule);
        profile->schedule->note = say(
            arena,
            "Times are measured. What an instruction waited for is inferred from flags, order and times.");
    }
    LIST_ADD(arena, profile->tables, instruction_totals(arena, profile));
}

// The tables that say most come first.
static int compare_tables(const void *a, const void *b) {
    static const int RANKS[] = {
        [TABLE_PIPES] = 1,      [TABLE_LAUNCHES] = 1,     [TABLE_INSTRUCTIONS] = 2, [TABLE_BLOCKS] = 3,
        [TABLE_BASIC_INFO] = 4, [TABLE_SOURCE_LINES] = 5, [TABLE_OTHER] = 6};
    const Table *left = *(const Table *const *)a, *right = *(const Table *const *)b;
    return COMPARE(left->path ? RANKS[left->kind] : 0, right->path ? RANKS[right->kind] : 0);
}

Profile *profile_make(Arena *arena, ProfileFiles files, const ProfileChoice *choice) {
    Profile *profile = NEW(arena, Profile);
    Making making = {arena, profile, choice};
    LIST_EACH (file, files) {
        if (file->log)
            add_log(&making, file->log);
        else if (file->table)
            add_table(&making, file->table);
        else if (file->viewer)
            add_viewer_data(&making, file->viewer);
    }
    LIST_EACH (table, profile->tables)
        board_read_launch(*table, &profile->launch);
    LIST_EACH (core, profile->logs) {
        report_progress(arena, translate(arena, N_("Pairing the logs")), (double)(core - profile->logs.items),
                        (double)profile->logs.count);
        core_logs_join(arena, core);
        add_part(&making, core->recording, core->name);
    }
    for (size_t i = files.count; i-- > 0;)
        if (files.items[i].trace)
            add_trace(&making, files.items[i].trace);
    choose_clock(&making);
    if (profile->parts.count)
        add_timeline(&making);
    LIST_SORT(arena, profile->tables, compare_tables);
    if (!profile->parts.count)
        board_read_times(arena, profile, files, choice);
    return profile;
}

const RecordedSpan *profile_span(const Profile *profile, const Event *event) {
    return event->owner == NONE ? NULL
                                : &profile->parts.items[event->owner].recording->spans.items[event->subject];
}

void profile_set_load_address(Profile *profile, uint64_t load_address) {
    profile->load_address = load_address;
    if (!profile->schedule)
        return;
    LIST_EACH (event, profile->schedule->events) {
        const RecordedSpan *span = profile_span(profile, event);
        event->address = span && span->pc ? (uint32_t)MIN(span->pc - load_address, NONE) : NONE;
    }
}

const CoreLogs *profile_logs_of(const Profile *profile, const char *core) {
    LIST_EACH (logs, profile->logs)
        if (strcmp(logs->name, core) == 0)
            return logs;
    return NULL;
}

const char *origin_name(ProfileOrigin origin) {
    static const char *const NAMES[] = {"board", "simulator", "trace"};
    return NAMES[origin];
}
