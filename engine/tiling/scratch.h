// How much scratch space in the unified buffer a high-level API needs. The answer is the vendor's, bugs and
// all, since that is what the user's host code will get; remarks say where it cannot be trusted.
#pragma once

#include "chip/chip.h"
#include "tiling/call.h"

enum { ARCH_310P = 2002, ARCH_910B = 2201, ARCH_310B = 3002, ARCH_950 = 3510 };

// From SCRATCH_REJECTED on, the vendor's function gives no sizes.
typedef enum {
    SCRATCH_OK,
    SCRATCH_FLAGGED,  // it logs an error, and computes all the same
    SCRATCH_REJECTED, // it gives up
    SCRATCH_UNSET,    // it returns in silence
    SCRATCH_TRAP,     // it divides by zero or reads out of bounds
} ScratchStatus;

typedef enum {
    REMARK_REFUSAL, // why there are no sizes
    REMARK_ERROR,   // what the vendor logs
    REMARK_WARNING, // likewise
    REMARK_TRAP,    // what the vendor does not tell
    REMARK_NOTE,
} RemarkKind;

typedef struct {
    RemarkKind kind;
    const char *code, *message;
} Remark;

typedef struct {
    ScratchStatus status;
    Figure min, max;
    // What to allocate: with `least` the kernel is correct, and beyond `useful` it gains nothing.
    bool is_usable;
    int64_t least, useful;
    Terms terms; // the working, ending with min and max
    LIST(Remark) remarks;
    ScratchCall mended; // the call with its last fault put right
    bool may_need_more; // than `least`, since the vendor counts too few bytes
    bool is_faulty;     // the arguments, as opposed to the architecture, were objected to
} Scratch;

Scratch *scratch_calculate(Arena *arena, const ScratchCall *call, uint32_t architecture);
// A call like the one that gave `scratch`, but without its faults. NULL if it has none, or none is found.
const ScratchCall *scratch_nearest(Arena *arena, const Scratch *scratch, uint32_t architecture);
// NULL if there is none.
const Remark *scratch_remark(const Scratch *scratch, RemarkKind kind);
const char *scratch_status_name(ScratchStatus status);

// A chip, a family as people name it ("910B", "A3", "950") or an architecture's number. NULL gives a 910B.
const Chip *tiling_chip(Arena *arena, const char *where, const char *name);
