// A profile's recordings as one schedule.
#pragma once

#include "measured/profile.h"

// Time 0 is the first start of any core. `only_core` may be NULL. An event's address is its PC.
Schedule *timeline_make(Arena *arena, const Profile *profile, const char *only_core, double mhz);
// The time of each core in the profile's schedule.
Cores timeline_cores(Arena *arena, const Profile *profile);
