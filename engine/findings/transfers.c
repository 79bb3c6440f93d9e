// Transfers to and from global memory that are too short or badly aligned to reach its bandwidth.
#include "chip/units.h"
#include "findings/rule.h"
#include "trace/places.h"

// The vendor's guide: 512-byte alignment, and the best rate from about 16 KiB a copy. Half of that costs
// little.
enum { GOOD_BURST_BYTES = 512, GOOD_TRANSFER_BYTES = 8192, MIN_SMALL_TRANSFERS = 8 };
static const double MIN_GAIN = 0.02, MIN_UNALIGNED_SHARE = 0.25;

typedef enum { SHORT_BURSTS, SMALL, UNALIGNED, FLAW_COUNT } Flaw;

// The first flawed execution of an instruction decides its flaw.
typedef struct {
    Flaw flaw;
    CopyOp copy;
    uint64_t address, count;
} Flawed;

typedef struct {
    Map by_index;
    LIST(Flawed) flawed;
    Indexes code_indexes[FLAW_COUNT];
} Transfers;

static Flaw flaw_of(const Constants *constants, const CopyOp *copy, const Region *global) {
    Region merged = region_merged(*global);
    bool is_scattered = region_pieces(&merged) > 1;
    bool is_ragged = copy->burst_bytes % BLOCK_BYTES != 0 && copy->burst_bytes < GOOD_BURST_BYTES;
    if (copy->bursts > 1 && (is_ragged || (is_scattered && copy->burst_bytes < constants->least_burst_bytes)))
        return SHORT_BURSTS;
    if (copy->bytes < GOOD_TRANSFER_BYTES)
        return SMALL;
    bool is_aligned = (merged.base | (uint64_t)merged.strides[0]) % GOOD_BURST_BYTES == 0;
    return is_aligned || merged.length < GOOD_BURST_BYTES ? FLAW_COUNT : UNALIGNED;
}

static void on_step(Checks *checks, void *state, const Step *step, const Footprint *footprint) {
    Transfers *transfers = state;
    const Region *global = footprint->regions, *end = footprint->regions + footprint->count;
    while (global < end && global->space != SPACE_GM)
        global++;
    if (global == end || track_pipe(step->track) == PIPE_SCALAR || step->op->shape_marks & MARK_DATA)
        return;
    const Tensor *buffer = run_buffer_near(checks->run, global->base);
    if (checks->authorship->uses_matmul_api && buffer && tensor_is_workspace(buffer))
        return; // its messages
    DecodedOp decoded;
    op_decode(checks->run, step->op, &decoded);
    Flaw flaw = flaw_of(checks->model->options.constants, &decoded.copy, global);
    if (flaw == FLAW_COUNT)
        return;
    uint32_t index = map_get(&transfers->by_index, step->op->code_index);
    if (index == NONE) {
        index = (uint32_t)transfers->flawed.count;
        map_put(checks->scratch, &transfers->by_index, step->op->code_index, index);
        LIST_ADD(checks->scratch, transfers->flawed, (Flawed){flaw, decoded.copy, global->base});
        LIST_ADD(checks->scratch, transfers->code_indexes[flaw], step->op->code_index);
    }
    // Trips and blocks that are alike may differ in alignment, so all executions count.
    Flawed *flawed = &transfers->flawed.items[index];
    flawed->count = flawed->flaw == UNALIGNED ? checks->run->executions[step->op->code_index]
                                              : flawed->count + checks->copies;
}

static FindingBuilder *start_finding(Checks *checks, const Flawed *worst, const char *who) {
    Arena *arena = checks->arena;
    FindingBuilder *builder;
    if (worst->flaw == SHORT_BURSTS) {
        builder = finding_advice(
            checks, "short-bursts",
            say(arena,
                "%s moves its data in %u-byte bursts, %s at a time, and each burst has a cost of its own.",
                who, worst->copy.burst_bytes, grouped(arena, worst->copy.bursts)),
            remedy_text(arena, checks->authorship, REMEDY_LONGER_BURSTS));
        finding_offer(checks, builder, NULL, say(arena, "With short bursts merged"), MIN_GAIN);
    } else if (worst->flaw == SMALL) {
        builder = finding_advice(
            checks, "small-transfers",
            say(arena, "%s moves only %s at a time, so the latency of global memory outweighs the data.", who,
                byte_size(arena, worst->copy.bytes)),
            remedy_text(arena, checks->authorship, REMEDY_LARGER_TILES));
        finding_offer(checks, builder, NULL, say(arena, "With small transfers merged"), MIN_GAIN);
    } else {
        builder = finding_advice(
            checks, "unaligned-transfers",
            say(arena, "%s has bursts that do not start on a 512-byte boundary of global memory, from %s on.",
                who, run_describe_address(arena, checks->run, SPACE_GM, worst->address)),
            say(arena, "Choose tile sizes and row pitches that are multiples of 512 bytes."));
    }
    return builder;
}

static const Flawed *flawed_at(const Transfers *transfers, uint32_t code_index) {
    return &transfers->flawed.items[map_get(&transfers->by_index, code_index)];
}

// A core that makes only a few transfers has none to merge. The model does not price alignment, so that
// advice has no gain to show its worth, and is given where those transfers take much of the time.
static bool matters(const Checks *checks, Flaw flaw, Indexes code_indexes, uint64_t count) {
    const Timing *timing = checks->model->timing;
    if (flaw != UNALIGNED)
        return count >= (flaw == SMALL ? (uint64_t)MIN_SMALL_TRANSFERS * checks->run->blocks : 1);
    double cycles = 0, block_cycles = 0;
    LIST_EACH (code_index, code_indexes)
        cycles += timing->instruction_cycles[*code_index];
    for (size_t trace = 0; trace < checks->run->traces.count; trace++)
        if (checks->run->traces.items[trace].kind == checks->run->traces.items[0].kind)
            block_cycles += timing->traces[trace].end - timing->traces[trace].start;
    return count > 0 && cycles >= MIN_UNALIGNED_SHARE * block_cycles;
}

static void finish(Checks *checks, void *state) {
    const Transfers *transfers = state;
    for (Flaw flaw = 0; flaw < FLAW_COUNT; flaw++) {
        Indexes code_indexes = transfers->code_indexes[flaw];
        uint64_t count = 0;
        LIST_EACH (code_index, code_indexes)
            count += flawed_at(transfers, *code_index)->count;
        if (!matters(checks, flaw, code_indexes, count))
            continue;
        sort_instructions(checks, code_indexes, checks->model->timing->instruction_cycles);
        FindingBuilder *builder = start_finding(checks, flawed_at(transfers, code_indexes.items[0]),
                                                instruction_text(checks, code_indexes.items[0]));
        builder->finding.count = count;
        if (is_in_matmul_api(checks->authorship, code_indexes.items[0]))
            builder->finding.remedy =
                say(checks->arena, "Raise baseM, baseN and baseK of the Matmul tiling with "
                                   "SetFixSplit, in multiples of 512 bytes.");
        LIST_EACH (code_index, code_indexes) {
            finding_add_instruction(checks, builder, *code_index);
            finding_add_edit(checks, builder, (Edit){EDIT_IDEAL_TRANSFER, *code_index});
        }
    }
}

const Rule TRANSFERS_RULE = {sizeof(Transfers), true, .step = on_step, .only_accesses = true,
                             .finish = finish};
