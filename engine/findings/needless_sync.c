// Barriers and flags that no data needs, and all-pipe barriers where one flag would do. Each is tried away on
// top of those already found, so all of the advice can be followed together.
#include "findings/needs.h"

typedef struct {
    uint32_t partner; // union-find: sets and waits that ever paired stand or fall together
    Indexes members;  // of the group whose root this is
    bool is_final;    // no work follows: whoever runs next may need it
} Sync;

typedef struct {
    Needs needs;
    Map by_index;
    LIST(Sync) syncs;
    Indexes code_indexes;            // of `syncs`
    Indexes since_work[BLOCK_CORES]; // all-pipe barriers
    const Edit **edit_by_index;
    uint32_t busy_tracks; // a bit for each track of a core
    uint32_t untried;
} Syncs;

static uint32_t sync_at(Checks *checks, Syncs *syncs, uint32_t code_index) {
    uint32_t index = map_get(&syncs->by_index, code_index);
    if (index != NONE)
        return index;
    index = (uint32_t)syncs->syncs.count;
    map_put(checks->scratch, &syncs->by_index, code_index, index);
    LIST_ADD(checks->scratch, syncs->syncs, (Sync){index});
    LIST_ADD(checks->scratch, syncs->code_indexes, code_index);
    return index;
}

static uint32_t root_of(Syncs *syncs, uint32_t index) {
    Sync *items = syncs->syncs.items;
    while (items[index].partner != index)
        index = items[index].partner = items[items[index].partner].partner;
    return index;
}

// Barriers after a core's last work are there for whatever runs next.
static void keep_final_barriers(Syncs *syncs) {
    for (unsigned core = 0; core < BLOCK_CORES; core++) {
        LIST_EACH (index, syncs->since_work[core])
            syncs->syncs.items[*index].is_final = true;
        syncs->since_work[core].count = 0;
    }
}

static void start_block(Checks *checks, void *state) {
    Syncs *syncs = state;
    keep_final_barriers(syncs);
    needs_start_block(checks, &syncs->needs);
}

static void on_step(Checks *checks, void *state, const Step *step, const Footprint *footprint) {
    Syncs *syncs = state;
    const Instruction *instruction = step->instruction;
    Indexes *since_work = &syncs->since_work[step->track / CORE_TRACKS];
    needs_add_step(checks, &syncs->needs, step, footprint);
    if (footprint->count > 0) {
        syncs->busy_tracks |= 1U << step->track % CORE_TRACKS;
        if (track_pipe(step->track) != PIPE_SCALAR)
            since_work->count = 0;
    } else if (instruction->operation == OP_BARRIER) {
        uint32_t index = sync_at(checks, syncs, step->op->code_index);
        if (instruction->pipe == PIPE_ALL && (since_work->count == 0 || LIST_LAST(*since_work) != index))
            LIST_ADD(checks->scratch, *since_work, index);
    } else if (instruction->operation == OP_WAIT_FLAG && instruction->type != PIPE_SCALAR &&
               instruction->variant !=
                   PIPE_SCALAR) { // the scalar unit's flags also guard what no footprint shows
        uint32_t wait = root_of(syncs, sync_at(checks, syncs, step->op->code_index));
        uint32_t set =
            root_of(syncs, sync_at(checks, syncs, place_op(checks->run, step->sources[0])->code_index));
        syncs->syncs.items[MAX(set, wait)].partner = MIN(set, wait);
    }
}

static void on_dependency(Checks *checks, void *state, const Step *step, const Dependency *dependency) {
    needs_add_dependency(checks, &((Syncs *)state)->needs, step, dependency);
}

// The edit stays if it is safe.
static Trial try_edit(Checks *checks, Syncs *syncs, Indexes code_indexes, Edit edit) {
    const Edit *kept = arena_copy(checks->scratch, &edit, sizeof edit);
    LIST_EACH (code_index, code_indexes)
        syncs->edit_by_index[*code_index] = kept;
    Trial trial = needs_try(checks, &syncs->needs, syncs->edit_by_index);
    if (trial.outcome != TRIAL_SAFE)
        LIST_EACH (code_index, code_indexes)
            syncs->edit_by_index[*code_index] = NULL;
    return trial;
}

static void try_dropping(Checks *checks, Syncs *syncs, Indexes code_indexes) {
    Trial trial = try_edit(checks, syncs, code_indexes, (Edit){EDIT_DROP});
    const char *sentence = NULL;
    if (trial.outcome == TRIAL_NOT_MADE)
        syncs->untried++;
    else if (trial.outcome == TRIAL_SAFE)
        sentence = say(checks->arena, "No data needs it in this launch.");
    else if (trial.code_index != NONE)
        sentence =
            say(checks->arena, "Without it, %s could start before the work on %s that it may depend on.",
                instruction_text(checks, trial.code_index), pipe_name(trial.producer));
    LIST_EACH (code_index, code_indexes)
        checks->checked->necessity[*code_index] = sentence;
}

// The pair whose need fails first orders the least, so it is tried first.
static void try_narrowing(Checks *checks, Syncs *syncs, Indexes code_indexes) {
    Trial first = try_edit(checks, syncs, code_indexes,
                           (Edit){EDIT_NARROW_BARRIER, .producer = PIPE_SCALAR, .consumer = PIPE_SCALAR});
    if (first.outcome != TRIAL_UNSAFE || first.code_index == NONE || first.consumer == PIPE_SCALAR)
        return;
    Edit edit = {EDIT_NARROW_BARRIER, .producer = first.producer, .consumer = first.consumer};
    Trial trial = try_edit(checks, syncs, code_indexes, edit);
    for (unsigned pair = 0; trial.outcome == TRIAL_UNSAFE && pair < CORE_TRACKS * CORE_TRACKS; pair++) {
        unsigned from = pair / CORE_TRACKS, to = pair % CORE_TRACKS;
        edit.producer = track_pipe(from);
        edit.consumer = track_pipe(to);
        if (from != 0 && to != 0 && from != to && syncs->busy_tracks >> from & syncs->busy_tracks >> to & 1)
            trial = try_edit(checks, syncs, code_indexes, edit);
    }
}

// All-pipe barriers cost the most, so they go first, then flags.
static unsigned round_of(const Instruction *instruction) {
    return instruction->operation != OP_BARRIER ? 1 : instruction->pipe == PIPE_ALL ? 0 : 2;
}

static void try_all(Checks *checks, Syncs *syncs) {
    const Instruction *code = checks->run->program->code;
    for (uint32_t i = 0; i < syncs->syncs.count; i++) {
        Sync *root = &syncs->syncs.items[root_of(syncs, i)];
        LIST_ADD(checks->scratch, root->members, syncs->code_indexes.items[i]);
    }
    for (unsigned round = 0; round < 3; round++)
        LIST_EACH (sync, syncs->syncs)
            if (sync->members.count > 0 && !sync->is_final &&
                round_of(&code[sync->members.items[0]]) == round)
                try_dropping(checks, syncs, sync->members);
    LIST_EACH (sync, syncs->syncs)
        if (sync->members.count > 0 && !sync->is_final && round_of(&code[sync->members.items[0]]) == 0 &&
            !syncs->edit_by_index[sync->members.items[0]])
            try_narrowing(checks, syncs, sync->members);
}

static void finish(Checks *checks, void *state) {
    Syncs *syncs = state;
    if (!checks->saw_all || syncs->syncs.count == 0)
        return;
    keep_final_barriers(syncs);
    syncs->needs.effort =
        (uint64_t)LIMIT_TRIAL_OPERATIONS * (checks->is_thorough ? THOROUGH_TRIAL_FACTOR : 1);
    syncs->edit_by_index = NEW_ARRAY(checks->scratch, const Edit *, checks->run->program->code_words);
    checks->checked->necessity = NEW_ARRAY(checks->arena, const char *, checks->run->program->code_words);
    try_all(checks, syncs);
    advise_on_syncs(checks, syncs->code_indexes, syncs->edit_by_index);
    if (syncs->untried > 0) {
        checks->checked->can_do_more |= !checks->is_thorough;
        note_unchecked(checks,
                       say(checks->arena,
                           "The launch is too large to try every flag and barrier away (not tried: %u).",
                           syncs->untried));
    }
}

const Rule NEEDLESS_SYNC_RULE = {sizeof(Syncs), true, start_block, on_step, on_dependency, finish};
