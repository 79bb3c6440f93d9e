// Which kernel an error line is about.
#include "base/words.h"
#include "measured/error_line.h"

#include <string.h>

// Each sign outweighs all those before it.
enum { FITS_AT_ALL = 1, FITS_SHOWN = 2, FITS_ADDRESS = 4, FITS_CORE = 8, FITS_NAME = 16, FITS_SYMBOL = 32 };
enum { LOAD_ALIGNMENT = 512 }; // of device memory, so an entry keeps its low address bits

static bool is_named(const ErrorLine *line, const Kernel *kernel) {
    size_t length = strlen(kernel->name);
    LIST_EACH (name, line->names)
        if (strncmp(*name, kernel->name, length) == 0 &&
            (!(*name)[length] || strncmp(*name + length, "_mix_ai", strlen("_mix_ai")) == 0))
            return true;
    return false;
}

static void offer(ErrorEntry *best, ErrorEntry entry) {
    if (!best->entry || entry.fit > best->fit)
        *best = entry;
    else if (entry.entry && entry.fit == best->fit && strcmp(entry.entry->name, best->entry->name) != 0)
        best->is_tied = true;
}

void error_entry_offer(ErrorEntry *best, const ErrorLine *line, const KernelFile *file, const char *wanted,
                       const Kernel *shown) {
    LIST_EACH (function, file->functions)
        if (line->symbol && strcmp(function->name, line->symbol) == 0)
            offer(best, (ErrorEntry){.file = file, .entry = function, .fit = FITS_SYMBOL});
    LIST_EACH (kernel, file->kernels)
        for (CoreKind core = 0; core < CORE_KIND_COUNT; core++) {
            if (kernel->entries[core] == NONE)
                continue;
            const Function *entry = &file->functions.items[kernel->entries[core]];
            if (wanted && !strstr(entry->name, wanted))
                continue;
            bool address_fits = line->start && (line->start - entry->address) % LOAD_ALIGNMENT == 0;
            int fit = FITS_AT_ALL + FITS_SHOWN * (kernel == shown) + FITS_ADDRESS * address_fits +
                      FITS_CORE * (line->names_core && line->core == core) +
                      FITS_NAME * is_named(line, kernel);
            offer(best, (ErrorEntry){.file = file, .entry = entry, .fit = fit});
        }
}

Strings error_entry_doubts(Arena *arena, const ErrorEntry *entry, const ErrorLine *line) {
    Strings doubts = {0};
    if (entry->fit & FITS_SYMBOL)
        return doubts;
    if (line->names.count && !(entry->fit & FITS_NAME))
        LIST_ADD(
            arena, doubts,
            say(arena, "The log names %s, but this kernel is %s.", line->names.items[0], entry->entry->name));
    if (line->start && !(entry->fit & FITS_ADDRESS))
        LIST_ADD(arena, doubts,
                 say(arena,
                     "\"pc start\" does not end like the address of %s, so another build may have failed.",
                     entry->entry->name));
    if (line->names_core && !(entry->fit & FITS_CORE) && entry->file->family == FAMILY_A2)
        LIST_ADD(arena, doubts,
                 say(arena, "The log is from a kind of core that %s does not run on.", entry->entry->name));
    return doubts;
}
