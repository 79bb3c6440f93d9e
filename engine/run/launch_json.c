// Reads a launch file (docs/launch.md).
#include "base/failure.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "run/launch.h"

#include <string.h>

enum { LAUNCH_VERSION = 1 };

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

static const struct {
    const char *key;
    unsigned bytes;
    char kind;
} SCALARS[] = {{"u8", 1, 'u'},  {"i8", 1, 'i'},  {"u16", 2, 'u'}, {"i16", 2, 'i'}, {"u32", 4, 'u'},
               {"i32", 4, 'i'}, {"u64", 8, 'u'}, {"i64", 8, 'i'}, {"f32", 4, 'f'}, {"f64", 8, 'f'}};

static uint64_t float_bits(double number, unsigned bytes) {
    union {
        double wide;
        float narrow;
        uint64_t pattern;
    } value = {.pattern = 0};
    if (bytes == sizeof(float))
        value.narrow = (float)number;
    else
        value.wide = number;
    return value.pattern;
}

// A negative number is allowed in an unsigned slot, as C allows it.
static uint64_t scalar_bits(Arena *arena, const char *where, const cJSON *argument, size_t type) {
    const char *key = SCALARS[type].key;
    unsigned width = SCALARS[type].bytes * 8;
    if (SCALARS[type].kind == 'f')
        return float_bits(json_number_or(arena, where, argument, key, 0), SCALARS[type].bytes);
    uint64_t value;
    if (!json_integer(json_get(argument, key), &value))
        fail(arena, "%s: \"%s\" must be a whole number", where, key);
    bool fits_unsigned = SCALARS[type].kind == 'u' && bits(value, width - 1, 0) == value;
    if (!fits_unsigned && (uint64_t)sign_extend(value, width) != value)
        fail(arena, "%s: the value does not fit \"%s\"", where, key);
    return value;
}

static void append(LaunchReader *reader, uint32_t index, Bytes bytes, unsigned alignment, bool assumed) {
    LaunchArea *area = &reader->launch->areas.items[index];
    launch_put(reader->arena, area, (uint32_t)round_up(area->bytes.count, alignment), bytes, assumed);
}

static void append_hex(LaunchReader *reader, uint32_t area, const char *where, const cJSON *argument) {
    Bytes bytes;
    if (!bytes_from_hex(reader->arena, json_string_or(reader->arena, where, argument, "hex", ""), &bytes))
        fail(reader->arena, "%s: \"hex\" must be pairs of hexadecimal digits", where);
    append(reader, area, bytes, 1, json_bool_or(reader->arena, where, argument, "assumed", false));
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
    LaunchArea *area = &launch->areas.items[holder];
    launch_put_pointer(arena, area, (uint32_t)round_up(area->bytes.count, sizeof(uint64_t)), target);
    append_hex(reader, target, where, argument);
    if (fields)
        LIST_ADD(arena, reader->pending,
                 (PendingList){fields, target, format_string(arena, "%s.fields", where)});
}

static void read_argument(LaunchReader *reader, uint32_t area, const char *where, const cJSON *argument) {
    if (json_get(argument, "buffer")) {
        read_buffer(reader, area, where, argument);
        return;
    }
    if (json_get(argument, "hex")) {
        append_hex(reader, area, where, argument);
        return;
    }
    for (size_t type = 0; type < COUNT_OF(SCALARS); type++) {
        if (json_get(argument, SCALARS[type].key)) {
            uint8_t bytes[sizeof(uint64_t)];
            store_little_endian(bytes, scalar_bits(reader->arena, where, argument, type), sizeof bytes);
            append(reader, area, (Bytes){bytes, SCALARS[type].bytes}, SCALARS[type].bytes,
                   json_bool_or(reader->arena, where, argument, "assumed", false));
            return;
        }
    }
    fail(reader->arena,
         "%s must be an object with \"buffer\", \"hex\", or a type such as \"u32\", \"i64\" or \"f32\"",
         where);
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

static void read_conditions(Arena *arena, Launch *launch, const cJSON *json) {
    const char *name = launch->name;
    launch->l2_warm = is_either(arena, name, json, "l2", "cold", "warm");
    launch->mhz = json_number_or(arena, name, json, "mhz", 0);
    if (json_get(json, "mhz") && (launch->mhz < 1 || launch->mhz > 100000))
        fail(arena, "%s: \"mhz\" must be from 1 to 100000", name);
    const cJSON *busy = json_get(json, "busy_cores");
    launch->busy_cores[CORE_CUBE] = json_number_or(arena, name, busy, "cube", 0);
    launch->busy_cores[CORE_VECTOR] = json_number_or(arena, name, busy, "vector", 0);
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        if ((busy && !cJSON_IsObject(busy)) || launch->busy_cores[kind] < 0 ||
            launch->busy_cores[kind] > 1000)
            fail(arena, "%s: \"busy_cores\" must be an object with \"cube\" and \"vector\" from 0 to 1000",
                 name);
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
    uint64_t version = json_count_or(arena, name, json, "version", LAUNCH_VERSION, UINT32_MAX);
    if (version != LAUNCH_VERSION)
        fail(arena, "%s: this is a launch of version %u, and only version %d can be read", name,
             (unsigned)version, LAUNCH_VERSION);
    Launch *launch = launch_new(arena);
    launch->name = name;
    launch->kernel = json_string_or(arena, name, json, "kernel", NULL);
    const char *chip = json_string_or(arena, name, json, "chip", NULL);
    launch->chip = chip ? chip_require(arena, name, chip) : NULL;
    uint64_t blocks = 0;
    if (json_get(json, "blocks") &&
        (!json_integer(json_get(json, "blocks"), &blocks) || blocks < 1 || blocks > LIMIT_BLOCKS))
        fail(arena, "%s: \"blocks\" must be a whole number from 1 to %d", name, LIMIT_BLOCKS);
    launch->blocks = (uint32_t)blocks;
    launch->is_call = is_either(arena, name, json, "entry", "launch", "call");
    read_conditions(arena, launch, json);
    read_branches(arena, launch, json);
    const cJSON *arguments = json_array_or_null(arena, name, json, "args");
    launch->has_arguments = arguments != NULL;
    read_arguments(arena, launch, arguments);
    if (!arguments && !launch->kernel && !launch->chip && !blocks && !json_get(json, "version") &&
        json->child && !launch->mhz && !launch->branches.count)
        fail(arena, "%s is not a launch: it has none of \"args\", \"blocks\", \"kernel\" and \"chip\"", name);
    return launch;
}
