// The bytes of a run with values: global memory, which its cores share, and each core's own memories.
// Whatever was neither given nor written is 0.
#pragma once

#include "base/map.h"
#include "chip/chip.h"
#include "trace/trace.h"

typedef struct {
    Bytes given;          // borrowed, and never changed, so that the run can be repeated
    size_t size;          // that is kept in one piece; what lies past it is in pages
    uint8_t *bytes;       // that piece, from its first write on
    uint64_t written_end; // one past the last byte written; 0 if none was
} GlobalBuffer;

// Buffer i starts at first_address + i * BUFFER_SPACING.
typedef struct {
    Arena *arena;
    uint64_t first_address;
    LIST(GlobalBuffer) buffers;
    Map page_numbers;
    LIST(uint8_t *) pages;
} GlobalBytes;

void global_read(const GlobalBytes *global, uint64_t address, void *bytes, size_t size);
void global_write(GlobalBytes *global, uint64_t address, const void *bytes, size_t size);
// The first bytes of a buffer: themselves where they lie in one piece, else a copy.
const uint8_t *global_contents(Arena *arena, const GlobalBytes *global, size_t buffer, size_t size);

enum { COMPARE_MASK_BYTES = 16 };

typedef struct {
    Arena *arena;
    GlobalBytes *global;
    uint8_t *spaces[SPACE_COUNT]; // NULL until it is used
    uint32_t capacities[SPACE_COUNT];
    uint8_t compare_mask[COMPARE_MASK_BYTES];
} Memories;

Memories memories_new(Arena *arena, const Chip *chip, GlobalBytes *global);
// Bytes on the chip, in place. NULL unless all lie inside that memory.
uint8_t *memories_place(Memories *memories, Space space, uint64_t address, uint64_t size);
// False if some lie past the end of their memory. Those read as 0, and are not written.
bool memories_read(Memories *memories, Space space, uint64_t address, void *bytes, size_t size);
bool memories_write(Memories *memories, Space space, uint64_t address, const void *bytes, size_t size);
