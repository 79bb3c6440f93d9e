// Runs every rule on a kernel, and simulates what following its advice would gain (docs/findings.md).
#pragma once

#include "check/global.h"
#include "dwarf/dwarf.h"
#include "explain/floor.h"
#include "kernel/kernel.h"
#include "schedule/finding.h"

// By default a what-if is timed on a sample of this many instructions, or of that many if the sample would
// miss much of the code that takes the time. Waits are tried away until the operations are used up.
enum { SAMPLE_INSTRUCTIONS = 300000, LARGEST_SAMPLE_INSTRUCTIONS = 2400000 };
enum { LIMIT_TRIAL_OPERATIONS = 2000000, THOROUGH_TRIAL_FACTOR = 100 };

// In operations and contiguous ranges. It holds any launch whose trace is within its limit, unless its
// transfers have very many bursts.
#define LIMIT_SURVEY_EFFORT ((uint64_t)400000000)

// A change to the kernel whose effect can be timed.
typedef struct {
    const char *id;    // the rule's name, and what tells its findings apart
    const char *title; // such as "With the buffers in UB doubled"
    Edits edits;
    bool is_simulated;
} WhatIf;

typedef LIST(WhatIf) WhatIfs;

// One member of a hang. It waits for the next.
typedef struct {
    Stuck stuck;
    uint32_t address;
    const char *core, *instruction;
    const char *reason;     // a sentence
    uint32_t unissued_lane; // where it would wait, if the scalar unit hangs before issuing it; else NONE
} Waiter;

typedef struct {
    LIST(Waiter) waiters;
    bool is_cycle; // the last waits for the first; otherwise, for something that never comes
} Hang;

typedef struct {
    Findings findings;
    WhatIfs what_ifs;
    WhatIfs unadvised;     // of advice that gains too little to be given; a stored setup may still name one
    const char *no_advice; // why there is none, unless the outcome or the floor says it; else NULL
    Strings unchecked;     // a sentence for each thing that could not be checked
    Strings incomplete;    // those of them that leave a part of this launch unchecked
    Hang hang;
    const GlobalCheck *global; // NULL if the kernel was not executed
    bool can_do_more;          // a thorough check would simulate more gains, or try more waits
    // For each instruction: whether data needs the flag or barrier there, as a sentence; NULL if that is not
    // known.
    const char **necessity;
} Checked;

typedef struct {
    const DebugInfo *lines; // or NULL
    const Floor *floor;     // NULL unless the launch ends
    bool is_thorough;       // lifts the limits on what-ifs and trials
    bool wants_advice;
} CheckRequest;

Checked *check_kernel(Arena *arena, const KernelModel *model, CheckRequest request);

// NULL if no finding offers it.
const WhatIf *what_if_named(const Checked *checked, const char *id);
// Whether some kernel could offer it.
bool what_if_is_possible(const char *id);
// The launch with `edits` applied. Events are kept only if asked for.
Timing *time_with_edits(Arena *arena, const KernelModel *model, Edits edits, bool keeps_events);
