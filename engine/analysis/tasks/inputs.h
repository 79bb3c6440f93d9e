// PyPTO's files among the open ones, and which of them go together.
#pragma once

#include "analysis/inputs.h"
#include "tasks/profile.h"
#include "tasks/program.h"

#define KIND_PROGRAM "pypto-program"
#define KIND_LEAVES "pypto-leaves"
#define KIND_DYN_TOPO "pypto-dyn-topo"
#define KIND_TOPO_JSON "pypto-topo"
#define KIND_DEPS "pypto-deps"
#define KIND_CORE_PROFILE "pypto-profile"
#define KIND_SWIMLANE "pypto-swimlane"
#define KIND_RECORDS "pypto-records"
#define KIND_KERNEL_NAMES "pypto-kernel-names"
#define KIND_LEAF_TIMES "pypto-leaf-times"
#define KIND_LEAF_SOURCE "pypto-leaf-source"

// Each is NULL for a file of another kind.
const TileProgram *program_of(const Input *input);
const TaskGraph *graph_of(const Input *input);
const TaskProfile *profile_of(const Input *input);
const LeafFacts *facts_of(const Input *input);

// Higher for the dump of a later pass.
uint32_t pass_rank(const Input *input);
// The length of the folders that two paths share.
size_t nearness(const Input *a, const Input *b);
bool times_graph(const TaskProfile *profile, const TaskGraph *graph);

// The files that hold a graph.
typedef struct {
    Inputs all;
    LIST(Inputs) below; // for each folder that has any
    Map folders;
} GraphFiles;

GraphFiles graph_files(Arena *arena, Inputs inputs);
// A profile or a list of names belongs to the graphs nearest to it.
Inputs nearest_graphs(const GraphFiles *graphs, const Input *companion);
bool belongs_to(const Input *companion, const Input *chief, const GraphFiles *graphs);
