#include "run/launch.h"

#include "base/failure.h"

#include <string.h>

Launch *launch_new(Arena *arena) {
    Launch *launch = NEW(arena, Launch);
    launch->name = "launch";
    launch_add_area(arena, launch, "arguments");
    return launch;
}

uint32_t launch_add_area(Arena *arena, Launch *launch, const char *name) {
    if (launch->areas.count > LIMIT_BUFFERS)
        fail_as(arena, FAILURE_LIMIT, "%s has more than the limit of %d buffers", launch->name,
                LIMIT_BUFFERS);
    LIST_ADD(arena, launch->areas, (LaunchArea){.name = name});
    return (uint32_t)launch->areas.count - 1;
}

void launch_put(Arena *arena, LaunchArea *area, uint32_t offset, Bytes bytes, bool assumed) {
    if (offset > LIMIT_AREA_BYTES || bytes.size > LIMIT_AREA_BYTES - offset)
        fail_as(arena, FAILURE_LIMIT, "the launch gives \"%s\" more than the limit of %d bytes", area->name,
                LIMIT_AREA_BYTES);
    while (area->bytes.count < offset + bytes.size) {
        LIST_ADD(arena, area->bytes, 0);
        LIST_ADD(arena, area->assumed, 0);
    }
    if (bytes.size) {
        memcpy(area->bytes.items + offset, bytes.data, bytes.size);
        memset(area->assumed.items + offset, assumed, bytes.size);
    }
}

void launch_put_pointer(Arena *arena, LaunchArea *area, uint32_t offset, uint32_t target) {
    const uint8_t placeholder[sizeof(uint64_t)] = {0};
    launch_put(arena, area, offset, (Bytes){placeholder, sizeof placeholder}, false);
    LIST_ADD(arena, area->pointers, (LaunchPointer){offset, target});
}
