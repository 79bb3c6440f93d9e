// The "key=value:key=value" string, read as the vendor's compiler does.
#pragma once

#include "base/json.h"
#include "fusion/option_table.h"

typedef struct {
    const char *key, *value;       // `value` is NULL if the part has no "="
    const char *key_at, *value_at; // in the text
} StringPart;

typedef LIST(StringPart) StringParts;

// Empty parts are left out.
StringParts option_string_parts(Arena *arena, const char *text);

typedef struct {
    const char *code;
    StringPart part;
} StringFault;

typedef struct {
    const char *texts[COMPILED_COUNT]; // NULL where not given
    uint32_t numbers[COMPILED_COUNT];  // a number, or the index of a choice; else the default
    Indexes order;                     // those given
    LIST(StringFault) skipped;
    StringFault error; // its code is NULL if there is none
} CompiledOptions;

// On the captured path the same parser sees the flattened dicts, for the sake of the sub-kernels,
// and keeps five keys.
CompiledOptions *option_string_read(Arena *arena, const char *text, bool for_captured_path);
void option_string_to_json(const CompiledOptions *options, Json json);
