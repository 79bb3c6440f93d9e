// PyPTO's files. Each is told by the keys near its start.
#include "analysis/tasks/files.h"
#include "tasks/json_cursor.h"
#include "tasks/row_reader.h"

static const char *recognise_object(const char *text) {
    if (json_mentions(text, "\"traceEvents\""))
        return json_mentions(text, "\"event-hint\"") || json_mentions(text, "\"Fake Core_") ? KIND_SWIMLANE
                                                                                            : NULL;
    if (json_mentions(text, "\"functions\"") &&
        (json_mentions(text, "\"func_magicname\"") || json_mentions(text, "\"opcode\"") ||
         json_mentions(text, "\"entryhash\"")))
        return KIND_PROGRAM;
    if (json_mentions(text, "\"aicore_tasks\"") || json_mentions(text, "\"clock_freq_hz\""))
        return KIND_RECORDS;
    if (json_mentions(text, "\"kernel_ids\"") ||
        (json_mentions(text, "\"pred\"") && json_mentions(text, "\"succ\"")))
        return KIND_DEPS;
    if (json_mentions(text, "\"callable_id_to_name\""))
        return KIND_KERNEL_NAMES;
    return json_mentions(text, "\"tiles\"") && json_mentions(text, "\"ops\"") &&
                   json_mentions(text, "\"mem\"")
               ? KIND_LEAVES
               : NULL;
}

static const char *recognise(Arena *scratch, const Input *input) {
    (void)scratch;
    const char *text = input->text;
    if (!text)
        return NULL;
    if (json_starts_with(text, '{'))
        return recognise_object(text);
    if (json_starts_with(text, '[')) {
        if (json_mentions(text, "\"blockIdx\"") && json_mentions(text, "\"tasks\""))
            return KIND_CORE_PROFILE;
        return json_mentions(text, "\"taskId\"") && json_mentions(text, "\"successors\"") ? KIND_TOPO_JSON
                                                                                          : NULL;
    }
    if (rows_has_columns(text, "taskId", "successors"))
        return KIND_DYN_TOPO;
    if (rows_has_columns(text, "leaf_hash", "mean_us"))
        return KIND_LEAF_TIMES;
    return leaf_source_hash(text) ? KIND_LEAF_SOURCE : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    const char *path = input->path, *text = input->text;
    if (input_is(input, KIND_PROGRAM))
        return read_tile_program(arena, path, text);
    if (input_is(input, KIND_LEAVES))
        return read_plain_leaves(arena, path, text);
    if (input_is(input, KIND_DYN_TOPO))
        return read_dyn_topo(arena, path, text);
    if (input_is(input, KIND_TOPO_JSON))
        return read_topo_json(arena, path, text);
    if (input_is(input, KIND_DEPS))
        return read_deps(arena, path, text);
    if (input_is(input, KIND_CORE_PROFILE))
        return read_core_profile(arena, path, text);
    if (input_is(input, KIND_SWIMLANE))
        return read_swimlane(arena, path, text);
    if (input_is(input, KIND_RECORDS))
        return read_swimlane_records(arena, path, text);
    if (input_is(input, KIND_KERNEL_NAMES))
        return read_kernel_names(arena, path, text);
    return input_is(input, KIND_LEAF_TIMES) ? read_leaf_times(arena, path, text) : NULL;
}

// Before the loose readers of Chrome traces, tables and source files.
const Format pypto_format = {.rank = 18, .recognise = recognise, .read = read};
