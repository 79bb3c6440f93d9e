// Gauss-Newton steps on relative errors. Each group has one vote, large misses weigh less, and each constant
// is pulled toward the value that it had, so one that no launch depends on stays. Nothing here calls libm's
// exp or log, which may round differently in WebAssembly.
#include "analysis/calibration/calibration.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "timing/launch_overhead.h"

#include <math.h>

#define FITTED(name)                                                                                         \
    { #name, offsetof(Constants, name) }
static const struct {
    const char *name;
    size_t offset;
} FITTED_CONSTANTS[] = {FITTED(memory_rate_per_core), FITTED(l2_rate_per_core), FITTED(read_latency),
                        FITTED(crowded_fetch), FITTED(task_start)};

enum {
    COUNT = COUNT_OF(FITTED_CONSTANTS),
    RATES = 2, // which come first
    ROUNDS = 3,
    STEPS = 20,
    FOLDS = 4
};
static const double NOISE = 0.05, FREEDOM = 0.7, PROBE = 0.1, MOST_SHIFT = 2;

// About the logarithm of the factor on each constant.
typedef struct {
    double of[COUNT];
} Shifts;

// A launch's miss, taken to be straight about some shifts.
typedef struct {
    double miss, slopes[COUNT], vote;
} FitRow;

static double *constant_in(Constants *constants, size_t index) {
    return (double *)((char *)constants + FITTED_CONSTANTS[index].offset);
}

static Constants shifted(const TimedLaunch *launch, const Shifts *shifts) {
    Constants constants = *launch->analysis->kernel->options.constants;
    for (size_t i = 0; i < COUNT; i++) {
        double factor = 1 + shifts->of[i] / 16, *value = constant_in(&constants, i);
        for (int doublings = 0; doublings < 4; doublings++)
            factor *= factor;
        if (*value > 0 && factor != 1)
            *value = MIN(MAX(round(*value * factor * 10) / 10, 1), MOST_CONSTANT);
    }
    return constants;
}

static double time_with(Arena *arena, const TimedLaunch *launch, const Shifts *shifts) {
    const KernelModel *model = launch->analysis->kernel;
    Constants constants = shifted(launch, shifts);
    TimingOptions options = model->options;
    options.constants = &constants;
    options.event_budget = 0;
    Arena *scratch = arena_new(arena);
    double cycles = task_duration(scratch, model->run, &options, timing_run(scratch, model->run, &options));
    arena_free(scratch);
    return cycles / options.mhz;
}

// About the logarithm of modelled over measured.
static double miss_with(Arena *arena, const TimedLaunch *launch, const Shifts *shifts) {
    double modelled = sqrt(time_with(arena, launch, shifts)), measured = sqrt(launch->measured);
    return 4 * (modelled - measured) / (modelled + measured);
}

static FitRow row_about(const Calibration *calibration, const TimedLaunch *launch, const Shifts *around) {
    FitRow row = {miss_with(calibration->arena, launch, around)};
    for (size_t i = 0; i < COUNT; i++) {
        Shifts moved = *around;
        moved.of[i] += PROBE;
        row.slopes[i] = (miss_with(calibration->arena, launch, &moved) - row.miss) / PROBE;
    }
    double fellows = 0;
    LIST_EACH (other, calibration->launches)
        fellows += other->group == launch->group;
    row.vote = 1 / fellows;
    return row;
}

// The last column is the right-hand side, and becomes the answer. The rest is positive definite, so no
// pivoting is needed.
static void solve(double system[COUNT][COUNT + 1]) {
    for (size_t pivot = 0; pivot < COUNT; pivot++) {
        for (size_t row = 0; row < COUNT; row++) {
            double factor = row == pivot ? 0 : system[row][pivot] / system[pivot][pivot];
            for (size_t column = 0; column <= COUNT; column++)
                system[row][column] -= factor * system[pivot][column];
        }
    }
    for (size_t row = 0; row < COUNT; row++)
        system[row][COUNT] /= system[row][row];
}

static void add_row(double system[COUNT][COUNT + 1], const FitRow *row, const Shifts *shifts,
                    const Shifts *around) {
    double miss = row->miss;
    for (size_t i = 0; i < COUNT; i++)
        miss += row->slopes[i] * (shifts->of[i] - around->of[i]);
    double weight = row->vote / NOISE / MAX(NOISE, fabs(miss));
    for (size_t i = 0; i < COUNT; i++)
        for (size_t j = 0; j <= COUNT; j++)
            system[i][j] += weight * row->slopes[i] * (j < COUNT ? row->slopes[j] : miss);
}

static Shifts best_shifts(const FitRow *rows, size_t count, const Shifts *around) {
    Shifts shifts = {0};
    for (int step = 0; step < STEPS; step++) {
        double system[COUNT][COUNT + 1] = {0};
        for (size_t i = 0; i < COUNT; i++) {
            system[i][i] = 1 / (FREEDOM * FREEDOM);
            system[i][COUNT] = shifts.of[i] * system[i][i];
        }
        for (const FitRow *row = rows; row < rows + count; row++)
            add_row(system, row, &shifts, around);
        solve(system);
        for (size_t i = 0; i < COUNT; i++)
            shifts.of[i] = MIN(MAX(shifts.of[i] - system[i][COUNT], -MOST_SHIFT), MOST_SHIFT);
    }
    return shifts;
}

static double total_miss(const Calibration *calibration, const Shifts *shifts) {
    double total = 0;
    LIST_EACH (launch, calibration->launches)
        total += fabs(miss_with(calibration->arena, launch, shifts));
    return total;
}

// A bandwidth has no slope until it binds, so lower ones are tried outright.
static Shifts first_guess(const Calibration *calibration) {
    Shifts best = {0};
    double least = total_miss(calibration, &best);
    for (size_t rate = 0; rate < RATES; rate++) {
        for (int halvings = 1; halvings <= 2; halvings++) {
            Shifts lower = {0};
            lower.of[rate] = -0.7 * halvings;
            double miss = total_miss(calibration, &lower);
            best = miss < least ? lower : best;
            least = MIN(miss, least);
        }
    }
    return best;
}

// Sees nothing of the launches in `fold`, which may be FOLDS for none.
static Shifts fit_without(const Calibration *calibration, uint32_t fold) {
    Calibration seen = {arena_new(calibration->arena)};
    LIST_EACH (launch, calibration->launches)
        if (launch->group % FOLDS != fold)
            LIST_ADD(seen.arena, seen.launches, *launch);
    size_t count = seen.launches.count;
    FitRow *rows = NEW_ARRAY(seen.arena, FitRow, count);
    Shifts shifts = first_guess(&seen);
    for (size_t pass = 0; pass < ROUNDS; pass++) {
        Shifts around = shifts;
        for (size_t i = 0; i < count; i++) {
            report_progress(seen.arena, translate(seen.arena, N_("Fitting")),
                            (double)((fold * ROUNDS + pass) * count + i),
                            (double)(count * ROUNDS * (FOLDS + 1)));
            rows[i] = row_about(&seen, &seen.launches.items[i], &around);
        }
        shifts = best_shifts(rows, count, &around);
    }
    arena_free(seen.arena);
    return shifts;
}

FittedConstants calibration_fit(Calibration *calibration) {
    Arena *arena = calibration->arena;
    Shifts without[FOLDS];
    for (uint32_t fold = 0; fold < FOLDS; fold++)
        without[fold] = fit_without(calibration, fold);
    LIST_EACH (launch, calibration->launches) {
        launch->before = time_with(arena, launch, &(Shifts){0});
        launch->held_out = time_with(arena, launch, &without[launch->group % FOLDS]);
    }
    Shifts shifts = fit_without(calibration, FOLDS);
    const TimedLaunch *first = &LIST_AT(calibration->launches, 0);
    Constants before = shifted(first, &(Shifts){0}), after = shifted(first, &shifts);
    FittedConstants fitted = {0};
    for (size_t i = 0; i < COUNT; i++)
        LIST_ADD(
            arena, fitted,
            (FittedConstant){FITTED_CONSTANTS[i].name, *constant_in(&before, i), *constant_in(&after, i)});
    return fitted;
}
