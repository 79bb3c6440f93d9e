// Two pipes of one core touch the same bytes on the chip, one of them writes, and nothing orders them.
#include "findings/race.h"

typedef struct {
    Tally tally;
    Indexes unsure_indexes;
    Map is_unsure;
} Races;

static const char *race_text(Checks *checks, Place place, const Dependency *dependency) {
    Arena *arena = checks->arena;
    const Run *run = checks->run;
    const char *later = instruction_text(checks, place_op(run, place)->code_index),
               *later_pipe = pipe_name(place_pipe(run, place));
    const char *earlier = instruction_text(checks, place_op(run, dependency->from)->code_index);
    const char *earlier_pipe = pipe_name(place_pipe(run, dependency->from));
    const char *size = byte_size(arena, dependency->bytes), *space = space_name(dependency->space);
    const char *address = dependency_place(arena, run, place, dependency);
    if (dependency->hazard == READ_AFTER_WRITE)
        return say(arena, "%s (%s) may read %s of %s from %s before %s (%s) has written them.", later_pipe,
                   later, size, space, address, earlier_pipe, earlier);
    if (dependency->hazard == WRITE_AFTER_READ)
        return say(arena, "%s (%s) may overwrite %s of %s from %s before %s (%s) has read them.", later_pipe,
                   later, size, space, address, earlier_pipe, earlier);
    return say(arena, "%s (%s) and %s (%s) both write %s of %s from %s, in no fixed order.", later_pipe,
               later, earlier_pipe, earlier, size, space, address);
}

static const char *remedy_for(Checks *checks, Pipe producer, Pipe consumer, Space space) {
    Arena *arena = checks->arena;
    if (producer == consumer)
        return say(arena, "Put PipeBarrier<PIPE_%s>() between them, or keep their destinations apart.",
                   ascend_pipe_name(producer));
    if (space == SPACE_GM && (producer == PIPE_SCALAR || consumer == PIPE_SCALAR))
        return say(arena, "Build the row in UB, with SetValue on a LocalTensor, and move it with one copy. "
                          "The scalar unit reaches global memory "
                          "through its cache, which flags alone do not order.");
    const char *event = hard_event_name(checks, producer, consumer);
    return say(arena,
               "Put SetFlag<%s> after the first access and WaitFlag<%s> before the second, or pass the "
               "tensor through a TQue.",
               event, event);
}

FindingBuilder *report_race_in_core(Checks *checks, Place later, const Dependency *dependency,
                                    uint8_t marks) {
    Pipe producer = place_pipe(checks->run, dependency->from), consumer = place_pipe(checks->run, later);
    FindingBuilder *builder = (producer == consumer ? finding_warning : finding_fault)(
        checks, "race", marks, race_text(checks, later, dependency),
        remedy_for(checks, producer, consumer, dependency->space));
    finding_add_place(checks, builder, later);
    finding_add_place(checks, builder, dependency->from);
    return builder;
}

// A store in a 950 vector function may leave out lanes, but hardly more than a register of them.
static bool is_worth_reporting(const Checks *checks, const Step *step, const Dependency *dependency,
                               uint8_t marks) {
    enum { REGISTER_BYTES = 256 };
    if (marks & MARK_DATA)
        return false;
    const Instruction *earlier = run_instruction(checks->run, place_op(checks->run, dependency->from));
    bool in_function =
        earlier->operation == OP_VECTOR_FUNCTION || step->instruction->operation == OP_VECTOR_FUNCTION;
    return dependency->is_exact || (in_function && dependency->bytes > REGISTER_BYTES);
}

static void on_dependency(Checks *checks, void *state, const Step *step, const Dependency *dependency) {
    Races *races = state;
    const Op *earlier = place_op(checks->run, dependency->from);
    if (dependency->from_track == step->track || dependency->space == SPACE_GM)
        return;
    uint8_t marks =
        earlier->address_marks | earlier->shape_marks | step->op->address_marks | step->op->shape_marks;
    if (!is_worth_reporting(checks, step, dependency, marks)) {
        if (map_get(&races->is_unsure, step->op->code_index) == NONE)
            LIST_ADD(checks->scratch, races->unsure_indexes, step->op->code_index);
        map_put(checks->scratch, &races->is_unsure, step->op->code_index, 1);
        return;
    }
    marks |= checks->order_marks | (dependency->is_exact ? 0 : MARK_INEXACT);
    Pipe producer = track_pipe(dependency->from_track), consumer = track_pipe(step->track);
    // One missing flag makes many races, so those between the same pipes in one memory are one finding.
    uint32_t group = (uint32_t)marks << 16 | producer << 12 | consumer << 8 | dependency->space;
    if (!tally_count(checks, &races->tally, group, 0, step->op->code_index))
        tally_start(checks, &races->tally, group, 0,
                    report_race_in_core(checks, step->place, dependency, marks));
}

static void finish(Checks *checks, void *state) {
    const Races *races = state;
    if (races->unsure_indexes.count > 0)
        note_unchecked(
            checks,
            say(checks->arena,
                "Whether %s races with another pipe is not known, because the bytes that they touch "
                "are not known exactly (such instructions: %zu).",
                instruction_text(checks, races->unsure_indexes.items[0]), races->unsure_indexes.count));
}

const Rule RACE_RULE = {sizeof(Races), .dependency = on_dependency, .only_unordered = true, .finish = finish};
