#include "explain/roofline.h"

#include "analysis/kernel/kernel.h"
#include "base/i18n.h"
#include "explain/floor.h"

static const char *sentence_for(Arena *arena, const Roofline *line, bool is_memory_bound) {
    double of_peak = 100 * line->rate / line->peak_rate;
    double bandwidth = line->rate * line->bytes / line->operations;
    if (!is_memory_bound)
        return say(
            arena,
            "With this much work for each byte, the roof is %s itself, and the run reaches %.1f%% of it.",
            pipe_name(line->pipe), of_peak);
    if (bandwidth > line->memory_bandwidth)
        return say(arena,
                   "The run moves more than main memory could, thanks to L2: %.1f%% of L2's bandwidth, and "
                   "%.1f%% of the peak of %s.",
                   100 * bandwidth / line->l2_bandwidth, of_peak, pipe_name(line->pipe));
    return say(arena,
               "With this little work for each byte, the roof is memory: the run reaches %.1f%% of its "
               "bandwidth, and %.1f%% of the peak of %s.",
               100 * bandwidth / line->memory_bandwidth, of_peak, pipe_name(line->pipe));
}

static void add_roofline(const Roofline *line, Json json) {
    double per_byte = line->operations / line->bytes;
    bool is_memory_bound = per_byte * line->memory_bandwidth < line->peak_rate;
    json_add_string(json, "pipe", pipe_name(line->pipe));
    json_add_string(json, "unit",
                    line->pipe == PIPE_CUBE ? say(json.arena, "multiply-accumulates")
                                            : say(json.arena, "elements"));
    json_add_integer(json, "cores", line->cores);
    json_add_rounded(json, "operations", line->operations, 0);
    json_add_number(json, "per_byte", per_byte);
    json_add_number(json, "per_cycle", line->rate);
    json_add_rounded(json, "peak_per_cycle", line->peak_rate, 1);
    json_add_rounded(json, "memory_bytes_per_cycle", line->memory_bandwidth, 1);
    json_add_rounded(json, "l2_bytes_per_cycle", line->l2_bandwidth, 1);
    json_add_string(json, "roof", is_memory_bound ? "memory" : "compute");
    json_add_string(json, "sentence", sentence_for(json.arena, line, is_memory_bound));
}

static void analyse(Analysis *analysis) {
    const KernelModel *model = analysis->kernel;
    if (model && model->run && model->outcome == OUTCOME_ENDS)
        analysis->floor = floor_of_run(analysis->arena, model->run, &model->options);
}

// Work that is wrong, or done twice, sets no limit worth reaching.
static bool does_the_right_work(const Analysis *analysis) {
    LIST_EACH (finding, analysis->findings)
        if (finding->severity == SEVERITY_ERROR || finding->is_suspected_error ||
            MATCHES_ANY(text_equals, finding->rule, "duplicate-work", "unwritten-output"))
            return false;
    return kernel_did_work(analysis->kernel);
}

static const char *floor_sentence(Arena *arena, const Floor *floor, double least, double ratio,
                                  bool is_done) {
    const char *need = floor->fixed_cycles > floor->cycles / 2 ? say(arena, "mostly to start and end")
                       : floor->kind == FLOOR_MEMORY
                           ? say(arena, "to move %s once", byte_size(arena, (uint64_t)floor->bytes))
                       : floor->kind == FLOOR_CUBE ? say(arena, "for the cube's arithmetic")
                                                   : say(arena, "for the vector arithmetic");
    const char *cycles = grouped(arena, (uint64_t)least);
    const char *limit = floor->is_for_share
                            ? say(arena, "Its share of the chip needs at least %s cycles, %s.", cycles, need)
                            : say(arena, "The chip needs at least %s cycles, %s.", cycles, need);
    return is_done ? say(arena, "%s The launch is within 10%% of that, so it is done.", limit)
                   : say(arena, "%s The launch takes %.1f times that.", limit, ratio);
}

static void add_floor(const Analysis *analysis, double cycles, Json json) {
    static const char *const KINDS[] = {"memory", "cube", "vector"};
    const Floor *floor = analysis->floor;
    double least = MIN(floor->cycles, cycles), ratio = cycles / least;
    bool is_done = ratio <= FLOOR_DONE_RATIO && does_the_right_work(analysis);
    json_add_rounded(json, "cycles", least, 0);
    json_add_string(json, "bound", KINDS[floor->kind]);
    json_add_rounded(json, "bytes", floor->bytes, 0);
    json_add_bool(json, "is_done", is_done);
    json_add_string(json, "sentence", floor_sentence(json.arena, floor, least, ratio, is_done));
}

static void report(const Analysis *analysis, Json json) {
    const KernelModel *model = analysis->kernel;
    if (!analysis->floor)
        return;
    if (!model->timing->unknown_ops && model->timing->schedule->cycles > 0)
        add_floor(analysis, model->timing->schedule->cycles, json_add_object(json, "floor"));
    Constants constants = constants_at_clock(model->options.constants, model->options.mhz);
    Rooflines lines = rooflines(json.arena, model->run, &constants, model->timing->schedule->cycles);
    Json list = json_add_array(json, "rooflines");
    LIST_EACH (line, lines)
        add_roofline(line, json_add_object(list, NULL));
}

const Stage roofline_stage = {.analyse = analyse, .report = report};
