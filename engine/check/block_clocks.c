#include "check/block_clocks.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Run *run;
    Block block;
    const bool *is_kept;
    uint64_t room;
    BlockClocks *clocks;
    uint32_t steps, ordinals[BLOCK_TRACKS];
    uint32_t last_clocks[BLOCK_TRACKS];                // + 1
    uint32_t rounds[BLOCK_CORES][2][CROSS_CORE_FLAGS]; // set, and waited for
} Recorder;

static bool note_barrier(Recorder *recorder, const Step *step) {
    const Run *run = recorder->run;
    bool waits = step->instruction->operation == OP_WAIT_CROSS_CORE && step->source_count > 0;
    if (!waits && step->instruction->operation != OP_SET_CROSS_CORE)
        return false;
    SyncOp set = run_sync(run, waits ? place_op(run, step->sources[0]) : step->op);
    if (!sync_is_for_all_blocks(set))
        return false;
    uint32_t core = step->track / CORE_TRACKS;
    uint64_t round = (uint64_t)recorder->rounds[core][waits][set.number]++ << 8 | set.number << 1 |
                     run->traces.items[step->place.trace].kind;
    LIST_ADD(recorder->arena, recorder->clocks->barriers,
             (BarrierPart){core, step->place.position, round, waits});
    return true;
}

static uint32_t keep_clock(Recorder *recorder, const Step *step) {
    Indexes *words = &recorder->clocks->words;
    VectorClock clock = *step->clock;
    uint32_t *scalar = &clock.finished[step->track - step->track % CORE_TRACKS];
    *scalar = *scalar > step->place.position ? *scalar : 0;
    size_t width = (size_t)recorder->block.count * CORE_TRACKS;
    uint32_t *last = &recorder->last_clocks[step->track];
    if (!*last || memcmp(words->items + *last - 1, clock.finished, width * sizeof(uint32_t)) != 0) {
        *last = (uint32_t)words->count + 1;
        LIST_RESERVE(recorder->arena, *words, words->count + width);
        memcpy(words->items + words->count, clock.finished, width * sizeof(uint32_t));
        words->count += width;
        recorder->room -= MIN(recorder->room, width);
    }
    return *last - 1;
}

static bool record(void *user, const Step *step) {
    Recorder *recorder = user;
    recorder->clocks->marks |= step_order_marks(step);
    recorder->ordinals[step->track] += operation_has(step->instruction->operation, MOVES_DATA);
    recorder->steps++;
    if (!note_barrier(recorder, step) && !recorder->is_kept[step->op->code_index])
        return true;
    Stamp stamp = {step->place.position, recorder->steps, recorder->ordinals[step->track],
                   keep_clock(recorder, step)};
    LIST_ADD(recorder->arena, recorder->clocks->stamps[step->track / CORE_TRACKS], stamp);
    recorder->room -= MIN(recorder->room, sizeof stamp / sizeof(uint32_t));
    return recorder->room > 0;
}

static int compare_positions(const void *a, const void *b) {
    return COMPARE(((const Stamp *)a)->position, ((const Stamp *)b)->position);
}

const BlockClocks *block_clocks(Arena *arena, const Run *run, Block block, const bool *is_kept,
                                uint64_t *room) {
    if (*room == 0)
        return NULL;
    Recorder recorder = {arena, run, block, is_kept, *room, NEW(arena, BlockClocks)};
    order_walk(arena, run, block, NULL, record, &recorder);
    *room = recorder.room;
    for (unsigned core = 0; core < block.count; core++)
        LIST_SORT(arena, recorder.clocks->stamps[core], compare_positions);
    return *room ? recorder.clocks : NULL;
}

const Stamp *block_stamp(const BlockClocks *clocks, uint32_t core, uint32_t position) {
    const Stamp *stamps = clocks->stamps[core].items;
    size_t count = clocks->stamps[core].count, low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (stamps[middle].position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && stamps[low].position == position ? &stamps[low] : NULL;
}
