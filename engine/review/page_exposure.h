// On a page such as Tiling, what was typed is the thing that is shared, so its paths are only named.
#pragma once

#include "review/exposure.h"

void expose_page_states(Arena *arena, Exposures *exposures, const cJSON *view);
