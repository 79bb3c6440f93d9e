// Leaves out the execution of trips and blocks that provably do what an earlier one did (docs/folding.md).
#pragma once

#include "run/core.h"

// The scheduler gives one block a turn at a time, and a proof lasts no longer than that.
void fold_begin_turn(Machine *machine, Core *cores, uint32_t blocks_ended);
void fold_end_turn(Machine *machine);

// True if the block's traces could be added without running it.
bool fold_share_block(Machine *machine, uint32_t block, uint32_t place);

// In place of core_execute_one while FoldState.is_following.
bool fold_execute_one(Core *core, uint32_t done);
// The branch at `code_index` has gone back, and its countdown has run out. Returns the next.
uint32_t fold_trip_ended(Core *core, uint32_t code_index);
void fold_note_copy(Core *core, Space from, uint64_t source, Space to, uint64_t target, size_t length);
void fold_finish(Machine *machine);

static inline bool extents_meet(Extent a, Extent b) {
    return a.start < b.end && b.start < a.end;
}

// blur.c. Bytes are blurred where what was left out would have changed what we know of them. To read them
// spoils the run.
void fold_blur(Machine *machine, Extent extent, bool is_by_loop);
bool fold_is_blurred(const Machine *machine, Extent extent);
void fold_note_read(Core *core, Extent extent);
// Whether the core's own block has written all those bytes of global memory, with values that we know.
bool block_wrote_all(Core *core, Extent extent);
