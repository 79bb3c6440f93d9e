// Whether the simulator's files are of a given kernel. They name none, so their code is compared with its.
#pragma once

#include "isa/program.h"
#include "measured/profile.h"

typedef struct {
    uint32_t compared, differing; // distinct addresses
    uint64_t load_address;
    bool matches;
} CodeMatch;

// Logs are compared word for word. Traces and tables have no words, so their pipes are compared.
// With nothing to compare, it matches.
CodeMatch code_match(Arena *arena, const Profile *profile, const Program *program, const Kernel *kernel);
