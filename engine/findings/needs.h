// The order that the data of a launch needs, so that flags and barriers can be tried away without looking at
// bytes again. What is not known is taken to need all the order that it has.
#pragma once

#include "findings/rule.h"

typedef struct {
    uint32_t position;
    uint32_t from_track, finished; // that track's clock must have reached this
} Need;

typedef struct {
    Block block;
    LIST(Need) of_track[BLOCK_TRACKS]; // only those that ask for more than the ones before
} BlockNeeds;

typedef struct {
    LIST(BlockNeeds) blocks;
    uint64_t effort; // operations that trials may still walk

    // Of the block in hand.
    uint32_t asked[BLOCK_TRACKS][BLOCK_TRACKS];
    uint32_t after_work[BLOCK_TRACKS], after_unknown[BLOCK_TRACKS]; // one past the last such position
    bool has_unknown;
} Needs;

void needs_start_block(Checks *checks, Needs *needs);
void needs_add_step(Checks *checks, Needs *needs, const Step *step, const Footprint *footprint);
void needs_add_dependency(Checks *checks, Needs *needs, const Step *step, const Dependency *dependency);

typedef enum { TRIAL_SAFE, TRIAL_UNSAFE, TRIAL_NOT_MADE } TrialOutcome;

typedef struct {
    TrialOutcome outcome;
    // If unsafe, the first need that is not met. `code_index` is NONE if the edits make it hang.
    Pipe producer, consumer;
    uint32_t code_index;
} Trial;

Trial needs_try(Checks *checks, Needs *needs, const Edit *const *edit_by_index);

// A barrier, or sets and waits that stand or fall together.
typedef struct {
    Indexes members;
    bool is_on_path, is_authors;
} SyncGroup;

typedef LIST(SyncGroup) SyncGroups;

// Turns the edits that were found safe into findings. Groups on the critical path come first, by their gain.
void advise_on_syncs(Checks *checks, SyncGroups groups, const Edit *const *edit_by_index);
