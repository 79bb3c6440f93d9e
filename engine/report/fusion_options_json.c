#include "base/i18n.h"
#include "base/text.h"
#include "report/fusion_json.h"

#include <string.h>

enum { MAX_MATCHES_LISTED = 50 };

static const char *quoted(Arena *arena, const char *text) {
    return json_print(arena, &(cJSON){.type = cJSON_String, .valuestring = (char *)text}, false);
}

static const char *joined(Arena *arena, Strings strings, bool in_python) {
    Text text = text_new(arena);
    LIST_EACH (string, strings)
        text_printf(&text, "%s%s",
                    string == strings.items ? ""
                    : in_python             ? ", "
                                            : ",",
                    in_python ? quoted(arena, *string) : *string);
    return text_string(&text);
}

// As it is written in a dict.
static const char *python_value(Arena *arena, OptionKind kind, const CapturedValue *value) {
    Text text = text_new(arena);
    switch (kind) {
    case OPTION_NAMES: return format_string(arena, "[%s]", joined(arena, value->patterns, true));
    case OPTION_TEXT:
        LIST_EACH (entry, value->entries)
            text_printf(&text, "%s%s=%s", text.count ? ":" : "", entry->key,
                        joined(arena, entry->values, false));
        return quoted(arena, text_string(&text));
    case OPTION_BYPASSES:
        for (size_t i = 0; i < BYPASS_COUNT; i++)
            if (value->bypasses[i])
                text_printf(&text, "%s\"%s\": %u", text.count ? ", " : "", BYPASS_NAMES[i],
                            value->bypasses[i]);
        return format_string(arena, "{%s}", text_string(&text));
    case OPTION_IGNORED: return "None";
    default: return format_string(arena, "%u", value->number);
    }
}

typedef struct {
    const OptionInfo *info;
    uint32_t index, number;
    const char *value, *fallback; // as written
    bool is_given;
} OptionRow;

static const char *compiled_value(Arena *arena, const OptionInfo *info, uint32_t number, const char *text) {
    if (info->kind == OPTION_CHOICE)
        return option_choice_word(info, number);
    return info->kind == OPTION_NUMBER ? format_string(arena, "%u", number) : text ? text : "";
}

static OptionRow row_of(Arena *arena, const FusionOptions *options, uint32_t index) {
    if (options->captured) {
        const OptionInfo *info = &CAPTURED_OPTIONS[index];
        const CapturedValue *value = &options->captured->values[index];
        return (OptionRow){info,
                           index,
                           value->number,
                           python_value(arena, info->kind, value),
                           python_value(arena, info->kind, &(CapturedValue){.number = info->fallback}),
                           value->is_given};
    }
    const OptionInfo *info = &COMPILED_OPTIONS[index];
    uint32_t number = options->compiled->numbers[index];
    const char *text = options->compiled->texts[index];
    return (OptionRow){info,
                       index,
                       number,
                       compiled_value(arena, info, number, text),
                       compiled_value(arena, info, info->fallback, NULL),
                       text != NULL};
}

static void add_matches(const FusionOptions *options, uint32_t index, Strings kernels, Json list) {
    Strings entries = options_entries(list.arena, options, index);
    LIST_EACH (entry, entries) {
        Json json = json_add_object(list, NULL);
        json_add_string(json, "entry", *entry);
        Json matches = json_add_array(json, "matches");
        int64_t count = 0;
        LIST_EACH (kernel, kernels)
            if (options_entry_matches(list.arena, options, *entry, *kernel) && count++ < MAX_MATCHES_LISTED)
                json_add_string(matches, NULL, *kernel);
        json_add_integer(json, "count", count);
    }
}

static void add_row(const FusionOptions *options, OptionRow row, Strings kernels, Json json) {
    static const char *const KINDS[] = {"choice", "number", "names", "text", "dict", "ignored"};
    const OptionInfo *info = row.info;
    json_add_string(json, "name", info->name);
    json_add_string(json, "kind", KINDS[info->kind]);
    json_add_string(json, "value", row.value);
    json_add_string(json, "default", row.fallback);
    json_add_bool(json, "given", row.is_given);
    json_add_string(json, "meaning",
                    translate(json.arena, info->meanings[info->kind == OPTION_CHOICE ? row.number : 0]));
    if (info->kind == OPTION_NUMBER)
        json_add_string(json, "range", option_range(json.arena, info));
    if (info->kind == OPTION_NAMES)
        add_matches(options, row.index, kernels, json_add_array(json, "entries"));
    if (info->kind == OPTION_CHOICE) {
        Json choices = json_add_array(json, "choices");
        for (uint32_t i = 0; i < option_choice_count(info); i++)
            json_add_string(choices, NULL, option_choice_word(info, i));
    }
}

static void add_chip_switches(const CapturedOptions *captured, Json list) {
    size_t count = captured->release == RELEASE_JULY ? COUNT_OF(CHIP_SWITCHES) : 1;
    for (size_t i = 0; i < count; i++) {
        Json json = json_add_object(list, NULL);
        json_add_string(json, "name", CHIP_SWITCHES[i]);
        json_add_string(json, "kind", "chip");
        json_add_string(json, "value", captured->is_950 ? "1" : "0");
        json_add_string(json, "default", captured->is_950 ? "1" : "0");
        json_add_bool(json, "given", false);
        json_add_string(json, "meaning",
                        say(list.arena, "Set by the chip: 1 if its name holds Ascend950, else 0."));
    }
}

// The two dicts that the backend takes, or the string, with only what differs from the defaults.
static const char *shortest_form(Arena *arena, const FusionOptions *options, const OptionRow *rows,
                                 size_t count) {
    Text parts[2] = {text_new(arena), text_new(arena)};
    for (const OptionRow *row = rows; row < rows + count; row++) {
        if (strcmp(row->value, row->fallback) == 0)
            continue;
        Text *part = &parts[options->captured && starts_with_word(row->info->name, "debug_")];
        if (options->captured)
            text_printf(part, "%s\"%s\": %s", part->count ? ", " : "", row->info->name, row->value);
        else
            text_printf(part, "%s%s=%s", part->count ? ":" : "", row->info->name, row->value);
    }
    if (!options->captured)
        return text_string(&parts[0]);
    const CapturedValue *values = options->captured->values;
    if (values[CAPTURED_PER_OPERATOR].number &&
        !values[CAPTURED_FLAG_CHECK].number) // only a later 0 does this
        text_printf(&parts[1], ", \"%s\": 0", CAPTURED_OPTIONS[CAPTURED_FLAG_CHECK].name);
    return format_string(
        arena, "{\n  \"super_kernel_optimize_options\": {%s},\n  \"super_kernel_debug_options\": {%s}\n}",
        text_string(&parts[0]), text_string(&parts[1]));
}

void fusion_options_to_json(const FusionOptions *options, Strings kernels, Json json) {
    Arena *arena = json.arena;
    json_add_string(json, "path", path_name(options->path));
    json_add_string(json, "release", release_name(options->release));
    json_add_string(json, "form", options->form);
    json_add_integer(json, "kernels", (int64_t)kernels.count);
    OptionRow rows[CAPTURED_COUNT + COMPILED_COUNT];
    uint32_t count = 0;
    Json list = json_add_array(json, "options");
    for (; options->captured ? release_has_option(options->release, count) : count < COMPILED_COUNT;
         count++) {
        rows[count] = row_of(arena, options, count);
        add_row(options, rows[count], kernels, json_add_object(list, NULL));
    }
    if (options->captured) {
        add_chip_switches(options->captured, list);
        captured_to_json(options->captured, json_add_object(json, "vendor_json"));
    }
    json_add_string(json, "text", shortest_form(arena, options, rows, count));
    Json warnings = json_add_array(json, "warnings");
    LIST_EACH (warning, options->warnings) {
        Json entry = json_add_object(warnings, NULL);
        json_add_string(entry, "code", warning->code);
        json_add_string(entry, "message", warning->message);
        json_add_bool(entry, "logged", warning->is_logged);
    }
}
