#include "fusion/options.h"

#include "base/failure.h"
#include "base/text.h"
#include "fusion/pieces.h"

#include <ctype.h>
#include <string.h>

FusionPath path_require(Arena *arena, const char *where, const char *name) {
    if (!name)
        return PATH_UNSTATED;
    if (same_word(name, "captured") || same_word(name, "aclgraph"))
        return PATH_CAPTURED;
    if (!same_word(name, "compiled") && !same_word(name, "ge"))
        fail(arena, "%s must be %s or %s, not \"%.80s\"", format_string(arena, "%s: path", where), "captured",
             "compiled", name);
    return PATH_COMPILED;
}

const char *path_name(FusionPath path) {
    return path == PATH_COMPILED ? "compiled" : "captured";
}

uint32_t options_number(const FusionOptions *options, CapturedOption captured, CompiledOption compiled) {
    return options->captured ? options->captured->values[captured].number
                             : options->compiled->numbers[compiled];
}

uint32_t options_compiled_number(const FusionOptions *options, CompiledOption option) {
    return options->compiled ? options->compiled->numbers[option] : 0;
}

Strings options_entries(Arena *arena, const FusionOptions *options, uint32_t option) {
    if (options->captured)
        return options->captured->values[option].patterns;
    const char *text = options->compiled->texts[option];
    Strings pieces = split_trimmed(arena, text ? text : "", ','), entries = {0};
    LIST_EACH (piece, pieces)
        if (**piece)
            LIST_ADD(arena, entries, *piece);
    return entries;
}

Strings options_flush_list(Arena *arena, const FusionOptions *options, FlushList list) {
    static const uint32_t CAPTURED[] = {CAPTURED_FLUSH_BEFORE, CAPTURED_FLUSH_AFTER, CAPTURED_FLUSH_DISABLE},
                          COMPILED[] = {COMPILED_FLUSH_BEFORE, COMPILED_FLUSH_AFTER, COMPILED_FLUSH_DISABLE};
    return options_entries(arena, options, options->captured ? CAPTURED[list] : COMPILED[list]);
}

// What the build adds after an operator's name: "__kernel0", "_0", a tiling key or a hash.
static bool is_build_suffix(const char *rest) {
    size_t digits = strspn(rest + (*rest == '_'), "0123456789abcdef");
    return !*rest || (*rest == '_' && (rest[1] == '_' || isdigit((unsigned char)rest[1]) || digits >= 16));
}

// No file records a sub-kernel's operator type, so it is told from the symbol: IsInf is built as
// is_inf__kernel0, IsInf_<hash> or te_isinf_<hash>.
static bool is_of_type(const char *type, const char *symbol) {
    if (strcmp(type, symbol) == 0)
        return true;
    symbol += starts_with_word(symbol, "te_") && !starts_with_word(type, "te_") ? strlen("te_") : 0;
    for (; *type; type++, symbol++) {
        symbol += *symbol == '_' && *type != '_';
        if (tolower((unsigned char)*type) != tolower((unsigned char)*symbol))
            return false;
    }
    return is_build_suffix(symbol);
}

bool options_entry_matches(Arena *arena, const FusionOptions *options, const char *entry,
                           const char *symbol) {
    return options->captured ? pattern_matches(arena, options->release, entry, symbol)
                             : is_of_type(entry, symbol);
}
