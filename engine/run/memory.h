// Sparse memory whose every byte has a value and a taint. What was never written is 0 and tensor data.
#pragma once

#include "base/map.h"
#include "chip/units.h"
#include "trace/op.h"
#include "trace/path.h"

// The low two bits are the marks. The rest says where the value came from, and is 0 when nobody asks.
typedef uint16_t Taint;

enum { TAINT_MARKS = MARK_ASSUMED | MARK_DATA, TAINT_ORIGIN_SHIFT = 2, TAINT_ORIGINS = 1 << 14 };

// The last core to write a block: its trace, the position of the write, and a bit for each byte it wrote.
typedef struct {
    uint32_t trace, position, bytes;
} BlockWriter;

typedef struct {
    uint8_t bytes[CACHE_LINE_BYTES];
    Taint taints[CACHE_LINE_BYTES];
    uint64_t followed; // a bit for each byte whose delta is kept (run/fold/shadow.h), until it is written
    BlockWriter writers[CACHE_LINE_BYTES / BLOCK_BYTES]; // a soft barrier gives each core one block
} Line;

enum { PAGE_LINES = 64, PAGE_BYTES = PAGE_LINES * CACHE_LINE_BYTES };

typedef struct {
    uint64_t number;
    uint64_t filled; // a bit for each line that holds anything
    Line *lines[PAGE_LINES];
} MemoryPage;

typedef struct {
    Arena *arena;
    Map index;
    LIST(MemoryPage *) pages;
    MemoryPage *recent;
    uint64_t filled_low_pages; // a bit for each of the first 64 pages, which is all of UB
    size_t line_count;
    size_t line_limit; // past it, new lines are not kept and read back as data
} Memory;

Memory memory_new(Arena *arena, size_t line_limit);
// NULL if it holds nothing.
Line *memory_line(Memory *memory, uint64_t address);
void memory_read(Memory *memory, uint64_t address, size_t size, uint8_t *bytes, Taint *taints);
void memory_write(Memory *memory, uint64_t address, size_t size, const uint8_t *bytes, const Taint *taints);
bool memory_holds_any(Memory *memory, uint64_t start, uint64_t end);
// Of the lines that the range meets. The same for the same bytes and taints.
uint64_t memory_digest(Memory *memory, uint64_t start, uint64_t end);
// Makes the bytes tensor data again.
void memory_forget(Memory *memory, uint64_t start, uint64_t end);

// Bits `first` to `last` of 64, both included.
static inline uint64_t bit_range(uint64_t first, uint64_t last) {
    return (UINT64_MAX >> (63 - last)) & (UINT64_MAX << first);
}
