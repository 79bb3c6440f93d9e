#pragma once

#include "base/json.h"
#include "schedule/finding.h"

// Errors first, then warnings, then advice by falling gain.
void findings_to_json(Findings findings, Json list);
// Adds "source", if there is one.
void source_place_to_json(SourcePlace place, Json json);
