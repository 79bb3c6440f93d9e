// The one walk over a launch that feeds every rule.
#include "findings/rule.h"

typedef struct {
    const Rule *rule;
    void *state;
} Running;

typedef struct {
    Checks *checks;
    LIST(Running) all, on_step, on_dependency;
} Survey;

void survey_turn_to(Checks *checks, const Block *block) {
    checks->block = block;
    checks->copies = block->copies;
}

static void weigh(Checks *checks, Place place) {
    checks->copies = (uint64_t)checks->block->copies *
                     position_instances(&checks->run->traces.items[place.trace], place.position);
}

static bool visit_step(void *user, const Step *step, const Footprint *footprint) {
    Survey *survey = user;
    Checks *checks = survey->checks;
    weigh(checks, step->place);
    checks->order_marks |= path_marks(checks->run, step->place) | step_order_marks(step);
    bool may_access = footprint->count > 0 || !footprint->is_complete;
    LIST_EACH (running, survey->on_step)
        if (may_access || !running->rule->only_accesses)
            running->rule->step(checks, running->state, step, footprint);
    return true;
}

static void visit_dependency(void *user, const Step *step, const Dependency *dependency) {
    Survey *survey = user;
    weigh(survey->checks, step->place);
    LIST_EACH (running, survey->on_dependency)
        if (!dependency->is_ordered || !running->rule->only_unordered)
            running->rule->dependency(survey->checks, running->state, step, dependency);
}

static void walk_blocks(Survey *survey) {
    enum { BLOCK_EFFORT = 1000 }; // of setting a walk up
    Checks *checks = survey->checks;
    // A launch that was cut short cannot pass, however far it is checked.
    uint64_t effort = checks->model->outcome == OUTCOME_LIMIT ? DEPENDENCY_EFFORT : LIMIT_SURVEY_EFFORT;
    uint64_t blocks_left = 0;
    DependencyVisitor visitor = {visit_step, visit_dependency, survey, &effort};
    checks->saw_all = true;
    LIST_EACH (block, checks->blocks) {
        effort -= MIN(effort, BLOCK_EFFORT);
        survey_turn_to(checks, block);
        checks->order_marks = 0;
        LIST_EACH (running, survey->all)
            if (running->rule->start_block && effort > 0)
                running->rule->start_block(checks, running->state);
        if (effort == 0 || !dependencies_walk(checks->scratch, checks->run, *block, &visitor))
            checks->saw_all = false;
        survey_turn_to(checks, block);
        LIST_EACH (running, survey->all)
            if (running->rule->end_block)
                running->rule->end_block(checks, running->state);
        blocks_left += effort == 0 ? block->copies : 0;
    }
    if (blocks_left > 0)
        note_incomplete(
            checks,
            say(checks->arena,
                "The launch is too large to check in full. Blocks not checked to their end for races, "
                "overflows and alignment: %s.",
                grouped(checks->arena, blocks_left)));
}

void survey(Checks *checks, const Rule *const *rules, size_t count) {
    Survey survey = {checks};
    for (size_t i = 0; i < count; i++) {
        if (rules[i]->is_advice && !checks->gives_advice)
            continue;
        Running running = {rules[i], arena_alloc(checks->scratch, 1, rules[i]->state_bytes)};
        LIST_ADD(checks->scratch, survey.all, running);
        if (rules[i]->step)
            LIST_ADD(checks->scratch, survey.on_step, running);
        if (rules[i]->dependency)
            LIST_ADD(checks->scratch, survey.on_dependency, running);
    }
    walk_blocks(&survey);
    LIST_EACH (running, survey.all)
        if (running->rule->finish)
            running->rule->finish(checks, running->state);
}
