// What may be private but must travel as it is, so that the author can be told before sending it.
#pragma once

#include "base/bytes.h"
#include "base/json.h"
#include "base/map.h"

typedef struct {
    const char *file; // or "launch", "options" or the key of a page's state
    const char *text;
    bool is_path;
} Exposure;

typedef struct {
    LIST(Exposure) list;
    Names texts;
} Exposures;

// Each text is kept once.
void expose(Arena *arena, Exposures *exposures, Exposure exposure);
// The lines that hold a path.
void expose_paths(Arena *arena, Exposures *exposures, const char *file, const char *text);
// The paths and the C strings of words, such as the messages of assertions.
void expose_data(Arena *arena, Exposures *exposures, const char *file, Bytes data);
// The paths alone, since code and numbers often look like words.
void expose_data_paths(Arena *arena, Exposures *exposures, const char *file, Bytes data);

// Paths first.
void exposures_to_json(const Exposures *exposures, Json list);
