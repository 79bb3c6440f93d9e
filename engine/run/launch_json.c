// Reads a launch file (docs/launch.md).
#include "base/failure.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "run/launch.h"

enum { MAX_MHZ = 100000, MAX_BUSY_CORES = 1000 };

static const char EDITS[] = "edits";

static const JsonMember ARGUMENT_MEMBERS[] = {
    {"buffer", "pointer ptr tensor"},
    {"hex", "bytes data"},
    {"fields", "args members", ARGUMENT_MEMBERS},
    {"role"},
    {"is_shape_inferred"},
    {"dtype"},
    {"shape"},
    {"name"},
    {"offset"},
    {"assumed"},
    {"u8", "uint8 uint8_t bool"},
    {"i8", "int8 int8_t"},
    {"u16", "uint16 uint16_t"},
    {"i16", "int16 int16_t"},
    {"u32", "uint32 uint32_t"},
    {"i32", "int32 int32_t int"},
    {"u64", "uint64 uint64_t size_t"},
    {"i64", "int64 int64_t"},
    {"f32", "float float32 fp32"},
    {"f64", "double float64"},
    {0},
};
static const JsonMember BRANCH_MEMBERS[] = {{"address", "pc"}, {"taken"}, {0}};
const JsonMember BUSY_CORES_MEMBERS[] = {{"cube", "aic"}, {"vector", "aiv"}, {0}};
const JsonMember SHAPED_TENSOR_MEMBERS[] = {{"name"},
                                            {"dtype", "type data_type"},
                                            {"shape", "dims size"},
                                            {"format", "layout"},
                                            {"values", "value data"},
                                            {0}};

const JsonMember LAUNCH_MEMBERS[] = {
    {"version"},
    {"kernel", "kernel_name kernelName name function tiling_key tilingKey"},
    {"chip", "soc soc_version socVersion device npu"},
    {"blocks", "block_dim blockDim block_num blockNum num_blocks numBlocks block_count cores grid"},
    {"blocks_assumed"},
    {"args", "arguments params parameters", ARGUMENT_MEMBERS},
    {"op", "operator op_type opType"},
    {"inputs", "input", SHAPED_TENSOR_MEMBERS},
    {"outputs", "output given_outputs", SHAPED_TENSOR_MEMBERS},
    {"attrs", "attr attributes", JSON_ANY_MEMBERS},
    {"entry"},
    {"l2", "l2_cache l2Cache cache"},
    {"mhz", "freq frequency clock"},
    {"busy_cores", NULL, BUSY_CORES_MEMBERS},
    {"branches", NULL, BRANCH_MEMBERS},
    {"partial"},
    {0},
};

// A list of arguments that is still to be laid out in its area.
typedef struct {
    const cJSON *arguments;
    uint32_t area;
    const char *where;
} PendingList;

typedef struct {
    Arena *arena;
    Launch *launch;
    Names buffers; // buffer i is area i + 1
    LIST(PendingList) pending;
} LaunchReader;

// Its natural place, unless the argument names another.
static uint32_t next_offset(Arena *arena, const LaunchArea *area, const char *where, const cJSON *argument,
                            unsigned alignment) {
    uint64_t offset = json_count_or(arena, where, argument, "offset", round_up(area->bytes.count, alignment),
                                    LIMIT_AREA_BYTES);
    if (offset < area->bytes.count)
        fail(arena, "%s: \"offset\" lies inside the argument before it", where);
    return (uint32_t)offset;
}

static void append_scalar(LaunchReader *reader, LaunchArea *area, const char *where, const cJSON *argument,
                          ScalarType type) {
    Arena *arena = reader->arena;
    unsigned size = scalar_bytes(type);
    uint8_t bytes[sizeof(uint64_t)];
    const char *key = scalar_name(type), *what = format_string(arena, "%s: \"%s\"", where, key);
    store_little_endian(bytes, scalar_from_json(arena, what, json_get(argument, key), type), size);
    uint32_t offset = next_offset(arena, area, where, argument, size);
    launch_put(arena, area, offset, (Bytes){bytes, size},
               json_bool_or(arena, where, argument, "assumed", false));
    const char *name = json_string_or(arena, where, argument, "name", NULL);
    LIST_ADD(arena, area->annotations, (FieldAnnotation){offset, type, name});
}

static void put_hex(Arena *arena, LaunchArea *area, uint32_t offset, const char *where,
                    const cJSON *argument) {
    Bytes bytes;
    if (!bytes_from_hex(arena, json_string_or(arena, where, argument, "hex", ""), &bytes))
        fail(arena, "%s: \"hex\" must be pairs of hexadecimal digits", where);
    launch_put(arena, area, offset, bytes, json_bool_or(arena, where, argument, "assumed", false));
}

// Two arguments that name one buffer point to the same memory.
static void read_buffer(LaunchReader *reader, uint32_t holder, const char *where, const cJSON *argument) {
    Arena *arena = reader->arena;
    Launch *launch = reader->launch;
    const char *name = json_required_string(arena, where, argument, "buffer");
    const cJSON *fields = json_array_or_null(arena, where, argument, "fields");
    uint32_t target = names_add(arena, &reader->buffers, name) + 1;
    if (target == launch->areas.count)
        launch_add_area(arena, launch, name);
    else if (fields || json_get(argument, "hex"))
        fail(arena, "%s: buffer \"%s\" is named twice; give its content where it is first named", where,
             name);
    tensor_read_members(arena, where, argument, &launch->areas.items[target].tensor);
    LaunchArea *area = &launch->areas.items[holder];
    launch_put_pointer(arena, area, next_offset(arena, area, where, argument, sizeof(uint64_t)), target);
    put_hex(arena, &launch->areas.items[target], 0, where, argument);
    if (fields)
        LIST_ADD(arena, reader->pending,
                 (PendingList){fields, target, format_string(arena, "%s.fields", where)});
}

static void read_argument(LaunchReader *reader, uint32_t area, const char *where, const cJSON *argument) {
    Arena *arena = reader->arena;
    const char *kind = json_get(argument, "buffer") ? "buffer" : json_get(argument, "hex") ? "hex" : NULL;
    for (ScalarType type = 0; type < SCALAR_TYPES; type++) {
        if (kind && json_get(argument, scalar_name(type)))
            fail(arena, "%s has both \"%s\" and \"%s\"; give each argument an object of its own", where, kind,
                 scalar_name(type));
        kind = json_get(argument, scalar_name(type)) ? scalar_name(type) : kind;
    }
    if (!kind)
        fail(arena,
             "%s must be an object with \"buffer\", \"hex\", or a type such as \"u32\", \"i64\" or \"f32\"",
             where);
    LaunchArea *holder = &reader->launch->areas.items[area];
    if (same_word(kind, "buffer"))
        read_buffer(reader, area, where, argument);
    else if (json_get(argument, "fields"))
        fail(arena, "%s has \"fields\" but no \"buffer\" to put them in", where);
    else if (same_word(kind, "hex"))
        put_hex(arena, holder, next_offset(arena, holder, where, argument, 1), where, argument);
    else
        append_scalar(reader, holder, where, argument, scalar_find(kind));
}

static void read_arguments(Arena *arena, Launch *launch, const cJSON *arguments) {
    LaunchReader reader = {arena, launch};
    LIST_ADD(arena, reader.pending,
             (PendingList){arguments, ARGUMENT_BLOCK, format_string(arena, "%s: args", launch->name)});
    for (size_t i = 0; i < reader.pending.count; i++) {
        PendingList list = reader.pending.items[i];
        unsigned index = 0;
        JSON_EACH (argument, list.arguments)
            read_argument(&reader, list.area, format_string(arena, "%s[%u]", list.where, index++), argument);
    }
}

static bool is_either(Arena *arena, const char *name, const cJSON *json, const char *key, const char *usual,
                      const char *other) {
    const char *value = json_string_or(arena, name, json, key, usual);
    if (!same_word(value, usual) && !same_word(value, other))
        fail(arena, "%s: \"%s\" must be \"%s\" or \"%s\", not \"%s\"", name, key, usual, other, value);
    return same_word(value, other);
}

// A file's author is told the member. Edits come from boxes and options, so they are spoken of in words.
static const char *called(Arena *arena, const char *file, const char *key, const char *words) {
    return file ? format_string(arena, "%s: \"%s\"", file, key) : translate(arena, words);
}

static void read_busy_cores(Arena *arena, Launch *launch, const char *name, const cJSON *busy) {
    const char *where = name ? name : EDITS;
    if (!cJSON_IsObject(busy))
        fail(arena, "%s: \"busy_cores\" must be an object with \"cube\" and \"vector\"", where);
    launch->busy_cores[CORE_CUBE] = json_number_or(arena, where, busy, "cube", 0);
    launch->busy_cores[CORE_VECTOR] = json_number_or(arena, where, busy, "vector", 0);
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        if (launch->busy_cores[kind] < 0 || launch->busy_cores[kind] > MAX_BUSY_CORES)
            fail(arena, "%s must be from %d to %d",
                 called(arena, name, "busy_cores", N_("the number of busy cores")), 0, MAX_BUSY_CORES);
}

double launch_read_mhz(Arena *arena, const char *name, const cJSON *json) {
    double mhz = json_number_or(arena, name ? name : EDITS, json, "mhz", 0);
    if (mhz < 1 || mhz > MAX_MHZ)
        fail(arena, "%s must be from %d to %d", called(arena, name, "mhz", N_("the clock in MHz")), 1,
             MAX_MHZ);
    return mhz;
}

void launch_read_conditions(Arena *arena, Launch *launch, const char *name, const cJSON *json) {
    const char *where = name ? name : EDITS;
    if (json_get(json, "blocks")) {
        uint64_t blocks;
        if (!json_integer(json_get(json, "blocks"), &blocks) || blocks < 1 || blocks > LIMIT_BLOCKS)
            fail(arena, "%s must be a whole number from 1 to %d",
                 called(arena, name, "blocks", N_("the number of blocks")), LIMIT_BLOCKS);
        launch->blocks = (uint32_t)blocks;
        launch->blocks_assumed = json_bool_or(arena, where, json, "blocks_assumed", false);
    }
    if (json_get(json, "l2"))
        launch->l2_warm = is_either(arena, where, json, "l2", "cold", "warm");
    if (json_get(json, "mhz"))
        launch->mhz = launch_read_mhz(arena, name, json);
    if (json_get(json, "busy_cores"))
        read_busy_cores(arena, launch, name, json_get(json, "busy_cores"));
}

static void read_branches(Arena *arena, Launch *launch, const cJSON *json) {
    JSON_EACH (entry, json_array_or_null(arena, launch->name, json, "branches")) {
        BranchChoice choice = {.taken = json_bool_or(arena, launch->name, entry, "taken", true)};
        if (!json_integer(json_get(entry, "address"), &choice.address))
            fail(arena, "%s: each of \"branches\" needs an \"address\", such as \"0x1a4\"", launch->name);
        LIST_ADD(arena, launch->branches, choice);
    }
}

Launch *launch_from_json(Arena *arena, const char *name, const cJSON *json) {
    if (!cJSON_IsObject(json))
        fail(arena, "%s: a launch must be a JSON object", name);
    if (launch_is_of_msprof(json))
        return launch_from_msprof(arena, name, json);
    uint64_t version = json_count_or(arena, name, json, "version", LAUNCH_VERSION, UINT32_MAX);
    if (version != LAUNCH_VERSION)
        fail(arena, "%s: this is a launch of version %u, and only version %d can be read", name,
             (unsigned)version, LAUNCH_VERSION);
    json_check_members(arena, name, json, LAUNCH_MEMBERS);
    Launch *launch = launch_new(arena);
    launch->name = name;
    launch->kernel = json_string_or(arena, name, json, "kernel", NULL);
    const char *chip = json_string_or(arena, name, json, "chip", NULL);
    launch->chip = chip ? chip_require(arena, name, chip) : NULL;
    launch->allows_missing_bytes = json_bool_or(arena, name, json, "partial", false);
    launch->is_call = is_either(arena, name, json, "entry", "launch", "call");
    launch_read_conditions(arena, launch, name, json);
    read_branches(arena, launch, json);
    const cJSON *arguments = json_array_or_null(arena, name, json, "args");
    launch->has_arguments = arguments != NULL;
    read_arguments(arena, launch, arguments);
    if (json_string_or(arena, name, json, "op", NULL) || json_get(json, "inputs") ||
        json_get(json, "outputs") || json_get(json, "attrs"))
        launch->shapes = json;
    if (launch->shapes && (arguments || launch->kernel))
        fail(arena, "%s has an operator's shapes, so it cannot also have \"args\" or \"kernel\"", name);
    return launch;
}
