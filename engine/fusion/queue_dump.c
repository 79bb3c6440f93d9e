// sk_task_queue.json: the queues of one scope, as the vendor dumps them.
#include "base/failure.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "base/text.h"
#include "fusion/scope_read.h"

// Bits of a task's "debugOptions".
enum { FLUSH_IS_OFF = 1, FLUSHES_BEFORE = 4, FLUSHES_AFTER = 8 };

typedef struct {
    Arena *arena;
    const char *where;
    FusionScope scope;
    Map kernel_of_node;
} DumpReader;

static const cJSON *tasks_of(DumpReader *reader, const cJSON *json, CoreKind kind) {
    const cJSON *queue = json_get(json_get(json, "taskQueues"), kind == CORE_CUBE ? "aic" : "aiv");
    const cJSON *tasks =
        json_array_or_null(reader->arena, reader->where, json_get(queue, "taskQue"), "taskInfos");
    if (cJSON_GetArraySize(tasks) > LIMIT_QUEUE_TASKS)
        fail_as(reader->arena, FAILURE_LIMIT, "%s: a queue has more than the limit of %d tasks",
                reader->where, LIMIT_QUEUE_TASKS);
    return tasks;
}

static uint64_t member_number(DumpReader *reader, const cJSON *task, const char *key) {
    return id_member_or(reader->arena, reader->where, task, key, 0);
}

// The dump names no kernel, so each is called after its node, in the order of those.
static void list_dumped_kernels(DumpReader *reader, const cJSON *json) {
    Arena *arena = reader->arena;
    Numbers nodes = {0};
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        JSON_EACH (task, tasks_of(reader, json, kind))
            if (same_word(json_required_string(arena, reader->where, task, "type"), "FUNC"))
                LIST_ADD(arena, nodes, json_count_or(arena, reader->where, task, "nodeIndex", 0, UINT32_MAX));
    LIST_SORT(arena, nodes, compare_words);
    LIST_EACH (node, nodes)
        if (map_number(arena, &reader->kernel_of_node, *node) == reader->scope.kernels.count)
            scope_add_kernel(arena, reader->where, &reader->scope,
                             (SubKernel){format_string(arena, "node_%u", (uint32_t)*node)});
}

static void add_task(DumpReader *reader, CoreKind kind, TaskKind task, uint32_t kernel, uint64_t value) {
    LIST_ADD(reader->arena, reader->scope.dumped.of[kind], (QueueTask){task, kernel, value, NONE});
}

static void read_call(DumpReader *reader, CoreKind kind, const cJSON *task, uint32_t index) {
    SubKernel *kernel = &LIST_AT(reader->scope.kernels, index);
    uint32_t cores =
        (uint32_t)MAX(json_count_or(reader->arena, reader->where, task, "numBlocks", 1, LIMIT_BLOCKS), 1);
    kernel->blocks = kernel->blocks ? kernel->blocks : cores;
    kernel->per_block[kind] = cores > kernel->blocks ? 2 : 1;
    kernel->copies = (uint32_t)json_count_or(reader->arena, reader->where, task, "entryCnt", 0, 64);
    uint64_t switches = member_number(reader, task, "debugOptions");
    if (switches & FLUSHES_BEFORE)
        add_task(reader, kind, TASK_FLUSH_BEFORE, index, 0);
    add_task(reader, kind, TASK_KERNEL, index, 0);
    if (switches & FLUSHES_AFTER || !(switches & FLUSH_IS_OFF))
        add_task(reader, kind, TASK_FLUSH_AFTER, index, 0);
}

static void read_task(DumpReader *reader, CoreKind kind, const cJSON *task) {
    static const TaskKind SYNCS[] = {TASK_FULL_BARRIER, TASK_BARRIER, TASK_BARRIER, TASK_SIGNAL,
                                     TASK_SIGNAL,       TASK_WAIT,    TASK_WAIT};
    static const char *const OTHERS[TASK_KIND_COUNT] = {[TASK_PRELOAD] = "PRELOAD",
                                                        [TASK_NOTIFY] = "EVENT_NOTIFY",
                                                        [TASK_AWAIT] = "EVENT_WAIT",
                                                        [TASK_RESET] = "EVENT_RESET"};
    const char *type = json_required_string(reader->arena, reader->where, task, "type");
    uint32_t kernel = map_get(&reader->kernel_of_node, member_number(reader, task, "nodeIndex"));
    uint64_t value = member_number(reader, task, "args");
    if (same_word(type, "FUNC")) {
        read_call(reader, kind, task, kernel);
        return;
    }
    if (same_word(type, "SYNC")) {
        if (value >= COUNT_OF(SYNCS))
            fail(reader->arena, "%s: the \"args\" of a SYNC task must be 0 to 6", reader->where);
        add_task(reader, kind, SYNCS[value], kernel, 0);
        return;
    }
    for (TaskKind other = 0; other < TASK_KIND_COUNT; other++) {
        if (OTHERS[other] && same_word(OTHERS[other], type)) {
            add_task(reader, kind, other, kernel, other == TASK_PRELOAD ? MIN(value, UINT16_MAX) : value);
            return;
        }
    }
    fail(reader->arena,
         "%s: no task type is named \"%.80s\"; there are FUNC, SYNC, PRELOAD, EVENT_NOTIFY, EVENT_WAIT and "
         "EVENT_RESET",
         reader->where, type);
}

// For each signal of a queue, the last kernel before it.
static Indexes signalled_kernels(Arena *arena, Queue queue, TaskKind signal) {
    Indexes kernels = {0};
    uint32_t last = NONE;
    LIST_EACH (task, queue) {
        last = task->kind == TASK_KERNEL ? task->kernel : last;
        if (task->kind == signal)
            LIST_ADD(arena, kernels, last);
    }
    return kernels;
}

static void add_need(Arena *arena, FusionScope *scope, uint32_t kernel, uint32_t needed) {
    SubKernel *needing = &scope->kernels.items[kernel];
    LIST_EACH (need, needing->needs)
        if (need->kernel == needed)
            return;
    if (needed != NONE && needed != kernel)
        LIST_ADD(arena, needing->needs, (KernelNeed){needed});
}

// The dump has no streams. A kernel is taken to need what its queue makes it wait for.
static void link_dumped(Arena *arena, FusionScope *scope, CoreKind kind) {
    Queue other = scope->dumped.of[other_kind(kind)];
    Indexes senders[2] = {signalled_kernels(arena, other, TASK_SIGNAL),
                          signalled_kernels(arena, other, TASK_FULL_BARRIER)};
    size_t taken[2] = {0};
    uint32_t last = NONE, awaited = NONE;
    LIST_EACH (task, scope->dumped.of[kind]) {
        bool is_full = task->kind == TASK_FULL_BARRIER;
        if ((is_full || task->kind == TASK_WAIT) && taken[is_full] < senders[is_full].count)
            awaited = senders[is_full].items[taken[is_full]++];
        if (task->kind == TASK_KERNEL) {
            add_need(arena, scope, task->kernel, last);
            add_need(arena, scope, task->kernel, awaited);
            last = task->kernel;
            awaited = NONE;
        }
    }
}

FusionScope scope_read_dumped(Arena *arena, const char *name, const cJSON *json, size_t position) {
    uint32_t id = (uint32_t)json_count_or(arena, name, json, "scopeId", position, UINT32_MAX);
    DumpReader reader = {
        arena, say(arena, "%s: scope %u", name, id), {format_string(arena, "scope_%u", id), SCOPE_DUMPED}};
    list_dumped_kernels(&reader, json);
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        JSON_EACH (task, tasks_of(&reader, json, kind))
            read_task(&reader, kind, task);
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        link_dumped(arena, &reader.scope, kind);
    return reader.scope;
}
