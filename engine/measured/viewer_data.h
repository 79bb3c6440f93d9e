// visualize_data.bin, the vendor viewer's copy of a profile. Blocks follow one another, each with this head:
//
//   u64 length, padding included | u8 type | u8 bytes of padding | u8 version | 0x5a
#pragma once

#include "base/bytes.h"
#include "measured/core_times.h"
#include "measured/table.h"

enum { VIEWER_HEAD_BYTES = 12, VIEWER_PADDING_AT = 9 };

// Those that are read.
enum {
    VIEWER_SOURCE = 1,
    VIEWER_TIMELINE,
    VIEWER_SOURCE_LINES,
    VIEWER_INSTRUCTIONS,
    VIEWER_BASIC_INFO,
    VIEWER_ACTIVITY,
    VIEWER_COUNTS,
    VIEWER_MEMORY_MAP,
    VIEWER_MEMORY_TABLES,
};

typedef struct {
    const uint8_t *head;
    uint8_t type;
    Bytes source_path, content;
} ViewerBlock;

typedef struct {
    LIST(ViewerBlock) list;
    bool is_cut_off; // or damaged
} ViewerBlocks;

// The blocks that are read: whole ones, and a timeline as far as it goes.
ViewerBlocks viewer_blocks(Arena *arena, Bytes bytes);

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
