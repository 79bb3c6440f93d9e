// What the page says about one event of a kernel.
#include "analysis/kernel/kernel.h"
#include "base/words.h"
#include "trace/footprint.h"

static const char *with_marks(Arena *arena, const char *value, uint8_t marks) {
    if (marks & MARK_DATA)
        return say(arena, "%s (depends on tensor contents)", value);
    return marks & MARK_ASSUMED ? say(arena, "%s (assumed)", value) : value;
}

static void describe_shape(Arena *arena, const Instruction *instruction, const Op *op, const OpShape *shape,
                           EventDetails *details) {
    uint8_t marks = op->shape_marks;
    if (shape->to != SPACE_NONE) {
        details_add(arena, details, say(arena, "Bytes"),
                    with_marks(arena, grouped(arena, shape->bytes), marks));
        if (shape->bursts > 1)
            details_add(arena, details, say(arena, "Bursts"),
                        format_string(arena, "%u × %u B", shape->bursts, shape->burst_bytes));
    }
    if (instruction->operation == OP_MMAD)
        details_add(
            arena, details, "M × K × N",
            with_marks(arena, format_string(arena, "%u × %u × %u", shape->m, shape->k, shape->n), marks));
    if (instruction->operation == OP_FIXPIPE)
        details_add(arena, details, "M × N", format_string(arena, "%u × %u", shape->m, shape->n));
    if (instruction->operation == OP_VECTOR)
        details_add(arena, details, say(arena, "Repeats"),
                    with_marks(arena, grouped(arena, shape->repeats), marks));
    if (instruction->operation == OP_VECTOR && op->modes & MODE_COUNT)
        details_add(arena, details, say(arena, "Elements"), grouped(arena, bits(op->state[0], 31, 0)));
    if (shape->unit_flag)
        details_add(arena, details, say(arena, "Unit flag"), grouped(arena, shape->unit_flag));
}

static void describe_places(Arena *arena, const Run *run, const Op *op, EventDetails *details) {
    const uint32_t most_listed = 6;
    Footprint footprint;
    op_footprint(run->program->family, run_instruction(run, op), op, run_extra(run, op), &footprint);
    for (const Region *region = footprint.regions;
         region < footprint.regions + MIN(footprint.count, most_listed); region++) {
        const char *place = format_string(arena, "%s %s, %s", space_name(region->space),
                                          run_describe_address(arena, run, region->space, region->base),
                                          byte_size(arena, region_pieces(region) * region->length));
        details_add(arena, details, region->writes ? say(arena, "Writes") : say(arena, "Reads"),
                    with_marks(arena, place, op->address_marks));
    }
}

static void describe_op(Arena *arena, const Run *run, const Op *op, EventDetails *details) {
    const Instruction *instruction = run_instruction(run, op);
    Operation operation = instruction->operation;
    OpShape shape = op_shape(run->program->family, instruction, op);
    if (operation == OP_SET_CROSS_CORE)
        details_add(arena, details, say(arena, "Flag"),
                    say(arena, "%u, mode %u", (unsigned)bits(op->t, 11, 8), (unsigned)bits(op->t, 5, 4)));
    else if (operation >= OP_SET_FLAG && operation <= OP_WAIT_IN_GROUP)
        details_add(arena, details, say(arena, "Flag"),
                    with_marks(arena, grouped(arena, op->t), op->shape_marks));
    describe_shape(arena, instruction, op, &shape, details);
    if (operation == OP_VECTOR_FUNCTION && run_extra(run, op)->is_followed)
        details_add(arena, details, say(arena, "Trips"),
                    with_marks(arena, grouped(arena, run_extra(run, op)->trips), op->shape_marks));
    else if (operation == OP_VECTOR_FUNCTION)
        details_add(arena, details, say(arena, "Length"),
                    say(arena, "unknown: this function cannot be followed"));
    describe_places(arena, run, op, details);
}

void describe_run_event(Arena *arena, const Run *run, const Event *event, EventDetails *details) {
    if (event->owner >= run->traces.count)
        return;
    const Trace *trace = &run->traces.items[event->owner];
    uint32_t slot = event->address == NONE ? NONE : program_slot(run->program, event->address);
    if (slot != NONE) {
        Text text = text_new(arena);
        program_print_slot(&text, run->program, slot);
        bool is_stretch = event->kind == EVENT_WORK && event->subject == NONE;
        details_add(arena, details, is_stretch ? say(arena, "From") : say(arena, "Instruction"),
                    text_string(&text));
    }
    if (event->subject < trace->ops.count)
        describe_op(arena, run, &run->ops.items[trace->ops.items[event->subject]], details);
    details_add(arena, details, say(arena, "Block"), trace_name(arena, run, trace));
}
