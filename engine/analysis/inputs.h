// The files of a session. A file's kind is told by its content, never by its name.
#pragma once

#include "base/bytes.h"
#include "base/json_keys.h"

typedef struct Input {
    uint32_t id;
    const char *path; // as given; a member of a container is "container/member"
    const char *name; // the last part of the path
    Bytes bytes;
    const char *text;                            // decoded (base/encoding.h), or NULL for binary data
    const char *encoding;                        // as the user stated it, or NULL
    bool has_undecoded_name, has_undecoded_text; // with bytes that are not UTF-8
    const char *kind;                            // from the format that recognised it, or "unknown"
    // For a member that was recognised but cannot be read. A file given directly fails instead.
    const char *problem;
    const struct Input *container; // or NULL
    const void *parsed;            // whatever its format's `read` returned
    Arena *arena;
} Input;

typedef LIST(const Input *) Inputs;

static inline bool inputs_have(Inputs inputs, const Input *wanted) {
    LIST_EACH (input, inputs)
        if (*input == wanted)
            return true;
    return false;
}

typedef struct {
    const char *path;
    Bytes bytes;
    const char *encoding; // of its text, and of its name unless a container decoded that; NULL for UTF-8
    const struct ArrayFile *array; // NULL for any other file
} InputFile;

// Its `parsed` is an Array (tensor/array.h), and its kind "array".
typedef struct ArrayFile {
    const char *dtype, *shape; // both NULL for the bytes of a file
    bool is_borrowed;
} ArrayFile;

typedef LIST(InputFile) InputFiles;

// What a file's kind is told by.
typedef struct {
    Arena *scratch;
    Bytes bytes;
    const char *text; // or NULL
    JsonKeys keys;
} FileContent;

enum { MAX_FORMAT_RANK = 100 };

// engine/analysis/formats/NAME.c defines `const Format NAME_format`; the build lists them.
typedef struct {
    // Formats are asked from the lowest rank up: 10 magic numbers, 20 distinctive keys, 30 loose guesses.
    int rank;
    // The file's kind, or NULL. Must be quick on large files, and must not fail.
    const char *(*recognise)(const FileContent *file);
    // Optional. Reads it once, as it is added, or fails with the cause.
    const void *(*read)(Arena *arena, const Input *input);
    // Optional. The files inside it, each of which is added in turn.
    void (*unpack)(Arena *arena, const Input *input, InputFiles *members);
} Format;

extern const Format *const FORMATS[];

// Appends the file and all that it holds, with ids from `*next_id`. The list grows in `arena`.
void inputs_read(Arena *arena, InputFile file, uint32_t *next_id, Inputs *inputs);

// With its text and kind, but not read.
const Input *input_told_apart(Arena *arena, InputFile file);

static inline bool file_is_json(const FileContent *file) {
    return file->keys.paths.list.count > 0;
}

static inline bool file_has_key(const FileContent *file, const char *path) {
    return json_has_key(&file->keys, path);
}

bool input_is(const Input *input, const char *kind);
// Grows with the whole words that both paths start with: add.o is closer to add.launch.json than to
// add_v2.launch.json, and no closer to a.json than to b.json.
size_t inputs_closeness(const Input *a, const Input *b);
// Of this kind, the closest to `near`; the latest on a tie. NULL if there is none.
const Input *inputs_nearest(Inputs inputs, const char *kind, const Input *near);
