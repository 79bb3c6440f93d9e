// A zip, a tarball, a gzip file, or an operator's self-extracting package.
#include "archive/archive.h"

#include "analysis/inputs.h"

#include <string.h>

typedef struct {
    Allowance *allowance;
} Archive;

static const char *recognise(const FileContent *file) {
    return archive_recognise(file->bytes) ? "archive" : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    for (const Input *outer = input->container; outer; outer = outer->container)
        if (strcmp(outer->kind, "archive") == 0)
            return outer->parsed;
    Archive *archive = NEW(arena, Archive);
    archive->allowance = NEW(arena, Allowance);
    *archive->allowance = archive_allowance(input->path, input->bytes.size);
    return archive;
}

static void unpack(Arena *arena, const Input *input, InputFiles *members) {
    const Archive *archive = input->parsed;
    Unpacking unpacking = {arena, input->path, archive->allowance, input->encoding};
    archive_unpack(&unpacking, input->bytes);
    LIST_EACH (member, unpacking.members)
        LIST_ADD(arena, *members, (InputFile){member->path, member->bytes, input->encoding});
}

const Format archive_format = {.rank = 10, .recognise = recognise, .read = read, .unpack = unpack};
