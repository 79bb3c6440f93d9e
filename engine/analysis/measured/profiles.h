// The vendor's files among the inputs. Those of one OPPROF folder are one profile.
#pragma once

#include "analysis/analysis.h"
#include "measured/profile.h"

#define KIND_SIMULATOR_LOG "simulator-log"
#define KIND_CHROME_TRACE "chrome-trace"
#define KIND_PROFILE_TABLE "profile-table"
#define KIND_VIEWER_DATA "viewer-data"

typedef struct {
    const char
        *folder; // NULL for a file that stands alone: a table of launches, or a trace not of the simulator
    Inputs inputs;
    ProfileFiles files;
} ProfileGroup;

typedef LIST(ProfileGroup) ProfileGroups;

ProfileGroups profile_groups(Arena *arena, Inputs inputs);
// `path`, unless NULL, points at NULL and receives the file that names the kernel.
LaunchFacts profile_group_launch(const ProfileGroup *group, const char **path);
// NULL unless the group is a table of launches.
const Table *profile_group_launches(const ProfileGroup *group);
// The OPPROF folder of a file: its own, less `dump`, `simulator` and a core's name.
const char *profile_folder(Arena *arena, const Input *input);
// The setup's "chip", "mhz" and "launch_group".
ProfileChoice profile_choice(Arena *arena, const cJSON *setup);
uint32_t profile_launch_group(Arena *arena, const cJSON *setup);
// What the name of a subject that is an operator, or a type of operator, starts with.
const char *operator_subject_prefix(OperatorKey key);

// What a board's profile of this kernel says of its launch; all zero if there is none among the inputs.
// `path` receives the file that says so, and may be NULL.
LaunchFacts profiled_launch(Arena *arena, Inputs inputs, const Input *kernel_file, const char *kernel,
                            const char **path);

// Shows the profile with the analysis: its timeline, its notes, and "measured" in the report.
void analysis_add_profile(Analysis *analysis, const ProfileGroup *group, Profile *profile);
