// Chooses which blocks keep their events. Totals are exact whichever do.
#include "base/words.h"
#include "timing/state.h"

enum { EVENTS_OF_ANY_TRACE = 64 };

static uint32_t block_count(const Run *run) {
    return (uint32_t)run->traces.count / run_block_cores(run);
}

static uint64_t expected_events(const Run *run, uint32_t block) {
    uint64_t events = 0;
    uint32_t size = run_block_cores(run);
    for (uint32_t i = block * size; i < (block + 1) * size; i++)
        events += run->traces.items[i].ops.count * 3 / 2 + EVENTS_OF_ANY_TRACE;
    return events;
}

uint32_t timing_deciding_trace(const Run *run, const Timing *timing) {
    if (timing->stuck.count)
        return timing->stuck.items[0].trace;
    uint32_t last = 0;
    for (uint32_t i = 0; i < run->traces.count; i++)
        if (timing->traces[i].end > timing->traces[last].end)
            last = i;
    return last;
}

// `wanted`, and the first blocks that fit beside it. Returns how many.
static uint32_t choose_blocks(const Run *run, uint32_t wanted, uint32_t event_budget, bool *detailed) {
    uint64_t events = expected_events(run, wanted);
    uint32_t chosen = 1;
    detailed[wanted] = true;
    for (uint32_t block = 0; block < block_count(run); block++) {
        if (!detailed[block] && events + expected_events(run, block) <= event_budget) {
            events += expected_events(run, block);
            detailed[block] = true;
            chosen++;
        }
    }
    return chosen;
}

static bool keeps_all(const Run *run, uint32_t event_budget) {
    uint64_t events = 0;
    for (uint32_t block = 0; block < block_count(run); block++)
        events += expected_events(run, block);
    return events <= event_budget || block_count(run) == 1;
}

// NULL if the events ran out: blocks are played one after another, so the first would have had them all.
static Timing *play_back(Arena *arena, const Run *run, const TimingOptions *options, const bool *detailed,
                         Playback *playback) {
    Arena *attempt = arena_new(arena);
    Timing *timing = timing_of_blocks(attempt, run, options, detailed, playback);
    if (timing->schedule->events.count < options->event_budget)
        return timing;
    arena_free(attempt);
    return NULL;
}

// The deciding block must keep its events, but is known only once all have been timed.
static Timing *time_some_in_detail(Arena *arena, const Run *run, const TimingOptions *options) {
    Arena *scratch = arena_new(arena);
    bool *detailed = NEW_ARRAY(scratch, bool, block_count(run));
    TimingOptions totals_only = *options;
    totals_only.event_budget = 0;
    totals_only.on_issue = (IssueListener){0};
    Playback *playback = options->on_issue.call ? NULL : playback_new(scratch, run);
    const Timing *totals = timing_of_blocks(scratch, run, &totals_only, detailed, playback);
    if (playback && !playback_finish(playback, totals))
        playback = NULL;
    uint32_t deciding = run->traces.items[timing_deciding_trace(run, totals)].block;
    uint32_t kept = choose_blocks(run, deciding, options->event_budget, detailed);
    Timing *timing = playback ? play_back(arena, run, options, detailed, playback) : NULL;
    if (!timing)
        timing = timing_of_blocks(arena, run, options, detailed, NULL);
    if (!timing->schedule->note)
        timing->schedule->note = say(
            arena, "Events are kept for %u of %u blocks, among them the last to end; the totals cover all.",
            kept, block_count(run));
    arena_free(scratch);
    return timing;
}

Timing *timing_run(Arena *arena, const Run *run, const TimingOptions *options) {
    if (options->event_budget && !keeps_all(run, options->event_budget))
        return time_some_in_detail(arena, run, options);
    bool *detailed = NEW_ARRAY(arena, bool, block_count(run));
    for (uint32_t block = 0; block < block_count(run); block++)
        detailed[block] = options->event_budget > 0;
    return timing_of_blocks(arena, run, options, detailed, NULL);
}
