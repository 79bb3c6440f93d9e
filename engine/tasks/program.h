// program.json and pass dumps, in every schema that PyPTO has written, and its simulator's input.
#pragma once

#include "tasks/function.h"
#include "tasks/task_graph.h"

// The author's label of a call in a root function, which is how a dynamic task gets its own.
typedef struct {
    uint64_t root_hash, call_id;
    const char *label;
} CallLabel;

// An object file is named by its parent function's hash and a program id.
typedef struct {
    uint64_t parent_hash, program, leaf_hash;
} LeafFileName;

typedef struct {
    LIST(TileFunction) functions;
    LIST(const TaskGraph *) graphs; // one for each root function
    LIST(CallLabel) labels;
    LIST(LeafFileName) file_names;
} TileProgram;

TileProgram *read_tile_program(Arena *arena, const char *file, const char *text);
// An object from leaf hashes to leaves in the plain form (tasks/function.h).
TileProgram *read_plain_leaves(Arena *arena, const char *file, const char *text);
