// What all cores of a launch do to global memory: which bytes are written, and which accesses conflict.
#pragma once

#include "check/dependencies.h"
#include "check/touches.h"

// Of the bytes within a buffer's size; or of all, if that is not known.
typedef struct {
    uint64_t written_bytes, rewritten_bytes; // at least once, and more than once
    uint64_t written_hash;                   // the same for the same bytes, however they were written
    uint64_t gap_count, gap_bytes;           // only if its size is known
    uint64_t rounded_gaps;                   // shorter than a block, after a transfer of whole blocks
    Extent first_gap, last_gap;
    Place
        before_gap; // the write that ends where the first gap starts, or else any; its trace is NONE if none
} Coverage;

typedef enum {
    CONFLICT_RACE,
    CONFLICT_UNFLUSHED, // in order, but the earlier store may still be in its core's cache
    CONFLICT_CACHED,    // in order, but the later load may find the line from before
    CONFLICT_LINE,      // on different bytes of a line that is written back whole
} ConflictKind;

typedef enum { SAME_PIPE, SAME_CORE, SAME_BLOCK, OTHER_BLOCK } Relation;

typedef struct {
    Place earlier, later;
    Place seen; // where one of them reads: another write that is sure to come first, or a trace of NONE
    uint64_t address, bytes;
    uint64_t first_bytes; // of those, how many follow `address` with no gap
} Meeting;

enum { MEETING_SAMPLES = 5 };

// All meetings of one kind between two instructions in one buffer.
typedef struct {
    ConflictKind kind;
    Hazard hazard;
    Relation relation;
    uint8_t marks, operand_marks; // the first include the others, and those of the order
    bool may_be_padding;          // only the end of a read's last block meets the write
    uint32_t buffer;
    uint64_t count, bytes;
    Meeting samples[MEETING_SAMPLES]; // the first, some between, and the last; as many as `count` allows
} Conflict;

typedef struct {
    Place place;
    Extent range;
    bool is_atomic;
    uint64_t rank; // of the place
} UnwrittenRead;

typedef struct {
    BufferUses uses;
    Coverage *coverage; // as Run.buffers
    Extents rewritten;  // sorted
    LIST(Conflict) conflicts;
    LIST(UnwrittenRead) unwritten_reads; // of outputs and workspaces, by place
    bool reuses_workspace;        // blocks that are a whole wave apart share some, and are taken not to meet
    bool has_coverage, has_order; // false if the launch is too large for that
} GlobalCheck;

const GlobalCheck *check_global_memory(Arena *arena, const Run *run);
