// What global memory holds before the first instruction: the launch's bytes, and the file's sections.
#include "run/core.h"

#include <string.h>

enum { ARGUMENTS_ADDRESS = 0x60000000, MISSING_BYTES = 4096 };

uint64_t launch_area_address(uint32_t area) {
    const uint64_t first_buffer = 16 * BUFFER_SPACING;
    return area == ARGUMENT_BLOCK ? ARGUMENTS_ADDRESS : first_buffer + (area - 1) * BUFFER_SPACING;
}

// Any other buffer may go on with tensor data.
static bool must_be_whole(const Launch *launch, uint32_t index) {
    return !launch->allows_missing_bytes &&
           (index == ARGUMENT_BLOCK || launch_area_is_tiling(&launch->areas.items[index]));
}

static Taint taint_past_end(Machine *machine, uint32_t area, uint32_t offset) {
    if (machine->missing.count + 1 == TAINT_ORIGINS)
        return MARK_DATA;
    LIST_ADD(machine->scratch, machine->missing, (MissingByte){area, offset});
    return (Taint)(machine->missing.count << TAINT_ORIGIN_SHIFT | MARK_DATA);
}

static void place_area(Machine *machine, uint32_t index) {
    const LaunchArea *area = &machine->launch->areas.items[index];
    const RunHooks *hooks = machine->hooks && machine->hooks->taint ? machine->hooks : NULL;
    size_t given = area->bytes.count;
    size_t size = given + (hooks                                   ? hooks->bytes_past_end
                           : must_be_whole(machine->launch, index) ? MISSING_BYTES
                                                                   : 0);
    Arena *scratch = arena_new(machine->scratch);
    uint8_t *bytes = NEW_ARRAY(scratch, uint8_t, size);
    Taint *taints = NEW_ARRAY(scratch, Taint, size);
    for (uint32_t i = 0; i < size; i++) {
        bytes[i] = i < given ? area->bytes.items[i] : 0;
        taints[i] = i >= given                                            ? MARK_DATA
                    : area->assumed.items[i] && !machine->ignores_assumed ? MARK_ASSUMED
                                                                          : 0;
        if (hooks)
            taints[i] = hooks->taint(hooks->user, index, i, taints[i]);
        else if (i >= given)
            taints[i] = taint_past_end(machine, index, i);
    }
    LIST_EACH (pointer, area->pointers)
        store_little_endian(bytes + pointer->offset, launch_area_address(pointer->area), sizeof(uint64_t));
    memory_write(&machine->global, launch_area_address(index), size, bytes, taints);
    arena_free(scratch);
}

void image_place_launch(Machine *machine) {
    const Launch *launch = machine->launch;
    for (uint32_t index = 0; index < launch->areas.count; index++) {
        place_area(machine, index);
        Tensor tensor = launch->areas.items[index].tensor;
        tensor.address = launch_area_address(index);
        if (index != ARGUMENT_BLOCK)
            LIST_ADD(machine->arena, machine->run->buffers, tensor);
    }
    const uint64_t most_image_bytes = 0x40000000;
    LIST_EACH (section, machine->run->program->file->sections)
        if (section->is_loaded && section->address < most_image_bytes &&
            section->size < most_image_bytes - section->address)
            machine->image_bytes = MAX(machine->image_bytes, section->address + section->size);
}

static void load_line(Machine *machine, uint64_t address) {
    uint8_t bytes[CACHE_LINE_BYTES] = {0};
    const Taint known[CACHE_LINE_BYTES] = {0};
    uint64_t start = address - machine->load_address;
    LIST_EACH (section, machine->run->program->file->sections) {
        uint64_t from = MAX(start, section->address);
        uint64_t to = MIN(start + CACHE_LINE_BYTES, section->address + section->bytes.size);
        if (section->is_loaded && from < to)
            memcpy(bytes + (from - start), section->bytes.data + (from - section->address),
                   (size_t)(to - from));
    }
    memory_write(&machine->global, address, CACHE_LINE_BYTES, bytes, known);
}

// Sections are brought in line by line as they are read, since most of them is code that never is.
void image_touch(Machine *machine, uint64_t start, uint64_t end) {
    start = MAX(start, machine->load_address) / CACHE_LINE_BYTES * CACHE_LINE_BYTES;
    end = MIN(end, machine->load_address + machine->image_bytes);
    for (uint64_t address = start; address < end; address += CACHE_LINE_BYTES)
        if (!memory_line(&machine->global, address))
            load_line(machine, address);
}
