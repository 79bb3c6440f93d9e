// The headline figures that a review records, so that a later model can own up to giving others.
#pragma once

#include "base/json.h"

void figures_of_report(const cJSON *report, Json figures);
// A sentence that gives the first recorded figure that today's differ from, or NULL if they agree.
const char *figures_difference(Arena *arena, const char *model, const cJSON *recorded, const cJSON *today);
