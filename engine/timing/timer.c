// One timing of a launch, from setting its state up to the finished schedule.
#include "base/i18n.h"
#include "timing/leaps.h"

#include <string.h>

enum { EVENTS_OF_ANY_TRACE = 64 };

// Sorting renumbers the events, so those of stuck operations are found again.
static void find_stuck_events(Timing *timing) {
    const Schedule *schedule = timing->schedule;
    LIST_EACH (stuck, timing->stuck) {
        if (stuck->event == NONE)
            continue;
        const Lane *lane = &schedule->lanes.items[timing->traces[stuck->trace].first_lane];
        while (lane->pipe != stuck->pipe)
            lane++;
        for (uint32_t i = lane->first + lane->count; i-- > lane->first;) {
            if (schedule->events.items[i].kind == EVENT_BLOCKED) {
                stuck->event = i;
                break;
            }
        }
    }
}

static void finish_schedule(Timer *timer) {
    Timing *timing = timer->timing;
    Schedule *schedule = timing->schedule;
    if (timer->leaps.count)
        events_add_gaps(timer);
    schedule_finish(timer->arena, schedule);
    find_stuck_events(timing);
    schedule->cycles = 0; // it comes from the cores, so that it is the same whichever events are kept
    for (const TimedCore *core = timer->cores; core < timer->cores + timer->core_count; core++) {
        schedule->cycles = MAX(schedule->cycles, (double)leaps_time(timer->leaps, core->end.time));
        for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
            if (core->lanes[pipe] != NONE)
                schedule->lanes.items[core->lanes[pipe]].busy = core->busy[pipe];
    }
}

static void set_totals(Timer *timer) {
    Timing *timing = timer->timing;
    uint32_t code_words = timer->run->program->code_words;
    if (!is_playing_back(timer)) {
        superblocks_charge(&timer->superblocks);
        for (uint32_t code_index = 0; code_index < code_words; code_index++)
            timing->instruction_cycles[code_index] = (double)timer->steps[code_index].cycles;
        for (uint32_t trace = 0; trace < timer->run->traces.count; trace++)
            timing->traces[trace].overflowed_flags = cross_core_overflows(&timer->cross_core, trace);
        if (timer->leaper)
            leaper_finish(timer);
        if (timer->playback)
            timer->playback->leaps = timer->leaps;
        return;
    }
    const Timing *whole = timer->playback->timing;
    memcpy(timing->instruction_cycles, whole->instruction_cycles, code_words * sizeof(double));
    memcpy(timing->instruction_conflict_cycles, whole->instruction_conflict_cycles,
           code_words * sizeof(double));
    for (uint32_t trace = 0; trace < timer->run->traces.count; trace++) {
        bool has_events = timing->traces[trace].has_events;
        timing->traces[trace] = whole->traces[trace];
        timing->traces[trace].has_events = has_events;
    }
    for (size_t lane = 0; lane < whole->schedule->lanes.count; lane++)
        timing->schedule->lanes.items[lane].busy = whole->schedule->lanes.items[lane].busy;
    timing->work = whole->work;
    timing->unknown_ops = whole->unknown_ops;
}

uint64_t expected_events(const Run *run, uint32_t block) {
    uint64_t events = 0;
    uint32_t size = run_block_cores(run);
    for (uint32_t i = block * size; i < (block + 1) * size; i++)
        events += trace_operations(&run->traces.items[i]) * 3 / 2 + EVENTS_OF_ANY_TRACE;
    return events;
}

// Generously: room that stays unused costs little, but moving the list as it grows does not.
static void reserve_events(const Timer *timer) {
    uint64_t events = 0;
    for (uint32_t block = 0; block < run_started_blocks(timer->run); block++)
        events += timer->detailed_blocks[block] ? expected_events(timer->run, block) : 0;
    LIST_RESERVE(timer->arena, timer->timing->schedule->events,
                 (size_t)MIN(2 * events, (uint64_t)timer->options->event_budget * 9 / 8));
}

static void prepare(Timer *timer) {
    const Run *run = timer->run;
    uint32_t code_words = run->program->code_words, size = run_block_cores(run);
    Timing *timing = timer->timing = NEW(timer->arena, Timing);
    timing->schedule = schedule_new(timer->arena, "modelled", say(timer->arena, "Modelled"), BASIS_MODELLED,
                                    timer->options->mhz);
    timing->traces = NEW_ARRAY(timer->arena, TraceTimes, run->traces.count);
    timing->instruction_cycles = NEW_ARRAY(timer->arena, double, code_words);
    timing->instruction_conflict_cycles = NEW_ARRAY(timer->arena, double, code_words);
    reserve_events(timer);
    timer->steps = steps_of_program(timer->scratch, run, timer->costs, timer->constants);
    timer->instruction_labels = NEW_ARRAY(timer->scratch, uint32_t, code_words);
    timer->issue_width = (uint32_t)timer->constants->issue_width;
    timer->barrier_cycles = (int64_t)timer->constants->pipe_barrier;
    timer->memory = global_memory_new(timer->scratch, run, timer->options);
    timer->cross_core = (CrossCore){.arena = timer->scratch, .run = run};
    LIST_EACH (edit, timer->options->edits) {
        timer->scalar_is_free |= edit->kind == EDIT_FREE_SCALAR;
        if (edit->kind == EDIT_LOCAL_ACCESS)
            timer->steps[edit->code_index].made_local = (uint8_t)(1 + MIN(edit->amount, UINT8_MAX - 1));
    }
    timer->superblocks = (Superblocks){timer->scratch, timer->steps, timer->issue_width};
    timer->uses_superblocks =
        !timer->scalar_is_free && !timer->options->on_issue.call && timer->issue_width <= UINT8_MAX;
    messages_list(timer);
    timer->core_count = run_resident_blocks(run) * size;
    timer->cores = NEW_ARRAY(timer->scratch, TimedCore, timer->core_count);
    for (uint32_t i = 0; i < timer->core_count; i++) {
        timer->cores[i].timer = timer;
        timer->cores[i].kind = i % size < run->cores_per_block[CORE_CUBE] ? CORE_CUBE : CORE_VECTOR;
    }
    events_add_lanes(timer);
    timer->checkpoint = INT64_MAX;
    if (is_playing_back(timer))
        timer->leaps = timer->playback->leaps;
    else if (timer->options->leaps)
        leaper_start(timer);
}

Timing *timing_of_blocks(Arena *arena, const Run *run, const TimingOptions *options, const OpCost *costs,
                         const bool *detailed_blocks, Playback *playback) {
    Timer timer = {arena,
                   arena_new(arena),
                   run,
                   options,
                   options->constants,
                   .costs = costs,
                   .detailed_blocks = detailed_blocks,
                   .playback = playback};
    prepare(&timer);
    if (is_playing_back(&timer))
        blocks_play_back(&timer);
    else
        blocks_run(&timer);
    finish_schedule(&timer);
    set_totals(&timer);
    if (timer.is_cut_short)
        timer.timing->schedule->note = say(arena, "Only the first %s events are kept; the totals cover all.",
                                           grouped(arena, options->event_budget));
    arena_free(timer.scratch);
    return timer.timing;
}
