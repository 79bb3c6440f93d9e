#include "tiling/advice.h"

#include "base/failure.h"

#include <stdlib.h>

enum { MAX_CHANGES = 32 };

// The APIs work in UB, so any buffer there comes before all others.
static uint32_t worth_as_tile(const PlanBuffer *buffer, const PlanTensor *tensor) {
    return (buffer->space == SPACE_UB ? MAX_DIMENSIONS + 1 : 0) + shape_varying_sizes(tensor->written);
}

const char *plan_suggest_call(Arena *arena, const Plan *plan, const Calculator *calculator) {
    const CallScope *scope = &plan_budget(arena, plan, NULL, 0)->scope;
    if (!scope->tensors.count)
        return calculator_usage(arena, calculator);
    PlanTensor *tensors = scope->tensors.items;
    size_t best = 0;
    for (size_t i = 1; i < plan->buffers.count; i++)
        if (worth_as_tile(&plan->buffers.items[i], &tensors[i]) >
            worth_as_tile(&plan->buffers.items[best], &tensors[best]))
            best = i;
    CallScope tile_alone = {scope->variables, {&tensors[best], 1, 1}};
    ScratchCall call = call_from_text(arena, plan->where, calculator->name, &tile_alone);
    return call_words(arena, &call, scope);
}

// A size of a call, and what it must become.
typedef struct {
    const char *formula;
    int64_t present, wanted;
} Goal;

static bool reaches(Arena *arena, Goal goal, Terms variables, size_t index, int64_t value) {
    Figure kept = variables.items[index].value;
    variables.items[index].value = figure_of(value);
    Scanner scanner = scanner_new(arena, "", goal.formula, variables);
    int64_t size = expression_read(&scanner, "").exact;
    variables.items[index].value = kept;
    return goal.wanted > goal.present ? size >= goal.wanted : size <= goal.wanted;
}

// Moves one variable just far enough. The last is tried first, since that is usually the length of a row.
static bool move_variable(Arena *arena, Plan *plan, Terms variables, Goal goal) {
    for (size_t i = plan->variables.count; i-- > 0;) {
        PlanVariable *variable = &plan->variables.items[i];
        int64_t too_near = variable->value, enough = goal.wanted > goal.present ? variable->most : 1;
        if (!reaches(arena, goal, variables, i, enough))
            continue;
        while (llabs(enough - too_near) > 1) {
            int64_t middle = (enough + too_near) / 2;
            *(reaches(arena, goal, variables, i, middle) ? &enough : &too_near) = middle;
        }
        variable->value = enough;
        return true;
    }
    return false;
}

// Another rank, or a size that must shrink to 1, is a fault of the call and not of the tile.
static bool mend_by_variable(Arena *arena, Plan *plan, Terms variables, const ScratchCall *mended) {
    for (const ParameterUse *use = mended->calculator->parameters; use->parameter; use++) {
        const WrittenShape *written = mended->arguments[use->parameter].written;
        Shape wanted = call_argument_sizes(mended, use->parameter);
        if (PARAMETERS[use->parameter].kind > TAKES_COUNT || wanted.rank != written->shape.rank)
            continue;
        for (uint32_t i = 0; i < wanted.rank; i++) {
            Goal goal = {written->formulas[i].text, written->shape.sizes[i], wanted.sizes[i]};
            bool is_of_tile = goal.wanted > goal.present || (goal.wanted < goal.present && goal.wanted > 1);
            if (is_of_tile && move_variable(arena, plan, variables, goal))
                return true;
        }
    }
    return false;
}

typedef struct {
    Arena *arena;
    const Plan *plan;
    PlanCall call;
    bool moves_variables;
    PlanRemedy *remedy;
} Mending;

static PlanRemedy *remedy_from(const Mending *mending, const Plan *changed, const ScratchCall *call) {
    PlanRemedy *remedy = NEW(mending->arena, PlanRemedy);
    remedy->call = call;
    if (changed->calls.items[0].words != mending->call.words)
        remedy->words = changed->calls.items[0].words;
    for (size_t i = 0; i < changed->variables.count; i++)
        if (changed->variables.items[i].value != mending->plan->variables.items[i].value)
            LIST_ADD(mending->arena, remedy->variables, changed->variables.items[i]);
    return remedy;
}

// One fault at a time, in a copy of the plan that has no other call.
static void mend(void *argument) {
    Mending *mending = argument;
    Arena *arena = mending->arena;
    const Plan *plan = mending->plan;
    Plan copy = {plan->where, plan->chip, .buffers = plan->buffers};
    LIST_EACH (variable, plan->variables)
        LIST_ADD(arena, copy.variables, *variable);
    LIST_ADD(arena, copy.calls, mending->call);
    for (int round = 0; round < MAX_CHANGES; round++) {
        const Budget *budget = plan_budget(arena, &copy, NULL, 0);
        const BudgetCall *call = &LIST_AT(budget->calls, 0);
        if (!call->scratch->is_faulty) {
            mending->remedy = call->scratch->is_usable ? remedy_from(mending, &copy, &call->call) : NULL;
            return;
        }
        const ScratchCall *mended = &call->scratch->mended;
        if (!mending->moves_variables || !mend_by_variable(arena, &copy, budget->scope.variables, mended))
            copy.calls.items[0].words = call_words(arena, mended, &budget->scope);
    }
}

// A change fails where it takes the meaning from a buffer's shape, or makes the words too long.
static const PlanRemedy *try_mending(Mending mending) {
    Failure failure;
    return attempt_input(mending.arena, mend, &mending, &failure) ? mending.remedy : NULL;
}

const PlanRemedy *plan_remedy(Arena *arena, const Plan *plan, const PlanCall *call) {
    const PlanRemedy *remedy = try_mending((Mending){arena, plan, *call, .moves_variables = true});
    return remedy ? remedy : try_mending((Mending){arena, plan, *call});
}
