// Takes the scalar unit round the repeats of its trace.
#include "timing/state.h"

static Lap lap_of(const TimedCore *core, uint32_t trip) {
    Lap lap = {trip, leaps_time(core->timer->leaps, core->scalar.times.now),
               .filled_bytes = core->filled_bytes};
    for (Pipe pipe = PIPE_VECTOR; pipe <= PIPE_FIXP; pipe++)
        lap.busy[pipe] = core->pipes[pipe].busy;
    lap.busy[PIPE_SCALAR] = core->scalar.times.now - core->scalar.paused;
    return lap;
}

static uint32_t trips_left_out(TimedCore *core, const OpenRepeat *open) {
    Playback *playback = core->timer->playback;
    TraceRecord *record = playback ? &playback->traces[core->index] : NULL;
    core->laps++;
    if (!is_playing_back(core->timer)) {
        if (record && open->owed)
            LIST_ADD(playback->arena, record->skips, (Skip){core->laps, open->owed});
        return open->owed;
    }
    bool is_due = record && core->next_skip < record->skips.count &&
                  record->skips.items[core->next_skip].lap == core->laps;
    return is_due ? record->skips.items[core->next_skip++].trips : 0;
}

static void end_trip(TimedCore *core, OpenRepeat *open) {
    ScalarUnit *scalar = &core->scalar;
    const Repeat *repeat = open->repeat;
    uint32_t left_out = trips_left_out(core, open);
    scalar->instructions_beyond -= left_out * repeat->instructions;
    core->listener = left_out ? NULL : core->listener;
    open->trip += 1 + left_out;
    open->owed = 0;
    if (open->trip == repeat->trips) {
        core->repeat_depth--;
        return;
    }
    if (core->timer->leaper)
        open->lap = lap_of(core, open->trip);
    scalar->position = repeat->first;
    scalar->path = core->trace->path.items + repeat->path_first;
    scalar->kept_by_then = repeat->first_instruction;
    core->next_repeat = (uint32_t)(repeat - core->trace->repeats.items) + 1;
}

// Returns where the next one starts.
static uint64_t enter_repeats(TimedCore *core) {
    const Trace *trace = core->trace;
    for (; core->next_repeat < trace->repeats.count; core->next_repeat++) {
        const Repeat *repeat = &trace->repeats.items[core->next_repeat];
        if (repeat->first_instruction != core->scalar.kept_by_then)
            return repeat->first_instruction;
        core->repeats[core->repeat_depth++] = (OpenRepeat){repeat, .lap = lap_of(core, 0)};
    }
    return UINT64_MAX;
}

bool laps_go_on(TimedCore *core) {
    Timer *timer = core->timer;
    ScalarUnit *scalar = &core->scalar;
    if (!scalar->instructions_beyond)
        return false;
    if (core->repeat_depth &&
        core->repeats[core->repeat_depth - 1].repeat->end_instruction == scalar->kept_by_then)
        end_trip(core, &core->repeats[core->repeat_depth - 1]);
    uint64_t until = enter_repeats(core);
    scalar->instance = 0;
    for (const OpenRepeat *open = core->repeats; open < core->repeats + core->repeat_depth; open++) {
        scalar->instance = scalar->instance * open->repeat->trips + open->trip;
        until = MIN(until, open->repeat->end_instruction);
    }
    scalar->instructions_left = MIN(until - scalar->kept_by_then, scalar->instructions_beyond);
    scalar->instructions_beyond -= scalar->instructions_left;
    scalar->kept_by_then += scalar->instructions_left;
    timer->instructions += scalar->instructions_left;
    // By itself it would run to its end, and no leap could be made.
    scalar->is_parked = core->repeat_depth && scalar->times.now >= timer->checkpoint;
    if (scalar->is_parked)
        event_queue_add(timer,
                        (PendingEvent){scalar->times.now, (uint32_t)(core - timer->cores), PIPE_SCALAR});
    return !scalar->is_parked;
}
