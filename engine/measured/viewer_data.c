#include "measured/viewer_data.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/json.h"
#include "base/map.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { TYPE_AT = 8, MARK_AT = 11, MARK = 0x5a, SOURCE_PATH_BYTES = 4096 };
enum { LAST_TYPE = 32, MAX_TABLES = 64 };

// A column, and the JSON member that fills it. Lists of these end with {0}.
typedef struct {
    const char *column, *member;
} Field;

static const Field BASIC_FIELDS[] = {{"Op Name", "name"},
                                     {"Op Type", "op_type"},
                                     {"Task Duration(us)", "duration"},
                                     {"Block Dim", "block_dim"},
                                     {"Current Freq", "cur_freq"},
                                     {"Run Soc Version", "soc"},
                                     {0}};
static const Field LOAD_FIELDS[] = {
    {"block_id", "block_id"}, {"sub_block_id", "block_type"}, {"name", "name"}, {"value", "value"}, {0}};
static const Field INSTRUCTION_FIELDS[] = {{"instr", "Source"},
                                           {"addr", "Address"},
                                           {"pipe", "Pipe"},
                                           {"call_count", "Instructions Executed"},
                                           {"cycles", "Cycles"},
                                           {"code", "AscendC Inner Code"},
                                           {0}};
static const Field LINE_FIELDS[] = {
    {"code", "Source"}, {"line", "Line"}, {"call_count", "Instructions Executed"}, {"cycles", "Cycles"}, {0}};

// In the order of a mixed kernel's durations, and as the memory map names them.
static const char *const BLOCK_CORES[] = {"Cube", "Vector", "Vector1"};

typedef struct {
    Arena *arena;
    const char *path;
    ViewerData *data;
    const cJSON *blocks[LAST_TYPE + 1];
    LIST(Table *) memory_tables;
    Map core_by_place;
} Reading;

// Numbers are often strings. An array has a number for each core, and gives their sum.
static Cell cell_of(const cJSON *item) {
    if (cJSON_IsString(item))
        return cell_from_text(item->valuestring, false);
    double sum = cJSON_IsNumber(item) ? item->valuedouble : 0;
    JSON_EACH (part, item)
        sum += cJSON_IsNumber(part) ? part->valuedouble : 0;
    return (cJSON_IsNumber(item) || cJSON_IsArray(item)) && fabs(sum) < 1e18 ? cell_from_number(sum)
                                                                             : (Cell){0};
}

static const char *text_of(const cJSON *item) {
    return cJSON_IsString(item) ? item->valuestring : "";
}

static Table *add_table(Reading *reading, const char *title, TableKind kind, const Field *fields) {
    Table *table = table_new(reading->arena, title, reading->path, kind);
    for (; fields->column; fields++)
        LIST_ADD(reading->arena, table->columns, fields->column);
    LIST_ADD(reading->arena, reading->data->tables, table);
    return table;
}

static Cell *add_row(Arena *arena, Table *table, const Field *fields, const cJSON *object) {
    Cell *row = table_add_row(arena, table);
    for (size_t i = 0; fields[i].column; i++)
        row[i] = cell_of(json_get(object, fields[i].member));
    return row;
}

static void add_list(Reading *reading, const char *title, TableKind kind, const Field *fields,
                     const cJSON *list) {
    if (!json_first_child(list))
        return;
    Table *table = add_table(reading, title, kind, fields);
    JSON_EACH (object, list)
        add_row(reading->arena, table, fields, object);
}

static void add_source_lines(Reading *reading, const cJSON *files) {
    if (!json_first_child(files))
        return;
    Table *table = add_table(reading, say(reading->arena, "Source lines"), TABLE_SOURCE_LINES, LINE_FIELDS);
    JSON_EACH (file, files)
        JSON_EACH (line, json_get(file, "Lines"))
            add_row(reading->arena, table, LINE_FIELDS, line)[0] = cell_of(json_get(file, "Source"));
}

static uint64_t place_of(const cJSON *block, const char *sub_block) {
    return (uint64_t)fabs(cell_of(block).number) * 3 +
           (starts_with_word(sub_block, "cube") ? 2 : ends_with_word(sub_block, "1"));
}

// "AiCore" is the 310P's one kind of core, whose counters are sums over all blocks. It takes the cube's
// place.
static CoreTimes *core_at(Reading *reading, const cJSON *block, const char *sub_block) {
    bool is_whole_launch = same_word(sub_block, "AiCore");
    sub_block = is_whole_launch ? "cube" : sub_block;
    uint64_t place = place_of(block, sub_block);
    Cores *cores = &reading->data->cores;
    if (map_get(&reading->core_by_place, place) == NONE) {
        CoreTimes *core = board_core(reading->arena, cores, cell_of(block).number, sub_block);
        map_put(reading->arena, &reading->core_by_place, place, (uint32_t)(core - cores->items));
        if (is_whole_launch) {
            core->name = say(reading->arena, "all blocks together");
            core->extent = EXTENT_SUM;
            core->is_of_any_kind = true;
        }
    }
    return &cores->items[map_get(&reading->core_by_place, place)];
}

static void set_duration(Reading *reading, const cJSON *block, const char *sub_block, const cJSON *duration) {
    double mhz = cell_of(json_get(reading->blocks[VIEWER_BASIC_INFO], "cur_freq")).number;
    if (cell_of(duration).number <= 0)
        return;
    CoreTimes *core = core_at(reading, block, sub_block);
    core->microseconds = cell_of(duration).number;
    if (mhz > 0 && core->extent == EXTENT_CORE)
        core->measured.cycles = round(core->microseconds * mhz);
}

static void read_durations(Reading *reading, const cJSON *info) {
    // A block, its kind of core and its time. The 310P's row has no block.
    JSON_EACH (row, json_get(json_get(info, "block_detail"), "row")) {
        const cJSON *values = json_get(row, "value");
        int count = cJSON_GetArraySize(values);
        set_duration(reading, json_first_child(values), text_of(cJSON_GetArrayItem(values, count - 2)),
                     cJSON_GetArrayItem(values, count - 1));
    }
    // A block, and a time for each of its cores.
    JSON_EACH (row, json_get(json_get(info, "mix_block_detail"), "row")) {
        const cJSON *values = json_get(row, "value");
        for (int i = 0; i < (int)COUNT_OF(BLOCK_CORES); i++)
            set_duration(reading, json_first_child(values), BLOCK_CORES[i],
                         cJSON_GetArrayItem(values, i + 1));
    }
}

// The map of memory traffic has each core's exact cycles, which need no clock.
static void read_cycles(Reading *reading, const cJSON *blocks) {
    JSON_EACH (block, blocks) {
        for (size_t i = 0; i < COUNT_OF(BLOCK_CORES); i++) {
            double cycles = cell_of(json_get(json_get(block, BLOCK_CORES[i]), "total_cycles")).number;
            uint32_t core =
                map_get(&reading->core_by_place, place_of(json_get(block, "core_no"), BLOCK_CORES[i]));
            if (cycles > 0 && core != NONE)
                LIST_AT(reading->data->cores, core).measured.cycles = cycles;
        }
    }
}

// A mixed kernel's entries are "Vector All Active0" and "Vector All Active1".
static void read_activity(Reading *reading, const cJSON *entries) {
    JSON_EACH (entry, entries) {
        Cell cycles = cell_of(json_get(entry, "origin_value"));
        const char *name = text_of(json_get(entry, "name"));
        if (!cycles.is_number || !word_in(name, "All Active"))
            continue;
        CoreTimes *core =
            core_at(reading, json_get(entry, "block_id"), text_of(json_get(entry, "block_type")));
        core->measured.busy[starts_with_word(name, "Cube") ? PIPE_CUBE : PIPE_VECTOR] = cycles.number;
    }
}

// Tables of one name are joined over all blocks. NULL past the limit.
static Table *memory_table(Reading *reading, const cJSON *detail) {
    static const Field KEYS[] = {{"block_id"}, {"name"}, {0}};
    const char *title = text_of(json_get(detail, "table_name"));
    LIST_EACH (table, reading->memory_tables)
        if (strcmp((*table)->title, title) == 0)
            return *table;
    if (reading->memory_tables.count == MAX_TABLES)
        return NULL;
    Table *table = add_table(reading, title, TABLE_OTHER, KEYS);
    JSON_EACH (name, json_get(detail, "header_name"))
        if (*text_of(name) && table->columns.count < LIMIT_TABLE_COLUMNS)
            LIST_ADD(reading->arena, table->columns, text_of(name));
    LIST_ADD(reading->arena, reading->memory_tables, table);
    return table;
}

static void read_pipe_row(Reading *reading, const cJSON *block, const Table *table) {
    size_t row = table_rows(table) - 1;
    const char *name = table_text(table, row, "name"), *core = table->title + strlen("Pipe");
    core += strspn(core, " ");
    CoreTimes *times = core_at(reading, json_get(block, "block_id"),
                               *core ? core : text_of(json_get(block, "table_op_type")));
    for (Pipe pipe = 0; name && pipe < PIPE_NONE; pipe++) {
        bool is_absent = times->kind == CORE_VECTOR && (pipe == PIPE_MTE1 || pipe == PIPE_FIXP);
        if (same_word(name, pipe_name(pipe)) && !is_absent)
            times->measured.busy[pipe] = table_number(table, row, "cycle", NOT_KNOWN);
    }
}

static void read_memory_table(Reading *reading, const cJSON *block, const cJSON *detail) {
    Table *table = memory_table(reading, detail);
    JSON_EACH (entry, table ? json_get(detail, "row") : NULL) {
        Cell *row = table_add_row(reading->arena, table), *end = row + table->columns.count;
        *row++ = cell_of(json_get(block, "block_id"));
        *row++ = cell_of(json_get(entry, "name"));
        JSON_EACH (value, json_get(entry, "value"))
            if (row < end)
                *row++ = cell_of(value);
        if (starts_with_word(table->title, "Pipe"))
            read_pipe_row(reading, block, table);
    }
}

static void read_tables(Reading *reading) {
    Arena *arena = reading->arena;
    const cJSON *info = reading->blocks[VIEWER_BASIC_INFO];
    if (info) {
        add_row(arena, add_table(reading, say(arena, "Basic information"), TABLE_BASIC_INFO, BASIC_FIELDS),
                BASIC_FIELDS, info);
        read_durations(reading, info);
    }
    const cJSON *activity = json_get(reading->blocks[VIEWER_ACTIVITY], "subblock_detail");
    read_activity(reading, activity);
    JSON_EACH (block, json_get(reading->blocks[VIEWER_MEMORY_TABLES], "table_per_block"))
        JSON_EACH (detail, json_get(block, "table_detail"))
            read_memory_table(reading, block, detail);
    read_cycles(reading, json_get(reading->blocks[VIEWER_MEMORY_MAP], "core_memory_map"));
    add_list(reading, say(arena, "Compute activity"), TABLE_OTHER, LOAD_FIELDS, activity);
    add_list(reading, say(arena, "Compute counts"), TABLE_OTHER, LOAD_FIELDS,
             json_get(reading->blocks[VIEWER_COUNTS], "subblock_detail"));
    add_list(reading, say(arena, "Instructions of all cores"), TABLE_INSTRUCTIONS, INSTRUCTION_FIELDS,
             json_get(reading->blocks[VIEWER_INSTRUCTIONS], "Instructions"));
    add_source_lines(reading, json_get(reading->blocks[VIEWER_SOURCE_LINES], "Files"));
}

static bool is_head(Bytes bytes, size_t offset) {
    if (!bytes_hold(bytes, offset, VIEWER_HEAD_BYTES))
        return false;
    const uint8_t *head = bytes.data + offset;
    return load_little_endian(head, sizeof(uint64_t)) <= UINT32_MAX && head[TYPE_AT] <= LAST_TYPE &&
           head[VIEWER_PADDING_AT] < 4 && head[MARK_AT] == MARK;
}

bool viewer_data_recognise(Bytes bytes) {
    return is_head(bytes, 0);
}

// False if the file ends within the block.
static bool read_block(Reader *reader, ViewerBlocks *blocks) {
    const uint8_t *head = read_bytes(reader, VIEWER_HEAD_BYTES).data;
    ViewerBlock block = {head, head[TYPE_AT]};
    uint64_t length = load_little_endian(head, sizeof(uint64_t));
    block.source_path =
        read_bytes(reader, block.type == VIEWER_SOURCE ? MIN(SOURCE_PATH_BYTES, reader_left(reader)) : 0);
    bool is_whole = length <= reader_left(reader);
    block.content = read_bytes(reader, MIN(length, reader_left(reader)));
    while (block.content.size && !block.content.data[block.content.size - 1])
        block.content.size--;
    if (block.type == VIEWER_TIMELINE ||
        (is_whole && block.type >= VIEWER_SOURCE && block.type <= VIEWER_MEMORY_TABLES))
        LIST_ADD(reader->arena, blocks->list, block);
    return is_whole;
}

ViewerBlocks viewer_blocks(Arena *arena, Bytes bytes) {
    ViewerBlocks blocks = {0};
    for (Reader reader = {arena, "", bytes}; !blocks.is_cut_off && reader_left(&reader);)
        blocks.is_cut_off = !is_head(bytes, reader.offset) || !read_block(&reader, &blocks);
    return blocks;
}

static void keep_block(Reading *reading, const ViewerBlock *block) {
    Arena *arena = reading->arena;
    const char *name =
        block->type == VIEWER_TIMELINE ? "trace.json" : bytes_as_string(arena, block->source_path);
    if (block->type == VIEWER_TIMELINE || block->type == VIEWER_SOURCE)
        LIST_ADD(arena, reading->data->files, (ViewerFile){name + strspn(name, "/"), block->content});
    else
        reading->blocks[block->type] =
            json_parse(arena, format_string(arena, "%s[%u]", reading->path, block->type),
                       bytes_as_string(arena, block->content));
}

ViewerData *viewer_data_read(Arena *arena, const char *path, Bytes bytes) {
    Reading reading = {arena, path, NEW(arena, ViewerData)};
    ViewerBlocks blocks = viewer_blocks(arena, bytes);
    LIST_EACH (block, blocks.list)
        keep_block(&reading, block);
    read_tables(&reading);
    ViewerData *data = reading.data;
    if (!data->tables.count && !data->files.count)
        fail(arena, "%s is cut off, or holds no timeline and no table", path);
    if (blocks.is_cut_off)
        data->note = say(arena, "%s is cut off or damaged, so it is shown as far as it goes.", path);
    return data;
}
