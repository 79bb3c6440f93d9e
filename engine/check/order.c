#include "base/inlining.h"
#include "check/signals.h"
#include "trace/cross_core.h"

#include <string.h>

// QUEUE_DEPTH is deeper than any real queue. Cores take turns, so that few signals pile up between them.
enum { QUEUE_DEPTH = 1024, TIME_SLICE_OPS = 256, UNIT_FLAG_LOCK = BUFFER_LOCKS };

// An operation that was issued to a pipe that could not take it yet.
typedef struct {
    uint32_t position;
    uint32_t releases;  // of its lock, before it in program order
    VectorClock issued; // the scalar unit's at that time
} Queued;

typedef struct {
    VectorClock clock;
    LIST(Queued) queue;
    size_t head;
    uint32_t scalar_version; // of the last scalar clock that was joined
} Track;

// A buffer lock, or the unit flag, which an MMAD releases to fixpipe.
typedef struct {
    uint32_t issued, done;
    VectorClock clock;
    Place last;
} Lock;

typedef struct {
    const Trace *trace;
    uint32_t index, next, queued, scalar_version;
    Lock locks[BUFFER_LOCKS + 1];
} Core;

typedef struct {
    Arena *arena;
    const Run *run;
    Block block;
    const Edit *const *edit_by_index;
    StepVisitor visit;
    void *user;
    Core cores[BLOCK_CORES];
    Track tracks[BLOCK_TRACKS];
    Signals signals;
    Map first_handover, read_later; // by position_key
    uint64_t steps;
    bool is_stopped;
} Walk;

static bool is_in_block(const Walk *walk, uint32_t trace) {
    return trace - walk->block.first < walk->block.count;
}

static void index_handovers(Walk *walk, uint32_t trace) {
    const Trace *reader = &walk->run->traces.items[trace];
    for (size_t i = reader->handovers.count; i-- > 0;) {
        const Handover *handover = &reader->handovers.items[i];
        map_put(walk->arena, &walk->first_handover, position_key(trace, handover->position), (uint32_t)i);
        map_put(walk->arena, &walk->read_later, position_key(handover->writer, handover->writer_position), 1);
    }
}

static void follow(Walk *walk, Step *step, const VectorClock *clock, Place source, Reason reason) {
    clock_join(&walk->tracks[step->track].clock, clock);
    step->reason = reason;
    if (step->source_count < BLOCK_CORES)
        step->sources[step->source_count++] = source;
}

static bool take(Walk *walk, Step *step, uint64_t key, Reason reason) {
    const Signal *signal = signal_take(&walk->signals, key);
    if (signal)
        follow(walk, step, &signal->clock, signal->sender, reason);
    return signal != NULL;
}

// What is known once the pipe has finished everything up to and including `step`.
static VectorClock clock_after(const Step *step) {
    VectorClock clock = *step->clock;
    clock.finished[step->track] = step->place.position + 1;
    return clock;
}

static void send(Walk *walk, const Step *step, uint64_t key) {
    VectorClock clock = clock_after(step);
    signal_send(&walk->signals, key, &clock, step->place);
}

static uint64_t flag_key(const Core *core, const Step *step) {
    return signal_key(SIGNAL_FLAG, track_of(core->index, (Pipe)step->instruction->type),
                      track_of(core->index, (Pipe)step->instruction->variant), step_sync(step).number);
}

// What passes through other blocks is for chip_order.c.
static void set_cross_core(Walk *walk, const Core *core, const Step *step) {
    bool crosses_kinds = step_sync(step).mode == CROSS_OTHER_KIND;
    for (uint32_t to = 0; to < walk->block.count; to++)
        if ((walk->cores[to].trace->kind != core->trace->kind) == crosses_kinds)
            send(walk, step, signal_key(SIGNAL_CROSS_CORE, core->index, to, step_sync(step).number));
}

static bool take_from_all(Walk *walk, const Core *core, Step *step, CoreKind senders) {
    uint64_t keys[BLOCK_CORES];
    uint32_t count = 0;
    for (uint32_t from = 0; from < walk->block.count; from++) {
        if (walk->cores[from].trace->kind != senders)
            continue;
        keys[count] = signal_key(SIGNAL_CROSS_CORE, from, core->index, step_sync(step).number);
        if (!signal_peek(&walk->signals, keys[count++]))
            return false;
    }
    for (uint32_t i = 0; i < count; i++)
        take(walk, step, keys[i], REASON_CROSS_CORE);
    return count > 0;
}

static uint64_t group_key(const Core *core, const Step *step, bool sends) {
    uint32_t other = core->trace->kind == CORE_CUBE ? 1 + step_sync(step).partner : 0;
    return signal_key(SIGNAL_IN_GROUP, sends ? core->index : other, sends ? other : core->index,
                      step_sync(step).number);
}

static Lock *lock_of(Core *core, const Instruction *instruction, const Op *op) {
    if (instruction->operation == OP_GET_BUFFER || instruction->operation == OP_RELEASE_BUFFER)
        return &core->locks[sync_decode(instruction, op).number];
    return uses_unit_flag(instruction, op) ? &core->locks[UNIT_FLAG_LOCK] : NULL;
}

static bool releases_lock(const Instruction *instruction) {
    return instruction->operation == OP_RELEASE_BUFFER || instruction->operation == OP_MMAD;
}

static bool pass_lock(Walk *walk, Core *core, Step *step, uint32_t releases) {
    Lock *lock = lock_of(core, step->instruction, step->op);
    bool is_buffer = step->instruction->operation == OP_GET_BUFFER;
    if (!lock || (is_buffer && step->instruction->variant == 1))
        return true;
    if (releases_lock(step->instruction)) {
        VectorClock clock = clock_after(step);
        clock_join(&lock->clock, &clock);
        lock->last = step->place;
        lock->done++;
    } else if (lock->done < releases) {
        return false;
    } else if (releases > 0) {
        follow(walk, step, &lock->clock, lock->last, is_buffer ? REASON_BUFFER_LOCK : REASON_UNIT_FLAG);
    }
    return true;
}

static bool receive_messages(Walk *walk, const Core *core, Step *step) {
    const Trace *trace = core->trace;
    size_t i = map_get(&walk->first_handover, position_key(step->place.trace, step->place.position));
    for (; i < trace->handovers.count && trace->handovers.items[i].position == step->place.position; i++) {
        const Handover *handover = &trace->handovers.items[i];
        if (!is_in_block(walk, handover->writer))
            continue;
        uint64_t key =
            signal_key(SIGNAL_MESSAGE, handover->writer - walk->block.first, 0, handover->writer_position);
        const Signal *message = signal_peek(&walk->signals, key);
        if (!message)
            return false;
        follow(walk, step, &message->clock, message->sender, REASON_POLL);
    }
    return true;
}

// Makes `waiter` wait for all that was issued to `awaited` before `position`.
static void await_track(Walk *walk, unsigned waiter, unsigned awaited, uint32_t position) {
    if (waiter != awaited)
        clock_join(&walk->tracks[waiter].clock, &walk->tracks[awaited].clock);
    walk->tracks[waiter].clock.finished[awaited] = position + 1;
}

static bool pass_barrier(Walk *walk, const Core *core, const Step *step, const Edit *narrowed) {
    if (step->instruction->pipe != PIPE_ALL)
        await_track(walk, step->track, step->track, step->place.position);
    else if (core->queued > 0)
        return false;
    else if (narrowed)
        await_track(walk, track_of(core->index, narrowed->consumer),
                    track_of(core->index, narrowed->producer), step->place.position);
    else
        for (unsigned track = step->track; track < step->track + CORE_TRACKS; track++)
            await_track(walk, step->track, track, step->place.position);
    return true;
}

// False if it must wait.
static bool synchronise(Walk *walk, Core *core, Step *step, uint32_t releases) {
    const Edit *edit = walk->edit_by_index ? walk->edit_by_index[step->op->code_index] : NULL;
    if (edit && edit->kind == EDIT_DROP)
        return true;
    switch (step->instruction->operation) {
    case OP_SET_FLAG: send(walk, step, flag_key(core, step)); return true;
    case OP_WAIT_FLAG: return take(walk, step, flag_key(core, step), REASON_FLAG);
    case OP_BARRIER: return pass_barrier(walk, core, step, edit);
    case OP_SET_CROSS_CORE: set_cross_core(walk, core, step); return true;
    case OP_WAIT_CROSS_CORE:
        return take_from_all(walk, core, step, CORE_CUBE) || take_from_all(walk, core, step, CORE_VECTOR);
    case OP_SET_IN_GROUP: send(walk, step, group_key(core, step, true)); return true;
    case OP_WAIT_IN_GROUP: return take(walk, step, group_key(core, step, false), REASON_CROSS_CORE);
    default:
        return (core->trace->handovers.count == 0 || !walk->run->polls[step->op->code_index] ||
                receive_messages(walk, core, step)) &&
               pass_lock(walk, core, step, releases);
    }
}

static bool try_step(Walk *walk, Core *core, unsigned track, uint32_t position, uint32_t releases) {
    const Op *op = &walk->run->ops.items[core->trace->ops.items[position]];
    VectorClock *clock = &walk->tracks[track].clock;
    Step step = {
        {walk->block.first + core->index, position}, op, run_instruction(walk->run, op), track, clock};
    uint32_t *scalar_finished = &clock->finished[core->index * CORE_TRACKS];
    *scalar_finished = MAX(*scalar_finished, position); // scalar accesses precede what is issued after them
    if (walk->is_stopped || !synchronise(walk, core, &step, releases))
        return false;
    if (track % CORE_TRACKS == 0 && (step.source_count > 0 || step.instruction->operation == OP_BARRIER))
        core->scalar_version++;
    if (walk->read_later.count > 0 &&
        map_get(&walk->read_later, position_key(step.place.trace, position)) != NONE)
        send(walk, &step, signal_key(SIGNAL_MESSAGE, core->index, 0, position));
    walk->steps++;
    walk->is_stopped = !walk->visit(walk->user, &step);
    return true;
}

static void drain_track(Walk *walk, Core *core, unsigned index) {
    Track *track = &walk->tracks[index];
    for (; track->head < track->queue.count; track->head++, core->queued--) {
        const Queued *queued = &track->queue.items[track->head];
        clock_join(&track->clock, &queued->issued);
        if (!try_step(walk, core, index, queued->position, queued->releases))
            break;
    }
    size_t waiting = track->queue.count - track->head;
    if (track->head > waiting) {
        memmove(track->queue.items, track->queue.items + track->head, waiting * sizeof(Queued));
        track->queue.count = waiting;
        track->head = 0;
    }
}

static void drain(Walk *walk, Core *core) {
    for (uint32_t before = 0; core->queued > 0 && core->queued != before;) {
        before = core->queued;
        for (unsigned track = 1; track < CORE_TRACKS; track++)
            drain_track(walk, core, core->index * CORE_TRACKS + track);
    }
}

// False if the scalar unit must wait.
static bool issue(Walk *walk, Core *core) {
    const Op *op = &walk->run->ops.items[core->trace->ops.items[core->next]];
    const Instruction *instruction = run_instruction(walk->run, op);
    unsigned index = track_of(core->index, operation_pipe(instruction));
    Track *track = &walk->tracks[index], *scalar = &walk->tracks[core->index * CORE_TRACKS];
    Lock *lock = lock_of(core, instruction, op);
    uint32_t releases = lock ? lock->issued : 0;
    size_t waiting = track->queue.count - track->head;
    if (waiting == 0 && track != scalar && track->scalar_version != core->scalar_version) {
        clock_join(&track->clock, &scalar->clock);
        track->scalar_version = core->scalar_version;
    }
    if (waiting > 0 || !try_step(walk, core, index, core->next, releases)) {
        if (track == scalar || waiting >= QUEUE_DEPTH)
            return false;
        LIST_ADD(walk->arena, track->queue, (Queued){core->next, releases, scalar->clock});
        core->queued++;
    }
    if (lock && releases_lock(instruction))
        lock->issued++;
    return true;
}

STAYS_A_CALL static void run_time_slice(Walk *walk, Core *core) {
    drain(walk, core);
    size_t end = MIN(core->trace->ops.count, (size_t)core->next + TIME_SLICE_OPS);
    while (core->next < end && !walk->is_stopped) {
        uint64_t steps = walk->steps;
        if (!issue(walk, core))
            return;
        core->next++;
        if (walk->steps != steps)
            drain(walk, core);
    }
}

bool order_walk(Arena *arena, const Run *run, Block block, const Edit *const *edit_by_index,
                StepVisitor visit, void *user) {
    Arena *scratch = arena_new(arena);
    Walk *walk = NEW(scratch, Walk);
    *walk = (Walk){scratch, run, block, edit_by_index, visit, user, .signals.arena = scratch};
    uint64_t total = 0;
    for (uint32_t i = 0; i < block.count; i++) {
        walk->cores[i].trace = &run->traces.items[block.first + i];
        walk->cores[i].index = i;
        total += walk->cores[i].trace->ops.count;
        index_handovers(walk, block.first + i);
    }
    for (uint64_t progress = 0, before = 1; progress != before && !walk->is_stopped;) {
        before = progress;
        progress = 0;
        for (uint32_t i = 0; i < block.count; i++) {
            run_time_slice(walk, &walk->cores[i]);
            progress += walk->cores[i].next;
        }
        progress += walk->steps;
    }
    bool reached_all = walk->steps == total && !walk->is_stopped;
    arena_free(scratch);
    return reached_all;
}
