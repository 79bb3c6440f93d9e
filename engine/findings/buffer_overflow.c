// An access passes the end of an on-chip memory.
#include "findings/rule.h"

// Of each memory, the access that reaches furthest: apart for the sure ones and the others.
typedef struct {
    uint64_t end, count;
    Place place;
    bool writes;
    uint8_t marks;
    FindingBuilder others;
} Furthest;

typedef Furthest Overflows[SPACE_COUNT][2];

static void on_step(Checks *checks, void *state, const Step *step, const Footprint *footprint) {
    const Furthest *counted = NULL;
    for (const Region *region = footprint->regions; region < footprint->regions + footprint->count;
         region++) {
        if (region->space == SPACE_GM || (region->space > SPACE_L0C && !region->is_exact))
            continue;
        uint64_t end = region_extent(region).end, capacity = chip_capacity(checks->run->chip, region->space);
        if (end <= capacity || capacity == 0)
            continue;
        uint8_t marks = place_marks(checks->run, step->place) | (region->is_exact ? 0 : MARK_INEXACT);
        Furthest *furthest = &(*(Overflows *)state)[region->space][marks != 0];
        if (end > furthest->end)
            *furthest =
                (Furthest){end, furthest->count, step->place, region->writes, marks, furthest->others};
        furthest->count += furthest == counted ? 0 : checks->copies;
        counted = furthest;
        finding_add_instruction(checks, &furthest->others, step->op->code_index);
    }
}

static void report(Checks *checks, Space space, const Furthest *furthest) {
    Arena *arena = checks->arena;
    uint64_t capacity = chip_capacity(checks->run->chip, space);
    const char *who = instruction_text(checks, place_op(checks->run, furthest->place)->code_index);
    const char *excess = grouped(arena, furthest->end - capacity), *size = byte_size(arena, capacity);
    const char *message = furthest->writes
                              ? say(arena, "%s writes %s bytes past the end of %s, which holds %s.", who,
                                    excess, space_name(space), size)
                              : say(arena, "%s reads %s bytes past the end of %s, which holds %s.", who,
                                    excess, space_name(space), size);
    FindingBuilder *builder =
        finding_fault(checks, "buffer-overflow", furthest->marks, message,
                      say(arena, "Use smaller tiles or fewer buffers in InitBuffer, and check this "
                                 "instruction's offset, length and strides."));
    builder->finding.count = furthest->count;
    finding_add_place(checks, builder, furthest->place);
    LIST_EACH (code_index, furthest->others.code_indexes)
        finding_add_instruction(checks, builder, *code_index);
}

static void finish(Checks *checks, void *state) {
    for (Space space = 0; space < SPACE_COUNT; space++)
        for (unsigned is_doubtful = 0; is_doubtful < 2; is_doubtful++)
            if ((*(Overflows *)state)[space][is_doubtful].count > 0)
                report(checks, space, &(*(Overflows *)state)[space][is_doubtful]);
}

const Rule BUFFER_OVERFLOW_RULE = {sizeof(Overflows), .step = on_step, .only_accesses = true,
                                   .finish = finish};
