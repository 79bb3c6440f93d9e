// The parts of the on-chip memories that a kernel's own buffers cannot have.
#pragma once

#include "chip/chip.h"

enum { API_RESERVE_BYTES = 8192 };

// What the tiling API takes off the size that it reports.
uint32_t memory_reserved_bytes(const Chip *chip, Space space);
// Whether the named API keeps data in the top API_RESERVE_BYTES of UB. That area includes the bytes above.
// On other chips than the 910B, the area lies outside the size that the chip table gives.
bool memory_has_api_reserve(const Chip *chip);
bool api_uses_reserve(const char *api);
// "UB", "l0a", or the compilers' names such as VECIN, A1, cbuf and shared.dyn. SPACE_NONE if there is none.
Space memory_find(const char *name);
