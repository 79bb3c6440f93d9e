#include "kernel/kernel.h"

uint32_t kernel_event_at(const KernelModel *model, uint32_t trace, uint32_t position) {
    uint32_t found = NONE;
    if (!model->timing || !model->timing->traces[trace].has_events)
        return NONE;
    const Op *op = &model->run->ops.items[model->run->traces.items[trace].ops.items[position]];
    uint64_t address = program_address(model->program, op->code_index);
    const Schedule *schedule = model->timing->schedule;
    for (uint32_t i = 0; i < schedule->events.count; i++) {
        const Event *event = &schedule->events.items[i];
        if (event->owner != trace || event->subject != position || event->address != address)
            continue;
        found = i;
        if (event->kind != EVENT_STALL)
            break;
    }
    return found;
}
