// Zip, tar, gzip, and the self-extracting packages (.run) that operator builds make. Nothing is ever run or
// written to disk, so a member's path is only a label.
#pragma once

#include "base/bytes.h"
#include "base/limits.h"
#include "base/list.h"

// Of one given file, with every archive inside it.
#define LIMIT_EXPANDED_BYTES (512 * MEBIBYTE)

typedef struct {
    const char *path; // decoded, if an encoding was stated
    Bytes bytes;
} ArchiveMember;

// Shared by an archive and all those inside it, or each could expand to the whole limit.
typedef struct {
    const char *name; // of the outermost
    uint64_t used, limit;
} Allowance;

typedef struct {
    Arena *arena;
    const char *name; // of the archive, for messages
    Allowance *allowance;
    const char *encoding; // of names that the archive does not mark as UTF-8; or NULL
    LIST(ArchiveMember) members;
} Unpacking;

Allowance archive_allowance(const char *name, size_t archive_bytes);
// Also true for compressions that cannot be read, so that archive_unpack can name them.
bool archive_recognise(Bytes bytes);
// Lists the regular files. Fails if the archive is damaged, cannot be read or passes a limit.
void archive_unpack(Unpacking *unpacking, Bytes bytes);
