// A gain is the launch's time less its time with a what-if's edits. A long launch is timed in part, with and
// without them, and gains the same share.
#include "findings/rule.h"
#include "schedule/critical_path.h"
#include "timing/launch_overhead.h"
#include "timing/sample.h"

#include <math.h>
#include <string.h>

Timing *time_with_edits(Arena *arena, const KernelModel *model, Edits edits, bool keeps_events) {
    TimingOptions options = model->options;
    options.edits = edits;
    if (!keeps_events)
        options.event_budget = 0;
    return timing_run(arena, model->run, &options);
}

// A sample must run the instructions that take this much of the launch's time.
static const double COVERED_SHARE = 0.8;
// An upper bound leads only if it is this many times the best gain that can be had in full.
static const double BOUND_LEAD = 1.25;

typedef struct Simulator {
    uint32_t *times_on_path;
    double scalar_cycles; // of the path
    Sample sample;
    const Timing *timing; // of the sample; NULL until that is made
} Simulator;

static Simulator *simulator_of(Checks *checks) {
    if (checks->simulator)
        return checks->simulator;
    const Schedule *schedule = checks->model->timing->schedule;
    Simulator *simulator = checks->simulator = NEW(checks->scratch, Simulator);
    simulator->times_on_path = NEW_ARRAY(checks->scratch, uint32_t, checks->run->program->code_words);
    CriticalPath path = critical_path(checks->scratch, schedule);
    LIST_EACH (step, path.steps) {
        uint32_t code_index =
            program_index(checks->run->program, schedule->events.items[step->event].address);
        if (code_index != NONE)
            simulator->times_on_path[code_index]++;
    }
    LIST_EACH (share, path.shares)
        simulator->scalar_cycles +=
            share->kind == SHARE_WORK && share->pipe == PIPE_SCALAR ? share->cycles : 0;
    return simulator;
}

uint32_t times_on_path(Checks *checks, uint32_t code_index) {
    return simulator_of(checks)->times_on_path[code_index];
}

double scalar_cycles_on_path(Checks *checks) {
    return simulator_of(checks)->scalar_cycles;
}

static bool is_representative(const Checks *checks, const Timing *of_sample) {
    const double *cycles = checks->model->timing->instruction_cycles;
    double all = 0, covered = 0;
    for (uint32_t code_index = 0; code_index < checks->run->program->code_words; code_index++) {
        all += cycles[code_index];
        covered += of_sample->instruction_cycles[code_index] > 0 ? cycles[code_index] : 0;
    }
    return covered >= COVERED_SHARE * all;
}

// Later waves find in L2 what the first has read, though a sample starts with nothing there.
static bool is_served_by_l2(const Checks *checks) {
    const Run *run = checks->run;
    return run->blocks > 2 * run_resident_blocks(run) &&
           (double)run->work.gm_read_bytes > 4 * checks->floor->bytes;
}

static const Simulator *with_sample(Checks *checks) {
    Simulator *simulator = simulator_of(checks);
    const KernelModel *model = checks->model;
    for (uint64_t size = checks->is_thorough ? UINT64_MAX : SAMPLE_INSTRUCTIONS; !simulator->timing;
         size *= 2) {
        Sample sample = sample_of_run(checks->scratch, model->run, &model->options, model->timing, size);
        sample.options.l2_warm |= !sample.is_whole && is_served_by_l2(checks);
        simulator->sample = sample;
        const Timing *timing =
            sample.is_whole ? model->timing : timing_run(checks->scratch, sample.run, &sample.options);
        if (sample.is_whole || size >= LARGEST_SAMPLE_INSTRUCTIONS || is_representative(checks, timing))
            simulator->timing = timing;
    }
    return simulator;
}

// In cycles of the whole launch. `run` is the sample's, or made from it.
static double scaled_time(Checks *checks, const Run *run, const TimingOptions *options, bool may_hang) {
    const Timing *before = with_sample(checks)->timing;
    Arena *arena = arena_new(checks->scratch);
    const Timing *after = timing_run(arena, run, options);
    double cycles = checks->model->timing->schedule->cycles;
    if (may_hang || after->stuck.count == 0 || before->stuck.count > 0)
        cycles *= after->schedule->cycles / MAX(before->schedule->cycles, 1);
    arena_free(arena);
    // A sample fits in L2 where the launch may not.
    return run == checks->run ? cycles : MAX(cycles, checks->floor->cycles);
}

// A change to operations that are all off the critical path leaves it as long as it is.
static bool may_shorten_path(Checks *checks, Edits edits) {
    LIST_EACH (edit, edits)
        if (edit->code_index == NONE || edit->kind == EDIT_LOCAL_ACCESS ||
            times_on_path(checks, edit->code_index))
            return true;
    return false;
}

static double gain_from(double before, double after) {
    return before - after >= 1 ? floor(before - after + 0.5) : 0;
}

// So near the floor, a sample's error is as large as any gain.
static bool is_too_near_floor(const Checks *checks) {
    return !checks->is_thorough && checks->run->instructions > SAMPLE_INSTRUCTIONS &&
           checks->model->timing->schedule->cycles <= FLOOR_DONE_RATIO * checks->floor->cycles;
}

double gain_of_edits(Checks *checks, Edits edits) {
    if (is_too_near_floor(checks) || !may_shorten_path(checks, edits))
        return 0;
    Sample sample = with_sample(checks)->sample;
    sample.options.edits = edits;
    return gain_from(checks->model->timing->schedule->cycles,
                     scaled_time(checks, sample.run, &sample.options, false));
}

// With every core of the chip at work.
static double time_shared_out(Checks *checks, double work_share, Edits edits) {
    Sample sample = with_sample(checks)->sample;
    const Run *run = checks->run;
    sample.options.edits = edits;
    CoreKind kind = run->cores_per_block[CORE_CUBE] ? CORE_CUBE : CORE_VECTOR;
    sample.options.busy_cores[CORE_CUBE] = 0;
    uint32_t blocks = run->chip->cores[kind] / run->cores_per_block[kind];
    sample.options.busy_cores[CORE_VECTOR] = (double)blocks * run_block_cores(run);
    const Run *less = sample_with_less_work(checks->scratch, sample.run, run, work_share);
    return scaled_time(checks, less, &sample.options, true) +
           crowded_start_cycles(run, &sample.options, blocks) -
           crowded_start_cycles(run, &sample.options, run_resident_blocks(run));
}

static bool shares_work_anew(const FindingBuilder *builder) {
    return builder->work_share > 0 || (!builder->what_if.id && builder->finding.gain_cycles > 0);
}

// With the edits of `first` made, if that is not NULL.
static double gain_of_sharing(Checks *checks, const FindingBuilder *builder, const FindingBuilder *first) {
    double gained = first ? first->finding.gain_cycles : 0;
    if (builder->work_share == 0)
        return gain_from(builder->finding.gain_cycles, gained);
    double before = checks->model->timing->schedule->cycles - gained;
    double after = time_shared_out(checks, builder->work_share, first ? first->what_if.edits : (Edits){0});
    return gain_from(before, MAX(after, before * builder->work_share));
}

// Sharing would only hide a waste that is larger than what it then gains, so that is mended first.
static void simulate_sharing(Checks *checks, FindingBuilder *builder, const FindingBuilder *best) {
    Finding *finding = &builder->finding;
    bool is_known = !is_too_near_floor(checks) && !checks->model->timing->unknown_ops;
    finding->is_upper_bound = true;
    finding->gain_cycles = is_known ? MAX(gain_of_sharing(checks, builder, NULL), 1) : 1;
    if (!best || finding->gain_cycles < best->finding.gain_cycles)
        return;
    double after_best = MAX(gain_of_sharing(checks, builder, best), 1);
    if (after_best >= best->finding.gain_cycles)
        return;
    finding->gain_cycles = after_best;
    finding->remedy = say(checks->arena, "%s The gain is what is left after following %s.", finding->remedy,
                          best->finding.rule);
}

// An ideal what-if also frees what runs once, and may pass the floor.
static double most_gain(Checks *checks, const FindingBuilder *builder) {
    double least = checks->floor->cycles;
    if (builder->least_share > 0) {
        const Sample *sample = &with_sample(checks)->sample;
        least = scaled_time(
            checks, sample_with_less_work(checks->scratch, sample->run, checks->run, builder->least_share),
            &sample->options, true);
    }
    return gain_from(checks->model->timing->schedule->cycles, least);
}

static bool is_worth_giving(const Checks *checks, const FindingBuilder *builder) {
    return builder->finding.gain_cycles >=
           MAX(builder->least_gain, MIN_ADVICE_GAIN) * checks->model->timing->schedule->cycles;
}

static const FindingBuilder *best_exact_advice(const Checks *checks) {
    const FindingBuilder *best = NULL;
    LIST_EACH (entry, checks->builders)
        if ((*entry)->what_if.id && !(*entry)->finding.is_upper_bound && is_worth_giving(checks, *entry) &&
            (!best || (*entry)->finding.gain_cycles > best->finding.gain_cycles))
            best = *entry;
    return best;
}

static bool is_simulated(const FindingBuilder *builder) {
    return builder->what_if.id || shares_work_anew(builder);
}

static const char *why_no_advice(const Checks *checks) {
    double cycles = checks->model->timing->schedule->cycles;
    if (checks->model->timing->unknown_ops)
        return say(checks->arena, "Some of its work is not timed, so no gain can be simulated.");
    if (!kernel_did_work(checks->model))
        return say(checks->arena, "The launch ends without doing its work, so there is nothing to speed up.");
    if (cycles <= FLOOR_DONE_RATIO * checks->floor->cycles)
        return NULL;
    double crowded =
        crowded_start_cycles(checks->run, &checks->model->options, run_resident_blocks(checks->run));
    if (checks->floor->fixed_cycles + crowded >= cycles / 3)
        return say(checks->arena,
                   "The launch is so short that starting and ending take much of it. Only more "
                   "work for each launch, or fusing it with another, would gain.");
    return say(checks->arena,
               "None of the changes that were tried gains 1%%. A tiling may: try `pipescope tune`.");
}

void simulate_gains(Checks *checks) {
    LIST_EACH (entry, checks->builders) {
        FindingBuilder *builder = *entry;
        if (builder->what_if.id && !builder->what_if.is_simulated)
            builder->finding.gain_cycles = gain_of_edits(checks, builder->what_if.edits);
        if (builder->finding.is_upper_bound && builder->finding.gain_cycles > 0) {
            double most = most_gain(checks, builder);
            builder->finding.gain_cycles = MIN(builder->finding.gain_cycles, most);
        }
        builder->what_if.is_simulated = true;
    }
    const FindingBuilder *best = best_exact_advice(checks);
    bool has_gain = false;
    LIST_EACH (entry, checks->builders) {
        Finding *finding = &(*entry)->finding;
        if (shares_work_anew(*entry))
            simulate_sharing(checks, *entry, best);
        else if (best && finding->is_upper_bound && finding->gain_cycles >= best->finding.gain_cycles &&
                 finding->gain_cycles < BOUND_LEAD * best->finding.gain_cycles)
            finding->gain_cycles = 0;
        has_gain |= finding->severity == SEVERITY_ADVICE && is_worth_giving(checks, *entry);
    }
    bool is_sampled = checks->simulator && checks->simulator->timing && !checks->simulator->sample.is_whole;
    checks->checked->can_do_more |= is_sampled;
    size_t kept = 0;
    LIST_EACH (entry, checks->builders) {
        FindingBuilder *builder = *entry;
        builder->finding.is_sampled = is_sampled && (builder->what_if.id || builder->work_share > 0);
        if (builder->finding.severity != SEVERITY_ADVICE ||
            (is_simulated(builder) ? is_worth_giving(checks, builder) : has_gain))
            checks->builders.items[kept++] = builder;
        else if (builder->what_if.id)
            LIST_ADD(checks->arena, checks->checked->unadvised, builder->what_if);
    }
    checks->builders.count = kept;
    checks->checked->no_advice = has_gain ? NULL : why_no_advice(checks);
}

const WhatIf *what_if_named(const Checked *checked, const char *id) {
    LIST_EACH (what_if, checked->what_ifs)
        if (same_word(what_if->id, id))
            return what_if;
    LIST_EACH (what_if, checked->unadvised)
        if (same_word(what_if->id, id))
            return what_if;
    return NULL;
}

bool what_if_is_possible(const char *id) {
    static const char *const RULES[] = {
        "no-double-buffering", "short-bursts", "small-transfers", "needless-barrier", "needless-flag",
        "wide-barrier",        "scalar-bound", "bank-conflicts",  "repeated-reads",   "few-lanes"};
    for (size_t i = 0; i < COUNT_OF(RULES); i++)
        if (starts_with_word(id, RULES[i]) && strcspn(id, ":") == strlen(RULES[i]))
            return true;
    return false;
}
