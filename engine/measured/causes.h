#pragma once

#include "schedule/schedule.h"

// The simulator logs times, not reasons. This gives each event of a finished schedule its likeliest cause:
// the set of its flag, what ended just before it in its pipe, or the scalar instruction issued before it.
void infer_causes(Schedule *schedule);
