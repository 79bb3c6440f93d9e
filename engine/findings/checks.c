#include "findings/rule.h"

// Each is defined in the file of its name.
// clang-format off
#define EACH_RULE(X) \
    X(DEADLOCK) X(STOPS) X(RACE) X(BUFFER_OVERFLOW) X(MISALIGNED) X(OUT_OF_BOUNDS) X(UNWRITTEN_OUTPUT) \
    X(GLOBAL_CONFLICTS) X(UNWRITTEN_READ) X(OUTSIDE_BUFFER) X(PIPE_HAZARDS) X(FLAG_LEFT_SET) X(FLAG_REUSED) \
    X(CROSS_CORE_FLAGS) X(MASK_LEFT) X(DOUBLE_BUFFERING) X(TRANSFERS) X(NEEDLESS_SYNC) X(SCALAR_BOUND) \
    X(SCALAR_ACCESS) X(REPEATED_READS) X(FEW_LANES) \
    X(BANK_CONFLICTS) X(IDLE_CORES) X(UNBALANCED_CORES) X(UNCHECKED)
// clang-format on
#define DECLARE(name) extern const Rule name##_RULE;
#define ADDRESS(name) &name##_RULE,
EACH_RULE(DECLARE)
static const Rule *const RULES[] = {EACH_RULE(ADDRESS)};

static uint64_t place_key(Place place) {
    return hash_mix(hash_mix(0, position_key(place.trace, place.position)), place.instance);
}

// From the places of the builders to their events, and from their first addresses to the longest event there.
typedef struct {
    Map by_place, by_address;
} Examples;

enum { WANTED = NONE - 1 };

static void consider_event(Checks *checks, Examples *examples, const Event *events, uint32_t index) {
    const Event *event = &events[index];
    uint64_t key = place_key(event_place(event));
    uint32_t known = map_get(&examples->by_place, key);
    if (known == WANTED || (known != NONE && events[known].kind == EVENT_STALL))
        map_put(checks->scratch, &examples->by_place, key, index);
    known = map_get(&examples->by_address, event->address);
    if (known == WANTED ||
        (known != NONE && event->end - event->start > events[known].end - events[known].start))
        map_put(checks->scratch, &examples->by_address, event->address, index);
}

static Examples find_examples(Checks *checks, const Schedule *schedule) {
    const Program *program = checks->run->program;
    Examples examples = {0};
    bool *is_wanted = NEW_ARRAY(checks->scratch, bool, program->code_words);
    LIST_EACH (builder, checks->builders) {
        LIST_EACH (place, (*builder)->places) {
            map_put(checks->scratch, &examples.by_place, place_key(*place), WANTED);
            is_wanted[place_op(checks->run, *place)->code_index] = true;
        }
        if ((*builder)->code_indexes.count > 0) {
            map_put(checks->scratch, &examples.by_address, (*builder)->finding.addresses.items[0], WANTED);
            is_wanted[(*builder)->code_indexes.items[0]] = true;
        }
    }
    for (uint32_t i = 0; i < schedule->events.count; i++) {
        uint32_t code_index = program_index(program, schedule->events.items[i].address);
        if (code_index != NONE && is_wanted[code_index])
            consider_event(checks, &examples, schedule->events.items, i);
    }
    return examples;
}

static void add_events(Checks *checks, const Examples *examples, FindingBuilder *builder) {
    Finding *finding = &builder->finding;
    if (finding->events.count > 0)
        return;
    LIST_EACH (place, builder->places) {
        uint32_t event = map_get(&examples->by_place, place_key(*place));
        if (event < WANTED)
            LIST_ADD(checks->arena, finding->events, event);
    }
    uint32_t longest =
        finding->addresses.count ? map_get(&examples->by_address, finding->addresses.items[0]) : NONE;
    if (finding->events.count == 0 && longest < WANTED)
        LIST_ADD(checks->arena, finding->events, longest);
}

static void publish(Checks *checks) {
    LIST_EACH (builder, checks->builders)
        LIST_EACH (code_index, (*builder)->code_indexes)
            LIST_ADD(checks->arena, (*builder)->finding.addresses,
                     (uint32_t)program_address(checks->run->program, *code_index));
    const Timing *timing = checks->model->timing;
    Examples examples = timing ? find_examples(checks, timing->schedule) : (Examples){0};
    LIST_EACH (builder, checks->builders) {
        add_events(checks, &examples, *builder);
        LIST_EACH (code_index, (*builder)->code_indexes)
            if (!(*builder)->finding.source.file)
                (*builder)->finding.source = author_place(checks->arena, checks->authorship, *code_index);
        (*builder)->finding.what_if = (*builder)->what_if.id;
        LIST_ADD(checks->arena, checks->checked->findings, (*builder)->finding);
        if ((*builder)->what_if.id)
            LIST_ADD(checks->arena, checks->checked->what_ifs, (*builder)->what_if);
    }
}

Checked *check_kernel(Arena *arena, const KernelModel *model, CheckRequest request) {
    Checked *checked = NEW(arena, Checked);
    Checks checks = {arena,
                     arena_new(arena),
                     model,
                     model->run,
                     checked,
                     .is_thorough = request.is_thorough,
                     .floor = request.floor};
    if (model->run) {
        checks.blocks = distinct_blocks(checks.scratch, model->run);
        checks.gives_advice = request.wants_advice && model->outcome == OUTCOME_ENDS && model->timing &&
                              model->timing->schedule->cycles > 0;
        checks.authorship = authorship_of(checks.scratch, model, request.lines);
        report_progress(arena, say(checks.scratch, "Checking"), 0, 0);
        checks.global = checked->global = check_global_memory(arena, model->run);
        survey(&checks, RULES, COUNT_OF(RULES));
        if (checks.gives_advice)
            simulate_gains(&checks);
        publish(&checks);
    } else {
        note_incomplete(
            &checks,
            model->untimed_run
                ? say(arena, "Nothing was checked, because this chip's pipe instructions are not followed.")
                : say(arena, "Nothing was checked, because the kernel could not be executed."));
    }
    arena_free(checks.scratch);
    return checked;
}
