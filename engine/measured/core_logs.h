// The two logs of one core, joined into executions with a start and a finish.
#pragma once

#include "measured/sim_log.h"

typedef struct {
    const char *name;                // such as "core0.veccore1"
    const SimLog *starts, *finishes; // one may be NULL
    Recording *recording;            // these two come from core_logs_join
    Indexes executions;              // the lines of `finishes` that repeat no other
} CoreLogs;

// "core0.veccore1", if the path or name holds such a part; else NULL.
const char *core_name_in(Arena *arena, const char *path);
// False if the name is not of that form. The sub-block of a cube core is 0.
bool core_name_parts(const char *name, uint32_t *number, CoreKind *kind, uint32_t *sub_block);

// Both logs have one format, so the file's name tells which it is, or else which of two is the earlier.
// Returns the log that had to give way to it, or NULL.
const SimLog *core_logs_add(CoreLogs *core, const SimLog *log);
void core_logs_join(Arena *arena, CoreLogs *core);
// The log that reaches its closing line, or NULL.
const SimLog *core_logs_closed(const CoreLogs *core);
