// PyPTO's files.
#include "analysis/tasks/files.h"
#include "tasks/tables.h"

// The first whose keys are all there gives the kind.
static const struct {
    const char *kind, *keys[2];
} SIGNATURES[] = {
    {KIND_SWIMLANE, {".traceEvents[].args.event-hint"}},
    {KIND_SWIMLANE, {".traceEvents[].args.taskId", ".traceEvents[].args.color"}},
    {KIND_PROGRAM, {".functions", ".entryhash"}},
    {KIND_PROGRAM, {".functions[].func_magicname"}},
    {KIND_PROGRAM, {".functions[].operations[].opcode"}},
    {KIND_RECORDS, {".aicore_tasks"}},
    {KIND_RECORDS, {".metadata.clock_freq_hz"}},
    {KIND_DEPS, {".tasks[].kernel_ids"}},
    {KIND_DEPS, {".edges[].pred", ".edges[].succ"}},
    {KIND_KERNEL_NAMES, {".callable_id_to_name"}},
    {KIND_LEAVES, {".*.tiles[].mem", ".*.ops"}},
    {KIND_CORE_PROFILE, {"[].blockIdx", "[].tasks"}},
    {KIND_TOPO_JSON, {"[].taskId", "[].successors"}},
};

static const char *recognise(const FileContent *file) {
    for (size_t i = 0; i < COUNT_OF(SIGNATURES); i++) {
        const char *const *keys = SIGNATURES[i].keys;
        if (file_has_key(file, keys[0]) && (!keys[1] || file_has_key(file, keys[1])))
            return SIGNATURES[i].kind;
    }
    if (!file->text || file_is_json(file))
        return NULL;
    int table = task_table_open(file->scratch, "", file->text).kind;
    if (table)
        return table == TASK_TABLE_DYN_TOPO ? KIND_DYN_TOPO : KIND_LEAF_TIMES;
    return leaf_source_hash(file->text) ? KIND_LEAF_SOURCE : NULL;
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
