// Adds a schedule with the events of the block and the time that the setup names, whatever the first one
// keeps.
#include "analysis/kernel/kernel.h"
#include "base/i18n.h"
#include "base/limits.h"

#include <math.h>

static double distance_from(const TraceTimes *times, double cycle) {
    return MAX(times->start - cycle, 0) + MAX(cycle - times->end, 0);
}

// On the cores of the block that sets the launch's time.
static uint32_t block_at(const KernelModel *model, double cycle) {
    const TraceTimes *times = model->timing->traces;
    uint32_t nearest = timing_deciding_trace(model->run, model->timing), lane = times[nearest].first_lane;
    for (uint32_t i = 0; i < model->run->traces.count; i++)
        if (times[i].first_lane == lane &&
            distance_from(&times[i], cycle) < distance_from(&times[nearest], cycle))
            nearest = i;
    return model->run->traces.items[nearest].block;
}

static void analyse(Analysis *analysis) {
    Arena *arena = analysis->arena;
    const KernelModel *model = analysis->kernel;
    const cJSON *json = json_get(analysis->setup, "zoom");
    if (!json || !model || !model->timing)
        return;
    double cycle = MAX(json_number_or(arena, "setup.zoom", json, "cycle", 0), 0);
    uint64_t block = json_count_or(arena, "setup.zoom", json, "block", block_at(model, cycle), UINT32_MAX);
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
    Schedule *schedule = timing_run(arena, model->run, &options)->schedule;
    schedule->id = "zoom";
    schedule->basis = model->timing->schedule->basis;
    schedule->title = say(arena, "Block %u from cycle %s", zoom.block,
                          grouped(arena, (uint64_t)MAX(zoom.start, times->start)));
    LIST_ADD(arena, analysis->schedules, schedule);
}

const Stage zoom_stage = {.analyse = analyse};
