// The largest tile. Memory use mostly grows with a variable, so halving finds the edge. But scratch sizes
// jump with alignment and powers of two, and calls refuse some shapes, so the values around the edge are each
// tried too.
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "tiling/plan.h"

enum { STEPS_PAST_EDGE = 64, STEPS_BEFORE_EDGE = 512 };

typedef struct {
    Arena *arena;
    const Plan *plan;
    const PlanVariable *variable;
    int64_t step;
} Search;

typedef struct {
    Search search;
    int64_t value;
    const Budget *budget;
} Trial;

static void run_trial(void *argument) {
    Trial *trial = argument;
    trial->budget =
        plan_budget(trial->search.arena, trial->search.plan, trial->search.variable, trial->value);
}

// NULL if the plan has no meaning at this value, as when a size comes to 0.
static const Budget *budget_at(Search search, int64_t value) {
    Trial trial = {search, value};
    Failure failure;
    return attempt_input(search.arena, run_trial, &trial, &failure) ? trial.budget : NULL;
}

typedef enum { TOO_LARGE, OBJECTED_TO, WORKS } Fit;

static Fit fit_at(Search search, int64_t steps) {
    if (steps * search.step > search.variable->most)
        return TOO_LARGE;
    search.arena = arena_new(search.arena);
    const Budget *budget = budget_at(search, steps * search.step);
    Fit fit = WORKS;
    if (!budget || budget->overflowing)
        fit = TOO_LARGE;
    else if (budget->refused || budget->faulty)
        fit = OBJECTED_TO;
    arena_free(search.arena);
    return fit;
}

// Rows in UB fill 32-byte blocks, and both sides of a matrix fill the cube's 16 x 16 fractals.
static int64_t natural_step(Search search, const Budget *budget) {
    const Budget *other = budget_at(search, 2 * search.variable->value + 64);
    int64_t step = 1;
    for (size_t i = 0; other && i < search.plan->buffers.count; i++) {
        const PlanBuffer *buffer = &search.plan->buffers.items[i];
        const Shape *before = &budget->scope.tensors.items[i].written->shape,
                    *after = &other->scope.tensors.items[i].written->shape;
        bool is_matrix = buffer->space != SPACE_UB;
        if (shape_last(before) != shape_last(after))
            step = MAX(step, MAX(type_elements_in_block(buffer->type), is_matrix ? FRACTAL_SIDE : 1));
        if (is_matrix && before->rank > 1 &&
            before->sizes[before->rank - 2] != after->sizes[before->rank - 2])
            step = MAX(step, FRACTAL_SIDE);
    }
    return step;
}

// In steps: a count that is not too large where the next one is. 0 if none is found.
static int64_t find_edge(Search search) {
    int64_t low = LIMIT_TILE;
    while (low && fit_at(search, low) == TOO_LARGE)
        low /= 2;
    int64_t present = search.variable->value / search.step;
    if (present > low && fit_at(search, present) != TOO_LARGE)
        low = present;
    for (int64_t high = 2 * low; high - low > 1;) {
        int64_t middle = low + (high - low) / 2;
        *(fit_at(search, middle) == TOO_LARGE ? &high : &low) = middle;
    }
    return low;
}

static int64_t largest_steps(Search search) {
    int64_t edge = find_edge(search);
    for (int64_t steps = edge + STEPS_PAST_EDGE; steps > MAX(edge - STEPS_BEFORE_EDGE, 0); steps--)
        if (fit_at(search, steps) == WORKS)
            return steps;
    return 0;
}

static const char *why_not(Search search, int64_t value) {
    Arena *arena = search.arena;
    const char *name = search.variable->name, *number = grouped(arena, (uint64_t)value);
    if (value > search.variable->most)
        return say(arena, "%s may be %s at most.", name, grouped(arena, (uint64_t)search.variable->most));
    const Budget *budget = budget_at(search, value);
    if (!budget)
        return say(arena, "With %s = %s, a shape has no meaning.", name, number);
    const MemoryBudget *memory = budget->overflowing;
    if (memory)
        return say(arena, "With %s = %s, %s is over by %s bytes.", name, number, space_name(memory->space),
                   grouped(arena, (uint64_t)(memory->used - memory->capacity)));
    const BudgetCall *call = budget->refused ? budget->refused : budget->faulty;
    return call ? say(arena, "With %s = %s, %s does not accept the call.", name, number,
                      call->call.calculator->name)
                : say(arena, "Larger values were not searched.");
}

Solution plan_solve(Arena *arena, const Plan *plan, const Budget *budget, const PlanVariable *variable) {
    Search search = {arena, plan, variable, variable->step};
    if (!budget->scope.variables.items[variable - plan->variables.items].used)
        return (Solution){MAX(search.step, 1), 0, say(arena, "No shape depends on %s.", variable->name)};
    if (!search.step)
        search.step = natural_step(search, budget);
    int64_t value = largest_steps(search) * search.step;
    bool is_barred_by_call = !value && !budget->overflowing && (budget->refused || budget->faulty);
    return (Solution){search.step, value,
                      why_not(search, is_barred_by_call ? variable->value : value + search.step),
                      .is_used = true};
}
