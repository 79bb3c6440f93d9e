#include "fusion/option_table.h"

#include "base/i18n.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

// clang-format off
static const char SPLIT[] = N_("Copies of each sub-kernel's code. With more, fewer cores fetch the same address, and the binary grows."),
                  OWN_BARRIERS[] = N_("Barriers hold only the cores that they must."),
                  FULL_BARRIERS[] = N_("Every barrier holds all cores, so nothing overlaps."),
                  NO_EARLY_START[] = N_("A sub-kernel starts only when the one before has ended."),
                  EARLY_START[] = N_("Neighbours may overlap, where the kernels mark how far."),
                  RESERVED[] = N_("Reserved: it is checked, but nothing reads it.");

const OptionInfo CAPTURED_OPTIONS[CAPTURED_COUNT] = {
    [CAPTURED_PRELOAD] = {"preload_code", OPTION_CHOICE, 1, {
        N_("As much code is preloaded as the instruction cache holds."),
        N_("The next sub-kernel's code is preloaded, as far as the cache holds it."),
        N_("No code is preloaded.")}},
    [CAPTURED_SPLIT] = {"split_mode", OPTION_NUMBER, 4, {SPLIT}, 1, 4},
    [CAPTURED_STREAM_FUSION] = {"stream_fusion", OPTION_CHOICE, 1, {
        N_("A scope that spans streams gets a warning, and is fused all the same."),
        N_("A scope may span streams.")}},
    [CAPTURED_FLUSH_DISABLE] = {"dcci_disable_on_kernel", OPTION_NAMES, 0, {
        N_("The data cache is flushed after every sub-kernel but those that match.")}},
    [CAPTURED_SYNC_ALL] = {"debug_sync_all", OPTION_CHOICE, 0, {OWN_BARRIERS, FULL_BARRIERS}},
    [CAPTURED_KERNEL_MAP] = {"kernel_map", OPTION_IGNORED, 0, {N_("Declared, but its value is ignored.")}},
    [CAPTURED_CONSTANT_CODEGEN] = {"constant_codegen", OPTION_CHOICE, 0, {
        N_("A fixed entry kernel walks the task queues."),
        N_("An entry kernel is generated for this scope.")}},
    [CAPTURED_REORDER] = {"auto_op_parallel", OPTION_CHOICE, 0, {
        N_("Sub-kernels keep their order."),
        N_("Ready sub-kernels are reordered, so that cube and vector work alternate.")}},
    [CAPTURED_FLUSH_BEFORE] = {"dcci_before_kernel_start", OPTION_NAMES, 0, {
        N_("The data cache is flushed before the sub-kernels that match.")}},
    [CAPTURED_TRACE] = {"debug_op_exec_trace", OPTION_CHOICE, 0, {
        N_("Cores keep no record of their progress."),
        N_("Each core records the sub-kernel that it has reached.")}},
    [CAPTURED_FLAG_CHECK] = {"debug_cross_core_sync_check", OPTION_CHOICE, 0, {
        N_("Cross-core flags are not checked."),
        N_("Cross-core flags are checked after each mixed kernel.")}},
    [CAPTURED_EXTEND] = {"opt_extend_option", OPTION_TEXT, 0, {RESERVED}},
    [CAPTURED_DEBUG_EXTEND] = {"debug_extend_option", OPTION_TEXT, 0, {RESERVED}},
    [CAPTURED_FLUSH_AFTER] = {"dcci_after_kernel_end", OPTION_NAMES, 0, {
        N_("The data cache is flushed after the sub-kernels that match, even where that is disabled.")}},
    [CAPTURED_BYPASSES] = {"aggressive_opt_strategies", OPTION_BYPASSES, 0, {
        N_("What may not cut a scope. In value_breaker_bypass, bit 0 fuses a wait that has a matching write, and bit 1 one that has none. task_breaker_bypass passes over other streams' non-kernel tasks.")}},
    [CAPTURED_LOCK_IGNORE] = {"ubuf_lock_ignore_kernel", OPTION_NAMES, 0, {
        N_("Mixed kernels that match are not split off, on a 950.")}},
    [CAPTURED_EARLY_START] = {"early_start", OPTION_CHOICE, 0, {NO_EARLY_START, EARLY_START}},
    [CAPTURED_PER_OPERATOR] = {"debug_per_op_max_core_num", OPTION_CHOICE, 0, {
        N_("A SuperKernel holds many operators."),
        N_("Each operator gets a SuperKernel of its own, to test core counts.")}},
};

const OptionInfo COMPILED_OPTIONS[COMPILED_COUNT] = {
    [COMPILED_STREAM_FUSION] = {"stream-fusion", OPTION_CHOICE, 0, {
        N_("Independent streams in one scope are a compile error."),
        N_("A scope may hold two streams.")}},
    [COMPILED_FEED_SYNC_ALL] = {"feed-sync-all", OPTION_CHOICE, 0, {
        N_("Idle cores stay out of a sub-kernel's all-core barriers."),
        N_("Idle cores join a sub-kernel's all-core barriers.")}},
    [COMPILED_FLUSH_BEFORE] = {"dcci-before-kernel-start", OPTION_NAMES, 0, {
        N_("The data cache is flushed before operators of these types.")}},
    [COMPILED_FLUSH_AFTER] = {"dcci-after-kernel-end", OPTION_NAMES, 0, {
        N_("The data cache is flushed after operators of these types.")}},
    [COMPILED_FLUSH_DISABLE] = {"dcci-disable-on-kernel", OPTION_NAMES, 0, {
        N_("Operators of these types get no flush, whatever the other two lists say.")}},
    [COMPILED_FLUSH_ALL] = {"debug-dcci-all", OPTION_CHOICE, 0, {
        N_("Only the lists cause flushes."),
        N_("All pipes drain and the data cache is flushed after every sub-kernel.")}},
    [COMPILED_SYNC_ALL] = {"debug-sync-all", OPTION_CHOICE, 0, {OWN_BARRIERS, FULL_BARRIERS}},
    [COMPILED_PRELOAD] = {"preload-code", OPTION_CHOICE, 1, {
        N_("16 KiB of code is preloaded once, at the entry."),
        N_("The next sub-kernel's code is preloaded before the present one runs."),
        N_("No code is preloaded.")}, .words = {"max", "per-func", "none"}},
    [COMPILED_EARLY_START] = {"early-start", OPTION_CHOICE, 1, {NO_EARLY_START, EARLY_START,
        N_("The early-start barrier stays, but the sub-kernels' own marks are ignored.")}},
    [COMPILED_SPLIT] = {"split-mode", OPTION_NUMBER, 4, {SPLIT}, 1, 64},
    [COMPILED_SCOPE_CHECK] = {"strict-scope-check", OPTION_TEXT, 0, {
        N_("When a scope is broken up, bypass warns and abort fails.")}},
    [COMPILED_CUBE_CORES] = {"debug-aic-num", OPTION_NUMBER, 0, {
        N_("Forces the number of cube cores; 0 leaves it to the sub-kernels.")}, 0, UINT32_MAX},
    [COMPILED_VECTOR_CORES] = {"debug-aiv-num", OPTION_NUMBER, 0, {
        N_("Forces the number of vector cores; 0 leaves it to the sub-kernels.")}, 0, UINT32_MAX},
    [COMPILED_ALIGN] = {"func-align", OPTION_NUMBER, 512, {
        N_("Alignment of the entry function in bytes: 0, or a power of two from 2.")}, 0, UINT32_MAX},
    [COMPILED_PROFILING] = {"profiling", OPTION_CHOICE, 0, {
        N_("The sub-kernels' times are not recorded."),
        N_("The sub-kernels' times are recorded.")}},
    [COMPILED_COMPILER_FLAGS] = {"compile-options", OPTION_TEXT, 0, {
        N_("Flags for the compiler, joined by commas. They cannot hold a colon.")}},
};
// clang-format on

uint32_t option_choice_count(const OptionInfo *info) {
    return info->meanings[2] ? 3 : 2;
}

const char *option_choice_word(const OptionInfo *info, uint32_t choice) {
    static const char *const DIGITS[MAX_CHOICES] = {"0", "1", "2"};
    return info->words[0] ? info->words[choice] : DIGITS[choice];
}

uint32_t option_find(const OptionInfo *table, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(table[i].name, name) == 0)
            return i;
    return NONE;
}

static int loosely(char character) {
    return character == '-' ? '_' : tolower((unsigned char)character);
}

uint32_t option_find_loosely(const OptionInfo *table, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++) {
        size_t at = 0;
        while (name[at] && loosely(name[at]) == loosely(table[i].name[at]))
            at++;
        if (!name[at] && !table[i].name[at])
            return i;
    }
    return NONE;
}

bool option_is_known(const char *name) {
    return option_find_loosely(CAPTURED_OPTIONS, CAPTURED_COUNT, name) != NONE ||
           option_find_loosely(COMPILED_OPTIONS, COMPILED_COUNT, name) != NONE;
}

const char *option_range(Arena *arena, const OptionInfo *info) {
    if (info == &COMPILED_OPTIONS[COMPILED_ALIGN])
        return say(arena, "0, or a power of two from 2");
    if (info->kind == OPTION_NUMBER)
        return info->most == UINT32_MAX ? say(arena, "0 or more")
                                        : say(arena, "%u to %u", info->least, info->most);
    Text text = text_new(arena);
    for (uint32_t i = 0; i < option_choice_count(info); i++)
        text_printf(&text, "%s%s", i ? ", " : "", option_choice_word(info, i));
    return text_string(&text);
}

const char *option_names(Arena *arena, const OptionInfo *table, uint32_t count) {
    Text text = text_new(arena);
    for (uint32_t i = 0; i < count; i++)
        text_printf(&text, "%s%s", i ? ", " : "", table[i].name);
    return text_string(&text);
}
