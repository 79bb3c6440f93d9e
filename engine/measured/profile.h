// All that the vendor's files say about one launch.
#pragma once

#include "chip/chip.h"
#include "host/host.h"
#include "measured/core_logs.h"
#include "measured/launch_groups.h"
#include "measured/viewer_data.h"

// Exactly one member is set.
typedef struct {
    const SimLog *log;
    const Recording *trace;
    const Table *table;
    const ViewerData *viewer;
} ProfileFile;

typedef LIST(ProfileFile) ProfileFiles;

typedef enum { ORIGIN_BOARD, ORIGIN_SIMULATOR, ORIGIN_TRACE } ProfileOrigin;

// What a board's files say of the launch. A member that they do not give is NULL or 0.
typedef struct {
    const char *kernel, *chip;
    uint32_t blocks;
    double mhz;
    double task_microseconds; // with the cost of starting the task
} LaunchFacts;

// All members may be left zero.
typedef struct {
    const char *core; // leave out the timelines of all others
    const Chip *chip; // these two give the clock where the files do not
    double mhz;
    // Of a table of launches, take those of a modelled kernel, or those with this name or type.
    const char *kernel;
    uint32_t blocks;      // of the model
    const HostCall *call; // of a modelled operator, whose name `kernel` then is
    const char *operator_name;
    OperatorKey operator_key;
    uint32_t launch_group; // from 1
} ProfileChoice;

// A recording's place in the timeline. An event's `owner` is one of these, and its `subject` a span there.
typedef struct {
    const Recording *recording;
    const char *core; // for tracks that name none
} TimelinePart;

typedef struct Profile {
    ProfileOrigin origin;
    LaunchFacts launch;
    bool is_clock_assumed;
    double cycles, microseconds; // 0 when not known
    bool is_lower_bound;         // a file is cut off
    // Of a table of launches: the rows that count, and either their operators or their groups.
    uint32_t launches;
    double launches_microseconds;
    ProfiledOperators operators;
    LaunchGroups launch_groups;
    const LaunchGroup *shown_group; // or NULL
    LIST(CoreLogs) logs;
    LIST(TimelinePart) parts;
    Schedule *schedule; // NULL if there are only tables
    uint64_t load_address;
    Cores cores;
    Tables tables;
    Strings notes;
} Profile;

// The profile borrows the files.
Profile *profile_make(Arena *arena, ProfileFiles files, const ProfileChoice *choice);
// Event addresses become the PCs less this. At first it is the page of the lowest PC.
void profile_set_load_address(Profile *profile, uint64_t load_address);
// NULL for an event that stands for no span.
const RecordedSpan *profile_span(const Profile *profile, const Event *event);
// NULL if the core's timeline is not from logs.
const CoreLogs *profile_logs_of(const Profile *profile, const char *core);
const char *origin_name(ProfileOrigin origin);
