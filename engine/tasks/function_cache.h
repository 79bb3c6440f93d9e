// The function cache: all that the files tell of each leaf, keyed by hash. A leaf is put together and costed
// when a task first asks for it, which is a miss; every later request is a hit.
#pragma once

#include "elf/elf.h"
#include "tasks/leaf_timing.h"
#include "tasks/profile.h"
#include "tasks/program.h"

typedef struct {
    const char *path;
    const KernelFile *file;
    uint64_t leaf_hash; // from the generated source beside it, or 0
} LeafObject;

// Of two that tell of one leaf, the later wins.
typedef struct {
    LIST(const TileProgram *) programs;
    LeafFacts facts;
    LIST(LeafObject) objects;
} LeafFiles;

typedef struct {
    uint64_t key; // its hash, or one made from its name or number
    uint64_t hash, number;
    const char *name;
    TaskCore core;
    const TileFunction *function; // these three may be NULL
    const LeafTiming *timing;
    const LeafObject *object;
    double mean_cycles; // measured; negative if there is none
    bool was_executed;
    double executed_cycles; // negative unless its object file ran to its end
    uint32_t tasks;
} Leaf;

typedef struct {
    Arena *arena;
    const LeafFiles *files;
    TileArch arch;
    const Chip *chip;
    LIST(Leaf) leaves;
    Map by_key;
    uint64_t requests, hits;
    LIST(const TileFunction *) functions;
    Map functions_by_key, facts_by_key, objects_by_key;
} FunctionCache;

FunctionCache function_cache_new(Arena *arena, const LeafFiles *files, const Chip *chip);
// Whether a leaf with this hash or number has been asked for. Counts no request.
bool function_cache_knows(const FunctionCache *cache, LeafUse use);
// The leaf's index.
uint32_t function_cache_get(FunctionCache *cache, LeafUse use);
// The index for each of the graph's uses. Counts each leaf's tasks.
uint32_t *function_cache_get_all(Arena *arena, FunctionCache *cache, const TaskGraph *graph);
// Runs the leaf's object file, the first time that this is asked. Negative if that gives no time.
double function_cache_execute(FunctionCache *cache, uint32_t leaf);
