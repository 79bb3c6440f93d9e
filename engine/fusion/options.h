// SuperKernel options in whatever form they were written, with what they come to.
#pragma once

#include "chip/chip.h"
#include "fusion/captured.h"
#include "fusion/option_string.h"

enum { LIMIT_OPTION_BYTES = 8 << 20, LIMIT_LIST_ENTRIES = 4096, MAX_OPTION_WARNINGS = 200 };

// Two systems share the name SuperKernel. They differ in spelling, defaults and strictness.
typedef enum { PATH_UNSTATED, PATH_CAPTURED, PATH_COMPILED } FusionPath;

typedef struct {
    const char *code, *message;
    bool is_logged; // by the vendor; else it is a surprise that nothing tells of
} OptionWarning;

typedef struct {
    FusionPath path;
    Release release;
    const char *form;                // "none", "dict", "dump", "list" or "string"
    const CapturedOptions *captured; // one of these two is NULL
    CompiledOptions *compiled;
    LIST(OptionWarning) warnings;
} FusionOptions;

typedef struct {
    const char *where, *text;
    FusionPath path;     // if it is unstated, the text's form tells
    FusionPath fallback; // for text that does not
    Release release;
    const Chip *chip;
} WrittenOptions;

// Fails with the place and the accepted forms on what cannot be read, and on what the vendor's compiler
// refuses.
FusionOptions *fusion_options_read(Arena *arena, WrittenOptions written);
// From [{"type": 1, "value": 2}, ...].
GivenFusionOptions options_from_list(Arena *arena, const char *where, const Literal *list);
FusionPath path_require(Arena *arena, const char *where, const char *name);
const char *path_name(FusionPath path);

typedef enum { FLUSH_BEFORE, FLUSH_AFTER, FLUSH_DISABLE, FLUSH_LIST_COUNT } FlushList;

// The options that both paths have, by meaning.
uint32_t options_number(const FusionOptions *options, CapturedOption captured, CompiledOption compiled);
// 0 on the captured path.
uint32_t options_compiled_number(const FusionOptions *options, CompiledOption option);

// The entries of an option of the path's own table.
Strings options_entries(Arena *arena, const FusionOptions *options, uint32_t option);
Strings options_flush_list(Arena *arena, const FusionOptions *options, FlushList list);
// Whether an entry of a list names the kernel with this symbol.
bool options_entry_matches(Arena *arena, const FusionOptions *options, const char *entry, const char *symbol);

void options_warn(Arena *arena, FusionOptions *options, const char *code, const char *message);
// Words for the vendor's warnings, and the surprises. `kernels` are the names that lists are tried on.
void options_add_warnings(Arena *arena, FusionOptions *options, Strings kernels);
