// The report's `tensors`.
#include "analysis/kernel/tensors.h"

#include "base/i18n.h"
#include "base/text.h"
#include "explain/tensor_map.h"

// No check needs the reads of an input, so a long launch is spared the count of them.
enum { MAX_OPERATIONS_FOR_READS = 200000, READS_EFFORT = 2000000, SKETCH_CELLS = 64 };

const Run *analysis_checked_run(const Analysis *analysis) {
    return analysis->kernel->run ? analysis->kernel->run : analysis->kernel->untimed_run;
}

static const Coverage *coverage_of(const Analysis *analysis, const Tensor *tensor) {
    return &analysis_global_check(analysis)->coverage[tensor - analysis_checked_run(analysis)->buffers.items];
}

// With no rule, any that is about its accesses.
static bool has_finding(const Analysis *analysis, const Tensor *tensor, const char *rule) {
    LIST_EACH (finding, analysis->findings)
        if (text_equals(finding->tensor.name, tensor->name) &&
            (rule ? text_equals(finding->rule, rule) : !text_equals(finding->rule, "wrong-values")))
            return true;
    return false;
}

// The rule knows which gaps may be the doing of tensor contents.
bool tensor_gaps_are_known(const Analysis *analysis, const Tensor *tensor) {
    uint64_t size;
    return tensor->role == ROLE_OUTPUT && tensor_size(tensor, &size) &&
           analysis_global_check(analysis)->has_coverage &&
           (coverage_of(analysis, tensor)->gap_count == 0 ||
            has_finding(analysis, tensor, "unwritten-output"));
}

static Strings doubts_on(Arena *arena, const Analysis *analysis, const Tensor *tensor, const BufferUse *use) {
    Strings doubts = {0};
    uint64_t size;
    if (!tensor_size(tensor, &size))
        LIST_ADD(arena, doubts, say(arena, "its size is not known"));
    else if (tensor->shape_source == SHAPE_ASSUMED)
        LIST_ADD(arena, doubts, say(arena, "its shape is assumed"));
    if (analysis->kernel->outcome != OUTCOME_ENDS)
        LIST_ADD(arena, doubts, say(arena, "the launch does not run to its end"));
    if (use->reads.is_partly_unknown || use->writes.is_partly_unknown)
        LIST_ADD(arena, doubts, say(arena, "some addresses are not known"));
    if (!analysis_global_check(analysis)->has_coverage)
        LIST_ADD(arena, doubts, say(arena, "there are too many accesses"));
    if (!doubts.count && tensor->role == ROLE_OUTPUT && !tensor_gaps_are_known(analysis, tensor))
        LIST_ADD(arena, doubts, say(arena, "other arguments or contents may write more"));
    return doubts;
}

static const char *sketch_of(Arena *arena, const TensorMap *map) {
    static const char SIGNS[CELL_STATES + 1] = "_r#+2?.!";
    Text text = text_new(arena);
    if (map->before.state)
        text_add_char(&text, SIGNS[map->before.state]);
    text_add_char(&text, '[');
    for (uint32_t i = 0; i < map->grid.columns && map->cells[i].bytes; i++)
        text_add_char(&text, SIGNS[map->cells[i].state]);
    text_add_char(&text, ']');
    if (map->after.state)
        text_add_char(&text, SIGNS[map->after.state]);
    return text_string(&text);
}

static bool is_long(const Run *run) {
    uint64_t operations = 0;
    LIST_EACH (trace, run->traces)
        operations += trace_operations(trace);
    return operations > MAX_OPERATIONS_FOR_READS;
}

// A tensor in which something is amiss gets a whole map; for the others the checks have counted the writes.
static TensorMap *summary_maps(Arena *arena, const Analysis *analysis) {
    const Run *run = analysis_checked_run(analysis);
    const GlobalCheck *global = analysis_global_check(analysis);
    TensorMap *maps = NEW_ARRAY(arena, TensorMap, run->buffers.count);
    bool counts_reads = !is_long(run), is_any_amiss = false;
    for (size_t i = 0; i < run->buffers.count; i++) {
        const Tensor *tensor = &run->buffers.items[i];
        uint64_t size;
        if (!tensor_size(tensor, &size))
            size = (uint64_t)tensor_shown_bytes(tensor, &global->uses.buffers[i]);
        bool is_amiss = global->uses.buffers[i].has_stray ||
                        (counts_reads && global->coverage[i].rewritten_bytes) ||
                        has_finding(analysis, tensor, NULL);
        is_any_amiss |= is_amiss;
        maps[i].wanted = is_amiss ? WANTS_READS | WANTS_WRITES : counts_reads ? WANTS_READS : 0;
        maps[i].marks_gaps = tensor_gaps_are_known(analysis, tensor);
        maps[i].grid = tensor_grid(tensor, 0, (int64_t)MAX(size, 1), 1, SKETCH_CELLS);
    }
    if (!global->has_coverage ||
        !tensor_maps_fill(arena, run, maps, is_any_amiss ? LIMIT_SWEEP_EFFORT : READS_EFFORT))
        for (size_t i = 0; i < run->buffers.count; i++)
            maps[i].wanted = 0;
    return maps;
}

static void add_bytes(Json json, const char *key, bool is_known, uint64_t bytes) {
    if (is_known)
        json_add_integer(json, key, (int64_t)bytes);
}

static void add_tensor(const Analysis *analysis, size_t index, const TensorMap *map, Json json) {
    const GlobalCheck *global = analysis_global_check(analysis);
    const Tensor *tensor = &analysis_checked_run(analysis)->buffers.items[index];
    const Coverage *coverage = &global->coverage[index];
    const BufferUse *use = &global->uses.buffers[index];
    uint64_t size = 0;
    bool is_sized = tensor_size(tensor, &size), is_mapped = map->wanted & WANTS_WRITES;
    bool knows_outside = is_sized && (is_mapped || !use->has_stray);
    json_add_string(json, "name", tensor->name);
    Tensor described = *tensor;
    described.shape_source = SHAPE_GIVEN; // `host` tells where a shape is from
    tensor_write_members(&described, json);
    add_bytes(json, "bytes", is_sized, size);
    add_bytes(json, "read_bytes", map->wanted || !use->reads.is_used, map->wanted ? map->whole.read : 0);
    add_bytes(json, "written_bytes", global->has_coverage, coverage->written_bytes);
    add_bytes(json, "unwritten_bytes", tensor_gaps_are_known(analysis, tensor), coverage->gap_bytes);
    add_bytes(json, "rewritten_bytes", is_mapped || (global->has_coverage && !coverage->rewritten_bytes),
              is_mapped ? map->whole.rewritten : 0);
    add_bytes(json, "read_outside_bytes", knows_outside,
              is_mapped ? map->before.read_outside + map->after.read_outside : 0);
    add_bytes(json, "written_outside_bytes", knows_outside,
              is_mapped ? map->before.written_outside + map->after.written_outside : 0);
    json_add_strings(json, "unchecked", doubts_on(json.arena, analysis, tensor, use));
    if (is_mapped && has_finding(analysis, tensor, NULL))
        json_add_string(json, "sketch", sketch_of(json.arena, map));
}

static void report(const Analysis *analysis, Json json) {
    const GlobalCheck *global = analysis_global_check(analysis);
    if (!global)
        return;
    const Run *run = analysis_checked_run(analysis);
    Arena *scratch = arena_new(json.arena);
    const TensorMap *maps = summary_maps(scratch, analysis);
    Json list = json_add_array(json, "tensors");
    for (size_t i = 0; i < run->buffers.count; i++) {
        const Tensor *tensor = &run->buffers.items[i];
        const BufferUse *use = &global->uses.buffers[i];
        bool is_read = use->reads.is_used && !text_equals(tensor->name, "tiling");
        if (is_read || use->writes.is_used || (tensor->role && tensor->role != ROLE_WORKSPACE))
            add_tensor(analysis, i, &maps[i], json_add_object(list, NULL));
    }
    arena_free(scratch);
}

const Stage tensors_stage = {.report = report};
