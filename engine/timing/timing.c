// Chooses which blocks keep their events. Totals are exact whichever do.
#include "base/i18n.h"
#include "timing/state.h"

uint32_t timing_deciding_trace(const Run *run, const Timing *timing) {
    if (timing->stuck.count)
        return timing->stuck.items[0].trace;
    uint32_t last = 0;
    for (uint32_t i = 0; i < run->traces.count; i++)
        if (timing->traces[i].end > timing->traces[last].end)
            last = i;
    return last;
}

// `wanted`; then the blocks before it on its cores, which the critical path goes through; then the first of
// the others. Returns how many fit.
static uint32_t choose_blocks(const Run *run, const Timing *totals, uint32_t wanted,
                              const TimingOptions *options, bool *detailed) {
    uint32_t size = run_block_cores(run), blocks = run_started_blocks(run), chosen = 1;
    uint64_t events = expected_events(run, wanted);
    detailed[wanted] = true;
    for (unsigned pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < blocks; i++) {
            uint32_t block = pass ? i : blocks - 1 - i;
            const TraceTimes *times = &totals->traces[block * size];
            if (detailed[block] || times->is_leapt_over ||
                (!pass && times->first_lane != totals->traces[wanted * size].first_lane) ||
                events + expected_events(run, block) > (pass ? options->spare_events : options->event_budget))
                continue;
            events += expected_events(run, block);
            detailed[block] = true;
            chosen++;
        }
    }
    return chosen;
}

static bool keeps_all(const Run *run, uint32_t event_budget) {
    uint64_t events = 0;
    for (uint32_t block = 0; block < run_started_blocks(run); block++)
        events += expected_events(run, block);
    return events <= event_budget || run_started_blocks(run) == 1;
}

static Timing *with_note(Arena *arena, const Run *run, Timing *timing, uint32_t kept) {
    if (!timing->schedule->note)
        timing->schedule->note = say(
            arena, "Events are kept for %u of %u blocks, among them the last to end; the totals cover all.",
            kept, run_started_blocks(run));
    return timing;
}

// NULL if several blocks ran out of events: they are played one after another, so the first had them all.
static Timing *play_back(Arena *arena, const Run *run, const TimingOptions *options, const OpCost *costs,
                         const bool *detailed, uint32_t kept, Playback *playback) {
    Arena *attempt = arena_new(arena);
    Timing *timing = timing_of_blocks(attempt, run, options, costs, detailed, playback);
    if (kept == 1 || timing->schedule->events.count < options->event_budget)
        return timing;
    arena_free(attempt);
    return NULL;
}

// Where one block does much of the work, it probably decides, and one timing is enough. NULL otherwise.
static Timing *time_heaviest_in_detail(Arena *arena, const Run *run, const TimingOptions *options,
                                       const OpCost *costs) {
    uint32_t heaviest = 0;
    for (uint32_t block = 1; block < run_started_blocks(run); block++)
        heaviest = block_instructions(run, block) > block_instructions(run, heaviest) ? block : heaviest;
    if (block_instructions(run, heaviest) < run->instructions / 4 * 3 ||
        expected_events(run, heaviest) < options->spare_events)
        return NULL;
    Arena *attempt = arena_new(arena);
    bool *detailed = NEW_ARRAY(attempt, bool, run_started_blocks(run));
    detailed[heaviest] = true;
    Timing *timing = timing_of_blocks(attempt, run, options, costs, detailed, NULL);
    if (timing->traces[timing_deciding_trace(run, timing)].has_events)
        return with_note(arena, run, timing, 1);
    arena_free(attempt);
    return NULL;
}

// The deciding block must keep its events, but is known only once all have been timed.
static Timing *time_some_in_detail(Arena *arena, const Run *run, const TimingOptions *options,
                                   const OpCost *costs) {
    Timing *timing = time_heaviest_in_detail(arena, run, options, costs);
    if (timing)
        return timing;
    Arena *scratch = arena_new(arena);
    bool *detailed = NEW_ARRAY(scratch, bool, run_started_blocks(run));
    TimingOptions totals_only = *options;
    totals_only.event_budget = 0;
    totals_only.on_issue = (IssueListener){0};
    Playback *playback = options->on_issue.call ? NULL : playback_new(scratch, run);
    const Timing *totals = timing_of_blocks(scratch, run, &totals_only, costs, detailed, playback);
    if (playback && !playback_finish(playback, totals))
        playback = NULL;
    uint32_t deciding = run->traces.items[timing_deciding_trace(run, totals)].block;
    uint32_t kept = choose_blocks(run, totals, deciding, options, detailed);
    timing = playback ? play_back(arena, run, options, costs, detailed, kept, playback) : NULL;
    if (!timing)
        timing = timing_of_blocks(arena, run, options, costs, detailed, NULL);
    arena_free(scratch);
    return with_note(arena, run, timing, kept);
}

static Timing *time_all_alike(Arena *arena, const Run *run, const TimingOptions *options,
                              const OpCost *costs) {
    bool *detailed = NEW_ARRAY(arena, bool, run_started_blocks(run));
    for (uint32_t block = 0; block < run_started_blocks(run); block++)
        detailed[block] = options->event_budget > 0 && !options->zoom;
    return timing_of_blocks(arena, run, options, costs, detailed, NULL);
}

Timing *timing_run(Arena *arena, const Run *run, const TimingOptions *given) {
    Constants constants = constants_at_clock(given->constants, given->mhz);
    TimingOptions options = *given;
    options.constants = &constants;
    options.spare_events =
        given->spare_events ? MIN(given->spare_events, given->event_budget) : given->event_budget;
    Arena *scratch = arena_new(arena);
    const OpCost *costs = costs_of_ops(scratch, run, &options);
    Timing *timing = options.event_budget && !options.zoom && !keeps_all(run, options.spare_events)
                         ? time_some_in_detail(arena, run, &options, costs)
                         : time_all_alike(arena, run, &options, costs);
    if (timing->schedule->gaps.count) {
        const char *leapt =
            say(arena, "Where all cores go on at a steady rate, time is counted and no events are made.");
        timing->schedule->note =
            timing->schedule->note ? format_string(arena, "%s %s", timing->schedule->note, leapt) : leapt;
    }
    arena_free(scratch);
    return timing;
}
