#include "findings/needs.h"

void needs_start_block(Checks *checks, Needs *needs) {
    *needs = (Needs){needs->blocks};
    LIST_ADD(checks->scratch, needs->blocks, (BlockNeeds){*checks->block});
}

static void need(Checks *checks, Needs *needs, const Step *step, unsigned from_track, uint32_t finished) {
    finished = MIN(finished, step->clock->finished[from_track]);
    if (finished <= needs->asked[step->track][from_track])
        return;
    needs->asked[step->track][from_track] = finished;
    LIST_ADD(checks->scratch, LIST_LAST(needs->blocks).of_track[step->track],
             (Need){step->place.position, from_track, finished});
}

static void need_all(Checks *checks, Needs *needs, const Step *step, const uint32_t *finished_of_track) {
    for (unsigned track = 0; track < checks->block->count * CORE_TRACKS; track++)
        if (track_pipe(track) != PIPE_SCALAR)
            need(checks, needs, step, track, finished_of_track[track]);
}

// These pass values through the compare mask or a special register, which no footprint shows.
static bool uses_hidden_state(const Instruction *instruction) {
    return vector_has(instruction, USES_HIDDEN_STATE) ||
           (vector_form(instruction) == FORM_REDUCE_SUM && instruction->mode == SUM_INTO_REGISTER);
}

// Another core, or the host, may rely on all that came before these.
static bool publishes(const Step *step) {
    Operation operation = step->instruction->operation;
    bool is_scalar_access = operation_has(operation, LOADS | STORES);
    return operation == OP_SET_CROSS_CORE || operation == OP_SET_IN_GROUP || operation == OP_RELEASE_BUFFER ||
           operation == OP_DCCI ||
           (is_scalar_access && access_decode(step->instruction, step->op).space == SPACE_GM);
}

void needs_add_step(Checks *checks, Needs *needs, const Step *step, const Footprint *footprint) {
    bool is_work = footprint->count > 0 || !footprint->is_complete;
    bool is_unknown = !footprint->is_complete || uses_hidden_state(step->instruction) ||
                      (is_work && (step->op->address_marks | step->op->shape_marks) & MARK_DATA);
    if (is_unknown || publishes(step))
        need_all(checks, needs, step, needs->after_work);
    else if (needs->has_unknown && (is_work || step->instruction->pipe == PIPE_ALL))
        need_all(checks, needs, step, needs->after_unknown);
    if (is_work)
        needs->after_work[step->track] = step->place.position + 1;
    if (is_unknown) {
        needs->after_unknown[step->track] = step->place.position + 1;
        needs->has_unknown = true;
    }
}

static bool is_ordered_by_cube(const Checks *checks, const Step *step, const Dependency *dependency) {
    if (step->instruction->operation != OP_MMAD || dependency->from_track != step->track)
        return false;
    DecodedOp decoded;
    op_decode(checks->run, step->op, &decoded);
    return matmul_orders_itself(&decoded.matmul);
}

void needs_add_dependency(Checks *checks, Needs *needs, const Step *step, const Dependency *dependency) {
    if (step_follows(step, dependency->from_track, dependency->from.position) &&
        !is_ordered_by_cube(checks, step, dependency))
        need(checks, needs, step, dependency->from_track, dependency->from.position + 1);
}

typedef struct {
    Needs *needs;
    const BlockNeeds *block;
    size_t next[BLOCK_TRACKS];
    Trial trial;
} TrialWalk;

static bool check_step(void *user, const Step *step) {
    TrialWalk *walk = user;
    if (walk->needs->effort == 0) {
        walk->trial.outcome = TRIAL_NOT_MADE;
        return false;
    }
    walk->needs->effort--;
    const Need *needs = walk->block->of_track[step->track].items;
    size_t *next = &walk->next[step->track], count = walk->block->of_track[step->track].count;
    for (; *next < count && needs[*next].position == step->place.position; ++*next) {
        if (step->clock->finished[needs[*next].from_track] < needs[*next].finished) {
            walk->trial = (Trial){TRIAL_UNSAFE, track_pipe(needs[*next].from_track), track_pipe(step->track),
                                  step->op->code_index};
            return false;
        }
    }
    return true;
}

Trial needs_try(Checks *checks, Needs *needs, const Edit *const *edit_by_index) {
    enum { BLOCK_EFFORT = 100 }; // of setting a walk up
    LIST_EACH (block, needs->blocks) {
        needs->effort -= MIN(needs->effort, BLOCK_EFFORT);
        if (needs->effort == 0)
            return (Trial){TRIAL_NOT_MADE};
        TrialWalk walk = {needs, block, .trial = {TRIAL_UNSAFE, .code_index = NONE}};
        if (!order_walk(checks->scratch, checks->run, block->block, edit_by_index, check_step, &walk))
            return walk.trial;
    }
    return (Trial){TRIAL_SAFE};
}
