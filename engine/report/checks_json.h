#pragma once

#include "base/json.h"
#include "findings/checks.h"
#include "schedule/graph.h"

// The members of a report's "checks" (docs/findings.md).
void checks_to_json(const Checked *checked, Json json);
// hang_graph.c
const Graph *hang_graph(Arena *arena, const Hang *hang);
