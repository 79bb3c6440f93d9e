#include "fusion/captured.h"

#include "base/i18n.h"
#include "base/map.h"
#include "base/text.h"

#include <string.h>

const char *const BYPASS_NAMES[BYPASS_COUNT] = {"event_breaker_bypass", "value_breaker_bypass",
                                                "task_breaker_bypass"};
static const char *const BYPASS_JSON_NAMES[BYPASS_COUNT] = {"eventBreakerBypass", "valueBreakerBypass",
                                                            "taskBreakerBypass"};
const char *const CHIP_SWITCHES[3] = {"enable_mix_kernel_split", "enable_simt_op_check",
                                      "enable_set_dyn_ubuf_size"};

typedef struct {
    Arena *arena;
    const char *where;
    CapturedOptions *options;
} Validation;

bool release_has_option(Release release, int64_t type) {
    return type >= 0 && type < (release == RELEASE_JULY ? CAPTURED_COUNT : CAPTURED_LOCK_IGNORE);
}

static void warn(Validation *validation, const char *option, const char *code, const Literal *value) {
    LIST_ADD(validation->arena, validation->options->warnings, (VendorWarning){option, code, value});
}

// Out of range, it warns and leaves `number` as it was: nothing is clamped.
static void set_number(Validation *validation, const char *name, const Literal *value, uint32_t least,
                       uint32_t most, uint32_t *number) {
    if (value->kind != LITERAL_NUMBER)
        literal_fail(validation->arena, validation->where, value,
                     say(validation->arena, "%s takes a whole number from %u to %u, without quotes.", name,
                         least, most));
    if (value->number < least || value->number > most)
        warn(validation, name, "out_of_range", value);
    else
        *number = (uint32_t)value->number;
}

static void set_patterns(Validation *validation, const char *name, const Literal *list, Strings *patterns) {
    const char *advice =
        say(validation->arena, "%s takes a list of strings, such as [\".*MatMul.*\"].", name);
    if (list->kind != LITERAL_LIST && list->kind != LITERAL_NONE)
        literal_fail(validation->arena, validation->where, list, advice);
    LITERAL_EACH (pattern, list) {
        if (pattern->kind == LITERAL_NONE)
            warn(validation, name, "null_name", pattern);
        else if (pattern->kind == LITERAL_STRING)
            LIST_ADD(validation->arena, *patterns, pattern->text);
        else
            literal_fail(validation->arena, validation->where, pattern, advice);
    }
    if (patterns->count == 0)
        warn(validation, name, "empty_list", list);
}

// The vendor's dump holds the text taken apart.
static const char *join_map(Arena *arena, const Literal *dict) {
    Text text = text_new(arena);
    LITERAL_EACH (entry, dict) {
        text_printf(&text, "%s%s=%s", text.count ? ":" : "", entry->key, entry->text ? entry->text : "");
        LITERAL_EACH (value, entry)
            text_printf(&text, "%s%s", value == entry->first ? "" : ",", value->text ? value->text : "");
    }
    return text_string(&text);
}

static void set_map(Validation *validation, const char *name, const Literal *value, MapEntries *entries) {
    Arena *arena = validation->arena;
    if (value->kind != LITERAL_STRING && value->kind != LITERAL_DICT && value->kind != LITERAL_NONE)
        literal_fail(arena, validation->where, value,
                     say(arena, "%s takes a string, such as \"key=a,b:other=c\".", name));
    const char *text = value->kind == LITERAL_DICT ? join_map(arena, value) : value->text;
    const char *fault = map_text_read(arena, value->kind == LITERAL_NONE ? NULL : text, entries);
    if (fault)
        warn(validation, name, fault, value);
}

static uint32_t bypass_named(const char *key) {
    uint32_t index = 0;
    while (index < BYPASS_COUNT && strcmp(key, BYPASS_NAMES[index]) != 0 &&
           strcmp(key, BYPASS_JSON_NAMES[index]) != 0)
        index++;
    return index;
}

static void set_bypasses(Validation *validation, const Literal *value, uint32_t *bypasses) {
    const char *advice =
        say(validation->arena, "aggressive_opt_strategies takes a dict of event_breaker_bypass, "
                               "value_breaker_bypass and task_breaker_bypass.");
    if (!value->closing && value->kind != LITERAL_NONE)
        literal_fail(validation->arena, validation->where, value, advice);
    uint32_t position = 0;
    LITERAL_EACH (member, value) {
        uint32_t index = member->key ? bypass_named(member->key) : position++;
        if (index >= BYPASS_COUNT)
            literal_fail(validation->arena, validation->where, member, advice);
        set_number(validation, BYPASS_NAMES[index], member, 0, index == BYPASS_TASK ? 1 : UINT32_MAX,
                   &bypasses[index]);
    }
}

static void set_option(Validation *validation, CapturedOption type, const Literal *literal) {
    const OptionInfo *info = &CAPTURED_OPTIONS[type];
    CapturedValue *value = &validation->options->values[type];
    value->is_given = true;
    switch (info->kind) {
    case OPTION_CHOICE:
        set_number(validation, info->name, literal, 0, option_choice_count(info) - 1, &value->number);
        break;
    case OPTION_NUMBER:
        set_number(validation, info->name, literal, info->least, info->most, &value->number);
        break;
    case OPTION_NAMES: set_patterns(validation, info->name, literal, &value->patterns); break;
    case OPTION_TEXT: set_map(validation, info->name, literal, &value->entries); break;
    case OPTION_BYPASSES: set_bypasses(validation, literal, value->bypasses); break;
    case OPTION_IGNORED: break;
    }
    if (type == CAPTURED_PER_OPERATOR && value->number)
        validation->options->values[CAPTURED_FLAG_CHECK].number = 1;
}

CapturedOptions *captured_options(Arena *arena, const char *where, GivenFusionOptions given, Release release,
                                  const char *soc) {
    CapturedOptions *options = NEW(arena, CapturedOptions);
    *options = (CapturedOptions){release, strstr(soc, "Ascend950") != NULL};
    for (CapturedOption type = 0; type < CAPTURED_COUNT; type++)
        options->values[type].number = CAPTURED_OPTIONS[type].fallback;
    Validation validation = {arena, where, options};
    Map seen = {0};
    LIST_EACH (option, given) {
        bool is_known = release_has_option(release, option->type);
        if (release == RELEASE_MAY && (!is_known || option->type == CAPTURED_KERNEL_MAP))
            continue;
        if (!map_add_key(arena, &seen, (uint64_t)option->type))
            warn(&validation, is_known ? CAPTURED_OPTIONS[option->type].name : "unsupported", "duplicate",
                 option->value);
        else if (is_known)
            set_option(&validation, (CapturedOption)option->type, option->value);
    }
    return options;
}

static Json add_entry(Json parent, const char *name, uint32_t type) {
    Json entry = json_add_object(parent, name);
    json_add_string(entry, "name", name);
    json_add_integer(entry, "type", type);
    return entry;
}

static void add_value(Json entry, OptionKind kind, const CapturedValue *value, Release release) {
    if (kind == OPTION_CHOICE || kind == OPTION_NUMBER) {
        json_add_integer(entry, "value", value->number);
    } else if (kind == OPTION_NAMES) {
        json_add_strings(entry, "value", value->patterns);
    } else if (kind == OPTION_TEXT) {
        Json map = json_add_object(entry, "value");
        LIST_EACH (pair, value->entries)
            json_add_strings(map, pair->key, pair->values);
    } else if (kind == OPTION_BYPASSES && release == RELEASE_JULY) {
        Json bypasses = json_add_object(entry, "value");
        for (size_t i = 0; i < BYPASS_COUNT; i++)
            json_add_integer(bypasses, BYPASS_JSON_NAMES[i], value->bypasses[i]);
    } else {
        json_add_null(entry, "value");
    }
}

void captured_to_json(const CapturedOptions *options, Json json) {
    for (CapturedOption type = 0; type < CAPTURED_COUNT; type++)
        if (options->release == RELEASE_JULY || options->values[type].is_given)
            add_value(add_entry(json, CAPTURED_OPTIONS[type].name, type), CAPTURED_OPTIONS[type].kind,
                      &options->values[type], options->release);
    if (options->release == RELEASE_MAY)
        return;
    Json switches = json_add_object(json, "inner_options");
    for (uint32_t i = 0; i < COUNT_OF(CHIP_SWITCHES); i++)
        json_add_integer(add_entry(switches, CHIP_SWITCHES[i], i), "value", options->is_950);
}
