// PyPTO's tile-op model, for one operation or one leaf given in the request.
#include "api/session.h"
#include "base/i18n.h"
#include "base/text.h"
#include "report/tile_json.h"

static const char *const ENTRIES[] = {"PostSimulate", "Simulate", "PostSimulateForPass", "SimulateForPass",
                                      "GetCyclesForPass"};

static const char *request_string(Request *request, const char *key, const char *fallback) {
    return json_string_or(request->arena, request->name, request->json, key, fallback);
}

static TileArch request_arch(Request *request) {
    const char *name = request_string(request, "arch", tile_arch_name(ARCH_A2A3));
    for (TileArch arch = 0; arch < ARCH_COUNT; arch++)
        if (same_word(name, tile_arch_name(arch)))
            return arch;
    fail(request->arena, "%s: \"arch\" must be A2A3 or A5", request->name);
}

static TileCost cost_by_entry(Request *request, const TileType *type, OperandSizes sizes) {
    const char *entry = request_string(request, "entry", ENTRIES[0]);
    const char *opcode = json_required_string(request->arena, request->name, request->json, "op");
    if (same_word(entry, "Simulate") || same_word(entry, "SimulateForPass"))
        return tile_cost_generic(opcode, type, sizes);
    if (same_word(entry, "PostSimulate") || same_word(entry, "PostSimulateForPass"))
        return tile_cost(request_arch(request), opcode, type, sizes);
    if (same_word(entry, "GetCyclesForPass"))
        return tile_cost_on_platform(request_string(request, "platform", ""), opcode, type, sizes);
    fail(request->arena,
         "%s: \"entry\" must be Simulate, PostSimulate, SimulateForPass, PostSimulateForPass or "
         "GetCyclesForPass",
         request->name);
}

static TileShapes request_shapes(Request *request) {
    Arena *arena = request->arena;
    const char *where = request_string(request, "name", request->name);
    const char *text = cJSON_GetStringValue(json_get(request->json, "shapes"));
    if (text)
        return tile_shapes_from_text(arena, where, text);
    TileShapes shapes = {0};
    JSON_EACH (shape, json_array_or_null(arena, where, request->json, "shapes"))
        LIST_ADD(arena, shapes, tile_shape_from_json(arena, where, shape));
    return shapes;
}

static void add_warnings(Request *request) {
    Json warnings = json_add_array(request->answer, "warnings");
    json_add_string(warnings, NULL, tile_opcode_warning(request->arena, request_string(request, "op", "")));
    if (same_word(request_string(request, "entry", ""), "GetCyclesForPass"))
        json_add_string(warnings, NULL,
                        tile_platform_warning(request->arena, request_string(request, "platform", "")));
}

static void tile_op_cycles(Request *request) {
    Arena *arena = request->arena;
    OperandSizes sizes = operand_sizes_new();
    TileShapes shapes = request_shapes(request);
    Json operands = json_add_array(request->answer, "operands");
    LIST_EACH (shape, shapes) {
        operand_sizes_add(&sizes, *shape);
        json_add_string(operands, NULL, tile_shape_text(arena, *shape));
    }
    const cJSON *type = json_get(request->json, "dtype");
    if (!type)
        type = json_first_child(json_get(request->json, "dtypes"));
    TileCost cost = cost_by_entry(request, tile_type_from_json(type), sizes);
    if (cost.refusal) {
        json_add_string(request->answer, "error", cost.refusal);
        json_add_string(request->answer, "message",
                        same_word(cost.refusal, "shape")
                            ? say(arena, "The first operand needs at least one dimension.")
                            : say(arena, "PyPTO has no such data type."));
        return;
    }
    json_add_integer(request->answer, "cycles", cost.cycles);
    json_add_string(request->answer, "formula", cost.is_fitted ? "fitted" : "generic");
    json_add_string(request->answer, "pipe",
                    tile_pipe_name(tile_opcode_pipe(request_string(request, "op", ""))));
    quirks_to_json(cost.quirks, json_add_array(request->answer, "quirks"));
    add_warnings(request);
}

static void leaf(Request *request) {
    TileFunction function = tile_function_from_json(request->arena, request->name, request->json);
    const LeafTiming *timing = leaf_time(request->arena, &function, request_arch(request));
    if (timing->stuck_ops) {
        json_add_string(request->answer, "error", "deadlock");
        json_add_string(request->answer, "message",
                        say(request->arena, "Some operations wait for each other's results."));
        return;
    }
    json_add_string(request->answer, "core", timing->uses_cube ? "AIC" : "AIV");
    json_add_integer(request->answer, "total", timing->cycles);
    Json timeline = json_add_array(request->answer, "timeline");
    for (size_t i = 0; i < function.ops.count; i++) {
        const LeafStep *step = &timing->steps[i];
        Json row = json_add_array(timeline, NULL);
        json_add_integer(row, NULL, (int64_t)function.ops.items[i].id);
        json_add_string(row, NULL, tile_pipe_name(step->pipe));
        json_add_integer(row, NULL, step->cost.cycles);
        json_add_integer(row, NULL, step->start);
        json_add_integer(row, NULL, step->end);
    }
    json_add_integer(request->answer, "unknown_ops", timing->unknown_ops);
    quirks_to_json(timing->quirks, json_add_array(request->answer, "quirks"));
}

static void list_tile_ops(Request *request) {
    Json ops = json_add_array(request->answer, "ops");
    for (size_t i = 0; i < TILE_OPCODE_COUNT; i++)
        json_add_string(ops, NULL, TILE_OPCODES[i].name);
    Json types = json_add_array(request->answer, "dtypes");
    for (size_t i = 0; i < TILE_TYPE_COUNT; i++)
        json_add_string(types, NULL, TILE_TYPES[i].name);
    Json entries = json_add_array(request->answer, "entries");
    for (size_t i = 0; i < COUNT_OF(ENTRIES); i++)
        json_add_string(entries, NULL, ENTRIES[i]);
}

const RequestType tile_ops_requests[] = {
    {"tile_op_cycles", tile_op_cycles}, {"leaf", leaf}, {"tile_ops", list_tile_ops}, {0}};
