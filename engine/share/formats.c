// Each kind of file as it travels. Without its source, it is written again from the parts that its reader
// takes. A reader that takes a new member needs it listed here; a kind that is not here does not travel.
#include "analysis/measured/profiles.h"
#include "analysis/tasks/inputs.h"
#include "review/json_filter.h"
#include "review/profile_filter.h"
#include "review/strip.h"
#include "review/table_filter.h"
#include "share/packing.h"

#include <inttypes.h>
#include <string.h>

#define SUB_KERNEL_MEMBERS                                                                                   \
    "kernelName", "blockDim", "sub_operator_early_start_set_flag", "sub_operator_early_start_wait_flag",     \
        "sub_operator_call_dcci_before_kernel_start", "sub_operator_call_dcci_after_kernel_end",             \
        "sub_op_with_sync_all"

static const struct {
    const char *kind;
    JsonFilter filter;
} JSON_FORMATS[] = {
    {"companion",
     {STRING_LIST(SUB_KERNEL_MEMBERS, "binFileName", "opParaSize", "parameters", "workspace", "num",
                  "intercoreSync", "supportInfo", "inputs", "outputs", "name", "dtype", "shape")}},
    {"fusion",
     {STRING_LIST(SUB_KERNEL_MEMBERS, "SuperkernelInfo", "kernelList", "aicore", "func_name", "streamid",
                  "send_event_list", "recv_event_list", "split_mode", "sub_operator_kernel_type", "scopes",
                  "scopeId", "taskQueues", "aic", "aiv", "taskQue", "taskInfos", "type", "nodeIndex",
                  "numBlocks", "entryCnt", "debugOptions", "args")}},
    {KIND_PROGRAM,
     {STRING_LIST("magic", "shape", "rawtensor", "datatype", "rawmagic", "mem_type", "mem.type", "memorytype",
                  "asis", "tobe", "opcode", "opmagic", "ioperands", "ooperands", "semantic_label", "label",
                  "calleehash", "invoke_info", "program_id", "graph_type", "entryhash", "functions", "hash",
                  "funcmagic", "root_func_magic", "graphtype", "functype", "func_magicname", "magicname",
                  "programs", "operations", "tensors", "rawtensors", "aic_ready_subgraph_ids",
                  "aiv_ready_subgraph_ids", "aicpu_ready_subgraph_ids", "topo", "entrys", "ready_state",
                  "ext_type", "ext_params", "out_graph")}},
    {KIND_LEAVES,
     {STRING_LIST("tiles", "ops", "id", "shape", "dtype", "mem", "op", "in", "out"), .is_keyed = true}},
    {KIND_TOPO_JSON,
     {STRING_LIST("seqNo", "taskId", "semanticLabel", "label", "execTime", "remainingPredecessors",
                  "coreType", "funcName", "successors")}},
    {KIND_DEPS, {STRING_LIST("tasks", "task_id", "block_num", "kernel_ids", "edges", "pred", "succ")}},
    {KIND_CORE_PROFILE,
     {STRING_LIST("blockIdx", "coreType", "tasks", "taskId", "seqNo", "taskName", "semanticLabel", "label",
                  "leafIndex", "subGraphId", "execStart", "execEnd", "completeSeq")}},
    {KIND_SWIMLANE,
     {STRING_LIST("traceEvents", "ph", "name", "pid", "tid", "id", "ts", "dur", "args", "event-hint", "color",
                  "label", "taskId", "seqNo")}},
    {KIND_RECORDS, {STRING_LIST("metadata", "clock_freq_hz", "core_types", "aicore_tasks")}},
    {KIND_KERNEL_NAMES, {.tables = STRING_LIST("callable_id_to_name")}},
};

static const char *filtered_text(ReviewPacking *packing, const Input *input) {
    Arena *arena = packing->arena;
    for (size_t i = 0; i < COUNT_OF(JSON_FORMATS); i++)
        if (input_is(input, JSON_FORMATS[i].kind))
            return json_filter_text(packing->redactor, &JSON_FORMATS[i].filter, input->text);
    if (input_is(input, KIND_CHROME_TRACE))
        return trace_filter(packing->redactor, input->text, ((const Recording *)input->parsed)->is_simulated);
    if (input_is(input, KIND_PROFILE_TABLE))
        return table_filter(packing->redactor, input->parsed, input->text);
    if (input_is(input, KIND_SIMULATOR_LOG))
        return sim_log_filter(arena, input->text);
    if (input_is(input, KIND_DYN_TOPO) || input_is(input, KIND_LEAF_TIMES))
        return rows_filter(packing->redactor, input->text);
    if (input_is(input, KIND_LEAF_SOURCE)) // it pairs a leaf with the kernel file of the same name
        return format_string(arena, "// funcHash: %" PRIu64 "\n", leaf_source_hash(input->text));
    if (input_is(input, "launch"))
        return json_print(arena, packed_launch(packing, input->parsed), false);
    return input_is(input, "fusion-options") ? packed_options(packing, input->text) : NULL;
}

// The file's other kernels, unless this one runs their code.
static const bool *other_kernels(Arena *arena, const KernelModel *model) {
    const KernelFile *file = model->file;
    bool *is_other = NEW_ARRAY(arena, bool, file->functions.count);
    KernelChoices choices = kernel_choices(arena, file);
    LIST_EACH (choice, choices)
        for (CoreKind kind = 0; *choice != model->kernel && kind < CORE_KIND_COUNT; kind++) {
            uint32_t entry = (*choice)->entries[kind];
            uint32_t code_index =
                entry == NONE ? NONE : program_index(model->program, file->functions.items[entry].address);
            if (code_index != NONE)
                is_other[entry] = !model->run || !model->run->executions[code_index];
        }
    return choices.count > 1 ? is_other : NULL;
}

static Bytes stripped_kernel(ReviewPacking *packing, const Input *input) {
    Arena *arena = packing->arena;
    bool is_alone = packing->model && !packing->method.has_other_kernels;
    Bytes bytes =
        kernel_strip(arena, input_kernel_file(input), is_alone ? other_kernels(arena, packing->model) : NULL);
    expose_kernel(arena, &packing->contents.exposures, input->name, elf_read(arena, input->path, bytes));
    return bytes;
}

Bytes packed_bytes(ReviewPacking *packing, const Input *input) {
    if (input_is(input, "host"))
        return input->bytes;
    if (input_is(input, "kernel"))
        return packing->with_source ? input->bytes : stripped_kernel(packing, input);
    if (input_is(input, KIND_VIEWER_DATA))
        return packing->with_source ? input->bytes : viewer_data_filter(packing->redactor, input->bytes);
    const char *text = packing->with_source ? input->text : filtered_text(packing, input);
    return text ? text_bytes(text) : (Bytes){0};
}
