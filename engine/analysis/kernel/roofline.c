#include "explain/roofline.h"

#include "analysis/kernel/kernel.h"
#include "base/i18n.h"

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

static void report(const Analysis *analysis, Json json) {
    const KernelModel *model = analysis->kernel;
    if (!model || !model->run || model->outcome != OUTCOME_ENDS)
        return;
    Constants constants = constants_at_clock(model->options.constants, model->options.mhz);
    Rooflines lines = rooflines(json.arena, model->run, &constants, model->timing->schedule->cycles);
    Json list = json_add_array(json, "rooflines");
    LIST_EACH (line, lines)
        add_roofline(line, json_add_object(list, NULL));
}

const Stage roofline_stage = {.report = report};
