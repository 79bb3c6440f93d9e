#include "timing/playback.h"

#include "trace/cross_core.h"

enum { MAX_ANSWERS = 1 << 22 };

bool blocks_talk(const Run *run) {
    LIST_EACH (op, run->ops)
        if (sync_is_for_all_blocks(run_sync(run, op)))
            return true;
    LIST_EACH (trace, run->traces)
        LIST_EACH (handover, trace->handovers)
            if (run->traces.items[handover->writer].block != trace->block)
                return true;
    return false;
}

int64_t leaps_time(Leaps leaps, int64_t time) {
    size_t count = leaps.count;
    while (count && leaps.items[count - 1].time > time)
        count--;
    return time + (count ? leaps.items[count - 1].all_cycles : 0);
}

Playback *playback_new(Arena *arena, const Run *run) {
    if (blocks_talk(run))
        return NULL;
    Playback *playback = NEW(arena, Playback);
    *playback = (Playback){arena, NEW_ARRAY(arena, TraceRecord, run->traces.count)};
    return playback;
}

void playback_record(Playback *playback, uint32_t trace, MemoryAnswer answer) {
    if (++playback->answer_count <= MAX_ANSWERS)
        LIST_ADD(playback->arena, playback->traces[trace].answers, answer);
}

bool playback_finish(Playback *playback, const Timing *timing) {
    playback->timing = timing;
    return playback->answer_count <= MAX_ANSWERS && timing->stuck.count == 0;
}

MemoryAnswer playback_answer(const Playback *playback, uint32_t trace, Pipe pipe, size_t *next) {
    const TraceRecord *record = &playback->traces[trace];
    while (LIST_AT(record->answers, *next).pipe != pipe)
        ++*next;
    return record->answers.items[(*next)++];
}
