// A zip, a tarball, a gzip file, or an operator's self-extracting package.
#include "archive/archive.h"

#include "api/inputs.h"

#include <string.h>

// Archives within one given file share a count, or each could expand to the whole limit.
typedef struct {
    uint64_t *expanded;
} Allowance;

static const char *recognise(Arena *scratch, const Input *input) {
    (void)scratch;
    return archive_recognise(input->bytes) ? "archive" : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    for (const Input *outer = input->container; outer; outer = outer->container)
        if (strcmp(outer->kind, "archive") == 0)
            return outer->parsed;
    Allowance *allowance = NEW(arena, Allowance);
    allowance->expanded = NEW(arena, uint64_t);
    return allowance;
}

static void unpack(Arena *arena, const Input *input, Members *members) {
    const Allowance *allowance = input->parsed;
    Unpacking unpacking = {.arena = arena, .name = input->path, .expanded = allowance->expanded};
    archive_unpack(&unpacking, input->bytes);
    LIST_EACH (member, unpacking.members)
        LIST_ADD(arena, *members, (Member){member->path, member->bytes});
}

const Format archive_format = {.rank = 10, .recognise = recognise, .read = read, .unpack = unpack};
