// Barriers and flags that no data needs, and all-pipe barriers where one flag would do. Each is tried away on
// top of those already found, so all of the advice can be followed together. One may make another needless,
// so those that gain most go first.
#include "findings/needs.h"

typedef struct {
    uint32_t partner; // union-find: sets and waits that ever paired stand or fall together
    Indexes members;  // of the group whose root this is
    bool is_final;    // a barrier of all pipes that no work ever follows: whoever runs next may need it
    bool is_authors, is_tried;
    uint32_t times_on_path;
    double gain; // of dropping it alone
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

typedef LIST(Sync *) SyncList;

enum { MAX_WEIGHED = 6 };

// All-pipe barriers cost the most, so among equals they go first, then flags.
static unsigned round_of(const Instruction *instruction) {
    return instruction->operation != OP_BARRIER ? 1 : instruction->pipe == PIPE_ALL ? 0 : 2;
}

static uint32_t sync_at(Checks *checks, Syncs *syncs, uint32_t code_index) {
    uint32_t index = map_get(&syncs->by_index, code_index);
    if (index != NONE)
        return index;
    index = (uint32_t)syncs->syncs.count;
    map_put(checks->scratch, &syncs->by_index, code_index, index);
    LIST_ADD(checks->scratch, syncs->syncs,
             (Sync){index, .is_final = round_of(&checks->run->program->code[code_index]) == 0});
    LIST_ADD(checks->scratch, syncs->code_indexes, code_index);
    return index;
}

static uint32_t root_of(Syncs *syncs, uint32_t index) {
    Sync *items = syncs->syncs.items;
    while (items[index].partner != index)
        index = items[index].partner = items[items[index].partner].partner;
    return index;
}

static void start_block(Checks *checks, void *state) {
    Syncs *syncs = state;
    for (unsigned core = 0; core < BLOCK_CORES; core++)
        syncs->since_work[core].count = 0;
    needs_start_block(checks, &syncs->needs);
}

static void on_step(Checks *checks, void *state, const Step *step, const Footprint *footprint) {
    Syncs *syncs = state;
    const Instruction *instruction = step->instruction;
    Indexes *since_work = &syncs->since_work[step->track / CORE_TRACKS];
    needs_add_step(checks, &syncs->needs, step, footprint);
    if (footprint->count > 0) {
        syncs->busy_tracks |= 1U << step->track % CORE_TRACKS;
        if (track_pipe(step->track) != PIPE_SCALAR) {
            LIST_EACH (index, *since_work)
                syncs->syncs.items[*index].is_final = false;
            since_work->count = 0;
        }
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

static bool is_open(const Sync *sync) {
    return sync->members.count > 0 && !sync->is_final && !sync->is_tried;
}

static int most_on_path_first(const void *a, const void *b) {
    return COMPARE((*(const Sync *const *)b)->times_on_path, (*(const Sync *const *)a)->times_on_path);
}

static int most_gain_first(const void *a, const void *b) {
    return COMPARE((*(const Sync *const *)b)->gain, (*(const Sync *const *)a)->gain);
}

static SyncList authors_on_path(Checks *checks, Syncs *syncs) {
    SyncList list = {0};
    LIST_EACH (sync, syncs->syncs) {
        sync->is_authors = true;
        LIST_EACH (member, sync->members) {
            sync->is_authors = sync->is_authors && is_authors_sync(checks->authorship, *member);
            sync->times_on_path = MAX(sync->times_on_path, times_on_path(checks, *member));
        }
        if (is_open(sync) && sync->is_authors && sync->times_on_path > 0)
            LIST_ADD(checks->scratch, list, sync);
    }
    LIST_SORT(checks->scratch, list, most_on_path_first);
    return list;
}

// A barrier of one pipe makes no flag needless, so its place in the order does not matter.
static void weigh(Checks *checks, Syncs *syncs, SyncList candidates) {
    unsigned weighed = 0;
    LIST_EACH (candidate, candidates) {
        Indexes members = (*candidate)->members;
        if (round_of(&checks->run->program->code[members.items[0]]) == 2 || weighed == MAX_WEIGHED ||
            try_edit(checks, syncs, members, (Edit){EDIT_DROP}).outcome != TRIAL_SAFE)
            continue;
        Edits edits = {0};
        LIST_EACH (member, members) {
            syncs->edit_by_index[*member] = NULL;
            LIST_ADD(checks->scratch, edits, (Edit){EDIT_DROP, *member});
        }
        (*candidate)->gain = gain_of_edits(checks, edits);
        weighed++;
    }
    LIST_SORT(checks->scratch, candidates, most_gain_first);
}

static void try_sync(Checks *checks, Syncs *syncs, Sync *sync) {
    sync->is_tried = true;
    try_dropping(checks, syncs, sync->members);
    uint32_t first = sync->members.items[0];
    if (sync->is_authors && round_of(&checks->run->program->code[first]) == 0 && !syncs->edit_by_index[first])
        try_narrowing(checks, syncs, sync->members);
}

static void try_in_rounds(Checks *checks, Syncs *syncs, bool of_author, bool is_on_path) {
    for (unsigned round = 0; round < 3; round++)
        LIST_EACH (sync, syncs->syncs)
            if (is_open(sync) && sync->is_authors == of_author && (sync->times_on_path > 0 || !is_on_path) &&
                round_of(&checks->run->program->code[sync->members.items[0]]) == round)
                try_sync(checks, syncs, sync);
}

// The library's are tried last, so that they never make one of the author's necessary.
static SyncGroups try_all(Checks *checks, Syncs *syncs) {
    for (uint32_t i = 0; i < syncs->syncs.count; i++) {
        Sync *root = &syncs->syncs.items[root_of(syncs, i)];
        LIST_ADD(checks->scratch, root->members, syncs->code_indexes.items[i]);
    }
    SyncList candidates = authors_on_path(checks, syncs);
    weigh(checks, syncs, candidates);
    LIST_EACH (candidate, candidates)
        if ((*candidate)->gain >= MIN_ADVICE_GAIN * checks->model->timing->schedule->cycles)
            try_sync(checks, syncs, *candidate);
    try_in_rounds(checks, syncs, true, true);
    try_in_rounds(checks, syncs, true, false);
    try_in_rounds(checks, syncs, false, false);
    SyncGroups groups = {0};
    LIST_EACH (candidate, candidates)
        LIST_ADD(checks->scratch, groups, (SyncGroup){(*candidate)->members, true, true});
    LIST_EACH (sync, syncs->syncs)
        if (sync->members.count > 0 && (!sync->is_authors || sync->times_on_path == 0))
            LIST_ADD(checks->scratch, groups, (SyncGroup){sync->members, false, sync->is_authors});
    return groups;
}

static void finish(Checks *checks, void *state) {
    Syncs *syncs = state;
    if (!checks->saw_all || syncs->syncs.count == 0)
        return;
    syncs->needs.effort =
        (uint64_t)LIMIT_TRIAL_OPERATIONS * (checks->is_thorough ? THOROUGH_TRIAL_FACTOR : 1);
    syncs->edit_by_index = NEW_ARRAY(checks->scratch, const Edit *, checks->run->program->code_words);
    checks->checked->necessity = NEW_ARRAY(checks->arena, const char *, checks->run->program->code_words);
    advise_on_syncs(checks, try_all(checks, syncs), syncs->edit_by_index);
    if (syncs->untried > 0) {
        checks->checked->can_do_more |= !checks->is_thorough;
        note_unchecked(checks,
                       say(checks->arena,
                           "The launch is too large to try every flag and barrier away (not tried: %u).",
                           syncs->untried));
    }
}

const Rule NEEDLESS_SYNC_RULE = {sizeof(Syncs), true, start_block, on_step, on_dependency, .finish = finish};
