// The proofs that are under way, of loops and of the block in hand.
#pragma once

#include "run/fold/fold.h"
#include "run/fold/shadow.h"

typedef struct LoopTrial LoopTrial;

typedef struct {
    DeltaShadow *shadow; // NULL for a free slot
    LoopTrial *trial;    // NULL for the block's
    uint64_t serial;
    uint64_t period_instructions; // as they were when its strides were taken
    uint64_t budget;              // of instructions to follow
    uint32_t spoilt;              // a bit for each proof around it that holds only for one of its trips
    uint32_t instances;           // the most that an operation in it has so far
    uint32_t unsettled;           // repeats in it whose last trip has not yet run
    uint64_t followed;
    uint32_t *execution_places;
} Proof;

enum { BLOCK_PROOF = 0 };

typedef struct Folder {
    Machine *machine;
    Core *cores; // of the block in hand
    uint64_t turn, serials;
    uint64_t wasted;       // instructions that were followed for proofs of loops that failed
    Proof proofs[SHADOWS]; // outer ones first
    struct Loop **loops;   // by the instruction that closes them
    LIST(struct Template *) templates;
    uint32_t next_template, template_pause; // no block before the first is followed
    uint32_t last_followed;                 // a block + 1
} Folder;

// fold.c
Proof *proof_begin(Folder *folder, unsigned slot, const EarlierState *earlier);
// The shadow is the caller's to free.
DeltaShadow *proof_end(Folder *folder, Proof *proof);
void proof_abandon(Folder *folder, Proof *proof);
// How many instructions may still be left out.
uint64_t fold_instructions_left(const Machine *machine);

// loops.c
uint32_t loop_trip_ended(Folder *folder, Core *core, uint32_t code_index);
void trial_failed(LoopTrial *trial, const FoldTerms *terms);

// period.c: whether a loop's period repeats, and the jump over its trips.
typedef struct {
    Core cores[MAX_BLOCK_CORES];
    uint64_t memory_digests[MAX_BLOCK_CORES];
    Delta in_others[SHADOWS][MAX_BLOCK_CORES][REGISTER_COUNT];
} PeriodStart;

void period_begin(Folder *folder, const Proof *proof, PeriodStart *start);
// False if it does not repeat often enough. Ends no proof, but may spoil those around it.
bool period_fold(Folder *folder, Proof *proof, const PeriodStart *start);

// blocks.c
void template_begin(Folder *folder);
void template_end(Folder *folder);
void templates_finish(Folder *folder);
