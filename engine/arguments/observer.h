// Watches a run, and notes where values from the launch are used. signature.c turns the notes into fields.
#pragma once

#include "arguments/origins.h"
#include "arguments/signature.h"
#include "run/run.h"

// An instruction at which tainted values decided something.
typedef struct {
    uint32_t code_index;
    DecisionKind kind;
    Taint taint;
    bool is_stray; // a global address in no buffer
    // Of a comparison, as last seen.
    uint32_t core, changes;
    Taint sides[2];
    int64_t difference;
    uint8_t outcomes; // bit 0: false; bit 1: true
} DecisionSite;

enum { USED_AS_FACTOR = 0x40, USED_AS_FLOAT = 0x80 };

typedef struct {
    Arena *arena;
    const Launch *launch;
    Origins origins;
    // For each byte of each area: the widths, as bits of that value, of the values seen to start there.
    uint8_t **widths;
    Taint *unknown_starts; // for each area
    AreaUse *areas;
    bool *read_early; // before any value of a structure in memory was used
    bool has_read, has_used_structure, uses_block_number;
    LIST(DecisionSite) sites;
    Map sites_by_key;
} Observer;

Observer observer_new(Arena *arena, const Launch *launch);
RunHooks observer_hooks(Observer *observer);
