// What the engine refuses, in one place. docs/limits.md lists the same figures for users.
// A limit that concerns one reader alone stands in that reader's header.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define MEBIBYTE ((size_t)1 << 20)

#define LIMIT_MEMORY_BYTES (1800 * MEBIBYTE) // below the 2 GiB that a WebAssembly module gets
#define LIMIT_FILE_BYTES (512 * MEBIBYTE)
#define LIMIT_FILES 20000
#define LIMIT_CONTAINER_DEPTH 4 // an archive in an archive in ...
#define LIMIT_JSON_DEPTH 200
#define LIMIT_BLOCKS 65535
#define LIMIT_INSTRUCTIONS ((uint64_t)200000000)            // of one launch, unless the setup changes it
#define LIMIT_FOLDED_INSTRUCTIONS ((uint64_t)1000000000000) // with those that folding leaves out
#define LIMIT_TIMED_INSTRUCTIONS ((uint64_t)600000000)      // of those, that timing cannot leap over
#define LIMIT_TRIAL_INSTRUCTIONS ((uint64_t)500000)         // for each shape of a hunt
#define LIMIT_ASSUMED_INSTRUCTIONS ((uint64_t)10000000)     // when we chose the arguments
#define LIMIT_ENDLESS_INSTRUCTIONS                                                                           \
    ((uint64_t)20000000)            // that are kept of a launch that passes its usual limit
#define LIMIT_TRAIL_EFFECTS 4000000 // of a run in which an element is followed back
#define LIMIT_EXAMPLE_INSTRUCTIONS ((uint64_t)2000000) // of a program that is given random inputs unasked
#define LIMIT_EXAMPLE_BYTES (64 * MEBIBYTE)
#define LIMIT_TRACE_BYTES (320 * MEBIBYTE)
#define LIMIT_DETAILED_EVENTS 1500000             // past this, some blocks keep only their totals
#define LIMIT_WHOLE_TIMELINE_INSTRUCTIONS 1500000 // past this, timing leaps
#define LIMIT_SPARE_EVENTS 30000 // and blocks off the critical path keep theirs only within this
#define LIMIT_ZOOM_EVENTS 200000
// Of a folded launch, executed again for the registers of one step.
#define LIMIT_REGISTER_INSTRUCTIONS 30000000
#define LIMIT_LANES 65535
