#include "tasks/function_cache.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "kernel/kernel.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static uint64_t use_key(LeafUse use) {
    if (use.hash)
        return use.hash;
    if (task_core_is_hub(use.core) || (!use.name && use.number == NO_NUMBER))
        return pair_key(1, use.core);
    return use.name ? hash_bytes(use.name, strlen(use.name)) : pair_key(2, use.number);
}

// The tasks of PyPTO 3 know a kernel only by its number.
static uint64_t nameless_key(LeafUse use) {
    use.name = NULL;
    return use_key(use);
}

// An object file is "<function>_<its hash>_<program id>_<tail>.o", or has the leaf's own hash in its name.
static uint64_t hash_in_file_name(const FunctionCache *cache, const Map *by_file_name, const char *name) {
    uint64_t previous = 0;
    for (const char *at = strchr(name, '_'); at; at = strchr(at + 1, '_')) {
        uint64_t number = isdigit((unsigned char)at[1]) ? strtoull(at + 1, NULL, 10) : NO_NUMBER;
        uint32_t function = map_get(by_file_name, pair_key(previous, number));
        if (function == NONE && number > UINT32_MAX)
            function = map_get(&cache->functions_by_key, number);
        if (function != NONE && LIST_AT(cache->functions, function)->is_leaf)
            return cache->functions.items[function]->hash;
        previous = number;
    }
    return 0;
}

static void index_objects(FunctionCache *cache) {
    Arena *arena = cache->arena;
    Map by_file_name = {0};
    LIST_EACH (program, cache->files->programs)
        LIST_EACH (name, (*program)->file_names)
            map_put(arena, &by_file_name, pair_key(name->parent_hash, name->program),
                    map_get(&cache->functions_by_key, name->leaf_hash));
    for (uint32_t i = 0; i < cache->files->objects.count; i++) {
        const LeafObject *object = &cache->files->objects.items[i];
        const char *name = base_name(object->path);
        uint64_t hash = object->leaf_hash ? object->leaf_hash : hash_in_file_name(cache, &by_file_name, name);
        map_put(arena, &cache->objects_by_key, hash ? hash : hash_bytes(name, strcspn(name, ".")), i);
    }
}

FunctionCache function_cache_new(Arena *arena, const LeafFiles *files, const Chip *chip) {
    FunctionCache cache = {.arena = arena,
                           .files = files,
                           .arch = chip->family == FAMILY_A5 ? ARCH_A5 : ARCH_A2A3,
                           .chip = chip};
    LIST_EACH (program, files->programs) {
        LIST_EACH (function, (*program)->functions) {
            uint32_t index = (uint32_t)cache.functions.count;
            LIST_ADD(arena, cache.functions, function);
            map_put(arena, &cache.functions_by_key, hash_bytes(function->name, strlen(function->name)),
                    index);
            if (function->hash)
                map_put(arena, &cache.functions_by_key, function->hash, index);
        }
    }
    for (uint32_t i = 0; i < files->facts.count; i++)
        map_put(arena, &cache.facts_by_key, nameless_key(files->facts.items[i].leaf), i);
    index_objects(&cache);
    return cache;
}

static const char *leaf_name(Arena *arena, LeafUse use) {
    if (use.name)
        return use.name;
    if (task_core_is_hub(use.core) || (use.number == NO_NUMBER && !use.hash))
        return use.core == TASK_CORE_UNKNOWN ? say(arena, "task") : task_core_name(use.core);
    return say(arena, "leaf %s",
               format_string(arena, "%" PRIu64, use.number == NO_NUMBER ? use.hash : use.number));
}

static Leaf make_leaf(FunctionCache *cache, uint64_t key, LeafUse use) {
    Leaf leaf = {.key = key,
                 .hash = use.hash,
                 .number = use.number,
                 .core = use.core,
                 .mean_cycles = -1,
                 .executed_cycles = -1};
    uint32_t function = map_get(&cache->functions_by_key, key), fact = map_get(&cache->facts_by_key, key);
    if (function != NONE) {
        leaf.function = cache->functions.items[function];
        if (!isdigit((unsigned char)*leaf.function->name) || use.number == NO_NUMBER)
            use.name = leaf.function->name;
        if (leaf.function->is_leaf)
            leaf.timing = leaf_time(cache->arena, leaf.function, cache->arch);
    }
    if (fact != NONE) {
        const LeafFact *known = &cache->files->facts.items[fact];
        leaf.mean_cycles = known->mean_microseconds * cache->chip->mhz;
        use.name = known->leaf.name ? known->leaf.name : use.name;
    }
    if (leaf.core == TASK_CORE_UNKNOWN && leaf.timing)
        leaf.core = leaf.timing->uses_cube ? TASK_AIC : TASK_AIV;
    leaf.name = leaf_name(cache->arena, use);
    uint32_t object = map_get(&cache->objects_by_key, key);
    if (object == NONE)
        object = map_get(&cache->objects_by_key, hash_bytes(leaf.name, strlen(leaf.name)));
    leaf.object = object == NONE ? NULL : &cache->files->objects.items[object];
    return leaf;
}

bool function_cache_knows(const FunctionCache *cache, LeafUse use) {
    return map_get(&cache->by_key, nameless_key(use)) != NONE;
}

uint32_t function_cache_get(FunctionCache *cache, LeafUse use) {
    uint32_t function = use.hash || !use.name ? NONE : map_get(&cache->functions_by_key, use_key(use));
    if (function != NONE)
        use.hash = cache->functions.items[function]->hash;
    uint64_t key = use_key(use);
    uint32_t index = map_number(cache->arena, &cache->by_key, key);
    cache->requests++;
    if (index < cache->leaves.count)
        cache->hits++;
    else
        LIST_ADD(cache->arena, cache->leaves, make_leaf(cache, key, use));
    return index;
}

uint32_t *function_cache_get_all(Arena *arena, FunctionCache *cache, const TaskGraph *graph) {
    uint32_t *leaves = NEW_ARRAY(arena, uint32_t, graph->uses.count);
    LIST_EACH (task, graph->tasks) {
        for (uint32_t use = task->first_use; use < task->first_use + task->use_count; use++) {
            leaves[use] = function_cache_get(cache, graph->uses.items[use]);
            cache->leaves.items[leaves[use]].tasks +=
                use == task->first_use || leaves[use] != leaves[use - 1];
        }
    }
    return leaves;
}

typedef struct {
    Arena *scratch;
    Leaf *leaf;
    const Chip *chip;
} Execution;

static void execute(void *argument) {
    Execution *execution = argument;
    const KernelFile *file = execution->leaf->object->file;
    KernelRequest request = {.chip = file->family == execution->chip->family ? execution->chip : NULL,
                             .totals_only = true};
    const KernelModel *model = kernel_model(execution->scratch, file, &request);
    if (model->timing && model->outcome == OUTCOME_ENDS)
        execution->leaf->executed_cycles = model->timing->schedule->cycles;
}

double function_cache_execute(FunctionCache *cache, uint32_t index) {
    Leaf *leaf = &cache->leaves.items[index];
    if (leaf->object && !leaf->was_executed) {
        leaf->was_executed = true;
        Execution execution = {arena_new(cache->arena), leaf, cache->chip};
        Failure failure; // the task then takes the next best time, and opening the kernel shows the cause
        attempt_input(cache->arena, execute, &execution, &failure);
        arena_free(execution.scratch);
    }
    return leaf->executed_cycles;
}
