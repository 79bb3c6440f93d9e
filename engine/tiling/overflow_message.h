// A compiler's complaints about memory, such as "ub overflow, requires 3072000 bits while 1572864 bits
// available!", in bytes.
#pragma once

#include "tiling/plan.h"

enum { LIMIT_COMPLAINTS = 256 };

typedef enum {
    COMPLAINT_TOTAL,      // all buffers against the memory's size
    COMPLAINT_ONE_BUFFER, // one buffer against what is left
    COMPLAINT_OVERLAP,    // two buffers at one address, which is `required`
    COMPLAINT_REUSE,      // a warning: it fits only because buffers were reused
} ComplaintKind;

typedef struct {
    ComplaintKind kind;
    Space space;        // SPACE_NONE if it is not named, or is none that a plan has
    const char *memory; // NULL if it is not named
    const char *buffer; // or NULL
    int64_t required, available;
} Complaint;

typedef LIST(Complaint) Complaints;

// The text may be a whole log. Gives at least one, and each only once.
Complaints overflow_message_read(Arena *arena, const char *text);
// What the figures mean, and how they compare with the plan.
Strings complaint_explain(Arena *arena, const Complaint *complaint, const Budget *budget);
// Whether the compiler gave up.
bool complaint_is_failure(const Complaint *complaint);
