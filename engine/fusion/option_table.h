// The options of both paths, as data. Names, ranges and defaults are the vendor's (see NOTICE).
#pragma once

#include "fusion/pattern.h"

// The values are the vendor's type numbers.
typedef enum {
    CAPTURED_PRELOAD,
    CAPTURED_SPLIT,
    CAPTURED_STREAM_FUSION,
    CAPTURED_FLUSH_DISABLE,
    CAPTURED_SYNC_ALL,
    CAPTURED_KERNEL_MAP,
    CAPTURED_CONSTANT_CODEGEN,
    CAPTURED_REORDER,
    CAPTURED_FLUSH_BEFORE,
    CAPTURED_TRACE,
    CAPTURED_FLAG_CHECK,
    CAPTURED_EXTEND,
    CAPTURED_DEBUG_EXTEND,
    CAPTURED_FLUSH_AFTER,
    CAPTURED_BYPASSES,
    CAPTURED_LOCK_IGNORE, // the first that the May release lacks
    CAPTURED_EARLY_START,
    CAPTURED_PER_OPERATOR,
    CAPTURED_COUNT
} CapturedOption;

typedef enum {
    COMPILED_STREAM_FUSION,
    COMPILED_FEED_SYNC_ALL,
    COMPILED_FLUSH_BEFORE,
    COMPILED_FLUSH_AFTER,
    COMPILED_FLUSH_DISABLE,
    COMPILED_FLUSH_ALL,
    COMPILED_SYNC_ALL,
    COMPILED_PRELOAD,
    COMPILED_EARLY_START,
    COMPILED_SPLIT,
    COMPILED_SCOPE_CHECK,
    COMPILED_CUBE_CORES,
    COMPILED_VECTOR_CORES,
    COMPILED_ALIGN,
    COMPILED_PROFILING,
    COMPILED_COMPILER_FLAGS,
    COMPILED_COUNT
} CompiledOption;

typedef enum {
    OPTION_CHOICE,
    OPTION_NUMBER,
    OPTION_NAMES, // patterns on the captured path, operator types on the compiled
    OPTION_TEXT,
    OPTION_BYPASSES,
    OPTION_IGNORED,
} OptionKind;

enum { MAX_CHOICES = 3 };

typedef struct {
    const char *name;
    OptionKind kind;
    uint32_t fallback;                 // a number, or the index of a choice
    const char *meanings[MAX_CHOICES]; // one for each choice; other kinds have one in all
    uint32_t least, most;              // of a number
    const char *words[MAX_CHOICES];    // of the choices, unless they are 0, 1 and 2
} OptionInfo;

extern const OptionInfo CAPTURED_OPTIONS[CAPTURED_COUNT], COMPILED_OPTIONS[COMPILED_COUNT];

uint32_t option_choice_count(const OptionInfo *info);
const char *option_choice_word(const OptionInfo *info, uint32_t choice);
// The index of the option with exactly this name, or NONE.
uint32_t option_find(const OptionInfo *table, uint32_t count, const char *name);
// Likewise, but blind to case and to the difference between _ and -.
uint32_t option_find_loosely(const OptionInfo *table, uint32_t count, const char *name);
// On either path, and in any such spelling.
bool option_is_known(const char *name);
// "0, 1, 2" or "1 to 64"
const char *option_range(Arena *arena, const OptionInfo *info);
const char *option_names(Arena *arena, const OptionInfo *table, uint32_t count);
