// Follows bytes that nothing wrote, as Valgrind's Memcheck does. Reading them is harmless, since the cube
// works on 16 rows and transfers on 32 bytes; what matters is whether they reach global memory or the scalar
// unit. Where an instruction's mixing of bytes is not followed, its result counts as defined unless all its
// sources are not.
#pragma once

#include "check/global.h"

// The read that first met undefined bytes.
typedef struct {
    Place place;
    Space space;
    uint64_t address, bytes;
} UndefinedSource;

typedef struct {
    UndefinedSource source;
    Place place;   // of the transfer to global memory, or the scalar load
    Extent range;  // that it writes; empty for a load
    bool is_whole; // all that it moves is undefined
} Escape;

// False if it has heard enough from this trace.
typedef bool (*EscapeVisitor)(void *user, const Escape *escape);

// In the traces that no earlier one is like, and in some that read unwritten global memory. False if the
// launch is too large to follow to its end.
bool follow_undefined_bytes(Arena *arena, const Run *run, const GlobalCheck *global, EscapeVisitor visit,
                            void *user);
