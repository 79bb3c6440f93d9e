#include "arguments/score.h"

#include "timing/timing.h"
#include "trace/footprint.h"
#include "trace/path.h"

enum {
    FOR_ENDING = 2000,
    FOR_WRITING = 1500,
    FOR_READING = 100,
    FOR_EACH_INSTRUCTION = 10, // of pipe work that does something
    FOR_EACH_FAULT = -40,
    FOR_ANY_FAULT = -300,
    FOR_EACH_EMPTY = -4,
    FOR_EACH_ITERATION = 8,
    FOR_DOUBLING_TRANSFERS = 8,
    WANTED_ITERATIONS = 8,
    WANTED_TRANSFER_BYTES = 16384,
    INSTRUCTIONS_PER_POINT = 1000,
    SCALAR_CODE_PER_POINT = 50,
};

enum { DID_WORK = 1, WAS_EMPTY = 2, WAS_FAULTY = 4, MOVED_GLOBAL = 8 };

static bool is_sound(const Run *run, const Region *region) {
    const uint64_t largest_tensor = (uint64_t)1 << 32;
    Extent extent = region_extent(region);
    if (region->space != SPACE_GM)
        return !region->is_exact ||
               (extent.end <= chip_capacity(run->chip, region->space) && extent.start <= extent.end &&
                region->base % MAX(region->alignment, 1U) == 0);
    const Tensor *buffer = run_buffer_at(run, extent.start);
    return buffer ? extent.end - buffer->address <= largest_tensor : extent.start < BUFFER_SPACING;
}

static unsigned judge(const Run *run, const Op *op) {
    const Instruction *instruction = run_instruction(run, op);
    bool is_access = path_is_access(instruction->operation);
    if (instruction->operation == OP_VECTOR_FUNCTION)
        return DID_WORK;
    if (!is_access && !operation_has(instruction->operation, MOVES_DATA))
        return 0;
    Footprint footprint;
    op_footprint(run, op, &footprint);
    unsigned verdict = is_access ? 0 : footprint.count || !footprint.is_complete ? DID_WORK : WAS_EMPTY;
    for (const Region *region = footprint.regions; region < footprint.regions + footprint.count; region++) {
        if (!is_sound(run, region) && !(op->address_marks & MARK_DATA))
            return WAS_FAULTY;
        if (region->space == SPACE_GM)
            verdict |= is_access && !region->writes ? 0 : MOVED_GLOBAL | DID_WORK;
    }
    return verdict;
}

static unsigned doublings(uint64_t value) {
    return value ? 63 - (unsigned)__builtin_clzll(value) : 0;
}

static Score score_coverage(Arena *scratch, const Run *run) {
    uint8_t *verdicts = NEW_ARRAY(scratch, uint8_t, run->program->code_words);
    LIST_EACH (op, run->ops)
        verdicts[op->code_index] |= judge(run, op);
    Score score = {.is_clean = true};
    uint64_t iterations = 0, transfers = 0, reached = 0;
    for (uint32_t code_index = 0; code_index < run->program->code_words; code_index++) {
        reached += run->executions[code_index] > 0;
        if (!verdicts[code_index])
            continue;
        score.points += verdicts[code_index] & WAS_FAULTY ? FOR_EACH_FAULT
                        : verdicts[code_index] & DID_WORK ? FOR_EACH_INSTRUCTION
                                                          : FOR_EACH_EMPTY;
        score.is_clean &= !(verdicts[code_index] & WAS_FAULTY);
        if (verdicts[code_index] & MOVED_GLOBAL) {
            iterations =
                MAX(iterations, run->executions[code_index] /
                                    MAX(run->blocks * run->cores_per_block[CORE_VECTOR], run->blocks));
            transfers += run->executions[code_index];
        }
    }
    uint64_t mean_bytes = (run->work.gm_read_bytes + run->work.gm_write_bytes) / MAX(transfers, 1U);
    score.points += FOR_EACH_ITERATION * (double)MIN(iterations, (uint64_t)WANTED_ITERATIONS) +
                    FOR_DOUBLING_TRANSFERS * doublings(MIN(mean_bytes, (uint64_t)WANTED_TRANSFER_BYTES)) +
                    (double)reached / SCALAR_CODE_PER_POINT + (score.is_clean ? 0 : FOR_ANY_FAULT);
    return score;
}

static bool pipes_hang(Arena *scratch, const Run *run) {
    if (!family_support(run->program->family)->is_timed)
        return false;
    TimingOptions options = {.constants = constants_for(scratch, run->chip, NULL), .mhz = run->chip->mhz};
    return timing_run(scratch, run, &options)->stuck.count > 0;
}

bool program_copies_out(const Program *program) {
    for (const Instruction *instruction = program->code; instruction < program->code + program->code_words;
         instruction++)
        if (transfer_destination(instruction) == SPACE_GM)
            return true;
    return false;
}

bool run_writes_output(const Run *run) {
    return run->work.gm_write_bytes || (run->work.gm_scalar_write_bytes && !program_copies_out(run->program));
}

Score score_run(Arena *scratch, const Run *run, double to_beat) {
    Score score = score_coverage(scratch, run);
    bool writes = run_writes_output(run);
    score.points += (writes ? FOR_WRITING : 0) + (run->work.gm_read_bytes ? FOR_READING : 0) -
                    (double)run->instructions / INSTRUCTIONS_PER_POINT;
    score.ends =
        run->outcome == OUTCOME_ENDS && (score.points + FOR_ENDING <= to_beat || !pipes_hang(scratch, run));
    score.points += score.ends ? FOR_ENDING : 0;
    score.works = score.ends && writes;
    return score;
}
