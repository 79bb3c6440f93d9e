// What a user should hear about a set of options: the vendor's own warnings in words, and the known
// surprises.
#include "base/failure.h"
#include "base/i18n.h"
#include "base/lists.h"
#include "base/text.h"
#include "fusion/options.h"

#include <string.h>

void options_warn(Arena *arena, FusionOptions *options, const char *code, const char *message) {
    if (options->warnings.count < MAX_OPTION_WARNINGS)
        LIST_ADD(arena, options->warnings, (OptionWarning){code, message});
}

static const char *vendor_text(Arena *arena, const VendorWarning *warning) {
    static const struct {
        const char *code, *words;
    } SENTENCES[] = {
        {"duplicate", N_("%s is given again and skipped: the first wins, even if it was invalid.")},
        {"out_of_range", N_("%s is out of range, so 0 holds.")},
        {"empty_list", N_("%s is an empty list.")},
        {"null_name", N_("%s holds a None, which is skipped.")},
        {"extend_null", N_("%s has no text.")},
        {"extend_blank", N_("%s has no text.")},
        {"extend_too_long", N_("All of %s is discarded: it is longer than 1,024 bytes.")},
        {"extend_empty_pair",
         N_("All of %s is discarded: an entry is empty, as with a colon at either end.")},
        {"extend_bad_pair", N_("All of %s is discarded: each entry must be key=value, with one =.")},
        {"extend_bad_key", N_("All of %s is discarded: a key may hold only letters, digits and _ - .")},
        {"extend_duplicate_key", N_("All of %s is discarded: a key is used twice.")},
        {"extend_bad_value",
         N_("All of %s is discarded: a value is empty, or holds more than letters, digits and _ - . /")},
    };
    uint32_t type = option_find(CAPTURED_OPTIONS, CAPTURED_COUNT, warning->option);
    if (type != NONE && strcmp(warning->code, "out_of_range") == 0)
        return say(arena, "%s cannot be %s, so the default of %u holds; nothing is clamped. It may be: %s.",
                   warning->option, warning->value->text, CAPTURED_OPTIONS[type].fallback,
                   option_range(arena, &CAPTURED_OPTIONS[type]));
    size_t i = 0;
    while (i + 1 < COUNT_OF(SENTENCES) && strcmp(SENTENCES[i].code, warning->code) != 0)
        i++;
    return say(arena, SENTENCES[i].words, warning->option);
}

static bool matches_any(Arena *arena, const FusionOptions *options, const char *entry, Strings kernels) {
    LIST_EACH (kernel, kernels)
        if (options_entry_matches(arena, options, entry, *kernel))
            return true;
    return false;
}

static bool has_shell_star(const char *pattern) {
    for (const char *star = strchr(pattern, '*'); star; star = strchr(star + 1, '*'))
        if (star == pattern || star[-1] != '.')
            return true;
    return false;
}

// NULL if the pattern holds no surprise.
static const char *pattern_surprise(Arena *arena, const FusionOptions *options, const char *pattern) {
    const char *fault = pattern_fault(arena, pattern);
    if (fault && strcmp(fault, "leading_star") == 0)
        return say(arena, "\"%.80s\" matches nothing, because it starts with *. For any text, write .*",
                   pattern);
    if (fault && strcmp(fault, "empty_pattern") == 0)
        return say(arena, "An empty pattern matches no kernel.");
    if (fault && options->release == RELEASE_JULY)
        return say(arena, "\"%.80s\" matches nothing: a pattern may hold only letters, digits and _ - . *",
                   pattern);
    if (fault)
        return say(arena,
                   "In \"%.80s\" only . and * are special. There are no classes, anchors or alternatives.",
                   pattern);
    if (has_shell_star(pattern))
        return say(
            arena,
            "In \"%.80s\" the * repeats the character before it; it is no wildcard. For any text, write .*",
            pattern);
    return NULL;
}

static void check_entry(Arena *arena, FusionOptions *options, const char *entry, Strings kernels) {
    const char *surprise = options->captured ? pattern_surprise(arena, options, entry) : NULL;
    if (options->compiled && strpbrk(entry, ".*"))
        surprise = say(
            arena,
            "\"%.80s\" matches nothing: the compiled-graph path takes exact operator types, not patterns.",
            entry);
    if (surprise) {
        options_warn(arena, options, "pattern", surprise);
        return;
    }
    if (matches_any(arena, options, entry, kernels))
        return;
    const char *wider = format_string(arena, ".*%s.*", entry);
    bool is_bare_name = options->captured && !strchr(entry, '*') && kernels.count == 0;
    if (is_bare_name || (options->captured && matches_any(arena, options, wider, kernels)))
        options_warn(
            arena, options, "whole_name",
            say(arena, "\"%.80s\" must cover a kernel's whole symbol, with any hash. You may mean \"%.90s\".",
                entry, wider));
    else if (kernels.count)
        options_warn(arena, options, "no_match",
                     say(arena, "\"%.80s\" matches none of the open kernels.", entry));
}

static uint64_t total_bytes(Strings strings) {
    uint64_t total = 0;
    LIST_EACH (string, strings)
        total += strlen(*string) + 16; // each costs some time of its own
    return total;
}

static void check_lists(Arena *arena, FusionOptions *options, Strings kernels) {
    const OptionInfo *table = options->captured ? CAPTURED_OPTIONS : COMPILED_OPTIONS;
    Strings entries = {0};
    for (uint32_t i = 0; i < (options->captured ? CAPTURED_COUNT : COMPILED_COUNT); i++)
        if (table[i].kind == OPTION_NAMES)
            strings_add_all(arena, &entries, options_entries(arena, options, i));
    if (entries.count > LIMIT_LIST_ENTRIES)
        fail_as(arena, FAILURE_LIMIT, "the options' lists have more than the limit of %d entries",
                LIMIT_LIST_ENTRIES);
    pattern_require_work(arena, 4 * total_bytes(entries),
                         total_bytes(kernels)); // each is tried several times
    LIST_EACH (entry, entries)
        check_entry(arena, options, *entry, kernels);
    if (options_flush_list(arena, options, FLUSH_DISABLE).count)
        options_warn(
            arena, options, "flush_disabled",
            say(arena,
                "Disabling a flush is a risk to correctness: a kernel that uses GetValue or SetValue on "
                "global memory may then see stale data. Compare the outputs."));
    if (options->captured && options_flush_list(arena, options, FLUSH_DISABLE).count)
        options_warn(arena, options, "flush_needs_rebuild",
                     say(arena,
                         "The flush is dropped only for kernels that were compiled with this list. For the "
                         "others it still happens, with a warning."));
}

static void check_captured(Arena *arena, FusionOptions *options) {
    const CapturedValue *values = options->captured->values;
    if (values[CAPTURED_PRELOAD].number == 0)
        options_warn(
            arena, options, "preload_zero",
            say(arena,
                "preload_code 0 does not turn preloading off: it preloads the most. For none, give 2."));
    if (values[CAPTURED_STREAM_FUSION].number == 0)
        options_warn(arena, options, "stream_fusion_off",
                     say(arena, "stream_fusion 0 does not keep streams apart: it only adds a warning."));
    if (values[CAPTURED_PER_OPERATOR].number && values[CAPTURED_FLAG_CHECK].number)
        options_warn(
            arena, options, "implied",
            say(arena, "debug_per_op_max_core_num also turns on debug_cross_core_sync_check, unless a 0 for "
                       "that comes after it."));
    if (values[CAPTURED_LOCK_IGNORE].patterns.count && !options->captured->is_950)
        options_warn(
            arena, options, "no_effect",
            say(arena, "ubuf_lock_ignore_kernel has no effect on this chip, which splits no mixed kernels."));
    if (values[CAPTURED_EXTEND].entries.count || values[CAPTURED_DEBUG_EXTEND].entries.count ||
        values[CAPTURED_BYPASSES].bypasses[BYPASS_EVENT])
        options_warn(
            arena, options, "no_effect",
            say(arena, "The extend options and event_breaker_bypass are reserved: nothing reads them."));
}

static void check_compiled(Arena *arena, FusionOptions *options) {
    const CompiledOptions *compiled = options->compiled;
    const char *check = compiled->texts[COMPILED_SCOPE_CHECK];
    if (check && strcmp(check, "bypass") != 0 && strcmp(check, "abort") != 0)
        options_warn(arena, options, "scope_check",
                     say(arena, "The parser takes any text for strict-scope-check, but only bypass and abort "
                                "mean anything."));
    uint64_t cubes = compiled->numbers[COMPILED_CUBE_CORES],
             vectors = compiled->numbers[COMPILED_VECTOR_CORES];
    if (cubes && vectors && vectors != cubes && vectors != 2 * cubes)
        options_warn(arena, options, "core_ratio",
                     say(arena, "debug-aic-num and debug-aiv-num must be 1:0, 0:1, 1:1 or 1:2; the compiler "
                                "will refuse these."));
    if (compiled->numbers[COMPILED_STREAM_FUSION] && compiled->texts[COMPILED_EARLY_START] &&
        compiled->numbers[COMPILED_EARLY_START])
        options_warn(arena, options, "early_start_forced",
                     say(arena, "In a scope with two streams, early-start is forced to 0."));
}

void options_add_warnings(Arena *arena, FusionOptions *options, Strings kernels) {
    if (options->captured) {
        LIST_EACH (warning, options->captured->warnings)
            if (options->warnings.count < MAX_OPTION_WARNINGS)
                LIST_ADD(arena, options->warnings,
                         (OptionWarning){warning->code, vendor_text(arena, warning), true});
        check_captured(arena, options);
    } else {
        check_compiled(arena, options);
    }
    if (options_number(options, CAPTURED_SYNC_ALL, COMPILED_SYNC_ALL))
        options_warn(
            arena, options, "sync_all",
            say(arena,
                "With full barriers nothing overlaps. With two streams that can be slower than not fusing."));
    check_lists(arena, options, kernels);
}
