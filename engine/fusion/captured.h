// The options of the captured-graph path ("aclgraph"), validated as the vendor's option manager does.
#pragma once

#include "base/json.h"
#include "fusion/literal.h"
#include "fusion/option_table.h"

typedef struct {
    int64_t type; // a CapturedOption, or a number that the vendor does not know
    const Literal *value;
} GivenFusionOption;

typedef LIST(GivenFusionOption) GivenFusionOptions;

typedef struct {
    const char *key;
    Strings values;
} MapEntry;

typedef LIST(MapEntry) MapEntries;

enum { BYPASS_EVENT, BYPASS_VALUE, BYPASS_TASK, BYPASS_COUNT };

typedef struct {
    bool is_given;
    uint32_t number;
    Strings patterns;
    MapEntries entries; // by key
    uint32_t bypasses[BYPASS_COUNT];
} CapturedValue;

// What the vendor logs. `value` is the literal at fault.
typedef struct {
    const char *option, *code;
    const Literal *value;
} VendorWarning;

typedef struct {
    Release release;
    bool is_950;
    CapturedValue values[CAPTURED_COUNT];
    LIST(VendorWarning) warnings;
} CapturedOptions;

extern const char *const BYPASS_NAMES[BYPASS_COUNT], *const CHIP_SWITCHES[3];

bool release_has_option(Release release, int64_t type);
// Fails on a value of the wrong kind, which the vendor's Python layer would not pass on.
CapturedOptions *captured_options(Arena *arena, const char *where, GivenFusionOptions given, Release release,
                                  const char *soc);
// The form in which the vendor dumps them.
void captured_to_json(const CapturedOptions *options, Json json);

// "key=a,b:other=c". Returns the code of its first fault, or NULL. `text` may be NULL.
const char *map_text_read(Arena *arena, const char *text, MapEntries *entries);
