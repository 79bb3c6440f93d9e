// Chooses where to try a proof. Two states of a loop, a period apart, suggest its strides; the next period is
// followed, and proves them or not. A loop that fails is tried with other periods, ever more seldom.
#include "run/fold/folder.h"

#include <string.h>

// In trips. Double buffering makes 2 the commonest.
static const uint8_t PERIODS[] = {2, 4, 6, 8, 16};
enum { LONGEST_PERIOD = 64, FIRST_PAUSE = 4, PAUSE_GROWTH = 4, TRIES_AFTER_SUCCESS = 2 };

typedef enum { IDLE, LEARNING, PROVING, SETTLING } TrialState;

// Of one loop, as one core of the block runs it.
struct LoopTrial {
    struct Loop *loop;
    TrialState state;
    uint64_t turn;
    uint32_t period, trips_left;
    uint64_t instructions_before;
    EarlierState earlier[MAX_BLOCK_CORES];
    PeriodStart *start;
    Proof *proof;
    uint64_t serial; // of its proof
};

typedef struct Loop {
    uint32_t period, candidate, tries_left;
    uint32_t pause, trips_to_pause, countdown;
    LoopTrial trials[MAX_BLOCK_CORES];
} Loop;

void trial_failed(LoopTrial *trial, const FoldTerms *terms) {
    Loop *loop = trial->loop;
    trial->state = IDLE;
    if (terms->wanted_multiple > 1 && terms->wanted_multiple * trial->period <= LONGEST_PERIOD) {
        loop->period = (uint32_t)terms->wanted_multiple * trial->period;
    } else if (loop->tries_left) {
        loop->tries_left--;
    } else {
        loop->candidate = (loop->candidate + 1) % COUNT_OF(PERIODS);
        loop->period = PERIODS[loop->candidate];
        if (loop->candidate == 0)
            loop->pause = MIN(MAX(loop->pause * PAUSE_GROWTH, (uint32_t)FIRST_PAUSE), 1U << 24);
        loop->trips_to_pause = loop->pause;
    }
}

static void begin_learning(Folder *folder, LoopTrial *trial) {
    for (uint32_t i = 0; i < run_block_cores(folder->machine->run); i++) {
        const Core *core = &folder->cores[i];
        EarlierState *earlier = &trial->earlier[i];
        size_t used = core->state == CORE_STOPPED ? 0 : STACK_BYTES - core->stack_lowest_written;
        memcpy(earlier->x, core->x, sizeof earlier->x);
        LIST_RESERVE(folder->machine->scratch, earlier->stack, used + 1);
        memcpy(earlier->stack.items, core->stack->bytes + STACK_BYTES - used, earlier->stack.count = used);
    }
    trial->state = LEARNING;
    trial->turn = folder->turn;
    trial->period = trial->trips_left = trial->loop->period;
    trial->instructions_before = folder->machine->run->instructions;
}

// Proofs nest by the length of their periods. NULL if one of about this length is under way, or too many.
static Proof *room_for(Folder *folder, uint64_t instructions) {
    unsigned slot = SHADOWS;
    for (; slot > BLOCK_PROOF + 1; slot--) {
        Proof *inner = &folder->proofs[slot - 1];
        if (inner->shadow && inner->period_instructions >= instructions / 2)
            break;
        proof_abandon(folder, inner);
    }
    bool is_inner =
        slot == BLOCK_PROOF + 1 || instructions < folder->proofs[slot - 1].period_instructions / 2;
    return slot < SHADOWS && is_inner ? &folder->proofs[slot] : NULL;
}

static void begin_proof(Folder *folder, LoopTrial *trial) {
    enum { BUDGET_FACTOR = 2, LEAST_BUDGET = 256, LARGEST_BUDGET = 1 << 23 };
    uint64_t instructions = folder->machine->run->instructions - trial->instructions_before;
    // Following is some ten times as slow as running, so failures get a small share of the launch.
    enum { WASTE_AT_FIRST = 150000, WASTE_SHARE = 64 };
    const Machine *machine = folder->machine;
    bool may_waste = machine->folding.mode == FOLD_ALWAYS ||
                     folder->wasted < WASTE_AT_FIRST + machine->run->instructions / WASTE_SHARE;
    Proof *proof = may_waste ? room_for(folder, instructions) : NULL;
    if (!proof) {
        trial_failed(trial, &(FoldTerms){0});
        return;
    }
    unsigned slot = (unsigned)(proof - folder->proofs);
    proof_begin(folder, slot, trial->earlier);
    proof->trial = trial;
    proof->period_instructions = instructions;
    proof->budget = MIN(BUDGET_FACTOR * instructions + LEAST_BUDGET, (uint64_t)LARGEST_BUDGET);
    trial->start = NEW(proof->shadow->arena, PeriodStart);
    period_begin(folder, proof, trial->start);
    trial->state = PROVING;
    trial->proof = proof;
    trial->serial = proof->serial;
    trial->trips_left = trial->period;
}

static void end_proof(Folder *folder, LoopTrial *trial) {
    Proof *proof = trial->proof;
    if (!period_fold(folder, proof, trial->start)) {
        proof_abandon(folder, proof);
        return;
    }
    for (Proof *other = folder->proofs; other < folder->proofs + SHADOWS; other++) {
        other->unsettled += other < proof;
        if (other > proof || (other < proof && proof->spoilt >> (other - folder->proofs) & 1))
            proof_abandon(folder, other);
    }
    shadow_free(proof_end(folder, proof));
    trial->state = SETTLING;
    trial->trips_left = trial->period;
    trial->loop->period = trial->period;
    trial->loop->tries_left = TRIES_AFTER_SUCCESS;
    trial->loop->pause = 0;
}

// The last period runs for real. It puts right what the jump left stale, and shows outer proofs the far end.
static void settle(Folder *folder, LoopTrial *trial) {
    for (Proof *proof = folder->proofs; proof < folder->proofs + SHADOWS; proof++)
        proof->unsettled -= proof->shadow && proof->serial < trial->serial;
    trial->state = IDLE;
    trial->loop->trips_to_pause = trial->period;
}

static Loop *loop_at(Folder *folder, uint32_t code_index) {
    if (!folder->loops[code_index]) {
        Loop *loop = folder->loops[code_index] = NEW(folder->machine->scratch, Loop);
        loop->period = PERIODS[0];
        for (size_t i = 0; i < COUNT_OF(loop->trials); i++)
            loop->trials[i].loop = loop;
    }
    return folder->loops[code_index];
}

uint32_t loop_trip_ended(Folder *folder, Core *core, uint32_t code_index) {
    Loop *loop = loop_at(folder, code_index);
    LoopTrial *trial = &loop->trials[core - folder->cores];
    loop->trips_to_pause -= MIN(loop->trips_to_pause, loop->countdown);
    if (trial->state == IDLE || trial->turn != folder->turn) {
        trial->state = IDLE;
        if (!loop->trips_to_pause)
            begin_learning(folder, trial);
    } else if (--trial->trips_left == 0) {
        (trial->state == LEARNING  ? begin_proof
         : trial->state == PROVING ? end_proof
                                   : settle)(folder, trial);
    }
    bool is_busy = false;
    for (size_t i = 0; i < COUNT_OF(loop->trials); i++)
        is_busy |= loop->trials[i].state != IDLE && loop->trials[i].turn == folder->turn;
    return loop->countdown = is_busy ? 1 : MAX(loop->trips_to_pause, 1U);
}
