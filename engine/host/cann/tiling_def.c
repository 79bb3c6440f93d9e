// optiling::TilingDef, the base of a struct made with BEGIN_TILING_DATA_DEF, which knows its fields' names.
#include "base/i18n.h"
#include "host/cann/cann.h"

#include <string.h>

enum { DEF_FIELDS = 0, DEF_DATA = 24, DEF_SIZE = 32, DEF_PARTS = 48, DEF_IS_BORROWED = 80, PART_BYTES = 16 };
enum { INFO_TYPE = 0, INFO_NAME = 8, INFO_COUNT = 16, INFO_KIND = 40, INFO_BYTES = 48 };
enum { MAX_STRUCTS = 4096, MAX_FIELDS = 100000, STEPS_TO_KEEP = 100 };

// A TilingDef, or one that is a field of it at any depth.
typedef struct {
    uint64_t object, offset;
    const char *prefix;
} NestedDef;

typedef LIST(NestedDef) NestedDefs;

static void require_room(HostProcess *process, size_t count, size_t most) {
    host_count_steps(&process->cpu, STEPS_TO_KEEP);
    if (count >= most)
        host_stop(&process->memory, STOP_LIMIT, say(process->arena, "its tiling data has too many fields"));
}

static uint64_t align_field(HostProcess *process) {
    CannState *state = cann_state(process);
    uint64_t object = next_integer(process);
    next_integer(process);
    uint64_t alignment = next_integer(process);
    uint64_t offset = round_up(host_word(process, object, DEF_SIZE), MAX(alignment, (uint64_t)1));
    uint64_t listed =
        host_word(process, object, DEF_FIELDS + HOST_WORD) - host_word(process, object, DEF_FIELDS);
    host_set_word(process, object, DEF_SIZE, offset);
    require_room(process, state->placements.count, MAX_FIELDS);
    LIST_ADD(process->arena, state->placements, (FieldPlacement){object, listed / INFO_BYTES, offset});
    return 0;
}

// Those of the latest object at this address. One that was never placed is UINT64_MAX.
static const uint64_t *field_offsets(HostProcess *process, uint64_t object, size_t count) {
    const CannState *state = cann_state(process);
    uint64_t *offsets = NEW_ARRAY(process->arena, uint64_t, count + 1);
    memset(offsets, 0xff, count * sizeof *offsets);
    host_count_steps(&process->cpu, state->placements.count);
    LIST_EACH (placement, state->placements)
        if (placement->object == object && placement->index < count)
            offsets[placement->index] = placement->offset;
    return offsets;
}

static uint64_t part_at_offset(HostProcess *process, uint64_t object, uint64_t offset) {
    HostElements parts = host_elements(process, object + DEF_PARTS, PART_BYTES);
    for (uint64_t i = 0; i < parts.count; i++)
        if (host_word(process, parts.first + i * PART_BYTES, HOST_WORD) == offset)
            return host_word(process, parts.first + i * PART_BYTES, 0);
    return 0;
}

static void name_own_fields(HostProcess *process, NestedDef def, NestedDefs *pending) {
    Arena *arena = process->arena;
    CannState *state = cann_state(process);
    HostElements infos = host_elements(process, def.object + DEF_FIELDS, INFO_BYTES);
    const uint64_t *offsets = field_offsets(process, def.object, (size_t)infos.count);
    for (uint64_t i = 0; i < infos.count && offsets[i] < AMPLE_TILING_ROOM; i++) {
        uint64_t info = infos.first + i * INFO_BYTES, offset = def.offset + offsets[i];
        const char *name =
            format_string(arena, "%s%s", def.prefix, host_text(process, host_word(process, info, INFO_NAME)));
        char kind =
            *host_text(process, host_word(process, info, INFO_KIND)); // a number, an array or a struct
        uint64_t part = kind == '2' ? part_at_offset(process, def.object, offsets[i]) : 0;
        host_count_steps(&process->cpu, strlen(name));
        require_room(process, part ? pending->count : state->fields.count, part ? MAX_STRUCTS : MAX_FIELDS);
        if (part)
            LIST_ADD(arena, *pending, (NestedDef){part, offset, format_string(arena, "%s.", name)});
        else if (kind != '2')
            LIST_ADD(arena, state->fields,
                     (HostField){name, host_text(process, host_word(process, info, INFO_TYPE)),
                                 (uint32_t)offset,
                                 kind == '1' ? (uint32_t)host_word(process, info, INFO_COUNT) : 0});
    }
}

static int by_offset(const void *a, const void *b) {
    return COMPARE(((const HostField *)a)->offset, ((const HostField *)b)->offset);
}

// Several structs may be put into the tiling buffer, one after another.
static void name_fields(HostProcess *process, uint64_t object, uint64_t place) {
    CannState *state = cann_state(process);
    uint64_t start = place - state->tiling_buffer;
    if (!state->tiling_buffer || start >= AMPLE_TILING_ROOM)
        return;
    while (state->fields.count && LIST_LAST(state->fields).offset >= start)
        state->fields.count--;
    NestedDefs pending = {0};
    LIST_ADD(process->arena, pending, (NestedDef){object, start, ""});
    for (size_t next = 0; next < pending.count; next++)
        name_own_fields(process, pending.items[next], &pending);
    host_count_steps(&process->cpu, state->fields.count);
    LIST_SORT(process->arena, state->fields, by_offset);
}

// Its parts borrow their stretches of the same data.
static void point_at(HostProcess *process, uint64_t object, uint64_t data) {
    NestedDefs pending = {0};
    LIST_ADD(process->arena, pending, (NestedDef){object});
    for (size_t next = 0; next < pending.count; next++) {
        NestedDef def = pending.items[next];
        host_set_word(process, def.object, DEF_DATA, data + def.offset);
        if (next)
            host_store(&process->memory, def.object + DEF_IS_BORROWED, 1, true);
        HostElements parts = host_elements(process, def.object + DEF_PARTS, PART_BYTES);
        for (uint64_t part = parts.first; part < parts.first + parts.count * PART_BYTES; part += PART_BYTES) {
            require_room(process, pending.count, MAX_STRUCTS);
            LIST_ADD(
                process->arena, pending,
                (NestedDef){host_word(process, part, 0), def.offset + host_word(process, part, HOST_WORD)});
        }
    }
}

static uint64_t init_data(HostProcess *process) {
    uint64_t object = next_integer(process);
    point_at(process, object, process_allocate(process, host_word(process, object, DEF_SIZE)));
    return 0;
}

static uint64_t set_data(HostProcess *process) {
    uint64_t object = next_integer(process), data = next_integer(process);
    host_store(&process->memory, object + DEF_IS_BORROWED, 1, true);
    point_at(process, object, data);
    name_fields(process, object, data);
    return 0;
}

// The vendor's only logs that the data does not fit.
static uint64_t save(HostProcess *process) {
    uint64_t object = next_integer(process), place = next_integer(process), room = next_integer(process);
    uint64_t size = host_word(process, object, DEF_SIZE);
    if (size == 0 || size > room || host_load(&process->memory, object + DEF_IS_BORROWED, 1))
        return 0;
    host_count_steps(&process->cpu, size / HOST_WORD);
    memmove(host_bytes(&process->memory, place, size),
            host_bytes(&process->memory, host_word(process, object, DEF_DATA), size), (size_t)size);
    name_fields(process, object, place);
    return 0;
}

static uint64_t get_size(HostProcess *process) {
    return host_word(process, next_integer(process), DEF_SIZE);
}

const Import TILING_DEF_IMPORTS[] = {
    {"_ZN8optiling9TilingDef27CheckAlignAndGenPlaceHolderE*", align_field},
    {"_ZN8optiling9TilingDef8InitDataEv", init_data},
    {"_ZN8optiling9TilingDef10SetDataPtrEPv", set_data},
    {"_ZN8optiling9TilingDef12SaveToBufferEPvm", save},
    {"_ZNK8optiling9TilingDef11GetDataSizeEv", get_size},
    // These register the structs for the kernel's compiler.
    {"_ZN8optiling*TilingDataStructBase*", cann_gives_zero},
    {"_ZN8optiling23CTilingDataClassFactory11GetInstanceEv", cann_gives_zero},
    {"_ZN8optiling23CTilingDataClassFactory18Register*", cann_gives_zero},
    {0}};
