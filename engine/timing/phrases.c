#include "timing/phrases.h"

// Within these, a phrase's times fit their bytes, and no wait in it counts as a miss.
enum { LONGEST_LATENCY = 7 };
enum { LEAST_EXECUTIONS = 32 }; // that repay the composing

// The turn of each step, if the first has `turn` and no operand from before is late. Fills `ready` in.
static void time_steps(const Step *steps, unsigned length, int64_t turn, int64_t *turns, int64_t *ready) {
    for (unsigned i = 0; i < length; i++) {
        const Step *step = &steps[i];
        for (unsigned source = 0; source < COUNT_OF(step->sources); source++)
            turn = MAX(turn, first_turn(ready[step->sources[source]]));
        turns[i] = turn;
        ready[step->results[0]] = cycle_of(turn) + step->latency;
        if (step->kind != STEP_SIMPLE)
            ready[step->results[1]] = ready[step->results[0]];
        turn = step->kind == STEP_SIMPLE ? turn + 1 : first_turn(cycle_of(turn) + 1);
    }
    turns[length] = turn;
}

static uint64_t register_set(const uint8_t *indexes, size_t count) {
    uint64_t set = 0;
    for (size_t i = 0; i < count; i++)
        set |= (uint64_t)(indexes[i] <= CONDITION_REGISTER) << indexes[i];
    return set;
}

static uint64_t sources_of(const Step *step) {
    return register_set(step->sources, COUNT_OF(step->sources));
}

static uint64_t results_of(const Step *step) {
    return register_set(step->results, step->kind == STEP_SIMPLE ? 1 : COUNT_OF(step->results));
}

static RegisterTime *add_needs(RegisterTime *need, uint64_t registers, int64_t time) {
    for (; registers; registers &= registers - 1)
        *need++ = (RegisterTime){(uint8_t)__builtin_ctzll(registers), (uint8_t)time};
    return need;
}

static void compose(Phrase *phrase, const Step *steps, unsigned length, int64_t turn) {
    int64_t turns[MOST_PHRASE_STEPS + 1], ready[SCOREBOARD_SIZE] = {0};
    time_steps(steps, length, turn, turns, ready);
    *phrase = (Phrase){.length = (uint8_t)length,
                       .last_turn = (uint8_t)turns[length - 1],
                       .next_turn = (uint8_t)turns[length]};
    RegisterTime *need = phrase->needs;
    uint64_t read = sources_of(steps), written = 0, kept = 0;
    for (unsigned i = 0; i < length; i++) {
        uint64_t from_before = sources_of(&steps[i]) & ~read & ~written;
        need = add_needs(need, from_before, cycle_of(turns[i]));
        read |= from_before;
        written |= results_of(&steps[i]);
        phrase->accesses += steps[i].kind != STEP_SIMPLE;
        if (steps[i].kind != STEP_SIMPLE)
            phrase->hold = (uint8_t)(cycle_of(turns[i]) + 1);
        if (steps[i].kind == STEP_LOAD)
            phrase->loads_done = (uint8_t)(cycle_of(turns[i]) + steps[i].latency);
    }
    for (unsigned index = 0; index <= CONDITION_REGISTER; index++) {
        if (ready[index] > cycle_of(turns[length])) {
            phrase->results[phrase->result_count++] = (RegisterTime){(uint8_t)index, (uint8_t)ready[index]};
            phrase->all_ready = (uint8_t)MAX(phrase->all_ready, ready[index]);
            kept |= (uint64_t)1 << index;
        }
    }
    // A result that is left out must not leave a later time from before in its place.
    need = add_needs(need, written & ~kept & ~read, cycle_of(turns[length]));
    *need = (RegisterTime){NO_SOURCE, UINT8_MAX};
}

// Whether it may have to wait for a result from before `first`. If so, it is better as a phrase's first.
static bool follows_slow_result(const Step *steps, uint32_t first, uint32_t slot) {
    uint64_t sources = sources_of(&steps[slot]);
    int64_t turns = 0;
    for (uint32_t earlier = slot; earlier-- > 0 && slot - earlier <= 2 * MOST_PHRASE_STEPS;) {
        const Step *step = &steps[earlier];
        turns++;
        if (earlier < first && sources & results_of(step) && turns < first_turn(step->latency))
            return true;
        sources &= ~results_of(step);
    }
    return false;
}

static bool fits_a_phrase(const Step *step) {
    return step->kind <= STEP_STORE && step->words == 1 && step->latency <= LONGEST_LATENCY;
}

// A change in the count of executions shows where jumps land.
static unsigned phrase_length(const Run *run, const Step *steps, uint32_t first) {
    uint32_t slot = first;
    while (slot < run->program->slots && slot - first < MOST_PHRASE_STEPS && fits_a_phrase(&steps[slot]) &&
           steps[slot].code_line == steps[first].code_line &&
           run->executions[slot] == run->executions[first] &&
           (slot == first || !follows_slow_result(steps, first, slot)))
        slot++;
    return slot - first;
}

void phrases_find(Arena *arena, const Run *run, Step *steps) {
    for (uint32_t slot = 0, length; slot < run->program->slots; slot += MAX(length, 1U)) {
        length = run->executions[slot] < LEAST_EXECUTIONS ? 0 : phrase_length(run, steps, slot);
        if (length < 2)
            continue;
        steps[slot].phrases = NEW_ARRAY(arena, Phrase, TURNS_PER_CYCLE);
        for (unsigned turn = 0; turn < TURNS_PER_CYCLE; turn++)
            compose(&steps[slot].phrases[turn], &steps[slot], length, turn);
    }
}

void phrases_charge(Step *steps, uint32_t slots) {
    for (Step *first = steps; first < steps + slots; first++) {
        for (unsigned turn = 0; step_phrases(first) && turn < TURNS_PER_CYCLE; turn++) {
            const Phrase *phrase = &first->phrases[turn];
            int64_t turns[MOST_PHRASE_STEPS + 1], ready[SCOREBOARD_SIZE] = {0};
            time_steps(first, phrase->length, turn, turns, ready);
            for (unsigned i = 1; i < phrase->length; i++)
                first[i].cycles += (int64_t)phrase->uses * (cycle_of(turns[i]) - cycle_of(turns[i - 1]));
        }
    }
}
