// The profile of a table of launches: a ranking of its operators, or the median launch of one of them.
#pragma once

#include "measured/profile.h"

void launch_profile_read(Arena *arena, Profile *profile, const Table *table, const ProfileChoice *choice);
