// A kernel analysis seen by source line, for the stage that keeps it and the requests that read it.
#pragma once

#include "analysis/kernel/kernel.h"
#include "dwarf/line_costs.h"

typedef struct SourceLines {
    const KernelModel *model;
    const DebugInfo *info; // NULL if there are no lines; `advice` then says what to do
    const char *advice;
    LineCosts costs;
} SourceLines;

void analysis_add_source_lines(Analysis *analysis);

// Like dwarf_read, but there is always advice when there are no lines.
const DebugInfo *source_debug_info(Arena *arena, const KernelFile *file, const char **advice);
// The text file of the same name whose path ends most like `path`; the latest on a tie. Or NULL.
const Input *source_input_for(Inputs inputs, const char *path);
// That line of the text, with no indent, and cut if it is long. NULL if there is none.
const char *quote_line(Arena *arena, const char *text, uint32_t line);
// With its text, if its file is among the inputs.
SourcePlace analysis_quote_source(Arena *arena, const Analysis *analysis, SourcePlace source);

// The members that a line has in every answer.
void line_cost_to_json(const SourceLines *lines, const LineCost *line, Json json);
// The costliest lines, each with its file, and with its text if that is among the inputs.
void hottest_lines_to_json(const SourceLines *lines, Inputs inputs, size_t most, Json list);
// Adds "frames" for the instruction at this address.
void source_frames_to_json(const DebugInfo *info, uint64_t address, Json json);
