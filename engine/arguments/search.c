// Climbs from the best of a few uniform fills, one field at a time. What a field decides, and the comparisons
// that it meets, say which values are worth a try. The budget counts instructions, so every machine agrees.
#include "arguments/draft.h"
#include "arguments/matmul_tiling.h"
#include "run/run.h"

#include <math.h>
#include <string.h>

enum {
    USUAL_BLOCKS = 8,
    BUDGET_ONCE_WORKING = 3000000,
    BUDGET = 30000000,
    MOST_PASSES = 4,
    LONGEST_RUN = 4000000,
    MOST_FLIPS = 6,
};

static const uint32_t FILLS[] = {64, 8, 1, 256, 16, 2, 0, 1024, 32, 128};

typedef struct {
    LIST(Bytes) areas;
    uint32_t fill, blocks;
    size_t branches;
    Score score;
} Snapshot;

typedef LIST(uint64_t) Values;

static Snapshot save(const Draft *draft, Score score) {
    Snapshot snapshot = {.fill = draft->fill,
                         .blocks = draft->launch->blocks,
                         .branches = draft->launch->branches.count,
                         .score = score};
    LIST_EACH (area, draft->launch->areas)
        LIST_ADD(draft->arena, snapshot.areas,
                 (Bytes){arena_copy(draft->arena, area->bytes.items, area->bytes.count), area->bytes.count});
    return snapshot;
}

static void restore(Draft *draft, const Snapshot *snapshot) {
    draft_fill(draft, snapshot->fill);
    draft->launch->blocks = snapshot->blocks;
    draft->launch->branches.count = snapshot->branches;
    for (size_t i = 0; i < snapshot->areas.count; i++)
        if (snapshot->areas.items[i].size)
            memcpy(draft->launch->areas.items[i].bytes.items, snapshot->areas.items[i].data,
                   snapshot->areas.items[i].size);
}

static bool is_spent(const Draft *draft, Score score) {
    return draft->spent >= (score.works && score.is_clean ? BUDGET_ONCE_WORKING : BUDGET);
}

static void propose(Arena *arena, Values *values, const LaunchField *field, uint64_t current,
                    uint64_t value) {
    const uint64_t largest = field->width >= 4 ? 1 << 26 : field->width == 2 ? 1 << 14 : 127;
    LIST_EACH (known, *values)
        if (*known == value)
            return;
    if (value != current && value <= largest)
        LIST_ADD(arena, *values, value);
}

static Values values_to_try(Arena *arena, const LaunchField *field, uint64_t current) {
    static const uint64_t COUNTS[] = {1, 4, 8, 0}, SIZES[] = {32, 256, 2048, 8192, 65536, 1 << 20},
                          SWITCHES[] = {0, 1};
    bool is_size = field_decides(field, DECIDES_COPY_LENGTH) || field_decides(field, DECIDES_VECTOR_LENGTH) ||
                   field_decides(field, DECIDES_MATRIX_SIZE) || field_decides(field, DECIDES_LOCAL_ADDRESS);
    bool is_count = field_decides(field, DECIDES_TRIP_COUNT) || field_decides(field, DECIDES_DIVISOR);
    bool is_compared = field_decides(field, DECIDES_BRANCH);
    Values values = {0};
    for (size_t i = 0; (is_count || is_size) && i < COUNT_OF(COUNTS); i++)
        propose(arena, &values, field, current, COUNTS[i]);
    for (size_t i = 0; (is_count || is_size || is_compared) && i < COUNT_OF(SIZES); i += is_size ? 1 : 2)
        propose(arena, &values, field, current, SIZES[i]);
    for (size_t i = 0; is_compared && i < COUNT_OF(SWITCHES); i++)
        propose(arena, &values, field, current, SWITCHES[i]);
    for (uint32_t i = 0; i < field->step_count; i++)
        propose(arena, &values, field, current, current + (uint64_t)field->steps[i]);
    if (is_count || is_size) {
        propose(arena, &values, field, current, current * 4);
        propose(arena, &values, field, current, current / 2);
    }
    return values;
}

// A gain must be worth a change, or values drift for the sake of a few instructions.
static bool is_better(Score score, Score best) {
    return score.points > best.points + 1;
}

static Score improve_field(Draft *draft, const LaunchField *field, Score best) {
    uint64_t kept = field_value(draft->launch, field);
    Values values = values_to_try(draft->arena, field, kept);
    LIST_EACH (value, values) {
        if (is_spent(draft, best))
            break;
        draft_set(draft, field, *value);
        Score score = draft_try(draft, 1, best.points + 1);
        if (is_better(score, best)) {
            best = score;
            kept = *value;
        }
    }
    draft_set(draft, field, kept);
    return best;
}

static Score climb(Draft *draft) {
    draft_explore(draft, 1);
    Score best = draft_try(draft, 1, -INFINITY);
    for (int pass = 0; pass < MOST_PASSES && !is_spent(draft, best); pass++) {
        Score before = best;
        for (size_t i = 0; i < draft->fields.count; i++)
            if (draft->fields.items[i].width && !draft->fields.items[i].is_float)
                best = improve_field(draft, &draft->fields.items[i], best);
        if (!is_better(best, before))
            break;
        if (draft_explore(draft, 1))
            best = draft_try(draft, 1, -INFINITY);
    }
    return best;
}

typedef LIST(Snapshot) Starts;

static int compare_starts(const void *a, const void *b) {
    return COMPARE(((const Snapshot *)b)->score.points, ((const Snapshot *)a)->score.points);
}

static void add_matmul_start(Draft *draft, Starts *starts) {
    uint32_t area = draft_tiling_area(draft);
    if (area == NONE || !program_has(draft->program, OP_MMAD))
        return;
    draft_fill(draft, 1);
    matmul_tiling_fill(draft->launch->areas.items[area].bytes.items, 256, 256, 256);
    draft->keeps_values = true;
    draft_explore(draft, 1);
    draft->keeps_values = false;
    LIST_ADD(draft->arena, *starts, save(draft, draft_try(draft, 1, -INFINITY)));
}

static bool any_field_matters(const Draft *draft) {
    LIST_EACH (field, draft->fields)
        if (field->width && field_matters(field))
            return true;
    return false;
}

static Starts list_starts(Draft *draft) {
    Starts starts = {0};
    for (size_t i = 0; i < COUNT_OF(FILLS); i++) {
        draft_fill(draft, FILLS[i]);
        if (i < 3)
            draft_explore(draft, 1);
        LIST_ADD(draft->arena, starts, save(draft, draft_try(draft, 1, -INFINITY)));
        if (!any_field_matters(draft))
            break;
    }
    add_matmul_start(draft, &starts);
    LIST_SORT(draft->arena, starts, compare_starts);
    return starts;
}

// Only the first block is tried until the end, when all must do as well.
static Score check_all_blocks(Draft *draft, Score first_block) {
    if (draft->launch->blocks == 1)
        return first_block;
    Score all = draft_try(draft, MIN(draft->launch->blocks, (uint32_t)USUAL_BLOCKS), -INFINITY);
    if ((all.ends || !first_block.ends) && (all.is_clean || !first_block.is_clean))
        return first_block;
    if (!draft->launch->blocks_assumed)
        return all;
    draft->launch->blocks = 1;
    return draft_try(draft, 1, -INFINITY);
}

static void keep_if_better(const Draft *draft, Score score, Snapshot *best) {
    if (is_better(score, best->score))
        *best = save(draft, score);
}

static void search_values(Draft *draft, Snapshot *best) {
    Starts starts = list_starts(draft);
    LIST_EACH (start, starts) {
        restore(draft, start);
        keep_if_better(draft, check_all_blocks(draft, climb(draft)), best);
        if ((best->score.works && best->score.is_clean) || is_spent(draft, best->score))
            return;
    }
}

// A loop on tensor contents, or a poll for another device, does not end on zeros.
static void leave_loops_on_data(Draft *draft, Snapshot *best) {
    for (int flips = 0; flips < MOST_FLIPS && !best->score.ends; flips++) {
        Arena *scratch = arena_new(draft->arena);
        const Run *run = run_launch(scratch, draft->program, draft->kernel, draft->chip, draft->launch,
                                    &(RunOptions){draft->run_limit, 1});
        const DataBranch *busiest = NULL;
        LIST_EACH (branch, run->data_branches)
            if ((branch->taken == 0 || branch->taken == branch->executions) &&
                (!busiest || branch->executions >= busiest->executions))
                busiest = branch;
        if (busiest)
            LIST_ADD(draft->arena, draft->launch->branches,
                     (BranchChoice){program_address(draft->program, busiest->slot), !busiest->taken});
        arena_free(scratch);
        if (!busiest)
            return;
        Score score = draft_try(draft, 1, -INFINITY);
        if (score.ends)
            keep_if_better(draft, check_all_blocks(draft, score), best);
    }
}

// A task's scalars say which part of the work is its own, and the first task has zeros.
static bool works_on_zeros(Draft *draft) {
    draft_fill(draft, 0);
    draft_explore(draft, 1);
    return draft_try(draft, 1, -INFINITY).works;
}

void draft_search(Draft *draft) {
    Launch *launch = draft->launch;
    if (launch->blocks_assumed)
        launch->blocks = launch->is_call ? 1 : MIN(USUAL_BLOCKS, draft->chip->cores[CORE_CUBE]);
    if (launch->is_call && works_on_zeros(draft))
        return;
    Snapshot best = {.score.points = -INFINITY};
    search_values(draft, &best);
    restore(draft, &best);
    if (!best.score.works && launch->blocks_assumed && launch->blocks > 1 && draft->uses_block_number) {
        launch->blocks = 1;
        draft->spent /= 2;
        search_values(draft, &best);
        restore(draft, &best);
    }
    if (!best.score.ends) {
        leave_loops_on_data(draft, &best);
        restore(draft, &best);
    }
    if (!best.score.ends) {
        draft->run_limit = LONGEST_RUN; // fixed shapes can be large
        draft_explore(draft, 1);
    }
    if (launch->blocks_assumed && !draft->uses_block_number)
        launch->blocks = 1;
}
