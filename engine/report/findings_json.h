#pragma once

#include "base/json.h"
#include "schedule/finding.h"

// Errors first, then warnings, then advice by falling gain.
void findings_to_json(Findings findings, Json list);
