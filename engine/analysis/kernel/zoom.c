#include "analysis/kernel/zoom.h"

#include "base/i18n.h"
#include "base/limits.h"

#include <math.h>

static double distance_from(const TraceTimes *times, double cycle) {
    return MAX(times->start - cycle, 0) + MAX(cycle - times->end, 0);
}

// Of those that run on the same core as this trace.
static uint32_t block_at(const KernelModel *model, uint32_t trace, double cycle) {
    const TraceTimes *times = model->timing->traces;
    uint32_t nearest = trace;
    for (uint32_t i = 0; i < model->run->traces.count; i++)
        if (times[i].first_lane == times[trace].first_lane &&
            distance_from(&times[i], cycle) < distance_from(&times[nearest], cycle))
            nearest = i;
    return model->run->traces.items[nearest].block;
}

static const char *core_of(const Timing *timing, uint32_t trace) {
    return timing->schedule->lanes.items[timing->traces[trace].first_lane].group;
}

bool zoom_into_summary(const Analysis *analysis, const Schedule *schedule, const Event *event, double cycle,
                       Zoom *zoom) {
    const KernelModel *model = analysis->kernel;
    if (event->kind != EVENT_SUMMARY || !model || !model->timing ||
        (schedule != model->timing->schedule && !(analysis->zoom && schedule == analysis->zoom->schedule)))
        return false;
    uint32_t trace = event->owner;
    for (uint32_t i = 0; trace == NONE && i < model->run->traces.count; i++)
        if (text_equals(core_of(model->timing, i), schedule->lanes.items[event->lane].group))
            trace = i;
    if (trace == NONE)
        return false;
    cycle = MIN(MAX(cycle, event->start), MAX(event->end - 1, event->start));
    *zoom = (Zoom){block_at(model, trace, cycle), floor(cycle)};
    uint32_t size = run_block_cores(model->run);
    uint64_t instructions = 0;
    for (uint32_t i = 0; i < size; i++)
        instructions += model->run->traces.items[zoom->block * size + i].instructions;
    if (instructions < LIMIT_ZOOM_EVENTS / 2) // so all of it fits
        zoom->start = 0;
    return true;
}

// The lanes of a block's cores are adjacent, and so are their events.
static void keep_cores_of(const Run *run, Timing *timing, uint32_t block) {
    Schedule *schedule = timing->schedule;
    uint32_t size = run_block_cores(run), low = timing->traces[(size_t)block * size].first_lane;
    uint32_t last = block * size + size - 1, high = timing->traces[last].first_lane;
    Lane *lanes = schedule->lanes.items;
    while (high < schedule->lanes.count && text_equals(lanes[high].group, core_of(timing, last)))
        high++;
    uint32_t before = 0, count = 0;
    for (uint32_t i = 0; i < high; i++) {
        if (i < low) {
            before += lanes[i].count;
            continue;
        }
        lanes[i - low] = lanes[i];
        lanes[i - low].first = count;
        count += lanes[i].count;
    }
    for (uint32_t i = 0; i < count; i++) {
        Event event = schedule->events.items[before + i];
        event.lane = (uint16_t)(event.lane - low);
        event.cause = event.cause >= before && event.cause < before + count ? event.cause - before : NONE;
        schedule->events.items[i] = event;
    }
    schedule->lanes.count = high - low;
    schedule->events.count = count;
}

static ZoomedBlock measure(const Schedule *schedule, uint32_t block) {
    ZoomedBlock zoomed = {schedule, block};
    LIST_EACH (event, schedule->events) {
        if (event->kind == EVENT_SUMMARY)
            continue;
        zoomed.from = zoomed.events++ ? MIN(zoomed.from, event->start) : event->start;
        zoomed.to = MAX(zoomed.to, event->end);
    }
    return zoomed;
}

static void analyse(Analysis *analysis) {
    Arena *arena = analysis->arena;
    const KernelModel *model = analysis->kernel;
    const cJSON *json = json_get(analysis->setup, "zoom");
    if (!json || !model || !model->timing)
        return;
    double cycle = MAX(json_number_or(arena, "setup.zoom", json, "cycle", 0), 0);
    uint32_t usual = block_at(model, timing_deciding_trace(model->run, model->timing), cycle);
    uint64_t block = json_count_or(arena, "setup.zoom", json, "block", usual, UINT32_MAX);
    // No failure: it may have been there until the launch was edited.
    if (block >= run_started_blocks(model->run)) {
        LIST_ADD(arena, analysis->notes,
                 say(arena, "There is no block %s to zoom into.", grouped(arena, block)));
        return;
    }
    const TraceTimes *times = &model->timing->traces[block * run_block_cores(model->run)];
    Zoom zoom = {(uint32_t)block, cycle > times->start && cycle < times->end ? floor(cycle) : 0};
    TimingOptions options = model->options;
    options.zoom = &zoom;
    options.event_budget = LIMIT_ZOOM_EVENTS;
    Timing *timing = timing_run(arena, model->run, &options);
    // Its times differ a little from the first schedule's, so the block may have ended by then.
    if (zoom.start > 0 && !measure(timing->schedule, zoom.block).events) {
        double length = times->end - times->start, end = timing->traces[times - model->timing->traces].end;
        zoom.start = floor(MAX(MIN(end, zoom.start) - length / 100, 0));
        timing = timing_run(arena, model->run, &options);
    }
    keep_cores_of(model->run, timing, zoom.block);
    Schedule *schedule = timing->schedule;
    ZoomedBlock zoomed = measure(schedule, zoom.block);
    const char *from = grouped(arena, (uint64_t)zoomed.from);
    schedule->id = "zoom";
    schedule->basis = model->timing->schedule->basis;
    schedule->title = say(arena, "Block %u from cycle %s", zoom.block, from);
    schedule->note =
        say(arena, "Block %u has events from cycle %s to %s. Bars stand for the other work of its cores.",
            zoom.block, from, grouped(arena, (uint64_t)zoomed.to));
    LIST_ADD(arena, analysis->schedules, schedule);
    analysis->zoom = arena_copy(arena, &zoomed, sizeof zoomed);
}

static void report(const Analysis *analysis, Json json) {
    const ZoomedBlock *zoomed = analysis->zoom;
    if (!zoomed)
        return;
    Json zoom = json_add_object(json, "zoom");
    json_add_integer(zoom, "block", zoomed->block);
    json_add_rounded(zoom, "from", zoomed->from, 0);
    json_add_rounded(zoom, "to", zoomed->to, 0);
    json_add_integer(zoom, "events", (int64_t)zoomed->events);
}

const Stage zoom_stage = {.analyse = analyse, .report = report};
