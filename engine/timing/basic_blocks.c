#include "timing/basic_blocks.h"

// Within these, a basic block's times fit their bytes, and no wait in it counts as a miss.
enum { LONGEST_LATENCY = 7 };
enum { MIN_EXECUTIONS = 32 }; // that repay the composing
enum { MAX_WIDTH = 4 };       // past this, there would be too many timings of each

static uint64_t register_set(const uint8_t *indexes, size_t count) {
    uint64_t set = 0;
    for (size_t i = 0; i < count; i++)
        set |= (uint64_t)(indexes[i] <= CONDITION_REGISTER) << indexes[i];
    return set;
}

static uint64_t sources_of(const IssueStep *step) {
    return register_set(step->sources, COUNT_OF(step->sources));
}

static uint64_t results_of(const IssueStep *step) {
    return register_set(step->results, step->kind == STEP_SIMPLE ? 1 : COUNT_OF(step->results));
}

static RegisterTime *add_needs(RegisterTime *need, uint64_t registers, int64_t time) {
    for (; registers; registers &= registers - 1)
        *need++ = (RegisterTime){(uint8_t)__builtin_ctzll(registers), (uint8_t)time};
    return need;
}

static void add_step(BasicBlockTiming *timing, IssueTimes *times, const IssueStep *step) {
    int64_t time = earliest_issue(times, step);
    if (step->kind == STEP_SIMPLE) {
        after_arithmetic(times, step, time);
    } else {
        if (step->kind == STEP_LOAD)
            after_load(times, step, cached_load_ready(step, time));
        after_access(times, step, time);
        timing->accesses++;
    }
    timing->delays[timing->length++] = (uint8_t)(time - times->now);
    take_issue_slot(times, time);
}

static void compose(BasicBlockTiming *timing, const IssueStep *steps, unsigned length, IssueTimes times) {
    RegisterTime *need = timing->needs;
    uint64_t read = sources_of(steps), written = 0, kept = 0;
    for (const IssueStep *step = steps; step < steps + length; step++) {
        add_step(timing, &times, step);
        uint64_t from_before = sources_of(step) & ~read & ~written;
        need = add_needs(need, from_before, times.now);
        read |= from_before;
        written |= results_of(step);
    }
    for (unsigned index = 0; index <= CONDITION_REGISTER; index++) {
        if (times.ready[index] > next_issue(&times)) {
            timing->results[timing->result_count++] =
                (RegisterTime){(uint8_t)index, (uint8_t)times.ready[index]};
            kept |= (uint64_t)1 << index;
        }
    }
    // A result that is left out must not leave a later time from before in its place.
    need = add_needs(need, written & ~kept & ~read, next_issue(&times));
    *need = (RegisterTime){NO_SOURCE, UINT8_MAX};
    timing->all_ready = (uint8_t)times.all_ready;
    timing->now = (uint8_t)times.now;
    timing->issued_now = (uint8_t)times.issued_now;
    timing->hold = (uint8_t)times.hold;
    timing->loads_done = (uint8_t)times.loads_done;
}

// Whether it may have to wait for a result from before `first`. If so, it is better as a basic block's first.
static bool follows_slow_result(const IssueStep *steps, uint32_t first, uint32_t code_index, uint32_t width) {
    uint64_t sources = sources_of(&steps[code_index]);
    for (uint32_t earlier = code_index; earlier-- > 0 && code_index - earlier <= 2 * MAX_BASIC_BLOCK_STEPS;) {
        uint64_t results = results_of(&steps[earlier]);
        if (earlier < first && sources & results && code_index - earlier < steps[earlier].latency * width)
            return true;
        sources &= ~results;
    }
    return false;
}

static bool fits_a_basic_block(const IssueStep *step) {
    return (step->kind == STEP_SIMPLE || step->kind == STEP_LOAD || step->kind == STEP_STORE) &&
           !step->is_ever_op && step->words == 1 && step->latency <= LONGEST_LATENCY;
}

// A change in the count of executions shows where jumps land.
static unsigned basic_block_length(const Run *run, const IssueStep *steps, uint32_t first, uint32_t width) {
    uint32_t code_index = first;
    while (code_index < run->program->code_words && code_index - first < MAX_BASIC_BLOCK_STEPS &&
           fits_a_basic_block(&steps[code_index]) && steps[code_index].code_line == steps[first].code_line &&
           run->executions[code_index] == run->executions[first] &&
           (code_index == first || !follows_slow_result(steps, first, code_index, width)))
        code_index++;
    return code_index - first;
}

static BasicBlockTiming *timings_of(Arena *arena, const IssueStep *first, unsigned length, uint32_t width) {
    BasicBlockTiming *timings = NEW_ARRAY(arena, BasicBlockTiming, width);
    for (uint32_t taken = 0; taken < width; taken++)
        compose(&timings[taken], first, length, (IssueTimes){.issued_now = taken, .width = width});
    return timings;
}

void basic_blocks_find(Arena *arena, const Run *run, IssueStep *steps, uint32_t width) {
    if (width > MAX_WIDTH)
        return;
    for (uint32_t first = 0, length; first < run->program->code_words; first += MAX(length, 1U)) {
        length = run->executions[first] < MIN_EXECUTIONS ? 0 : basic_block_length(run, steps, first, width);
        // Even a lone access is quicker so, but lone arithmetic is not.
        if (length > 1 || (length == 1 && steps[first].kind != STEP_SIMPLE))
            steps[first].timings = timings_of(arena, &steps[first], length, width);
    }
}

void basic_blocks_charge(IssueStep *steps, uint32_t code_words, uint32_t width) {
    for (IssueStep *first = steps; first < steps + code_words; first++)
        for (BasicBlockTiming *timing = first->timings; timing && timing < first->timings + width; timing++) {
            for (unsigned i = 0; i < timing->length; i++) {
                first[i].cycles += (int64_t)timing->uses * timing->delays[i];
                first[i].issues += timing->uses;
            }
            timing->uses = 0;
        }
}
