// Two operations of one pipe overlap in time, on the same bytes of the chip, with no barrier between. The
// manual asks for one, but kernels without it are known to give right results, so these are only warnings.
#include "findings/race.h"

// From so many repeats on, the first result is there before the reader starts, and compilers drop the
// barrier.
enum { LONG_REPEATS = 16 };

typedef struct {
    Tally barriers, races;
    uint32_t recent[BLOCK_TRACKS][OPERATIONS_IN_FLIGHT], count[BLOCK_TRACKS];
    // Trips that are left out keep what comes before a repeat from what comes after.
    const Repeat *repeats[BLOCK_TRACKS];
    uint32_t left_out[BLOCK_TRACKS], finished[BLOCK_TRACKS];
} Hazards;

static void start_block(Checks *checks, void *state) {
    (void)checks;
    Hazards *hazards = state;
    *hazards = (Hazards){hazards->barriers, hazards->races};
}

static void on_step(Checks *checks, void *state, const Step *step, const Footprint *footprint) {
    (void)footprint;
    Hazards *hazards = state;
    const Repeat *repeat =
        position_repeat(&checks->run->traces.items[step->place.trace], step->place.position);
    const Repeat **last = &hazards->repeats[step->track];
    if (*last && step->place.position >= (*last)->end &&
        hazards->left_out[step->track] >= OPERATIONS_IN_FLIGHT)
        hazards->finished[step->track] = (*last)->first;
    hazards->left_out[step->track] = (repeat == *last ? hazards->left_out[step->track] : 0) +
                                     (repeat ? MIN(repeat->trips - 1, OPERATIONS_IN_FLIGHT) : 0);
    *last = repeat;
    hazards->recent[step->track][hazards->count[step->track]++ % OPERATIONS_IN_FLIGHT] = step->place.position;
}

// A reader that follows at once must not start with the writer's last results.
static bool is_long_chain(const DecodedOp *writer, uint64_t first_read, bool is_next) {
    const VectorOp *vector = &writer->vector;
    if (writer->kind != DECODED_VECTOR || vector->repeats < LONG_REPEATS)
        return false;
    uint64_t repeat =
        (first_read - (uint32_t)vector->to.address) / BLOCK_BYTES / MAX(vector->to.repeat_stride, 1U);
    return !is_next || repeat + LONG_REPEATS <= vector->repeats;
}

// Two loads that overlap at both ends by as much write the same values.
static bool loads_the_same(const DecodedOp *earlier, const DecodedOp *later) {
    const CopyOp *a = &earlier->copy, *b = &later->copy;
    bool is_alike = a->from.space == b->from.space && a->filler == b->filler &&
                    a->from.strides[0] == b->from.strides[0] && a->to.strides[0] == b->to.strides[0];
    return is_alike &&
           (a->from.space == SPACE_NONE || a->from.base - b->from.base == a->to.base - b->to.base);
}

static void report_vector(Checks *checks, Hazards *hazards, const Step *step, Place writer, uint8_t marks) {
    if (tally_count(checks, &hazards->barriers, marks, 0, step->op->code_index))
        return;
    FindingBuilder *builder = finding_warning(
        checks, "missing-barrier", marks,
        say(checks->arena,
            "%s reads the result of %s with no barrier between, though vector instructions may overlap.",
            instruction_text(checks, step->op->code_index),
            instruction_text(checks, place_op(checks->run, writer)->code_index)),
        say(checks->arena, "Put PipeBarrier<PIPE_V>() between them."));
    finding_add_place(checks, builder, step->place);
    finding_add_place(checks, builder, writer);
    tally_start(checks, &hazards->barriers, marks, 0, builder);
}

static FindingBuilder *report_small_product(Checks *checks, const Step *step, Place earlier,
                                            const MatmulOp *matmul, uint8_t marks) {
    FindingBuilder *builder =
        finding_warning(checks, "race", marks,
                        say(checks->arena,
                            "%s adds to the result of %s with no barrier between. The cube keeps that order "
                            "only from %d fractals on, and %u x %u has fewer.",
                            instruction_text(checks, step->op->code_index),
                            instruction_text(checks, place_op(checks->run, earlier)->code_index),
                            SELF_ORDERING_FRACTALS, matmul->m, matmul->n),
                        say(checks->arena, "Put PipeBarrier<PIPE_M>() between them."));
    finding_add_place(checks, builder, step->place);
    finding_add_place(checks, builder, earlier);
    return builder;
}

static void on_dependency(Checks *checks, void *state, const Step *step, const Dependency *dependency) {
    Hazards *hazards = state;
    const Run *run = checks->run;
    Pipe pipe = track_pipe(step->track);
    if (dependency->from_track != step->track || pipe == PIPE_SCALAR || run->program->family != FAMILY_A2 ||
        !dependency->is_exact || dependency->space == SPACE_GM ||
        dependency->hazard !=
            (pipe == PIPE_VECTOR || pipe == PIPE_CUBE ? READ_AFTER_WRITE : WRITE_AFTER_WRITE) ||
        dependency->from.position < hazards->finished[step->track] ||
        dependency->from.position <
            hazards->recent[step->track][hazards->count[step->track] % OPERATIONS_IN_FLIGHT])
        return;
    DecodedOp later, earlier;
    op_decode(run, step->op, &later);
    if (later.kind == DECODED_MATMUL && matmul_orders_itself(&later.matmul))
        return;
    op_decode(run, place_op(run, dependency->from), &earlier);
    uint8_t marks = place_marks(run, step->place) | place_marks(run, dependency->from);
    if (pipe == PIPE_VECTOR) {
        uint32_t last =
            hazards->recent[step->track][(hazards->count[step->track] - 2) % OPERATIONS_IN_FLIGHT];
        if (!is_long_chain(&earlier, dependency->address, dependency->from.position == last))
            report_vector(checks, hazards, step, dependency->from, marks);
        return;
    }
    bool are_copies = later.kind == DECODED_COPY && earlier.kind == DECODED_COPY;
    uint32_t group = (uint32_t)marks << 8 | pipe;
    if (marks & MARK_DATA || (are_copies && loads_the_same(&earlier, &later)) ||
        tally_count(checks, &hazards->races, group, 0, step->op->code_index))
        return;
    tally_start(checks, &hazards->races, group, 0,
                later.kind == DECODED_MATMUL
                    ? report_small_product(checks, step, dependency->from, &later.matmul, marks)
                    : report_race_in_core(checks, step->place, dependency, marks));
}

const Rule PIPE_HAZARDS_RULE = {sizeof(Hazards),       .start_block = start_block,  .step = on_step,
                                .only_accesses = true, .dependency = on_dependency, .only_unordered = true};
