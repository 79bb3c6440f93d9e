// Chooses which blocks keep their events. Totals are exact whichever do.
#include "base/words.h"
#include "timing/state.h"

enum { EVENTS_OF_ANY_TRACE = 64 };

static uint64_t expected_events(const Run *run, uint32_t block) {
    uint64_t events = 0;
    uint32_t size = run_block_cores(run);
    for (uint32_t i = block * size; i < (block + 1) * size; i++)
        events += run->traces.items[i].ops.count * 3 / 2 + EVENTS_OF_ANY_TRACE;
    return events;
}

// The block that hangs, or else the one that ends last.
static uint32_t deciding_block(Arena *arena, const Run *run, const TimingOptions *options,
                               const bool *no_blocks) {
    Arena *scratch = arena_new(arena);
    TimingOptions totals_only = *options;
    totals_only.event_budget = 0;
    totals_only.on_issue = (IssueListener){0};
    const Timing *timing = timing_of_blocks(scratch, run, &totals_only, no_blocks);
    uint32_t last = 0;
    for (uint32_t i = 0; i < run->traces.count; i++)
        if (timing->traces[i].end > timing->traces[last].end)
            last = i;
    if (timing->stuck.count)
        last = timing->stuck.items[0].trace;
    arena_free(scratch);
    return run->traces.items[last].block;
}

Timing *timing_run(Arena *arena, const Run *run, const TimingOptions *options) {
    uint32_t blocks = (uint32_t)run->traces.count / run_block_cores(run), kept = 0;
    bool *detailed = NEW_ARRAY(arena, bool, blocks);
    uint64_t events = 0;
    for (uint32_t block = 0; block < blocks; block++)
        events += expected_events(run, block);
    if (options->event_budget == 0)
        return timing_of_blocks(arena, run, options, detailed);
    uint32_t first =
        events > options->event_budget && blocks > 1 ? deciding_block(arena, run, options, detailed) : 0;
    detailed[first] = true;
    events = expected_events(run, first);
    for (uint32_t block = 0; block < blocks; block++) {
        if (!detailed[block] && events + expected_events(run, block) <= options->event_budget) {
            events += expected_events(run, block);
            detailed[block] = true;
        }
        kept += detailed[block];
    }
    Timing *timing = timing_of_blocks(arena, run, options, detailed);
    if (kept < blocks && !timing->schedule->note)
        timing->schedule->note = say(
            arena, "Events are kept for %u of %u blocks, among them the last to end; the totals cover all.",
            kept, blocks);
    return timing;
}
