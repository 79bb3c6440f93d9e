// The view and the comments of an analysis that is shared without its source.
#pragma once

#include "base/json.h"
#include "review/paths.h"

const cJSON *view_filter(Redactor *redactor, const cJSON *view);
// Their words stay as they were written.
const cJSON *comments_filter(Redactor *redactor, const cJSON *comments);
