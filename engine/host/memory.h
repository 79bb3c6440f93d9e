// The address space of an interpreted library. Nothing outside its few regions can be reached.
#pragma once

#include "base/bytes.h"

// Region N starts at N << REGION_SHIFT. The stubs' and the tensors' have no bytes, but for contents that were
// given.
typedef enum {
    REGION_NULL,
    REGION_IMAGE,
    REGION_STUBS,
    REGION_HEAP,
    REGION_STACK,
    REGION_TENSORS,
    REGION_THREAD, // the thread's control block and thread-local data
    REGION_COUNT
} RegionName;

enum { REGION_SHIFT = 28 };

typedef enum {
    STOP_NONE,
    STOP_UNKNOWN_INSTRUCTION,
    STOP_UNKNOWN_IMPORT,
    STOP_BAD_ADDRESS,
    STOP_TENSOR_CONTENTS,
    STOP_TRAP, // also abort, and an exception
    STOP_DIVISION,
    STOP_LIMIT,
} HostStop;

typedef struct {
    Arena *arena;
    struct {
        uint8_t *bytes;
        uint32_t size;
    } regions[REGION_COUNT];
    HostStop stop;
    uint64_t stop_address; // that a bad access asked for
} HostMemory;

static inline uint64_t region_start(RegionName region) {
    return (uint64_t)region << REGION_SHIFT;
}

// Ends the interpreted call by failing (base/failure.h). `cause` is translated, and has no full stop.
_Noreturn void host_stop(HostMemory *memory, HostStop stop, const char *cause);
_Noreturn void host_stop_at_address(HostMemory *memory, uint64_t address);

// The region grows to at least this size, with zeros. Its bytes may move.
void host_memory_grow(HostMemory *memory, RegionName region, uint32_t size);
HostMemory host_memory_copy(Arena *arena, const HostMemory *memory);

// Stops unless all of them are in one region.
static inline uint8_t *host_bytes(HostMemory *memory, uint64_t address, uint64_t size) {
    uint64_t region = address >> REGION_SHIFT, offset = address - (region << REGION_SHIFT);
    if (region >= REGION_COUNT || offset >= memory->regions[region].size ||
        size > memory->regions[region].size - offset)
        host_stop_at_address(memory, address);
    return memory->regions[region].bytes + offset;
}

// `size` is 1 to 8.
static inline uint64_t host_load(HostMemory *memory, uint64_t address, unsigned size) {
    return load_little_endian(host_bytes(memory, address, size), size);
}

static inline void host_store(HostMemory *memory, uint64_t address, unsigned size, uint64_t value) {
    store_little_endian(host_bytes(memory, address, size), value, size);
}

// A C string. It is valid until its region grows.
const char *host_string(HostMemory *memory, uint64_t address);
