#include "run/memory.h"

#include <string.h>

enum { LOW_PAGES = 64, PAGE_COST_IN_LINES = 3 };

Memory memory_new(Arena *arena, size_t line_limit) {
    return (Memory){.arena = arena, .line_limit = line_limit};
}

static MemoryPage *find_page(Memory *memory, uint64_t number) {
    if (memory->recent && memory->recent->number == number)
        return memory->recent;
    uint32_t index = map_get(&memory->index, number);
    return index == NONE ? NULL : (memory->recent = memory->pages.items[index]);
}

static unsigned line_in_page(uint64_t address) {
    return address / CACHE_LINE_BYTES % PAGE_LINES;
}

Line *memory_line(Memory *memory, uint64_t address) {
    const MemoryPage *page = find_page(memory, address / PAGE_BYTES);
    return page && (page->filled >> line_in_page(address) & 1) ? page->lines[line_in_page(address)] : NULL;
}

static void blank(uint8_t *bytes, Taint *taints, size_t size) {
    memset(bytes, 0, size);
    for (size_t i = 0; i < size; i++)
        taints[i] = MARK_DATA;
}

static Line *fill_line(Memory *memory, uint64_t address) {
    MemoryPage *page = find_page(memory, address / PAGE_BYTES);
    unsigned index = line_in_page(address);
    if (page && (page->filled >> index & 1))
        return page->lines[index];
    if (!page || !page->lines[index]) {
        if (memory->line_count >= memory->line_limit)
            return NULL;
        if (!page) {
            page = NEW(memory->arena, MemoryPage);
            page->number = address / PAGE_BYTES;
            map_put(memory->arena, &memory->index, page->number, (uint32_t)memory->pages.count);
            LIST_ADD(memory->arena, memory->pages, page);
            memory->line_count += PAGE_COST_IN_LINES;
        }
        page->lines[index] = NEW(memory->arena, Line);
        memory->line_count++;
    }
    Line *line = page->lines[index];
    blank(line->bytes, line->taints, CACHE_LINE_BYTES);
    line->followed = 0;
    memset(line->writers, 0, sizeof line->writers);
    page->filled |= (uint64_t)1 << index;
    if (page->number < LOW_PAGES)
        memory->filled_low_pages |= (uint64_t)1 << page->number;
    return line;
}

void memory_read(Memory *memory, uint64_t address, size_t size, uint8_t *bytes, Taint *taints) {
    for (size_t done = 0, part; done < size; done += part) {
        size_t offset = (address + done) % CACHE_LINE_BYTES;
        part = MIN(size - done, CACHE_LINE_BYTES - offset);
        const Line *line = memory_line(memory, address + done);
        if (line) {
            memcpy(bytes + done, line->bytes + offset, part);
            memcpy(taints + done, line->taints + offset, part * sizeof(Taint));
        } else {
            blank(bytes + done, taints + done, part);
        }
    }
}

static bool is_blank(const uint8_t *bytes, const Taint *taints, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (bytes[i] || taints[i] != MARK_DATA)
            return false;
    return true;
}

void memory_write(Memory *memory, uint64_t address, size_t size, const uint8_t *bytes, const Taint *taints) {
    for (size_t done = 0, part; done < size; done += part) {
        size_t offset = (address + done) % CACHE_LINE_BYTES;
        part = MIN(size - done, CACHE_LINE_BYTES - offset);
        Line *line = is_blank(bytes + done, taints + done, part) ? memory_line(memory, address + done)
                                                                 : fill_line(memory, address + done);
        if (line) {
            line->followed &= ~bit_range(offset, offset + part - 1);
            memcpy(line->bytes + offset, bytes + done, part);
            memcpy(line->taints + offset, taints + done, part * sizeof(Taint));
        }
    }
}

// Visits the pages in a range by whichever is fewer: the range's page numbers, or all pages.
typedef struct {
    Memory *memory;
    uint64_t first, last, step;
} PageWalk;

static MemoryPage *next_page(PageWalk *walk) {
    Memory *memory = walk->memory;
    bool by_number = walk->last - walk->first < memory->pages.count;
    while (walk->step < (by_number ? walk->last - walk->first + 1 : memory->pages.count)) {
        MemoryPage *page =
            by_number ? find_page(memory, walk->first + walk->step) : memory->pages.items[walk->step];
        walk->step++;
        if (page && page->filled && page->number >= walk->first && page->number <= walk->last)
            return page;
    }
    return NULL;
}

static uint64_t filled_lines_in(const MemoryPage *page, uint64_t start, uint64_t end) {
    uint64_t base = page->number * PAGE_BYTES;
    return page->filled &
           bit_range(line_in_page(MAX(start, base)), line_in_page(MIN(end - 1, base + PAGE_BYTES - 1)));
}

bool memory_holds_any(Memory *memory, uint64_t start, uint64_t end) {
    PageWalk walk = {memory, start / PAGE_BYTES, (end - 1) / PAGE_BYTES};
    for (const MemoryPage *page; start < end && (page = next_page(&walk));)
        if (filled_lines_in(page, start, end))
            return true;
    return false;
}

uint64_t memory_digest(Memory *memory, uint64_t start, uint64_t end) {
    PageWalk walk = {memory, start / PAGE_BYTES, (end - 1) / PAGE_BYTES};
    uint64_t digest = 0;
    for (const MemoryPage *page; start < end && (page = next_page(&walk));) {
        for (uint64_t lines = filled_lines_in(page, start, end); lines; lines &= lines - 1) {
            unsigned index = (unsigned)__builtin_ctzll(lines);
            digest += hash_mix(hash_bytes(page->lines[index], offsetof(Line, followed)),
                               page->number * PAGE_LINES + index);
        }
    }
    return digest;
}

void memory_forget(Memory *memory, uint64_t start, uint64_t end) {
    PageWalk walk = {memory, start / PAGE_BYTES, (end - 1) / PAGE_BYTES};
    for (MemoryPage *page; start < end && (page = next_page(&walk));) {
        for (uint64_t lines = filled_lines_in(page, start, end); lines; lines &= lines - 1) {
            unsigned index = (unsigned)__builtin_ctzll(lines);
            Line *line = page->lines[index];
            uint64_t base = page->number * PAGE_BYTES + (uint64_t)index * CACHE_LINE_BYTES;
            size_t from = (size_t)(MAX(start, base) - base), to = (size_t)MIN(end - base, CACHE_LINE_BYTES);
            line->followed &= ~bit_range(from, to - 1);
            blank(line->bytes + from, line->taints + from, to - from);
            if (to - from == CACHE_LINE_BYTES || is_blank(line->bytes, line->taints, CACHE_LINE_BYTES))
                page->filled &= ~((uint64_t)1 << index);
        }
        if (!page->filled && page->number < LOW_PAGES)
            memory->filled_low_pages &= ~((uint64_t)1 << page->number);
    }
}
