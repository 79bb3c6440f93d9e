// Which code is the author's own, and in what language, so that advice names what can be written there.
#pragma once

#include "dwarf/dwarf.h"
#include "kernel/kernel.h"
#include "schedule/finding.h"

typedef enum { DIALECT_ASCEND_C, DIALECT_TRITON, DIALECT_TILELANG, DIALECT_PYPTO, DIALECT_COUNT } Dialect;

typedef struct {
    Arena *arena;
    const KernelModel *model;
    const DebugInfo *lines; // or NULL
    Dialect dialect;
    bool has_queues;      // it has a TPipe
    bool uses_matmul_api; // its cube core serves the requests of its vector cores
    uint32_t
        *call_sites; // for each instruction: 1 + the author's call that first led to it; made when needed
} Authorship;

Authorship *authorship_of(Arena *arena, const KernelModel *model, const DebugInfo *lines);
// The innermost line that is no library's. The call has no template arguments.
SourcePlace author_place(Arena *arena, Authorship *authorship, uint32_t code_index);
// Whether it is the Matmul API's, which only that API's parameters change.
bool is_in_matmul_api(const Authorship *authorship, uint32_t code_index);
// Whether a flag or barrier is, or may well be, written in the author's code and not inside a library's call.
bool is_authors_sync(Authorship *authorship, uint32_t code_index);

typedef enum {
    REMEDY_DOUBLE_BUFFERS,
    REMEDY_LARGER_TILES,
    REMEDY_LONGER_BURSTS,
    REMEDY_ONE_LOAD,
    REMEDY_ONE_STORE,
    REMEDY_WHOLE_TILES,
    REMEDY_SET_BLOCKS,
    REMEDY_COUNT
} Remedy;

// A sentence in the author's language.
const char *remedy_text(Arena *arena, const Authorship *authorship, Remedy remedy);
// `in_ascend_c` says what to do with a flag or barrier. Other languages have a compiler that places them.
const char *sync_remedy_text(Arena *arena, Authorship *authorship, uint32_t code_index,
                             const char *in_ascend_c);
