// Times and launch facts from the tables that a board's profiler writes.
#pragma once

#include "measured/profile.h"

// Fills in what a table of kind TABLE_BASIC_INFO says, and `facts` does not have yet.
void board_read_launch(const Table *table, LaunchFacts *facts);
// Sets the profile's cores and its time.
void board_read_times(Arena *arena, Profile *profile, ProfileFiles files, const ProfileChoice *choice);
// Whether a profile's name for an operator is this kernel's: its symbol, or that without hash and tiling key.
bool names_kernel(const char *operator_name, const char *kernel);
