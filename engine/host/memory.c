#include "host/memory.h"

#include "base/failure.h"
#include "base/i18n.h"

#include <inttypes.h>
#include <string.h>

enum { NULL_PAGE_BYTES = 4096 };

void host_stop(HostMemory *memory, HostStop stop, const char *cause) {
    memory->stop = stop;
    fail(memory->arena, "%s", cause);
}

void host_stop_at_address(HostMemory *memory, uint64_t address) {
    memory->stop_address = address;
    if (address >> REGION_SHIFT == REGION_TENSORS)
        host_stop(memory, STOP_TENSOR_CONTENTS, say(memory->arena, "it reads the contents of a tensor"));
    host_stop(
        memory, STOP_BAD_ADDRESS,
        address < NULL_PAGE_BYTES
            ? say(memory->arena, "it uses a null pointer")
            : say(memory->arena, "it uses the address 0x%" PRIx64 ", where there is no memory", address));
}

void host_memory_grow(HostMemory *memory, RegionName region, uint32_t size) {
    uint32_t old_size = memory->regions[region].size;
    if (size <= old_size)
        return;
    uint8_t *bytes = old_size ? arena_resize(memory->arena, memory->regions[region].bytes, old_size, size)
                              : arena_alloc(memory->arena, size, 1);
    memset(bytes + old_size, 0, size - old_size);
    memory->regions[region].bytes = bytes;
    memory->regions[region].size = size;
}

HostMemory host_memory_copy(Arena *arena, const HostMemory *memory) {
    HostMemory copy = {arena};
    for (RegionName region = 0; region < REGION_COUNT; region++) {
        uint32_t size = copy.regions[region].size = memory->regions[region].size;
        copy.regions[region].bytes = size ? arena_copy(arena, memory->regions[region].bytes, size) : NULL;
    }
    return copy;
}

const char *host_string(HostMemory *memory, uint64_t address) {
    const uint8_t *start = host_bytes(memory, address, 1);
    uint64_t region = address >> REGION_SHIFT, end = region_start(region) + memory->regions[region].size;
    if (!memchr(start, 0, end - address))
        host_stop_at_address(memory, end);
    return (const char *)start;
}
