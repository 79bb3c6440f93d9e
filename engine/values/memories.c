#include "values/memories.h"

#include <string.h>

enum { GLOBAL_PAGE_BYTES = 16384 };

static GlobalBuffer *buffer_at(const GlobalBytes *global, uint64_t address) {
    uint64_t index = (address - global->first_address) / BUFFER_SPACING;
    return index < global->buffers.count ? &global->buffers.items[index] : NULL;
}

// How many of these bytes lie in the buffer's one piece.
static size_t bytes_in_piece(const GlobalBuffer *buffer, uint64_t address, size_t size) {
    uint64_t offset = address % BUFFER_SPACING;
    return buffer && offset < buffer->size ? (size_t)MIN(size, buffer->size - offset) : 0;
}

static size_t bytes_in_page(uint64_t address, size_t size) {
    return MIN(size, GLOBAL_PAGE_BYTES - (size_t)(address % GLOBAL_PAGE_BYTES));
}

static void read_or_zeros(Bytes source, uint64_t offset, uint8_t *bytes, size_t size) {
    size_t held = offset < source.size ? (size_t)MIN(size, source.size - offset) : 0;
    if (held)
        memcpy(bytes, source.data + offset, held);
    if (held < size)
        memset(bytes + held, 0, size - held);
}

static Bytes piece_of(const GlobalBuffer *buffer) {
    return buffer->bytes ? (Bytes){buffer->bytes, buffer->size} : buffer->given;
}

void global_read(const GlobalBytes *global, uint64_t address, void *bytes, size_t size) {
    for (size_t done = 0, part; done < size; done += part, address += part) {
        const GlobalBuffer *buffer = buffer_at(global, address);
        uint8_t *to = (uint8_t *)bytes + done;
        if ((part = bytes_in_piece(buffer, address, size - done))) {
            read_or_zeros(piece_of(buffer), address % BUFFER_SPACING, to, part);
            continue;
        }
        uint32_t page = map_get(&global->page_numbers, address / GLOBAL_PAGE_BYTES);
        part = bytes_in_page(address, size - done);
        read_or_zeros(page == NONE ? (Bytes){0} : (Bytes){global->pages.items[page], GLOBAL_PAGE_BYTES},
                      address % GLOBAL_PAGE_BYTES, to, part);
    }
}

static uint8_t *own_piece(GlobalBytes *global, GlobalBuffer *buffer) {
    if (!buffer->bytes) {
        buffer->bytes = NEW_ARRAY(global->arena, uint8_t, buffer->size);
        if (buffer->given.size)
            memcpy(buffer->bytes, buffer->given.data, buffer->given.size);
    }
    return buffer->bytes;
}

static uint8_t *own_page(GlobalBytes *global, uint64_t address) {
    uint32_t page = map_number(global->arena, &global->page_numbers, address / GLOBAL_PAGE_BYTES);
    if (page == global->pages.count)
        LIST_ADD(global->arena, global->pages, NEW_ARRAY(global->arena, uint8_t, GLOBAL_PAGE_BYTES));
    return LIST_AT(global->pages, page);
}

void global_write(GlobalBytes *global, uint64_t address, const void *bytes, size_t size) {
    for (size_t done = 0, part; done < size; done += part, address += part) {
        GlobalBuffer *buffer = buffer_at(global, address);
        uint8_t *to;
        if ((part = bytes_in_piece(buffer, address, size - done))) {
            to = own_piece(global, buffer) + address % BUFFER_SPACING;
        } else {
            part = bytes_in_page(address, size - done);
            to = own_page(global, address) + address % GLOBAL_PAGE_BYTES;
        }
        memcpy(to, (const uint8_t *)bytes + done, part);
        // The upper half of the room lies before the next buffer.
        if (buffer && address % BUFFER_SPACING < BUFFER_SPACING / 2)
            buffer->written_end = MAX(buffer->written_end, address % BUFFER_SPACING + part);
    }
}

const uint8_t *global_contents(Arena *arena, const GlobalBytes *global, size_t buffer, size_t size) {
    Bytes piece = piece_of(&LIST_AT(global->buffers, buffer));
    if (piece.data && size <= piece.size)
        return piece.data;
    uint8_t *copy = NEW_ARRAY(arena, uint8_t, size);
    global_read(global, global->first_address + buffer * BUFFER_SPACING, copy, size);
    return copy;
}

Memories memories_new(Arena *arena, const Chip *chip, GlobalBytes *global) {
    Memories memories = {arena, global};
    for (Space space = SPACE_UB; space < SPACE_COUNT; space++)
        memories.capacities[space] = (uint32_t)chip_capacity(chip, space);
    return memories;
}

static uint8_t *space_bytes(Memories *memories, Space space) {
    if (!memories->spaces[space])
        memories->spaces[space] = NEW_ARRAY(memories->arena, uint8_t, memories->capacities[space]);
    return memories->spaces[space];
}

uint8_t *memories_place(Memories *memories, Space space, uint64_t address, uint64_t size) {
    uint32_t capacity = memories->capacities[space];
    return address < capacity && size <= capacity - address ? space_bytes(memories, space) + address : NULL;
}

bool memories_read(Memories *memories, Space space, uint64_t address, void *bytes, size_t size) {
    if (space == SPACE_GM) {
        global_read(memories->global, address, bytes, size);
        return true;
    }
    Bytes all = {space_bytes(memories, space), memories->capacities[space]};
    read_or_zeros(all, address, bytes, size);
    return !size || bytes_hold(all, address, size);
}

bool memories_write(Memories *memories, Space space, uint64_t address, const void *bytes, size_t size) {
    if (space == SPACE_GM) {
        global_write(memories->global, address, bytes, size);
        return true;
    }
    uint32_t capacity = memories->capacities[space];
    size_t held = address < capacity ? (size_t)MIN(size, capacity - address) : 0;
    if (held)
        memcpy(space_bytes(memories, space) + address, bytes, held);
    return held == size;
}
