#include "kernel/kernel.h"

uint32_t kernel_event_at(const KernelModel *model, Place place) {
    uint32_t found = NONE;
    if (!model->timing || !model->timing->traces[place.trace].has_events)
        return NONE;
    uint64_t address = program_address(model->program, place_op(model->run, place)->code_index);
    const Schedule *schedule = model->timing->schedule;
    for (uint32_t i = 0; i < schedule->events.count; i++) {
        const Event *event = &schedule->events.items[i];
        if (!is_same_place(event_place(event), place) || event->address != address)
            continue;
        found = i;
        if (event->kind != EVENT_STALL)
            break;
    }
    return found;
}
