// Every access of every core to global memory, as ranges in order of address.
#pragma once

#include "check/order.h"
#include "trace/path.h"

// False if the operation touches no global memory that is known.
bool op_global_region(const Run *run, const Op *op, Region *region);

static inline bool place_global_region(const Run *run, Place place, Region *region) {
    Op op = op_at(run, place);
    return op_global_region(run, &op, region);
}

static inline bool rests_on_data(const Op *op) {
    return (op->address_marks | op->shape_marks) & MARK_DATA;
}

// How a launch reads, or writes, one buffer. Addresses and sizes that come from tensor contents are left out.
typedef struct {
    uint64_t reach; // from its start to the end of the furthest access
    bool is_used, is_by_scalar, is_partly_unknown;
    uint8_t marks;
} BufferSide;

typedef struct {
    BufferSide reads, writes;
    bool has_stray;
} BufferUse;

typedef struct {
    BufferUse *buffers; // as Run.buffers
    bool *strays;       // by instruction: it leaves its tensor, or writes to an input. NULL if none does.
} BufferUses;

BufferUses buffer_uses(Arena *arena, const Run *run);
// Whether the access leaves its tensor, or writes to an input.
bool is_stray(const Tensor *buffer, const Region *region);

// A line's stay in a core's data cache, from the first access until a DCCI.
// If another core's poll sees a store to it, the DCCI that must have come first counts as being at that
// store.
typedef struct {
    uint64_t address;
    uint64_t stored;          // a bit for each byte
    Place fill, store, flush; // the first access, the first store and the DCCI; at position NONE for none
} CachedLine;

// A write-back is the whole of a cached line that has a store.
typedef enum { TOUCH_READ, TOUCH_WRITE, TOUCH_ATOMIC, TOUCH_WRITE_BACK } TouchKind;

typedef struct {
    uint64_t start;
    Place place;
    uint32_t pattern; // in Touches.patterns
    uint32_t line;    // of a scalar access, in Touches.lines; else NONE
    uint8_t kind;
    bool is_scalar;
    bool is_joined; // it stands for many trips, and `place` is only one of them
} Touch;

typedef LIST(Touch) TouchList;

// A scalar store that another core polls for, and that no DCCI follows.
typedef struct {
    Place store, poll;
} UnsentMessage;

typedef struct {
    TouchList list;
    LIST(Region) patterns; // at address 0, with pieces that ascend and do not overlap
    LIST(CachedLine) lines;
    LIST(UnsentMessage) unsent;
    bool is_complete; // false: they are too many
    bool lacks_trips; // the trips of repeats are joined, or stood for by one
    LIST(struct CachedSpan {
        Touch touch;
        uint64_t end;
    })
    cached_spans; // whole lines around the scalar ones
} Touches;

// What is guessed is an address or a size from tensor contents, as it is if those are zeros.
enum { WANTS_READS = 1, WANTS_WRITES = 2, WANTS_GUESSED = 4 };

// `wanted` has those bits for each buffer. Polls are left out, since they are unordered by design.
Touches touches_collect(Arena *arena, const Run *run, const uint8_t *wanted);
// The same bytes, at a cost that does not grow with the trips of repeats.
Touches touches_collect_joined(Arena *arena, const Run *run, const uint8_t *wanted);
// The write-backs of the scalar stores among them, with the writes of transfers.
Touches touches_of_lines(Arena *arena, const Touches *touches);

typedef struct {
    const Touch *touch;
    Extent piece;
    uint64_t index; // of that piece
} Covering;

// `coverings` are all that touch `range`, each the whole of it. It may reorder them. Returns its effort.
typedef uint64_t (*RangeVisitor)(void *user, Extent range, Covering *coverings, size_t count);

// From the lowest address up. False if `effort` did not last, at one for each covering.
bool touches_sweep(Arena *arena, const Touches *touches, uint64_t effort, RangeVisitor visit, void *user);

#define LIMIT_SWEEP_EFFORT ((uint64_t)200000000)
