// PyPTO's topo, bin and ready images, byte for byte (docs/pypto.md has the layouts).
// Bytes that the vendor leaves undefined are zero, but for the ready image's size, which is filled in.
#pragma once

#include "base/bytes.h"
#include "base/lists.h"
#include "tasks/task_core.h"

enum { VENDOR_MERGE_THRESHOLD = 10, VIRTUAL_PURE = 5, VIRTUAL_MIXED = 6 };

enum { TOPO_WORD = 8, TOPO_RECORD_BYTES = 40 };

typedef struct {
    uint64_t core, program;
    int64_t ready; // minus the number of predecessors
    Numbers successors;
    uint32_t ext_type;
    Numbers ext_params;
} TopoRecord;

typedef LIST(TopoRecord) TopoRecords;

// Without its entry in the table of offsets.
static inline uint64_t topo_record_bytes(const TopoRecord *record) {
    return TOPO_RECORD_BYTES + TOPO_WORD * ((uint64_t)record->successors.count + record->ext_params.count);
}

typedef struct {
    uint64_t id;
    bool is_aicpu, has_file;
    Bytes file;
    const char *name; // of the leaf, or NULL
} TopoProgram;

// The order of the ready image.
typedef enum { READY_AIC, READY_AIV, READY_AICPU, READY_LIST_COUNT } ReadyList;

typedef struct {
    TopoRecords tasks;
    Numbers ready[READY_LIST_COUNT];
    LIST(TopoProgram) programs;
} TopoInput;

typedef struct {
    const TopoInput *input;
    uint32_t threshold;
    TopoRecords merged;                           // the tasks, then the virtual nodes
    uint32_t *groups;                             // for each task, its virtual node or NONE
    uint32_t pure_count, mixed_count, lone_count; // a lone node has one member, and saves nothing
    uint64_t edges_before, edges_after;
    uint64_t used_bytes, topo_bytes; // the vendor allots more than it writes
} TopoCache;

// Tasks with the same list of at least `threshold` successors are routed through one virtual node.
TopoCache *topo_merge(Arena *arena, const TopoInput *input, uint32_t threshold);
// The vendor's first objection: "core_type", "no_tasks", "empty_bin", "no_file" or "no_ready". Else NULL.
const char *topo_refusal(const TopoInput *input);
const char *topo_refusal_text(Arena *arena, const char *refusal);
// The first section named ".text" of an ELF64 file; empty if there is none.
Bytes topo_program_code(Bytes file);
size_t topo_ready_count(const TopoInput *input);

typedef enum { IMAGE_TOPO, IMAGE_BIN, IMAGE_READY, IMAGE_COUNT } ImageKind;

typedef struct {
    uint64_t offset, size;
    const char *part, *name, *value;
    bool is_virtual;
} ImageField;

typedef struct {
    Bytes bytes;
    LIST(ImageField) fields;
    uint64_t first_virtual_offset; // 0 if there is none
} Image;

// The fields are those that start in [from, to).
Image topo_image(Arena *arena, const TopoCache *cache, ImageKind kind, uint64_t from, uint64_t to);
