#include "tasks/topo_cache.h"

#include "base/i18n.h"
#include "base/map.h"

#include <string.h>

static const uint64_t VIRTUAL_PROGRAM = 0xffffffff;

static Numbers new_numbers(Arena *arena, size_t count) {
    return (Numbers){NEW_ARRAY(arena, uint64_t, count), count, count};
}

// Lists with one hash take successive keys.
static uint32_t virtual_node_for(Arena *arena, TopoCache *cache, Map *by_successors, const TopoRecord *task) {
    size_t bytes = task->successors.count * TOPO_WORD;
    uint64_t key = hash_bytes(task->successors.items, bytes);
    for (uint32_t node; (node = map_get(by_successors, key)) != NONE; key++) {
        Numbers known = cache->merged.items[node].successors;
        if (known.count == task->successors.count && memcmp(known.items, task->successors.items, bytes) == 0)
            return node;
    }
    uint32_t node = (uint32_t)cache->merged.count;
    map_put(arena, by_successors, key, node);
    LIST_ADD(arena, cache->merged,
             (TopoRecord){.program = VIRTUAL_PROGRAM,
                          .successors = task->successors,
                          .ext_type = task->ext_type,
                          .ext_params = new_numbers(arena, task->ext_params.count)});
    return node;
}

// The vendor shortens the list in place, so the words after its first become the extra parameters.
static void redirect(Arena *arena, TopoRecord *task, uint32_t node) {
    Numbers stale = new_numbers(arena, task->ext_params.count);
    for (size_t i = 0; i < stale.count; i++)
        stale.items[i] = i + 1 < task->successors.count
                             ? task->successors.items[i + 1]
                             : task->ext_params.items[i + 1 - task->successors.count];
    task->ext_params = stale;
    task->successors = new_numbers(arena, 1);
    task->successors.items[0] = node;
}

static void classify(TopoCache *cache, TopoRecord *node) {
    TopoRecords tasks = cache->input->tasks;
    bool is_pure = true;
    LIST_EACH (successor, node->successors)
        is_pure &= *successor < tasks.count && tasks.items[*successor].ready == node->ready;
    node->core = is_pure ? VIRTUAL_PURE : VIRTUAL_MIXED;
    cache->pure_count += is_pure;
    cache->mixed_count += !is_pure;
    cache->lone_count += node->ready == -1;
    cache->topo_bytes += TOPO_WORD + TOPO_RECORD_BYTES + TOPO_WORD * (uint64_t)node->successors.count;
}

TopoCache *topo_merge(Arena *arena, const TopoInput *input, uint32_t threshold) {
    size_t count = input->tasks.count;
    TopoCache *cache = NEW(arena, TopoCache);
    *cache = (TopoCache){
        .input = input,
        .threshold = threshold,
        .merged = {arena_copy(arena, input->tasks.items, count * sizeof(TopoRecord)), count, count},
        .groups = NEW_ARRAY(arena, uint32_t, count),
        .used_bytes = TOPO_WORD,
        .topo_bytes = TOPO_WORD};
    Map by_successors = {0};
    for (size_t i = 0; i < count; i++) {
        const TopoRecord *task = &input->tasks.items[i];
        cache->edges_before += task->successors.count;
        cache->topo_bytes += TOPO_WORD + topo_record_bytes(task);
        bool is_wide = task->successors.count >= MAX(threshold, 1);
        cache->groups[i] = is_wide ? virtual_node_for(arena, cache, &by_successors, task) : NONE;
        if (is_wide) {
            cache->merged.items[cache->groups[i]].ready--;
            redirect(arena, &cache->merged.items[i], cache->groups[i]);
        }
    }
    for (size_t i = count; i < cache->merged.count; i++)
        classify(cache, &cache->merged.items[i]);
    LIST_EACH (record, cache->merged) {
        cache->edges_after += record->successors.count;
        cache->used_bytes += TOPO_WORD + topo_record_bytes(record);
    }
    cache->topo_bytes = MAX(cache->topo_bytes, cache->used_bytes);
    return cache;
}

// 0 where the file ends too soon.
static uint64_t field(Bytes bytes, uint64_t offset, size_t size) {
    return bytes_hold(bytes, offset, size) ? load_little_endian(bytes.data + offset, size) : 0;
}

static Bytes part(Bytes bytes, uint64_t offset, uint64_t size) {
    return bytes_hold(bytes, offset, size) ? (Bytes){bytes.data + offset, (size_t)size} : (Bytes){0};
}

// Not elf_read: the vendor takes any machine's file, and copies the code without relocating it.
Bytes topo_program_code(Bytes file) {
    enum { TABLE_AT = 40, COUNT_AT = 60, NAMES_AT = 62, HEADER_BYTES = 64, OFFSET_AT = 24, SIZE_AT = 32 };
    if (!bytes_start_with(file, "\177ELF", 4))
        return (Bytes){0};
    Bytes table = part(file, field(file, TABLE_AT, 8), field(file, COUNT_AT, 2) * HEADER_BYTES);
    uint64_t at = field(file, NAMES_AT, 2) * HEADER_BYTES;
    Bytes names = part(file, field(table, at + OFFSET_AT, 8), field(table, at + SIZE_AT, 8));
    for (at = 0; names.size && at < table.size; at += HEADER_BYTES)
        if (bytes_start_with(part(names, field(table, at, 4), sizeof ".text"), ".text", sizeof ".text"))
            return part(file, field(table, at + OFFSET_AT, 8), field(table, at + SIZE_AT, 8));
    return (Bytes){0};
}

size_t topo_ready_count(const TopoInput *input) {
    return input->ready[READY_AIC].count + input->ready[READY_AIV].count + input->ready[READY_AICPU].count;
}

const char *topo_refusal(const TopoInput *input) {
    LIST_EACH (task, input->tasks)
        if (task->core > TASK_HUB_MIX || task->core == TASK_MIX || task->core == VIRTUAL_PURE)
            return "core_type";
    if (!input->tasks.count)
        return "no_tasks";
    LIST_EACH (program, input->programs) {
        if (program->has_file && !topo_program_code(program->file).size)
            return "empty_bin";
        if (!program->has_file && !program->is_aicpu)
            return "no_file";
    }
    return topo_ready_count(input) ? NULL : "no_ready";
}

const char *topo_refusal_text(Arena *arena, const char *refusal) {
    static const struct {
        const char *name, *numbers;
    } REFUSALS[] = {
        {"core_type",
         N_("PyPTO would not build these images: a task's core type is not AIC, AIV, AICPU or HUB.")},
        {"no_tasks", N_("PyPTO would not build these images: the graph has no task.")},
        {"empty_bin", N_("PyPTO would not build these images: a leaf's object file has no code in .text.")},
        {"no_file", N_("PyPTO would not build these images: a leaf has no object file.")},
        {"no_ready",
         N_("PyPTO would not build these images: no AIC, AIV or AICPU task is ready at the start.")},
    };
    for (size_t i = 0; refusal && i < COUNT_OF(REFUSALS); i++)
        if (strcmp(REFUSALS[i].name, refusal) == 0)
            return translate(arena, REFUSALS[i].numbers);
    return NULL;
}
