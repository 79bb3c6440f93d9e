// What the page says about one event of a kernel.
#include "analysis/kernel/kernel.h"
#include "base/i18n.h"
#include "trace/footprint.h"
#include "trace/places.h"

static const char *with_marks(Arena *arena, const char *value, uint8_t marks) {
    if (marks & MARK_DATA)
        return say(arena, "%s (depends on tensor contents)", value);
    return marks & MARK_ASSUMED ? say(arena, "%s (assumed)", value) : value;
}

static void describe_copy(Arena *arena, const CopyOp *copy, uint8_t marks, EventDetails *details) {
    details_add(arena, details, say(arena, "Bytes"), with_marks(arena, grouped(arena, copy->bytes), marks));
    if (copy->bursts > 1)
        details_add(arena, details, say(arena, "Bursts"),
                    format_string(arena, "%u × %u B", copy->bursts, copy->burst_bytes));
    if (copy->from.space == SPACE_L0C)
        details_add(arena, details, "M × N", format_string(arena, "%u × %u", copy->rows, copy->columns));
}

static void describe_sync(Arena *arena, SyncOp sync, uint8_t marks, EventDetails *details) {
    if (sync.operation == OP_SET_CROSS_CORE)
        details_add(arena, details, say(arena, "Flag"), say(arena, "%u, mode %u", sync.number, sync.mode));
    else if (sync.operation != OP_BARRIER)
        details_add(arena, details, say(arena, "Flag"),
                    with_marks(arena, grouped(arena, sync.partner * CROSS_CORE_FLAGS + sync.number), marks));
}

static void describe_size(Arena *arena, const DecodedOp *op, uint8_t marks, EventDetails *details) {
    if (op->kind == DECODED_SYNC) {
        describe_sync(arena, op->sync, marks, details);
    } else if (op->kind == DECODED_COPY) {
        describe_copy(arena, &op->copy, marks, details);
    } else if (op->kind == DECODED_MATMUL) {
        const char *sizes = format_string(arena, "%u × %u × %u", op->matmul.m, op->matmul.k, op->matmul.n);
        details_add(arena, details, "M × K × N", with_marks(arena, sizes, marks));
    } else if (op->kind == DECODED_VECTOR) {
        details_add(arena, details, say(arena, "Repeats"),
                    with_marks(arena, grouped(arena, op->vector.repeats), marks));
        if (op->vector.is_counted)
            details_add(arena, details, say(arena, "Elements"), grouped(arena, op->vector.count));
    } else if (op->kind == DECODED_FUNCTION && op->function->is_followed) {
        details_add(arena, details, say(arena, "Trips"),
                    with_marks(arena, grouped(arena, op->function->trips), marks));
    } else if (op->kind == DECODED_FUNCTION) {
        details_add(arena, details, say(arena, "Length"),
                    say(arena, "unknown: this function cannot be followed"));
    }
}

static void describe_places(Arena *arena, const Run *run, const Op *op, EventDetails *details) {
    const uint32_t most_listed = 6;
    Footprint footprint;
    op_footprint(run, op, &footprint);
    for (const Region *region = footprint.regions;
         region < footprint.regions + MIN(footprint.count, most_listed); region++) {
        const char *place = format_string(arena, "%s %s, %s", space_name(region->space),
                                          run_describe_region(arena, run, region),
                                          byte_size(arena, region_pieces(region) * region->length));
        details_add(arena, details, region->writes ? say(arena, "Writes") : say(arena, "Reads"),
                    with_marks(arena, place, op->address_marks));
    }
}

static void describe_op(Arena *arena, const Run *run, const Op *op, EventDetails *details) {
    DecodedOp decoded;
    op_decode(run, op, &decoded);
    describe_size(arena, &decoded, op->shape_marks, details);
    unsigned unit_flag = op_unit_flag(run_instruction(run, op), op);
    if (unit_flag)
        details_add(arena, details, say(arena, "Unit flag"), grouped(arena, unit_flag));
    describe_places(arena, run, op, details);
}

void describe_run_event(Arena *arena, const Run *run, const Event *event, EventDetails *details) {
    if (event->owner >= run->traces.count)
        return;
    const Trace *trace = &run->traces.items[event->owner];
    uint32_t code_index = event->address == NONE ? NONE : program_index(run->program, event->address);
    if (code_index != NONE) {
        Text text = text_new(arena);
        program_print_instruction(&text, run->program, code_index);
        bool is_stretch = event->kind == EVENT_WORK && event->subject == NONE;
        details_add(arena, details, is_stretch ? say(arena, "From") : say(arena, "Instruction"),
                    text_string(&text));
    }
    if (event->subject < trace->ops.count) {
        Op op = op_at(run, event_place(event));
        describe_op(arena, run, &op, details);
    }
    details_add(arena, details, say(arena, "Block"), trace_name(arena, run, trace));
}
