#include "fusion/option_string.h"

#include "base/text.h"
#include "fusion/pieces.h"

#include <string.h>

static const char SPACE[] = " \t\r\n\f\v";

StringParts option_string_parts(Arena *arena, const char *text) {
    text += strspn(text, "\"");
    const char *end = text + strlen(text);
    while (end > text && end[-1] == '"')
        end--;
    StringParts parts = {0};
    for (size_t length; text < end; text += length + (text + length < end)) {
        text += strspn(text, SPACE);
        length = MIN(strcspn(text, ":"), (size_t)(end - text));
        const char *equals = memchr(text, '=', length);
        if (equals)
            LIST_ADD(arena, parts,
                     (StringPart){trimmed(arena, text, (size_t)(equals - text)),
                                  trimmed(arena, equals + 1, (size_t)(text + length - equals - 1)), text,
                                  equals + 1 + strspn(equals + 1, SPACE)});
        else if (length)
            LIST_ADD(arena, parts, (StringPart){trimmed(arena, text, length), NULL, text, text});
    }
    return parts;
}

static uint32_t find_for_sub_kernels(Arena *arena, const char *key) {
    char *name = arena_string(arena, key);
    for (char *underscore = name; (underscore = strchr(underscore, '_'));)
        *underscore = '-';
    uint32_t option = option_find(COMPILED_OPTIONS, COMPILED_COUNT, name);
    bool is_kept = option == COMPILED_EARLY_START || option == COMPILED_SYNC_ALL ||
                   (option != NONE && COMPILED_OPTIONS[option].kind == OPTION_NAMES);
    return is_kept ? option : NONE;
}

static const char *read_number(CompiledOption option, const char *text, uint32_t *number) {
    const OptionInfo *info = &COMPILED_OPTIONS[option];
    if (text[strspn(text, "0123456789")])
        return "not_digits";
    uint64_t value = 0;
    for (; *text; text++)
        value = value > UINT64_MAX / 10 - 1 ? UINT64_MAX : value * 10 + (uint64_t)(*text - '0');
    *number = (uint32_t)MIN(value, UINT32_MAX); // Python has no upper bound
    bool is_misaligned = option == COMPILED_ALIGN && (value == 1 || (value & (value - 1)));
    return is_misaligned || *number < info->least || *number > info->most ? "bad_value" : NULL;
}

static const char *read_choice(const OptionInfo *info, uint32_t choices, const char *text, uint32_t *number) {
    for (uint32_t choice = 0; choice < choices; choice++) {
        if (strcmp(option_choice_word(info, choice), text) == 0) {
            *number = choice;
            return NULL;
        }
    }
    return "bad_value";
}

// Returns the code of the error, or NULL.
static const char *set_option(Arena *arena, CompiledOptions *options, uint32_t option, const StringPart *part,
                              bool for_captured_path) {
    if (!*part->key || !*part->value)
        return "missing_key_or_value";
    if (option == NONE)
        return "unknown_key";
    if (options->texts[option])
        return "duplicate";
    const OptionInfo *info = &COMPILED_OPTIONS[option];
    options->texts[option] = part->value;
    LIST_ADD(arena, options->order, option);
    if (info->kind == OPTION_CHOICE)
        return read_choice(info, for_captured_path ? 2 : option_choice_count(info), part->value,
                           &options->numbers[option]);
    return info->kind == OPTION_NUMBER ? read_number(option, part->value, &options->numbers[option]) : NULL;
}

CompiledOptions *option_string_read(Arena *arena, const char *text, bool for_captured_path) {
    CompiledOptions *options = NEW(arena, CompiledOptions);
    for (CompiledOption option = 0; option < COMPILED_COUNT; option++)
        options->numbers[option] = COMPILED_OPTIONS[option].fallback;
    StringParts parts = option_string_parts(arena, text);
    LIST_EACH (part, parts) {
        uint32_t option = for_captured_path ? find_for_sub_kernels(arena, part->key)
                                            : option_find(COMPILED_OPTIONS, COMPILED_COUNT, part->key);
        if (!part->value || (for_captured_path && option == NONE)) {
            LIST_ADD(arena, options->skipped,
                     (StringFault){part->value ? "unknown_key" : "no_equals", *part});
            continue;
        }
        options->error = (StringFault){set_option(arena, options, option, part, for_captured_path), *part};
        if (options->error.code)
            break;
    }
    return options;
}

static void add_values(const CompiledOptions *options, Json values) {
    LIST_EACH (option, options->order) {
        const OptionInfo *info = &COMPILED_OPTIONS[*option];
        const char *text = options->texts[*option], *digits = text + strspn(text, "0");
        if (info->kind == OPTION_NUMBER)
            json_add_raw(values, info->name, *digits ? digits : "0");
        else
            json_add_string(values, info->name, text);
    }
}

void option_string_to_json(const CompiledOptions *options, Json json) {
    if (options->error.code)
        json_add_string(json, "error", options->error.code);
    else
        add_values(options, json_add_object(json, "values"));
    Json skipped = json_add_array(json, "skipped");
    LIST_EACH (fault, options->skipped)
        json_add_string(skipped, NULL, fault->code);
}
