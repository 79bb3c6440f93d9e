// Executes one core from a simulator log, which holds its own code and the values that it loaded.
#pragma once

#include "trace/trace.h"

// One line of a finish log. Lines of one address must be in the order of execution.
typedef struct {
    uint64_t address;
    uint32_t word;
    uint32_t result_count;
    uint64_t results[2]; // the printed XD; for LDP, XI and XJ
    bool has_target;
    uint64_t target; // the printed "Target PC"
    bool has_flag_number;
    uint64_t flag_number; // the printed "FLAG ID"
} LoggedInstruction;

typedef struct {
    const Run *run; // of one trace. Its program's addresses are the log's, less `load_address`.
    uint64_t load_address;
    uint64_t compared, mismatches; // results, targets and flag numbers that we computed ourselves
    const char *first_mismatch;    // or NULL
} Replay;

// Only special registers and memory that the core has not written are taken from the log.
// A log that is cut off gives OUTCOME_LIMIT. `entry` is the address of the first instruction started.
Replay replay_log(Arena *arena, const Chip *chip, CoreKind kind, uint64_t entry,
                  const LoggedInstruction *lines, size_t count);
