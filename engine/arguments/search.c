// Climbs from the best of a few uniform fills, one field at a time. What a field decides, and the comparisons
// that it meets, say which values are worth a try. The budget counts instructions, so every machine agrees.
#include "arguments/candidate.h"
#include "arguments/matmul_tiling.h"
#include "run/run.h"

#include <math.h>
#include <string.h>

enum {
    USUAL_BLOCKS = 8,
    BUDGET_ONCE_WORKING = 3000000,
    BUDGET = 30000000,
    MAX_PASSES = 4,
    LONGEST_RUN = 4000000,
    MAX_FLIPS = 6,
};

static const uint32_t FILLS[] = {64, 8, 1, 256, 16, 2, 0, 1024, 32, 128};

typedef struct {
    LIST(Bytes) areas;
    uint32_t fill, blocks;
    size_t branches;
    Score score;
} Snapshot;

typedef LIST(uint64_t) Values;

static Snapshot save(const LaunchCandidate *candidate, Score score) {
    Snapshot snapshot = {.fill = candidate->fill,
                         .blocks = candidate->launch->blocks,
                         .branches = candidate->launch->branches.count,
                         .score = score};
    LIST_EACH (area, candidate->launch->areas)
        LIST_ADD(
            candidate->arena, snapshot.areas,
            (Bytes){arena_copy(candidate->arena, area->bytes.items, area->bytes.count), area->bytes.count});
    return snapshot;
}

static void restore(LaunchCandidate *candidate, const Snapshot *snapshot) {
    candidate_fill(candidate, snapshot->fill);
    candidate->launch->blocks = snapshot->blocks;
    candidate->launch->branches.count = snapshot->branches;
    for (size_t i = 0; i < snapshot->areas.count; i++)
        if (snapshot->areas.items[i].size)
            memcpy(candidate->launch->areas.items[i].bytes.items, snapshot->areas.items[i].data,
                   snapshot->areas.items[i].size);
}

static bool is_spent(const LaunchCandidate *candidate, Score score) {
    return candidate->spent >= (score.works && score.is_clean ? BUDGET_ONCE_WORKING : BUDGET);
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

static Score improve_field(LaunchCandidate *candidate, const LaunchField *field, Score best) {
    uint64_t kept = field_value(candidate->launch, field);
    Values values = values_to_try(candidate->arena, field, kept);
    LIST_EACH (value, values) {
        if (is_spent(candidate, best))
            break;
        candidate_set(candidate, field, *value);
        Score score = candidate_try(candidate, 1, best.points + 1);
        if (is_better(score, best)) {
            best = score;
            kept = *value;
        }
    }
    candidate_set(candidate, field, kept);
    return best;
}

static Score climb(LaunchCandidate *candidate) {
    candidate_explore(candidate, 1);
    Score best = candidate_try(candidate, 1, -INFINITY);
    for (int pass = 0; pass < MAX_PASSES && !is_spent(candidate, best); pass++) {
        Score before = best;
        for (size_t i = 0; i < candidate->fields.count; i++)
            if (candidate->fields.items[i].width && !candidate->fields.items[i].is_float)
                best = improve_field(candidate, &candidate->fields.items[i], best);
        if (!is_better(best, before))
            break;
        if (candidate_explore(candidate, 1))
            best = candidate_try(candidate, 1, -INFINITY);
    }
    return best;
}

typedef LIST(Snapshot) Starts;

static int compare_starts(const void *a, const void *b) {
    return COMPARE(((const Snapshot *)b)->score.points, ((const Snapshot *)a)->score.points);
}

static void add_matmul_start(LaunchCandidate *candidate, Starts *starts) {
    uint32_t area = candidate_tiling_area(candidate);
    if (area == NONE || !program_has(candidate->program, OP_MMAD))
        return;
    candidate_fill(candidate, 1);
    uint8_t bytes[MATMUL_TILING_BYTES] = {0};
    matmul_tiling_fill(bytes, (MatmulShares){256, 256, 256, 128, 256});
    memcpy(candidate->launch->areas.items[area].bytes.items, bytes, sizeof bytes);
    candidate->keeps_values = true;
    candidate_explore(candidate, 1);
    candidate->keeps_values = false;
    LIST_ADD(candidate->arena, *starts, save(candidate, candidate_try(candidate, 1, -INFINITY)));
}

static bool any_field_matters(const LaunchCandidate *candidate) {
    LIST_EACH (field, candidate->fields)
        if (field->width && field_matters(field))
            return true;
    return false;
}

static Starts list_starts(LaunchCandidate *candidate) {
    Starts starts = {0};
    for (size_t i = 0; i < COUNT_OF(FILLS); i++) {
        candidate_fill(candidate, FILLS[i]);
        if (i < 3)
            candidate_explore(candidate, 1);
        LIST_ADD(candidate->arena, starts, save(candidate, candidate_try(candidate, 1, -INFINITY)));
        if (!any_field_matters(candidate))
            break;
    }
    add_matmul_start(candidate, &starts);
    LIST_SORT(candidate->arena, starts, compare_starts);
    return starts;
}

// Only the first block is tried until the end, when all must do as well.
static Score check_all_blocks(LaunchCandidate *candidate, Score first_block) {
    if (candidate->launch->blocks == 1)
        return first_block;
    Score all = candidate_try(candidate, MIN(candidate->launch->blocks, (uint32_t)USUAL_BLOCKS), -INFINITY);
    if ((all.ends || !first_block.ends) && (all.is_clean || !first_block.is_clean))
        return first_block;
    if (!candidate->launch->blocks_assumed)
        return all;
    candidate->launch->blocks = 1;
    return candidate_try(candidate, 1, -INFINITY);
}

static void keep_if_better(const LaunchCandidate *candidate, Score score, Snapshot *best) {
    if (is_better(score, best->score))
        *best = save(candidate, score);
}

static void search_values(LaunchCandidate *candidate, Snapshot *best) {
    Starts starts = list_starts(candidate);
    LIST_EACH (start, starts) {
        restore(candidate, start);
        keep_if_better(candidate, check_all_blocks(candidate, climb(candidate)), best);
        if ((best->score.works && best->score.is_clean) || is_spent(candidate, best->score))
            return;
    }
}

// A loop on tensor contents, or a poll for another device, does not end on zeros.
static void leave_loops_on_data(LaunchCandidate *candidate, Snapshot *best) {
    for (int flips = 0; flips < MAX_FLIPS && !best->score.ends; flips++) {
        Arena *scratch = arena_new(candidate->arena);
        const Run *run = run_launch(scratch, candidate->program, candidate->kernel, candidate->chip,
                                    candidate->launch, &(RunOptions){candidate->run_limit, 1});
        const DataBranch *busiest = NULL;
        LIST_EACH (branch, run->data_branches)
            if ((branch->taken == 0 || branch->taken == branch->executions) &&
                (!busiest || branch->executions >= busiest->executions))
                busiest = branch;
        if (busiest)
            LIST_ADD(
                candidate->arena, candidate->launch->branches,
                (BranchChoice){program_address(candidate->program, busiest->code_index), !busiest->taken});
        arena_free(scratch);
        if (!busiest)
            return;
        Score score = candidate_try(candidate, 1, -INFINITY);
        if (score.ends)
            keep_if_better(candidate, check_all_blocks(candidate, score), best);
    }
}

// A task's scalars say which part of the work is its own, and the first task has zeros.
static bool works_on_zeros(LaunchCandidate *candidate) {
    candidate_fill(candidate, 0);
    candidate_explore(candidate, 1);
    return candidate_try(candidate, 1, -INFINITY).works;
}

void candidate_search(LaunchCandidate *candidate) {
    Launch *launch = candidate->launch;
    if (launch->blocks_assumed)
        launch->blocks = launch->is_call ? 1 : MIN(USUAL_BLOCKS, candidate->chip->cores[CORE_CUBE]);
    if (launch->is_call && works_on_zeros(candidate))
        return;
    Snapshot best = {.score.points = -INFINITY};
    search_values(candidate, &best);
    restore(candidate, &best);
    if (!best.score.works && launch->blocks_assumed && launch->blocks > 1 && candidate->uses_block_number) {
        launch->blocks = 1;
        candidate->spent /= 2;
        search_values(candidate, &best);
        restore(candidate, &best);
    }
    if (!best.score.ends) {
        leave_loops_on_data(candidate, &best);
        restore(candidate, &best);
    }
    if (!best.score.ends) {
        candidate->run_limit = LONGEST_RUN; // fixed shapes can be large
        candidate_explore(candidate, 1);
    }
    if (launch->blocks_assumed && !candidate->uses_block_number)
        launch->blocks = 1;
}
