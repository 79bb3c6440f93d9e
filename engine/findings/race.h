// How a race within one core is worded, wherever it was found.
#pragma once

#include "findings/rule.h"

// Between two pipes it is a fault. Within one the vendor asks for a barrier, but kernels without it are known
// to give right results, so that is a warning.
FindingBuilder *report_race_in_core(Checks *checks, Place later, const Dependency *dependency, uint8_t marks);
