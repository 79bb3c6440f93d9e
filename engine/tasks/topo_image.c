// Each image is written field by field, and the same pass explains the fields that were asked for.
#include "tasks/topo_cache.h"

#include "base/i18n.h"
#include "base/text.h"

#include <inttypes.h>

typedef struct {
    Arena *arena;
    Text bytes;
    Image image;
    uint64_t from, to;
    const char *part; // English, for the fields being written
    uint64_t number;  // of that part
    bool is_virtual;
} Writer;

static void begin_part(Writer *writer, const char *part, uint64_t number) {
    writer->part = part;
    writer->number = number;
}

// NULL unless the field about to be written is asked for.
static ImageField *explain(Writer *writer, const char *name, uint64_t size) {
    Arena *arena = writer->arena;
    if (writer->bytes.count < writer->from || writer->bytes.count >= writer->to)
        return NULL;
    const char *part = translate(arena, writer->part);
    if (writer->number != NONE)
        part = format_string(arena, "%s %" PRIu64, part, writer->number);
    LIST_ADD(arena, writer->image.fields,
             (ImageField){writer->bytes.count, size, part, translate(arena, name), "", writer->is_virtual});
    return &LIST_LAST(writer->image.fields);
}

// `meaning` may be NULL.
static void put(Writer *writer, const char *name, uint64_t value, size_t size, const char *meaning) {
    ImageField *field = explain(writer, name, size);
    if (field && meaning)
        field->value = format_string(writer->arena, "%" PRId64 " (%s)", (int64_t)value, meaning);
    else if (field)
        field->value = format_string(writer->arena, "%" PRId64, (int64_t)value);
    uint8_t bytes[TOPO_WORD];
    store_little_endian(bytes, value, size);
    text_add_bytes(&writer->bytes, bytes, size);
}

static void put_bytes(Writer *writer, const char *name, Bytes bytes) {
    ImageField *field = bytes.size ? explain(writer, name, bytes.size) : NULL;
    if (field)
        field->value = byte_size(writer->arena, bytes.size);
    if (bytes.size)
        text_add_bytes(&writer->bytes, bytes.data, bytes.size);
}

static void put_size(Writer *writer, uint64_t image_bytes) {
    begin_part(writer, N_("Header"), NONE);
    put(writer, N_("Bytes that follow"), image_bytes - TOPO_WORD, TOPO_WORD, NULL);
}

static void put_record(Writer *writer, const TopoRecord *record) {
    const char *core = !writer->is_virtual            ? task_core_name((TaskCore)record->core)
                       : record->core == VIRTUAL_PURE ? "VIRTUAL_PURE"
                                                      : "VIRTUAL_MIX";
    put(writer, N_("Core type"), record->core, TOPO_WORD, core);
    put(writer, N_("AICPU opcode"), record->ext_type, 4, NULL);
    put(writer, N_("Number of extra parameters"), record->ext_params.count, 4, NULL);
    put(writer, N_("Program id"), record->program, TOPO_WORD, NULL);
    put(writer, N_("Ready count"), (uint64_t)record->ready, TOPO_WORD, NULL);
    put(writer, N_("Number of successors"), record->successors.count, TOPO_WORD, NULL);
    LIST_EACH (successor, record->successors)
        put(writer, N_("Successor"), *successor, TOPO_WORD, NULL);
    LIST_EACH (parameter, record->ext_params)
        put(writer, N_("Extra parameter"), *parameter, TOPO_WORD, NULL);
}

static void begin_node(Writer *writer, const TopoCache *cache, size_t id) {
    writer->is_virtual = id >= cache->input->tasks.count;
    begin_part(writer, writer->is_virtual ? N_("Virtual node") : N_("Task"), id);
}

static void write_topo(Writer *writer, const TopoCache *cache) {
    put_size(writer, cache->topo_bytes);
    uint64_t offset = TOPO_WORD + TOPO_WORD * (uint64_t)cache->merged.count;
    for (size_t id = 0; id < cache->merged.count; id++) {
        const TopoRecord *record = &cache->merged.items[id];
        begin_node(writer, cache, id);
        put(writer, N_("Offset of the record"), offset, TOPO_WORD, NULL);
        if (id == cache->input->tasks.count)
            writer->image.first_virtual_offset = offset;
        offset += topo_record_bytes(record);
    }
    for (size_t id = 0; id < cache->merged.count; id++) {
        begin_node(writer, cache, id);
        put_record(writer, &cache->merged.items[id]);
    }
    size_t unused = (size_t)(cache->topo_bytes - cache->used_bytes);
    writer->is_virtual = false;
    begin_part(writer, N_("Tail"), NONE);
    put_bytes(writer, N_("Allotted but never written"),
              (Bytes){arena_alloc(writer->arena, unused, 1), unused});
}

static int compare_programs(const void *a, const void *b) {
    return COMPARE(((const TopoProgram *)a)->id, ((const TopoProgram *)b)->id);
}

static void write_bin(Writer *writer, const TopoInput *input) {
    size_t count = input->programs.count;
    TopoProgram *programs = arena_copy(writer->arena, input->programs.items, count * sizeof *programs);
    sort_stable(writer->arena, programs, count, sizeof *programs, compare_programs);
    Bytes *codes = NEW_ARRAY(writer->arena, Bytes, count);
    uint64_t offset = TOPO_WORD + TOPO_WORD * (uint64_t)count, size = offset;
    for (size_t i = 0; i < count; i++) {
        codes[i] = topo_program_code(programs[i].file);
        size += TOPO_WORD + codes[i].size;
    }
    put_size(writer, size);
    for (size_t i = 0; i < count; i++) {
        begin_part(writer, N_("Program"), programs[i].id);
        put(writer, N_("Offset of the entry"), offset, TOPO_WORD, NULL);
        offset += TOPO_WORD + codes[i].size;
    }
    for (size_t i = 0; i < count; i++) {
        begin_part(writer, N_("Program"), programs[i].id);
        put(writer, N_("Bytes of code"), codes[i].size, TOPO_WORD, programs[i].name);
        put_bytes(writer, N_("Code"), codes[i]);
    }
}

static void write_ready(Writer *writer, const TopoInput *input) {
    static const TaskCore CORES[READY_LIST_COUNT] = {TASK_AIC, TASK_AIV, TASK_AICPU};
    put_size(writer, TOPO_WORD + 2 * (uint64_t)topo_ready_count(input) * TOPO_WORD);
    uint64_t entry = 0;
    for (ReadyList list = 0; list < READY_LIST_COUNT; list++) {
        LIST_EACH (id, input->ready[list]) {
            begin_part(writer, N_("Entry"), entry++);
            put(writer, N_("Task id"), *id, TOPO_WORD, NULL);
            put(writer, N_("Core type"), CORES[list], TOPO_WORD, task_core_name(CORES[list]));
        }
    }
}

Image topo_image(Arena *arena, const TopoCache *cache, ImageKind kind, uint64_t from, uint64_t to) {
    Writer writer = {.arena = arena, .bytes = text_new(arena), .from = from, .to = to};
    if (kind == IMAGE_TOPO)
        write_topo(&writer, cache);
    else if (kind == IMAGE_BIN)
        write_bin(&writer, cache->input);
    else
        write_ready(&writer, cache->input);
    writer.image.bytes = (Bytes){(const uint8_t *)writer.bytes.items, writer.bytes.count};
    return writer.image;
}
