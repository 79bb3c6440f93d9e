// What a core asks of global memory. The model answers, or else the record of an earlier timing.
#include "timing/state.h"

static void record(const TimedCore *core, MemoryAnswer answer) {
    if (core->timer->playback)
        playback_record(core->timer->playback, core->index, answer);
}

static MemoryAnswer recorded(TimedCore *core, Pipe pipe) {
    return playback_answer(core->timer->playback, core->index, pipe, &core->next_answers[pipe]);
}

Served request_transfer(TimedCore *core, Pipe pipe, const Queued *entry) {
    Timer *timer = core->timer;
    if (is_playing_back(timer)) {
        MemoryAnswer answer = recorded(core, pipe);
        return (Served){answer.lead, answer.finish};
    }
    const PipeState *state = &core->pipes[pipe];
    uint64_t filled = timer->memory.l2.filled_bytes;
    Served served =
        global_memory_serve(&timer->memory, (uint32_t)(core - timer->cores), queued_place(core, entry),
                            &timer->costs[entry->op], state->request.time, state->last_finish);
    core->filled_bytes += timer->memory.l2.filled_bytes - filled;
    record(core, (MemoryAnswer){served.finish, (uint32_t)served.lead, pipe});
    return served;
}

int64_t request_scalar_line(TimedCore *core, uint64_t address, int64_t time) {
    if (is_playing_back(core->timer))
        return recorded(core, PIPE_SCALAR).lead;
    uint64_t filled = core->timer->memory.l2.filled_bytes;
    int64_t cycles = global_memory_scalar_miss(&core->timer->memory, address, time);
    core->filled_bytes += core->timer->memory.l2.filled_bytes - filled;
    record(core, (MemoryAnswer){.lead = (uint32_t)cycles, .pipe = PIPE_SCALAR});
    return cycles;
}
