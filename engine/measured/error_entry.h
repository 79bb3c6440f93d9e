// Which kernel an error line is about, and which of its instructions.
#pragma once

#include "isa/program.h"
#include "measured/error_line.h"

typedef struct {
    const KernelFile *file;
    const Function *entry; // or the function that the log names
    int fit;
    bool is_tied;            // another kernel fits as well
    const KernelFile *rival; // has another build of this kernel, which fits as well; or NULL
} ErrorEntry;

// Offers each entry of a file; `best` starts zeroed. `wanted` is a name that the user gave, and `shown` the
// kernel that is being looked at, which settles a tie. Either may be NULL.
void error_entry_offer(ErrorEntry *best, const ErrorLine *line, const KernelFile *file, const char *wanted,
                       const Kernel *shown);
// Whether the log names this kernel or function.
bool error_entry_is_named(const ErrorEntry *entry);
// The instruction's address in the file. False if there is none. If the failing unit's address leads nowhere,
// it is that of "current", and the line then says so.
bool error_entry_address(Arena *arena, const ErrorEntry *entry, ErrorLine *line, uint64_t *address);
// Sentences on why this may not be the file that failed.
Strings error_entry_doubts(Arena *arena, const ErrorEntry *entry, const ErrorLine *line,
                           const Program *program, uint64_t address);
