// The lines that the runtime logs when an AI Core fails, and the instruction that they point to.
#pragma once

#include "elf/elf.h"

typedef struct {
    Strings names;   // of the kernel or function, wherever the log gives one
    bool names_core; // whether `core` is known
    CoreKind core;
    uint64_t start;      // the entry's address on the device; 0 when not known
    uint64_t offset;     // of the instruction, from the entry
    uint64_t raw_offset; // of `current`, which may have run on past it
    const char *symbol;  // if not NULL, `offset` counts from this function instead
    bool is_exact;
    const char *method; // a sentence on how `offset` was found
} ErrorLine;

// Reads the first failing core of a log. Fails if the text has none.
ErrorLine error_line_read(Arena *arena, const char *text);

typedef struct {
    const KernelFile *file;
    const Function *entry;
    int fit;
    bool is_tied; // another kernel fits as well
} ErrorEntry;

// Offers each entry of a file; `best` starts zeroed. `wanted` is a name that the user gave, and `shown` the
// kernel that is being looked at, which settles a tie. Either may be NULL.
void error_entry_offer(ErrorEntry *best, const ErrorLine *line, const KernelFile *file, const char *wanted,
                       const Kernel *shown);
// Sentences on why this may not be the file that failed.
Strings error_entry_doubts(Arena *arena, const ErrorEntry *entry, const ErrorLine *line);
