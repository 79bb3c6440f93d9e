// The view and the comments of an analysis that is shared without its source.
#pragma once

#include "review/exposure.h"
#include "review/paths.h"

const cJSON *view_filter(Redactor *redactor, const cJSON *view);
// Their words stay as they were written.
const cJSON *comments_filter(Redactor *redactor, const cJSON *comments);
// On a page such as Tiling, what was typed is the thing that is shared, so its paths are only named.
void expose_page_states(Arena *arena, Exposures *exposures, const cJSON *view);
