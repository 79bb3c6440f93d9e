// visualize_data.bin, the vendor viewer's copy of a profile. Blocks follow one another, each with this head:
//
//   u64 length, padding included | u8 type | u8 bytes of padding | u8 version | 0x5a
#pragma once

#include "base/bytes.h"
#include "measured/core_times.h"
#include "measured/table.h"

typedef struct {
    const char *name;
    Bytes bytes;
} ViewerFile;

typedef struct {
    LIST(ViewerFile) files; // the timeline and source files, to be read as files of their own
    Tables tables;
    Cores cores;
    const char *note; // or NULL
} ViewerData;

bool viewer_data_recognise(Bytes bytes);
// A file that is cut off is read as far as it goes.
ViewerData *viewer_data_read(Arena *arena, const char *path, Bytes bytes);
