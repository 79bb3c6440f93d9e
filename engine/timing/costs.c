#include "timing/costs.h"

#include "base/inlining.h"
#include "chip/units.h"
#include "trace/decoded_op.h"
#include "trace/path.h"

#include <math.h>

enum { BANK_GROUPS = 16 };
enum { EFFICIENT_TRANSFER_BYTES = 16384 }; // by the vendor's tuning guide

// What is looked up once for each instruction.
typedef struct {
    uint32_t edits; // a bit for each EditKind
    uint8_t producer, consumer;
    float scale;
} InstructionFacts;

typedef struct {
    const Run *run;
    const Constants *constants;
    const Instruction *instruction;
    const Op *op;
    const InstructionFacts *facts;
    DecodedOp decoded;
} Pricing;

static bool is_edited(const Pricing *pricing, EditKind kind) {
    return pricing->facts->edits >> kind & 1;
}

// A bank group serves one block a cycle, and the stride decides how many of a repeat's blocks share one.
static unsigned blocks_in_one_group(uint64_t block_stride) {
    if (block_stride == 0)
        return 1; // one block, read once
    unsigned groups = BANK_GROUPS >> MIN(__builtin_ctzll(block_stride), 4);
    return REPEAT_BLOCKS / MIN(groups, REPEAT_BLOCKS);
}

static void price_vector(const Pricing *pricing, OpCost *cost) {
    const VectorOp *vector = &pricing->decoded.vector;
    const VectorOpcodeInfo *info = &VECTOR_OPCODES[vector->opcode];
    int64_t rate = vector->element_bytes >= 4 ? info->rate_32 : info->rate_16, conflicted = rate;
    if (info->traits & HAS_BANK_CONFLICTS && !is_edited(pricing, EDIT_NO_BANK_CONFLICTS)) {
        const VectorOperand *operands[] = {&vector->to, &vector->from[0], &vector->from[1]};
        for (size_t i = 0; i < COUNT_OF(operands); i++)
            conflicted = MAX(conflicted, (int64_t)blocks_in_one_group(operands[i]->block_stride));
    }
    cost->lead = (uint32_t)(pricing->constants->vector_lead + info->depth);
    cost->occupancy = conflicted * vector->repeats;
    cost->lead = (uint32_t)MAX(cost->lead, (int64_t)pricing->constants->vector_least - cost->occupancy);
    cost->conflict_cycles = (conflicted - rate) * vector->repeats;
}

static void price_matmul(const Constants *constants, const MatmulOp *matmul, OpCost *cost) {
    bool is_one_tile = matmul->m <= FRACTAL_SIDE && matmul->n <= FRACTAL_SIDE;
    double step = (matmul->is_full_f32 ? constants->mmad_f32_step : 1) * (is_one_tile ? 2 : 1);
    cost->lead = matmul->steps ? (uint32_t)constants->mmad_lead : 0;
    cost->occupancy = (int64_t)ceil(step * matmul->steps);
}

static double on_chip_rate(const Constants *constants, const CopyOp *copy) {
    switch (copy->to.space) {
    case SPACE_L0A: return constants->l0a_rate;
    case SPACE_L0B: return constants->l0b_rate;
    case SPACE_BIAS_TABLE:
    case SPACE_FIXPIPE_BUFFER: return constants->table_rate;
    default:
        return copy->from.space == SPACE_UB && copy->to.space == SPACE_UB ? constants->ub_copy_rate
                                                                          : constants->on_chip_rate;
    }
}

static void price_transfer(const Pricing *pricing, OpCost *cost) {
    const Constants *constants = pricing->constants;
    const CopyOp *copy = &pricing->decoded.copy;
    if (copy->bytes && (copy->from.space == SPACE_GM || copy->to.space == SPACE_GM)) {
        cost->action = copy->from.space == SPACE_GM ? ACTION_READ : ACTION_WRITE;
        cost->charged_bytes = copy->bytes;
        cost->latency_share = 1;
        if (is_edited(pricing, EDIT_IDEAL_TRANSFER)) {
            cost->latency_share =
                (float)MIN(copy->bytes, (uint64_t)EFFICIENT_TRANSFER_BYTES) / EFFICIENT_TRANSFER_BYTES;
            return;
        }
        cost->charged_bytes = MAX(copy->bytes, copy->bursts * (uint64_t)constants->least_burst_bytes);
        if (copy->burst_bytes % BLOCK_BYTES)
            cost->occupancy = (int64_t)(constants->unaligned_burst * copy->bursts);
        return;
    }
    bool is_3d = pricing->instruction->operation == OP_LOAD_3D;
    cost->lead = (uint32_t)(cost->pipe == PIPE_VECTOR ? constants->vector_lead
                            : is_3d                   ? constants->load_3d_lead
                                                      : constants->load_2d_lead);
    cost->occupancy = (int64_t)ceil((double)copy->bytes / on_chip_rate(constants, copy));
}

static void price_synchronisation(const Pricing *pricing, OpCost *cost) {
    const Instruction *instruction = pricing->instruction;
    Operation operation = instruction->operation;
    if (operation == OP_SET_FLAG || operation == OP_WAIT_FLAG) {
        cost->action = operation == OP_SET_FLAG ? ACTION_SET : ACTION_WAIT;
        cost->pipe = operation == OP_SET_FLAG ? instruction->type : instruction->variant;
        cost->flag = flag_index(instruction->type, instruction->variant, pricing->decoded.sync.number);
    } else if (operation == OP_GET_BUFFER || operation == OP_RELEASE_BUFFER) {
        bool holds_pipe = instruction->variant == 0;
        cost->action = operation == OP_RELEASE_BUFFER ? ACTION_UNLOCK
                       : holds_pipe                   ? ACTION_LOCK
                                                      : ACTION_SETTING;
        cost->flag = pricing->decoded.sync.number;
    } else if (operation == OP_BARRIER && is_edited(pricing, EDIT_NARROW_BARRIER)) {
        cost->action = ACTION_NARROW_BARRIER;
        cost->flag = pricing->facts->producer;
        cost->pipe = pricing->facts->consumer;
    } else if (operation == OP_BARRIER) {
        cost->action = instruction->pipe == PIPE_ALL ? ACTION_BARRIER_ALL : ACTION_BARRIER;
    } else {
        cost->action = operation == OP_SET_CROSS_CORE || operation == OP_SET_IN_GROUP ? ACTION_CROSS_SET
                                                                                      : ACTION_CROSS_WAIT;
    }
}

static void price(const Pricing *pricing, OpCost *cost) {
    Operation operation = pricing->instruction->operation;
    const DecodedOp *decoded = &pricing->decoded;
    cost->action = ACTION_WORK;
    cost->unit_flag = op_unit_flag(pricing->instruction, pricing->op);
    if (decoded->kind == DECODED_SYNC) {
        price_synchronisation(pricing, cost);
    } else if (decoded->kind == DECODED_COPY) {
        price_transfer(pricing, cost);
    } else if (decoded->kind == DECODED_MATMUL) {
        price_matmul(pricing->constants, &decoded->matmul, cost);
    } else if (decoded->kind == DECODED_VECTOR) {
        price_vector(pricing, cost);
    } else if (decoded->kind == DECODED_FUNCTION) {
        cost->pipe = PIPE_VECTOR;
        cost->is_unknown = !decoded->function->is_followed;
        cost->occupancy = vector_function_cycles(pricing->run, pricing->op, pricing->constants);
    } else if (operation == OP_OPAQUE) {
        cost->is_unknown = true;
        cost->occupancy = 1;
    } else {
        bool is_mask = operation == OP_SET_MASK || operation == OP_SET_ADDRESS;
        cost->action = ACTION_SETTING;
        cost->lead = (uint32_t)(is_mask                         ? pricing->constants->vector_lead + 2
                                : operation == OP_WRITE_SPECIAL ? pricing->constants->register_write
                                                                : 0);
    }
}

// The pipe that serves a pipe code. What holds the scalar unit is filed under it.
static Pipe serving_pipe(Pipe pipe) {
    return pipe == PIPE_UNKNOWN_MTE ? PIPE_MTE2 : pipe == PIPE_ALL || pipe > PIPE_FIXP ? PIPE_SCALAR : pipe;
}

static InstructionFacts *edited_instructions(Arena *arena, const Program *program, Edits edits) {
    InstructionFacts *facts = NEW_ARRAY(arena, InstructionFacts, program->code_words);
    LIST_EACH (edit, edits) {
        bool everywhere = edit->code_index == NONE && edit->kind == EDIT_NO_BANK_CONFLICTS;
        uint32_t end = everywhere                               ? program->code_words
                       : edit->code_index < program->code_words ? edit->code_index + 1
                                                                : 0;
        for (uint32_t code_index = everywhere ? 0 : edit->code_index; code_index < end; code_index++) {
            facts[code_index].edits |= 1U << edit->kind;
            if (edit->kind == EDIT_SCALE)
                facts[code_index].scale = (float)edit->amount;
            if (edit->kind == EDIT_NARROW_BARRIER) {
                facts[code_index].producer = serving_pipe(edit->producer);
                facts[code_index].consumer = edit->consumer;
            }
        }
    }
    return facts;
}

static void scale_cost(OpCost *cost, double scale) {
    cost->occupancy = (int64_t)ceil((double)cost->occupancy * scale);
    cost->lead = (uint32_t)ceil(cost->lead * scale);
    if (cost->action != ACTION_READ)
        return;
    cost->latency_share *= (float)scale;
    cost->charged_bytes = (uint64_t)ceil((double)cost->charged_bytes * scale);
    cost->amount = (uint64_t)ceil((double)cost->amount * scale);
}

STAYS_A_CALL static void fill_cost(Pricing *pricing, const InstructionFacts *facts, OpCost *cost) {
    const Instruction *instruction = pricing->instruction = run_instruction(pricing->run, pricing->op);
    cost->code_index = pricing->op->code_index;
    if (path_is_access(instruction->operation) || facts->edits >> EDIT_DROP & 1)
        return;

    pricing->facts = facts;
    op_decode(pricing->run, pricing->op, &pricing->decoded);
    cost->pipe = instruction->pipe;
    price(pricing, cost);
    cost->pipe = serving_pipe(cost->pipe);
    Work work = {0};
    work_add(&work, &pricing->decoded);
    cost->amount = work.gm_read_bytes + work.gm_write_bytes + work.macs;
    if (is_edited(pricing, EDIT_SCALE))
        scale_cost(cost, facts->scale);
    cost->is_tied = cost->pipe == PIPE_SCALAR || cost->unit_flag || cost->action == ACTION_LOCK ||
                    cost->action == ACTION_UNLOCK || cost->action == ACTION_NARROW_BARRIER;
}

const OpCost *costs_of_ops(Arena *arena, const Run *run, const TimingOptions *options) {
    InstructionFacts *facts = edited_instructions(arena, run->program, options->edits);
    OpCost *costs = NEW_ARRAY(arena, OpCost, run->ops.count);
    Pricing pricing = {run, options->constants};
    LIST_EACH (op, run->ops) {
        pricing.op = op;
        fill_cost(&pricing, &facts[op->code_index], &costs[op - run->ops.items]);
    }
    return costs;
}
