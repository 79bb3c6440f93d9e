// Timing finds that a launch hangs. This follows who waits for whom in the first block that does, until the
// waits close a cycle or end at something that never comes.
#pragma once

#include "findings/rule.h"

// The timing must have a stuck operation.
Hang explain_hang(Checks *checks);
uint32_t stuck_index(const Run *run, const Stuck *stuck);
