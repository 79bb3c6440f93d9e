// Reads one element of a dump's "functions".
#pragma once

#include "base/json_stream.h"
#include "tasks/program.h"

typedef struct {
    uint64_t id;
    const char *label;
    LeafUse leaf;
} Call;

typedef struct {
    TileFunction function;
    uint64_t magic, root_magic; // the second is NO_NUMBER if it has no root function
    Numbers programs;           // of a root: the magic of each program id's leaf
    LIST(Call) calls;
    const TaskGraph *graph; // or NULL
} DumpedFunction;

// `names` holds the texts that the functions share.
DumpedFunction read_function(JsonStream *stream, Names *names);
