// Debug information (DWARF 2 to 5): which source line each instruction came from, through inlined calls.
#pragma once

#include "elf/elf.h"

typedef struct DebugInfo DebugInfo;

typedef struct {
    const char *path;
    bool is_library; // the toolkit's, the system's, or written by the build
} SourceFile;

typedef LIST(SourceFile) SourceFiles;

typedef struct {
    uint32_t file;         // in dwarf_files, or NONE
    uint32_t line, column; // 0 for code that the compiler gave to no line
    const char *function;  // or NULL
} SourceFrame;

typedef LIST(SourceFrame) SourceFrames;

// NULL if the file has no debug information, or if it cannot be read; `problem` then says why, or is NULL.
// A kernel is still worth analysing without it, so damage is no failure.
const DebugInfo *dwarf_read(Arena *arena, const KernelFile *file, const char **problem);
const SourceFiles *dwarf_files(const DebugInfo *info);

// Replaces `frames`: the instruction's own line, then each call that it was inlined into.
void dwarf_frames(Arena *arena, const DebugInfo *info, uint64_t address, SourceFrames *frames);
// The frame that time is charged to: the innermost with a line of the user's, else the outermost with a line.
// NULL if none has one.
const SourceFrame *dwarf_charged_frame(const DebugInfo *info, SourceFrames frames);
