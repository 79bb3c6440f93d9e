// Members come in any order, so operations name their tiles before those are described.
#include "tasks/function_reader.h"

#include "base/failure.h"
#include "base/text.h"
#include "tasks/json_fields.h"

#include <inttypes.h>
#include <string.h>

enum { GRAPH_TYPE_LEAF = 3, GRAPH_TYPE_FUSED_LEAF = 4, OLD_FUNCTION_TYPE_LEAF = 5 };

typedef struct {
    Arena *arena, *scratch;
    const char *file;
    Names *names;
    DumpedFunction dumped;
    uint64_t graph_type, function_type;
    Map tiles, raw_types; // by magic
    Numbers raw_magics;   // for each tile
    GraphBuilder builder; // begun by the first entry of "topo"
    Numbers ready[READY_LIST_COUNT];
} Reading;

static const char *keep(Reading *reading, const char *text) {
    return names_keep(reading->arena, reading->names, text);
}

static uint32_t tile_numbered(Reading *reading, uint64_t magic) {
    uint32_t index = map_number(reading->scratch, &reading->tiles, magic);
    if (index == reading->raw_magics.count) {
        LIST_ADD(reading->scratch, reading->raw_magics, NO_NUMBER);
        LIST_ADD(reading->arena, reading->dumped.function.tiles,
                 (Tile){.id = magic, .memory = MEMORY_GLOBAL});
    }
    return index;
}

static const cJSON *tensor_memory(const cJSON *tensor) {
    const cJSON *memory = json_get(tensor, "mem_type");
    if (!memory)
        memory = json_get(tensor, "mem.type");
    return memory ? json_get(memory, "asis") : json_get(json_get(tensor, "memorytype"), "tobe");
}

static uint32_t describe_tile(Reading *reading, const cJSON *tensor) {
    uint32_t index = tile_numbered(reading, id_member(reading->arena, reading->file, tensor, "magic"));
    Tile *tile = &reading->dumped.function.tiles.items[index];
    if (tile->shape.count)
        return index;
    tile->shape = tile_shape_from_json(reading->arena, reading->file, json_get(tensor, "shape"));
    tile->memory = tile_memory_from_json(tensor_memory(tensor));
    const cJSON *raw = json_get(tensor, "rawtensor");
    if (cJSON_IsObject(raw))
        tile->type = tile_type_from_json(json_get(raw, "datatype"));
    else if (raw)
        reading->raw_magics.items[index] = id_from_json(reading->arena, reading->file, "rawtensor", raw);
    return index;
}

static void read_raw_tensor(Reading *reading, const cJSON *raw) {
    const TileType *type = tile_type_from_json(json_get(raw, "datatype"));
    if (type)
        map_put(reading->scratch, &reading->raw_types,
                id_member(reading->arena, reading->file, raw, "rawmagic"), (uint32_t)(type - TILE_TYPES));
}

static void add_operands(Reading *reading, const cJSON *json, const char *key, TileOp *op) {
    JSON_EACH (operand, json_array_or_null(reading->arena, reading->file, json, key)) {
        uint32_t tile =
            cJSON_IsObject(operand)
                ? describe_tile(reading, operand)
                : tile_numbered(reading, id_from_json(reading->arena, reading->file, key, operand));
        LIST_ADD(reading->arena, op->operands, tile);
    }
}

static const char *source_place(Reading *reading, const cJSON *json) {
    const cJSON *label = json_get(json, "semantic_label"), *file = json_get(json, "file"),
                *line = json_get(json, "line");
    if (!file) {
        file = json_get(label, "filename");
        line = json_get(label, "lineno");
    }
    uint64_t number;
    if (!file || !cJSON_IsString(file) || !*file->valuestring || !json_integer(line, &number))
        return NULL;
    return keep(reading,
                format_string(reading->scratch, "%s:%" PRIu64, base_name(file->valuestring), number));
}

static void add_call(Reading *reading, const cJSON *json, const TileOp *op) {
    const cJSON *invocation = json_get(json, "invoke_info");
    LeafUse leaf = {.hash = id_member(reading->arena, reading->file, json, "calleehash"),
                    .number =
                        id_member_or(reading->arena, reading->file, invocation, "program_id", NO_NUMBER),
                    .core = core_from_json(json_get(invocation, "graph_type"))};
    LIST_ADD(reading->arena, reading->dumped.calls, (Call){op->id, op->label, leaf});
}

static void read_operation(Reading *reading, const cJSON *json) {
    TileFunction *function = &reading->dumped.function;
    const char *opcode = json_required_string(reading->arena, reading->file, json, "opcode");
    if (tile_opcode_is_dropped(opcode)) {
        function->dropped_ops++;
        return;
    }
    TileOp op = {.id = id_member_or(reading->arena, reading->file, json, "opmagic", function->ops.count),
                 .opcode = keep(reading, opcode),
                 .label = keep(reading, label_from_json(json_get(json, "semantic_label"))),
                 .place = source_place(reading, json)};
    add_operands(reading, json, "ioperands", &op);
    op.input_count = (uint32_t)op.operands.count;
    add_operands(reading, json, "ooperands", &op);
    LIST_ADD(reading->arena, function->ops, op);
    if (json_get(json, "calleehash"))
        add_call(reading, json, &op);
}

static void read_topo_entry(Reading *reading, const cJSON *entry) {
    Arena *arena = reading->arena;
    const char *file = reading->file;
    if (!reading->builder.graph)
        reading->builder = graph_begin(arena, file, GRAPH_STATIC);
    Task *task = graph_add_task(&reading->builder, 0, reading->builder.graph->tasks.count);
    task->states_predecessors = json_get(entry, "ready_state") != NULL;
    task->stated_predecessors = (int64_t)(0 - id_member_or(arena, file, entry, "ready_state", 0));
    task->ext_type = (uint32_t)id_member_or(arena, file, entry, "ext_type", 0);
    task->ext_params = numbers_member(arena, file, entry, "ext_params");
    graph_add_use(&reading->builder, (LeafUse){.number = NO_NUMBER, .core = TASK_CORE_UNKNOWN});
    JSON_EACH (successor, json_array_or_null(arena, file, entry, "out_graph"))
        graph_add_edge(&reading->builder,
                       (StatedEdge){0, task->id, id_from_json(arena, file, "out_graph", successor)});
}

static void read_topo(JsonStream *stream, Reading *reading) {
    while (json_stream_next_member(stream))
        if (same_word(stream->key, "entrys"))
            for (const cJSON *entry; (entry = json_stream_next_row(stream));)
                read_topo_entry(reading, entry);
}

// Where a member that holds one number, or a list of them, is kept. NULL for any other member.
static uint64_t *number_for(const char *key, Reading *reading) {
    return same_word(key, "hash")              ? &reading->dumped.function.hash
           : same_word(key, "funcmagic")       ? &reading->dumped.magic
           : same_word(key, "root_func_magic") ? &reading->dumped.root_magic
           : same_word(key, "graphtype")       ? &reading->graph_type
           : same_word(key, "functype")        ? &reading->function_type
                                               : NULL;
}

static Numbers *numbers_for(const char *key, Reading *reading) {
    return same_word(key, "programs")                   ? &reading->dumped.programs
           : same_word(key, "aic_ready_subgraph_ids")   ? &reading->ready[READY_AIC]
           : same_word(key, "aiv_ready_subgraph_ids")   ? &reading->ready[READY_AIV]
           : same_word(key, "aicpu_ready_subgraph_ids") ? &reading->ready[READY_AICPU]
                                                        : NULL;
}

static void read_member(JsonStream *stream, Reading *reading) {
    const char *key = stream->key;
    uint64_t *number = number_for(key, reading);
    Numbers *numbers = numbers_for(key, reading);
    if (number)
        *number = id_from_json(reading->arena, reading->file, key, json_stream_part(stream));
    else if (numbers)
        *numbers = numbers_from_json(reading->arena, reading->file, key, json_stream_part(stream));
    else if (same_word(key, "func_magicname") || same_word(key, "magicname"))
        reading->dumped.function.name = keep(reading, label_from_json(json_stream_part(stream)));
    else if (same_word(key, "operations"))
        for (const cJSON *operation; (operation = json_stream_next_row(stream));)
            read_operation(reading, operation);
    else if (same_word(key, "tensors"))
        for (const cJSON *tensor; (tensor = json_stream_next_row(stream));)
            describe_tile(reading, tensor);
    else if (same_word(key, "rawtensors"))
        for (const cJSON *raw; (raw = json_stream_next_row(stream));)
            read_raw_tensor(reading, raw);
    else if (same_word(key, "topo") && json_stream_enter(stream, '{'))
        read_topo(stream, reading);
}

static bool is_leaf(const Reading *reading) {
    if (reading->graph_type != NO_NUMBER)
        return reading->graph_type == GRAPH_TYPE_LEAF || reading->graph_type == GRAPH_TYPE_FUSED_LEAF;
    if (reading->function_type == NO_NUMBER)
        return !reading->dumped.calls.count;
    return reading->function_type == OLD_FUNCTION_TYPE_LEAF || strstr(reading->dumped.function.name, "leaf");
}

// Task i is the root's call i.
static const TaskGraph *finish_graph(Reading *reading) {
    TaskGraph *graph = reading->builder.graph;
    graph->name = reading->dumped.function.name;
    memcpy(graph->ready, reading->ready, sizeof graph->ready);
    for (size_t i = 0; i < MIN(graph->tasks.count, reading->dumped.calls.count); i++) {
        graph->tasks.items[i].label = reading->dumped.calls.items[i].label;
        graph->uses.items[i] = reading->dumped.calls.items[i].leaf;
    }
    return graph_finish(&reading->builder);
}

DumpedFunction read_function(JsonStream *stream, Names *names) {
    Reading reading = {.arena = stream->arena,
                       .scratch = arena_new(stream->arena),
                       .file = stream->name,
                       .names = names,
                       .dumped.root_magic = NO_NUMBER,
                       .graph_type = NO_NUMBER,
                       .function_type = NO_NUMBER};
    if (json_stream_enter(stream, '{'))
        while (json_stream_next_member(stream))
            read_member(stream, &reading);
    TileFunction *function = &reading.dumped.function;
    if (!function->name)
        function->name = format_string(reading.arena, "%" PRIu64, function->hash);
    function->is_leaf = is_leaf(&reading);
    for (size_t i = 0; i < reading.raw_magics.count; i++) {
        uint32_t type = map_get(&reading.raw_types, reading.raw_magics.items[i]);
        if (type != NONE)
            function->tiles.items[i].type = &TILE_TYPES[type];
    }
    if (reading.builder.graph)
        reading.dumped.graph = finish_graph(&reading);
    arena_free(reading.scratch);
    return reading.dumped;
}
