#include "explain/buffer_map.h"

#include "explain/operands.h"

// Writers are remembered in cells, of which a memory has this many. So the bytes of a small write are taken
// to be held until their whole cell was last read.
enum { CELLS = 6144 };

typedef struct {
    double start;
    uint32_t event;
} Timed;

typedef LIST(Timed) Timeds;

typedef struct {
    Arena *arena, *scratch;
    const Run *run;
    BufferMap map;
    uint32_t *holders[SPACE_COUNT]; // by cell: one more than the index of a PATCH_HELD
} Mapper;

static int compare_starts(const void *a, const void *b) {
    return COMPARE(((const Timed *)a)->start, ((const Timed *)b)->start);
}

static Timeds events_in_order(Arena *scratch, const Schedule *schedule, uint32_t trace, double from) {
    Timeds events = {0};
    for (uint32_t i = 0; i < schedule->events.count; i++) {
        const Event *event = &schedule->events.items[i];
        if (event->owner == trace && event->subject != NONE && event->kind == EVENT_WORK &&
            event->end >= from)
            LIST_ADD(scratch, events, (Timed){event->start, i});
    }
    LIST_SORT(scratch, events, compare_starts);
    return events;
}

static void follow_contents(Mapper *mapper, Patch patch) {
    uint64_t cell_bytes = MAX(divide_up(chip_capacity(mapper->run->chip, patch.space), CELLS), 1);
    cell_bytes = round_up(cell_bytes, patch.space == SPACE_UB ? 32 : 512);
    if (!mapper->holders[patch.space])
        mapper->holders[patch.space] = NEW_ARRAY(mapper->scratch, uint32_t, CELLS);
    uint32_t *holders = mapper->holders[patch.space];
    uint64_t end = MIN(divide_up(patch.high, cell_bytes), CELLS);
    if (patch.kind == PATCH_WRITE) {
        patch.kind = PATCH_HELD;
        patch.start = patch.end;
        LIST_ADD(mapper->arena, mapper->map.patches, patch);
    }
    for (uint64_t cell = patch.low / cell_bytes; cell < end; cell++) {
        if (patch.kind == PATCH_HELD) {
            holders[cell] = (uint32_t)mapper->map.patches.count;
        } else if (holders[cell]) {
            Patch *held = &mapper->map.patches.items[holders[cell] - 1];
            held->end = MAX(held->end, patch.end);
        }
    }
}

static void add_event(Mapper *mapper, const Schedule *schedule, uint32_t index) {
    const Event *event = &schedule->events.items[index];
    const Run *run = mapper->run;
    Operands operands;
    on_chip_operands(run, &run->ops.items[run->traces.items[event->owner].ops.items[event->subject]],
                     &operands);
    for (const Operand *operand = operands.items; operand < operands.items + operands.count; operand++) {
        Patch patch = {operand->writes ? PATCH_WRITE : PATCH_READ,
                       operand->space,
                       schedule->lanes.items[event->lane].pipe,
                       index,
                       operand->extent.start,
                       operand->extent.end,
                       event->start,
                       event->end};
        follow_contents(mapper, patch);
        LIST_ADD(mapper->arena, mapper->map.patches, patch);
    }
    mapper->map.end = MAX(mapper->map.end, event->end);
}

static int compare_kinds(const void *a, const void *b) {
    return COMPARE(((const Patch *)a)->kind, ((const Patch *)b)->kind);
}

BufferMap buffer_map(Arena *arena, const Run *run, const Schedule *schedule, uint32_t trace, double from) {
    Mapper mapper = {arena, arena_new(arena), run, .map = {.start = from, .end = from}};
    Timeds events = events_in_order(mapper.scratch, schedule, trace, from);
    for (size_t i = 0; i < MIN(events.count, BUFFER_MAP_OPERATIONS); i++)
        add_event(&mapper, schedule, events.items[i].event);
    if (events.count > BUFFER_MAP_OPERATIONS) {
        mapper.map.is_cut = true;
        mapper.map.end = events.items[BUFFER_MAP_OPERATIONS].start;
    }
    size_t kept = 0;
    LIST_EACH (patch, mapper.map.patches)
        if (patch->kind != PATCH_HELD || patch->end > patch->start)
            mapper.map.patches.items[kept++] = *patch;
    mapper.map.patches.count = kept;
    LIST_SORT(mapper.scratch, mapper.map.patches, compare_kinds);
    arena_free(mapper.scratch);
    return mapper.map;
}
