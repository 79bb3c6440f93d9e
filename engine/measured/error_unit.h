// The scalar unit runs ahead of the pipes, so a log's "current" is not the failing instruction. But the unit
// that failed records the low bits of its own instruction's address, which the runtime prints as its "error
// info".
#pragma once

#include "measured/log_text.h"

typedef struct {
    const char *name; // as the log calls it; NULL if the log does not say which unit failed
    uint32_t pipes;   // a bit for each Pipe whose instructions can fail in this unit
    uint64_t address_bits;
    unsigned known_bits; // how many low bits of the address those are; 0 if the log lacks them
} ErrorUnit;

// The report of one core, split at its "pc start".
typedef struct {
    Excerpt head, tail;
} CoreReport;

// `is_tagged` is whether "pc start" has bits above those of an address, as on the 310P and the first 910.
ErrorUnit error_unit_read(CoreReport report, bool is_tagged);
