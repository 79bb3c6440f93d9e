#include "timing/superblocks.h"

#include "trace/path.h"

enum { MAX_SUPERBLOCKS = 1 << 15, MAX_WAYS = 12 };

static uint64_t register_set(const uint8_t *indexes, size_t count) {
    uint64_t set = 0;
    for (size_t i = 0; i < count; i++)
        set |= (uint64_t)(indexes[i] <= CONDITION_REGISTER) << indexes[i];
    return set;
}

static uint64_t results_of(const IssueStep *step) {
    return step->kind == STEP_SIMPLE   ? register_set(step->results, 1)
           : step->kind == STEP_BRANCH ? 0
                                       : register_set(step->results, COUNT_OF(step->results));
}

typedef struct {
    Superblock *made;
    IssueStep *steps;
    SuperblockStart at;
    IssueTimes times;
    RegisterTime *need;
    uint64_t read, written;
    SuperblockStep issued[MAX_SUPERBLOCK_STEPS];
} Composer;

static void add_needs(Composer *composer, uint64_t registers, int64_t time) {
    for (; registers; registers &= registers - 1)
        *composer->need++ = (RegisterTime){(uint16_t)__builtin_ctzll(registers), (uint16_t)time};
}

// False if the list is full.
static bool add_line(uint32_t *lines, uint8_t *count, uint32_t line) {
    for (unsigned i = 0; i < *count; i++)
        if (lines[i] == line)
            return true;
    if (*count == MAX_SUPERBLOCK_LINES)
        return false;
    lines[(*count)++] = line;
    return true;
}

// False if its predictor has been used already, and so may have changed.
static bool add_branch(Composer *composer, const IssueStep *step, int64_t time, bool is_taken) {
    Superblock *made = composer->made;
    uint8_t predictor = (uint8_t)((size_t)(step - composer->steps) % PREDICTORS),
            history = composer->at.predictors[predictor];
    if (step->prediction == PREDICT_BY_HISTORY) {
        for (unsigned i = 0; i < made->branch_count; i++)
            if (made->branches[i].predictor == predictor)
                return false;
        if (made->branch_count == MAX_SUPERBLOCK_BRANCHES)
            return false;
        made->branches[made->branch_count++] =
            (PredictedBranch){predictor, is_taken, predicts_taken(history)};
    }
    after_branch(&composer->times, step, time, is_taken, &history);
    return true;
}

// Returns where it goes, or NULL if it cannot be a part. `number` is its own in the path.
static IssueStep *carry_out(Composer *composer, IssueStep *step, int64_t time, uint32_t number) {
    Superblock *made = composer->made;
    uint32_t from = (uint32_t)(step - composer->steps), to = path_jump_target(from, number);
    if (step->kind == STEP_BRANCH)
        return add_branch(composer, step, time, to != from + 1) ? &composer->steps[to] : NULL;
    if (step->kind == STEP_SIMPLE) {
        after_arithmetic(&composer->times, step, time);
        return step + step->words;
    }
    if (path_access_kind(number) == ACCESS_OP || !add_line(made->data_lines, &made->data_line_count, number))
        return NULL;
    if (step->kind == STEP_LOAD)
        after_load(&composer->times, step, cached_load_ready(step, time));
    after_access(&composer->times, step, time);
    return step + step->words;
}

// False where the superblock ends. No wait in it may be long enough to count as a miss.
static bool add_step(Composer *composer) {
    Superblock *made = composer->made;
    IssueStep *step = composer->at.step;
    if (made->length == MIN(composer->at.instructions_left, (uint64_t)MAX_SUPERBLOCK_STEPS) ||
        !fits_a_superblock(step) || made->path_bytes + PATH_NUMBER_BYTES > MAX_SUPERBLOCK_PATH ||
        (step->code_line != made->last_code_line &&
         !add_line(made->code_lines, &made->code_line_count, step->code_line)))
        return false;
    const uint8_t *path = composer->at.path;
    int64_t time = earliest_issue(&composer->times, step), before = composer->times.now;
    composer->at.step = carry_out(composer, step, time, step->kind == STEP_SIMPLE ? 0 : path_take(&path));
    if (!composer->at.step) {
        composer->at.step = step;
        return false;
    }
    for (; composer->at.path < path; composer->at.path++)
        made->path[made->path_bytes++] = *composer->at.path;
    composer->issued[made->length++] =
        (SuperblockStep){(uint32_t)(step - composer->steps), (uint32_t)(time - before)};
    made->last_code_line = step->code_line;
    take_issue_slot(&composer->times, time);
    uint64_t from_before =
        register_set(step->sources, COUNT_OF(step->sources)) & ~composer->read & ~composer->written;
    add_needs(composer, from_before, time);
    composer->read |= from_before;
    composer->written |= results_of(step);
    return true;
}

static void finish(Composer *composer) {
    Superblock *made = composer->made;
    const IssueTimes *times = &composer->times;
    uint64_t kept = 0;
    for (unsigned index = 0; index <= CONDITION_REGISTER; index++) {
        if (times->ready[index] > next_issue(times)) {
            made->results[made->result_count++] =
                (RegisterTime){(uint16_t)index, (uint16_t)times->ready[index]};
            kept |= (uint64_t)1 << index;
        }
    }
    // A result that is left out must not leave a later time from before in its place.
    add_needs(composer, composer->written & ~kept & ~composer->read, next_issue(times));
    *composer->need = (RegisterTime){NO_SOURCE, UINT16_MAX};
    made->next = composer->at.step;
    made->all_ready = (uint16_t)times->all_ready;
    made->now = (uint16_t)times->now;
    made->issued_now = (uint8_t)times->issued_now;
    made->hold = (uint16_t)times->hold;
    made->loads_done = (uint16_t)times->loads_done;
}

void superblock_add(Superblocks *superblocks, SuperblockStart start) {
    IssueStep *first = start.step;
    if (superblocks->list.count == MAX_SUPERBLOCKS)
        return;
    Superblock made = {first->superblocks, .last_code_line = first->code_line, .slot = (uint8_t)start.slot};
    Composer composer = {&made,      superblocks->steps,
                         start,      {.issued_now = start.slot, .width = superblocks->width},
                         made.needs, register_set(first->sources, COUNT_OF(first->sources))};
    while (add_step(&composer))
        continue;
    // Even a lone access is quicker so, but lone arithmetic is not.
    if (made.length < 1 + (first->kind == STEP_SIMPLE))
        return;
    finish(&composer);
    first->superblocks = arena_copy(superblocks->arena, &made, sizeof made);
    first->superblocks->steps =
        arena_copy(superblocks->arena, composer.issued, made.length * sizeof(SuperblockStep));
    LIST_ADD(superblocks->arena, superblocks->list, first->superblocks);
    // The way used longest ago makes room. The next try then waits, as after a failure, for the count to
    // wrap.
    Superblock *last = first->superblocks;
    for (unsigned ways = 1; last && ways < MAX_WAYS; ways++)
        last = last->other;
    if (last)
        last->other = NULL;
    else
        first->singles = 0;
}

void superblocks_charge(const Superblocks *superblocks) {
    LIST_EACH (each, superblocks->list) {
        Superblock *superblock = *each;
        for (unsigned i = 0; superblock->uses && i < superblock->length; i++) {
            IssueStep *step = &superblocks->steps[superblock->steps[i].code_index];
            step->cycles += (int64_t)superblock->uses * superblock->steps[i].delay;
            step->issues += superblock->uses;
        }
        superblock->uses = 0;
    }
}
