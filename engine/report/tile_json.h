#pragma once

#include "tasks/leaf_timing.h"

void quirks_to_json(uint32_t quirks, Json list);
