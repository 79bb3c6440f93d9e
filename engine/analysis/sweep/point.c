#include "analysis/sweep/point.h"

#include "analysis/sweep/shapes.h"
#include "base/failure.h"
#include "base/i18n.h"

typedef struct {
    Arena *arena;
    const Sweep *sweep;
    Strings values;
    const Analysis *analysis;
} PointAttempt;

static void analyse_point(void *argument) {
    PointAttempt *attempt = argument;
    const cJSON *setup = sweep_point_setup(attempt->arena, attempt->sweep, attempt->values);
    attempt->analysis = analysis_make(attempt->arena, attempt->sweep->analysis->inputs, setup);
}

// A fault that rests on an assumed value is no error of the kernel's, but it still spoils the point.
const char *sweep_first_error(const Analysis *analysis) {
    LIST_EACH (finding, analysis->findings)
        if (finding->severity == SEVERITY_ERROR || finding->is_suspected_error ||
            MATCHES_ANY(text_equals, finding->rule, "buffer-overflow", "unwritten-output"))
            return finding->message;
    return NULL;
}

const GlobalCheck *sweep_global_check(Arena *arena, const Analysis *analysis) {
    const GlobalCheck *global = analysis_global_check(analysis);
    return global ? global : check_global_memory(arena, analysis->kernel->run);
}

// Fields and blocks divide the same work, so they must leave the same bytes written. A launch that is broken,
// or whose arguments were guessed, is no measure for a plain sweep.
static bool has_baseline(const Sweep *sweep) {
    const KernelModel *model = sweep->analysis->kernel;
    return sweep->is_tuning ||
           (!sweep_changes_shapes(sweep) && model && model->run && model->outcome == OUTCOME_ENDS &&
            (model->assumptions.count == 0 || sweep->description) && !sweep_first_error(sweep->analysis));
}

static const char *other_output(Arena *arena, const Analysis *baseline, const Analysis *analysis) {
    const Run *run = baseline->kernel->run;
    const GlobalCheck *wanted = sweep_global_check(arena, baseline),
                      *got = sweep_global_check(arena, analysis);
    if (!wanted->has_coverage || !got->has_coverage ||
        analysis->kernel->run->buffers.count != run->buffers.count)
        return NULL;
    for (size_t i = 0; i < run->buffers.count; i++) {
        const Coverage *was = &wanted->coverage[i], *is = &got->coverage[i];
        const char *name = run->buffers.items[i].name;
        if (tensor_is_workspace(&run->buffers.items[i]) || was->written_hash == is->written_hash)
            continue;
        return was->written_bytes == is->written_bytes
                   ? say(arena, "It writes other bytes of %s than the given launch.", name)
                   : say(arena, "It writes %s bytes of %s, where the given launch writes %s.",
                         grouped(arena, is->written_bytes), name, grouped(arena, was->written_bytes));
    }
    return NULL;
}

SweepPoint sweep_evaluate(Arena *arena, const Sweep *sweep, Strings values) {
    PointAttempt attempt = {arena, sweep, values};
    Failure failure;
    if (!attempt_input(arena, analyse_point, &attempt, &failure))
        return (SweepPoint){.problem = arena_string(arena, failure.message)};
    const Analysis *analysis = attempt.analysis;
    SweepPoint point = {analysis, .problem = sweep_first_error(analysis)};
    if (analysis->kernel && analysis->kernel->timing) {
        point.timed = analysis->kernel;
        point.assumptions = point.timed->assumptions.count + sweep_assumed_tensors(sweep);
        if (sweep_point_is_sound(&point) && has_baseline(sweep)) {
            point.problem = other_output(arena, sweep->analysis, analysis);
            point.writes_other_bytes = point.problem != NULL;
        }
    } else if (!point.problem) {
        point.problem = analysis->incomplete.count
                            ? analysis->incomplete.items[0]
                            : say(arena, "%s is no timed kernel", analysis->subject.title);
    }
    return point;
}

bool sweep_point_is_sound(const SweepPoint *point) {
    return !point->problem && point->timed->outcome == OUTCOME_ENDS;
}

SweepBandwidth sweep_point_bandwidth(const SweepPoint *point) {
    const KernelModel *model = point->timed;
    const Work *work = &model->timing->work;
    Constants constants = constants_at_clock(model->options.constants, model->options.mhz);
    uint64_t bytes = work->gm_read_bytes + work->gm_write_bytes + model->run->work.gm_scalar_write_bytes;
    double ghz = model->options.mhz / 1000, cores = model->chip->cores[CORE_CUBE];
    return (SweepBandwidth){(double)bytes / MAX(model->timing->schedule->cycles, 1.0) * ghz,
                            constants.memory_rate_per_core * cores * ghz,
                            constants.l2_rate_per_core * cores * ghz};
}
