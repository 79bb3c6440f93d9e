// The events of the block and the time that the setup names, whatever the first schedule keeps.
#pragma once

#include "analysis/kernel/kernel.h"

typedef struct ZoomedBlock {
    const Schedule *schedule; // has only the lanes of the block's cores
    uint32_t block;
    double from, to; // of the events that were made
    size_t events;
} ZoomedBlock;

// The zoom that shows what a summary stands for at about this cycle. False for any other event.
bool zoom_into_summary(const Analysis *analysis, const Schedule *schedule, const Event *event, double cycle,
                       Zoom *zoom);
