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
static const char *first_error(const Analysis *analysis) {
    LIST_EACH (finding, analysis->findings)
        if (finding->severity == SEVERITY_ERROR || finding->is_suspected_error ||
            text_equals(finding->rule, "buffer-overflow"))
            return finding->message;
    return NULL;
}

SweepPoint sweep_evaluate(Arena *arena, const Sweep *sweep, Strings values) {
    PointAttempt attempt = {arena, sweep, values};
    Failure failure;
    if (!attempt_input(arena, analyse_point, &attempt, &failure))
        return (SweepPoint){.problem = arena_string(arena, failure.message)};
    const Analysis *analysis = attempt.analysis;
    SweepPoint point = {analysis, .problem = first_error(analysis)};
    if (analysis->kernel && analysis->kernel->timing) {
        point.timed = analysis->kernel;
        point.assumptions = point.timed->assumptions.count + sweep_assumed_tensors(sweep);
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
