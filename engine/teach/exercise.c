#include "teach/exercise.h"

#include "base/i18n.h"
#include "run/run.h"
#include "teach/examples.h"
#include "teach/results.h"
#include "trace/places.h"

static Criterion same_launch(Arena *arena, const KernelModel *attempt, const KernelModel *solution) {
    bool is_met = attempt->chip == solution->chip && attempt->run->blocks == solution->run->blocks;
    return (Criterion){"launch", is_met,
                       is_met ? say(arena, "The chip and the number of blocks are unchanged.")
                              : say(arena, "Keep the launch as it was: .chip %s and .blocks %u.",
                                    solution->chip->name, solution->run->blocks)};
}

static Criterion is_sound(Arena *arena, const KernelModel *attempt, Findings findings, Strings incomplete) {
    LIST_EACH (finding, findings)
        if (finding->severity != SEVERITY_ADVICE)
            return (Criterion){"sound", false, finding->message};
    if (attempt->outcome != OUTCOME_ENDS)
        return (Criterion){"sound", false, say(arena, "The program does not reach its end.")};
    if (incomplete.count)
        return (Criterion){"sound", false, incomplete.items[0]};
    return (Criterion){"sound", true, say(arena, "It ends, with no error and no warning.")};
}

static Criterion same_formulas(Arena *arena, const KernelModel *attempt, const KernelModel *solution,
                               const Goal *goal) {
    Arena *scratch = arena_new(arena);
    Results results = results_of_run(scratch, attempt->run), wanted = results_of_run(scratch, solution->run);
    ResultDifference difference = results_difference(solution->run, &results, &wanted, goal->scratch);
    arena_free(scratch);
    if (!results.is_complete || !wanted.is_complete)
        return (Criterion){"work", false,
                           say(arena,
                               "The results cannot be followed: the program hangs, moves too much data, "
                               "or has an instruction whose effect is not known.")};
    if (difference.bytes)
        return (Criterion){
            "work", false,
            say(arena,
                "The work is not the same: %s of results are missing, extra or computed "
                "differently, from %s on.",
                byte_size(arena, difference.bytes),
                run_describe_address(arena, solution->run, SPACE_GM, difference.first_address))};
    return (Criterion){"work", true, say(arena, "Every result is computed from the right inputs.")};
}

static bool is_scratch(const Goal *goal, const char *name) {
    LIST_EACH (scratch, goal->scratch)
        if (text_equals(*scratch, name))
            return true;
    return false;
}

// Both run on the same random inputs. It has no sentence if either cannot.
static Criterion same_outputs(Arena *arena, const KernelModel *attempt, const KernelModel *solution,
                              const Goal *goal) {
    Arena *scratch = arena_new(arena);
    const KernelData *data = attempt->outcome == OUTCOME_ENDS ? example_data(scratch, solution) : NULL;
    const KernelModel *ours = run_on_examples(scratch, attempt, data),
                      *wanted = run_on_examples(scratch, solution, data);
    ResultChecks checks = {0};
    if (ours && wanted && ours->outcome == OUTCOME_ENDS && wanted->outcome == OUTCOME_ENDS)
        checks = results_against_run(scratch, ours, wanted, &(const char *){0});
    Criterion criterion = {.is_met = true};
    uint64_t elements = 0;
    LIST_EACH (check, checks) {
        const Mismatch *mismatch = &check->mismatch;
        if (is_scratch(goal, check->tensor.name) || !criterion.is_met)
            continue;
        elements += mismatch->elements;
        criterion.is_met = !mismatch->wrong;
        criterion.sentence =
            criterion.is_met
                ? say(arena, "On random inputs, all %s elements of the output are right.",
                      grouped(arena, elements))
                : say(arena, "On random inputs, %s of %s elements are wrong: %s is %.5g, and not %.5g.",
                      grouped(arena, mismatch->wrong), grouped(arena, mismatch->elements),
                      tensor_element_name(scratch, &check->tensor, mismatch->worst), mismatch->got,
                      mismatch->expected);
    }
    arena_free(scratch);
    return criterion;
}

// Formulas hold for any input, and numbers show what is amiss. Right numbers do not excuse wrong formulas.
static Criterion same_results(Arena *arena, const KernelModel *attempt, const KernelModel *solution,
                              const Goal *goal) {
    Criterion work = same_formulas(arena, attempt, solution, goal),
              outputs = same_outputs(arena, attempt, solution, goal);
    if (!outputs.sentence || (outputs.is_met && !work.is_met))
        return work;
    return (Criterion){work.name, outputs.is_met,
                       work.is_met == outputs.is_met
                           ? format_string(arena, "%s %s", work.sentence, outputs.sentence)
                           : outputs.sentence};
}

static Criterion quick_enough(Arena *arena, const KernelModel *attempt, const KernelModel *solution,
                              const Goal *goal) {
    uint64_t cycles = (uint64_t)attempt->timing->schedule->cycles;
    uint64_t target = (uint64_t)(solution->timing->schedule->cycles * (1 + goal->slack));
    if (attempt->outcome != OUTCOME_ENDS)
        return (Criterion){"time", false,
                           say(arena, "It must end within %s cycles.", grouped(arena, target))};
    return (Criterion){"time", cycles <= target,
                       say(arena, "It takes %s modelled cycles; the target is %s or fewer.",
                           grouped(arena, cycles), grouped(arena, target))};
}

static Criterion reads_little(Arena *arena, const Run *attempt, const Run *solution) {
    uint64_t bytes = attempt->work.gm_read_bytes, target = solution->work.gm_read_bytes;
    return (Criterion){"reads", bytes <= target,
                       say(arena, "It reads %s of global memory; the target is %s or less.",
                           byte_size(arena, bytes), byte_size(arena, target))};
}

static Criterion uses_technique(Arena *arena, const KernelModel *attempt, const Technique *technique) {
    bool is_used = technique->is_used(arena, attempt);
    return (Criterion){technique->name, is_used,
                       translate(arena, is_used ? technique->if_used : technique->if_not)};
}

Criteria judge_kernel(Arena *arena, const KernelModel *attempt, Findings findings, Strings incomplete,
                      const KernelModel *solution, const Goal *goal) {
    Criteria criteria = {0};
    LIST_ADD(arena, criteria, is_sound(arena, attempt, findings, incomplete));
    LIST_ADD(arena, criteria, same_results(arena, attempt, solution, goal));
    LIST_EACH (technique, goal->techniques)
        LIST_ADD(arena, criteria, uses_technique(arena, attempt, *technique));
    if (goal->limits_time)
        LIST_ADD(arena, criteria, quick_enough(arena, attempt, solution, goal));
    if (goal->limits_reads)
        LIST_ADD(arena, criteria, reads_little(arena, attempt->run, solution->run));
    LIST_ADD(arena, criteria, same_launch(arena, attempt, solution));
    return criteria;
}

// A sum, so that the order of tasks and of successors does not matter.
static uint64_t hash_of_work(const TaskModel *model) {
    const TaskGraph *graph = model->graph;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < graph->tasks.count; i++) {
        uint64_t id = graph->tasks.items[i].id;
        sum += hash_mix(pair_key(id, model->tasks[i].core), (uint64_t)model->tasks[i].cycles);
        DAG_EACH (successor, &graph->successors, i)
            sum += pair_key(id, graph->tasks.items[*successor].id);
    }
    return sum;
}

Criteria judge_task_graph(Arena *arena, const TaskModel *attempt, const TaskModel *solution) {
    bool is_same = hash_of_work(attempt) == hash_of_work(solution);
    uint64_t edges = attempt->topo->edges_after, target = solution->topo->edges_after;
    Criteria criteria = {0};
    LIST_ADD(arena, criteria,
             (Criterion){"work", is_same,
                         is_same
                             ? say(arena, "Every task and every dependency is still there.")
                             : say(arena, "The work is not the same: a task, its time or a dependency has "
                                          "changed.")});
    LIST_ADD(arena, criteria,
             (Criterion){"edges", edges <= target,
                         say(arena, "After merging there are %s edges; the target is %s or fewer.",
                             grouped(arena, edges), grouped(arena, target))});
    return criteria;
}
