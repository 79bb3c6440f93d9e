#pragma once

#include "base/json.h"
#include "teach/core_history.h"
#include "teach/registers.h"

// The answer to `core_state`, but for the registers.
void core_state_to_json(const CoreHistory *history, CoreMoment moment, Json json);
// `before` is the step before, or NULL.
void registers_to_json(const Run *run, const Registers *registers, const Registers *before, Json list);
