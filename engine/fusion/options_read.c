// Tells the written forms apart: Python dicts, the vendor's JSON dump, a list by type number, and the string.
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "fusion/options.h"
#include "fusion/pieces.h"

#include <string.h>

typedef struct {
    Arena *arena;
    WrittenOptions written;
    FusionOptions *options;
    GivenFusionOptions given;
} OptionReader;

GivenFusionOptions options_from_list(Arena *arena, const char *where, const Literal *list) {
    GivenFusionOptions given = {0};
    LITERAL_EACH (entry, list) {
        const Literal *type = literal_member(entry, "type"), *value = literal_member(entry, "value");
        if (!type || type->kind != LITERAL_NUMBER)
            literal_fail(arena, where, entry,
                         say(arena, "Write each entry of a list as {\"type\": 1, \"value\": 2}."));
        LIST_ADD(arena, given, (GivenFusionOption){type->number, value ? value : NEW(arena, Literal)});
    }
    return given;
}

static void warn_of_unknown(OptionReader *reader, const char *key) {
    Arena *arena = reader->arena;
    uint32_t meant = option_find_loosely(CAPTURED_OPTIONS, CAPTURED_COUNT, key);
    const char *message = say(arena, "No option is named \"%.80s\", so it has no effect. The options are %s.",
                              key, option_names(arena, CAPTURED_OPTIONS, CAPTURED_COUNT));
    if (meant != NONE)
        message = say(arena, "\"%s\" has no effect: on the captured-graph path it is spelt %s.", key,
                      CAPTURED_OPTIONS[meant].name);
    else if (option_find_loosely(COMPILED_OPTIONS, COMPILED_COUNT, key) != NONE)
        message = say(arena, "\"%s\" has no effect: only the compiled-graph path has it.", key);
    options_warn(arena, reader->options, "unknown_option", message);
}

static void give(OptionReader *reader, const char *key, const Literal *value) {
    uint32_t type = option_find(CAPTURED_OPTIONS, CAPTURED_COUNT, key);
    if (release_has_option(reader->written.release, type))
        LIST_ADD(reader->arena, reader->given, (GivenFusionOption){type, value});
    else if (reader->options->warnings.count >= MAX_OPTION_WARNINGS)
        return;
    else if (type == NONE)
        warn_of_unknown(reader, key);
    else
        options_warn(
            reader->arena, reader->options, "later_release",
            say(reader->arena, "%s came with the July release. May's ignores it without a warning.", key));
}

// A dump holds what the options came to. Its empty values were never given, and its flag check is final.
static void read_dump(OptionReader *reader, const Literal *dict) {
    reader->options->form = "dump";
    const char *flag_check = CAPTURED_OPTIONS[CAPTURED_FLAG_CHECK].name;
    for (int pass = 0; pass < 2; pass++) {
        LITERAL_EACH (entry, dict) {
            const Literal *value = literal_member(entry, "value");
            bool is_empty = !value || (value->closing && !value->first);
            if (!is_empty && (strcmp(entry->key, flag_check) == 0) == pass)
                give(reader, entry->key, value);
        }
    }
}

static bool is_dump(const Literal *dict) {
    LITERAL_EACH (entry, dict)
        if (literal_member(entry, "type") && literal_member(entry, "value"))
            return true;
    return false;
}

// Python has dropped all but the last of a repeated key before the vendor's code sees the dict.
static void give_from_dict(OptionReader *reader, const Literal *member, size_t first_of_dict) {
    uint32_t type = option_find(CAPTURED_OPTIONS, CAPTURED_COUNT, member->key);
    for (size_t i = first_of_dict; i < reader->given.count; i++) {
        if (reader->given.items[i].type == type) {
            reader->given.items[i].value = member;
            options_warn(
                reader->arena, reader->options, "repeated_key",
                say(reader->arena,
                    "%s stands twice in one dict, so Python keeps the last. Between two dicts, the vendor "
                    "keeps the first.",
                    member->key));
            return;
        }
    }
    give(reader, member->key, member);
}

static bool holds_options(const Literal *member) {
    return MATCHES_ANY(text_equals, member->key, "options", "super_kernel_optimize_options",
                       "super_kernel_debug_options");
}

static bool is_enabling_switch(const Literal *member) {
    return MATCHES_ANY(text_equals, member->key, "super_kernel_optimize", "static_kernel_compile");
}

// The backend's own dict has many other keys, which are none of our business.
static bool is_backend_dict(const Literal *dict) {
    LITERAL_EACH (member, dict)
        if (holds_options(member) || is_enabling_switch(member))
            return true;
    return false;
}

typedef LIST(const Literal *) Dicts;

static void read_dict(OptionReader *reader, const Literal *dict, Dicts *dicts) {
    bool is_backend = is_backend_dict(dict);
    size_t first = reader->given.count;
    LITERAL_EACH (member, dict) {
        if (!is_backend)
            give_from_dict(reader, member, first);
        else if (holds_options(member) && member->kind == LITERAL_DICT)
            LIST_ADD(reader->arena, *dicts, member);
        else if (is_enabling_switch(member) && member->kind == LITERAL_NUMBER && !member->number)
            options_warn(reader->arena, reader->options, "switched_off",
                         say(reader->arena, "%s is false, so nothing is fused.", member->key));
        else if (option_find(CAPTURED_OPTIONS, CAPTURED_COUNT, member->key) != NONE)
            options_warn(reader->arena, reader->options, "misplaced",
                         say(reader->arena,
                             "%s has no effect there: it belongs in super_kernel_optimize_options or "
                             "super_kernel_debug_options.",
                             member->key));
    }
}

// False if there is no dict.
static bool read_dicts(OptionReader *reader, const Literal *found) {
    Dicts dicts = {0};
    LITERAL_EACH (literal, found)
        if (literal->kind == LITERAL_DICT)
            LIST_ADD(reader->arena, dicts, literal);
    for (size_t i = 0; i < dicts.count; i++) {
        reader->options->form = "dict";
        if (is_dump(dicts.items[i]))
            read_dump(reader, dicts.items[i]);
        else
            read_dict(reader, dicts.items[i], &dicts);
    }
    return dicts.count > 0;
}

// Follows a string's parts forwards, to give each its line and column.
typedef struct {
    const char *at;
    Literal place;
} Follower;

static Literal *place_of(Follower *follower, const char *at) {
    text_move_place(follower->at, at, &follower->place.line, &follower->place.column);
    follower->at = MAX(follower->at, at);
    return &follower->place;
}

static void set_scalar(Literal *literal, const char *text) {
    uint64_t number = same_word(text, "true");
    bool is_number = number || same_word(text, "false") || parse_integer(text, &number);
    literal->kind = is_number ? LITERAL_NUMBER : LITERAL_STRING;
    literal->text = text;
    literal->number = (int64_t)number;
}

// The string to which TorchAir flattens the dicts: lists are joined by commas, and a dict is "a=1,b=2".
static const Literal *unflatten(Arena *arena, const StringPart *part, Literal *place) {
    uint32_t type = option_find(CAPTURED_OPTIONS, CAPTURED_COUNT, part->key);
    OptionKind kind = type == NONE ? OPTION_IGNORED : CAPTURED_OPTIONS[type].kind;
    Literal *value = literal_add(arena, place, LITERAL_LIST);
    if (kind != OPTION_NAMES && kind != OPTION_BYPASSES) {
        set_scalar(value, part->value);
        return value;
    }
    value->closing = ']';
    Strings pieces = *part->value ? split_trimmed(arena, part->value, ',') : (Strings){0};
    LIST_EACH (piece, pieces) {
        Literal *member = literal_add(arena, value, LITERAL_STRING);
        member->text = *piece;
        if (kind == OPTION_BYPASSES) {
            Strings sides = split_trimmed(arena, *piece, '=');
            member->key = sides.count > 1 ? sides.items[0] : NULL;
            set_scalar(member, LIST_LAST(sides));
        }
    }
    return value;
}

static const char *compile_error(Arena *arena, StringFault fault) {
    const char *key = fault.part.key;
    uint32_t meant = option_find_loosely(COMPILED_OPTIONS, COMPILED_COUNT, key);
    if (strcmp(fault.code, "missing_key_or_value") == 0)
        return say(arena, "A name or a value is missing. Write name=value, joined by colons.");
    if (strcmp(fault.code, "duplicate") == 0)
        return say(arena, "%s is given twice, which the vendor's compiler refuses.", key);
    if (meant == NONE)
        return say(arena, "The compiled-graph path has no option \"%.80s\". It has %s.", key,
                   option_names(arena, COMPILED_OPTIONS, COMPILED_COUNT));
    if (strcmp(fault.code, "unknown_key") == 0)
        return say(arena, "On the compiled-graph path \"%s\" is spelt %s.", key,
                   COMPILED_OPTIONS[meant].name);
    return say(arena, "The vendor's compiler refuses %s=%.80s. The value may be: %s.", key, fault.part.value,
               option_range(arena, &COMPILED_OPTIONS[meant]));
}

static void read_compiled(OptionReader *reader, Follower *follower) {
    CompiledOptions *compiled = option_string_read(reader->arena, follower->at, false);
    StringFault fault = compiled->error;
    if (fault.code) {
        bool is_in_value = strcmp(fault.code, "bad_value") == 0 || strcmp(fault.code, "not_digits") == 0;
        literal_fail(reader->arena, reader->written.where,
                     place_of(follower, is_in_value ? fault.part.value_at : fault.part.key_at),
                     compile_error(reader->arena, fault));
    }
    reader->options->compiled = compiled;
}

// Underscores mark the flattened dicts, and dashes the compiled path's own string. The first option tells.
static FusionPath path_of_string(StringParts parts, FusionPath fallback) {
    LIST_EACH (part, parts)
        if (part->value)
            return strchr(part->key, '_') ? PATH_CAPTURED : PATH_COMPILED;
    return fallback;
}

static void read_string(OptionReader *reader, Follower follower) {
    Arena *arena = reader->arena;
    FusionOptions *options = reader->options;
    StringParts parts = option_string_parts(arena, follower.at);
    if (parts.count && path_of_string(parts, PATH_UNSTATED) == PATH_UNSTATED)
        literal_fail(arena, reader->written.where, place_of(&follower, parts.items[0].key_at),
                     say(arena, "Write options as a dict such as {\"split_mode\": 2}, as a string such as "
                                "stream-fusion=1:split-mode=2, or as the vendor's JSON dump."));
    options->form = parts.count ? "string" : "none";
    options->path =
        reader->written.path ? reader->written.path : path_of_string(parts, reader->written.fallback);
    if (options->path == PATH_COMPILED)
        read_compiled(reader, &follower);
    LIST_EACH (part, parts) {
        if (!part->value && options->warnings.count < MAX_OPTION_WARNINGS)
            LIST_ADD(arena, options->warnings,
                     (OptionWarning){"no_equals",
                                     say(arena, "\"%.80s\" has no =, and is skipped.", part->key), true});
        else if (part->value && options->path == PATH_CAPTURED)
            give(reader, part->key, unflatten(arena, part, place_of(&follower, part->value_at)));
    }
    if (parts.count && options->path == PATH_CAPTURED && !reader->written.path)
        options_warn(arena, options, "flattened",
                     say(arena, "Names with underscores were read as the captured-graph path's. Passed to "
                                "torchair.scope.super_kernel they are a compile error: that takes dashes."));
}

// Such as "import os, torch", where a bare string has one name.
static bool starts_with_words(const char *text) {
    size_t first = strcspn(text, " \t\n=:,");
    const char *next = text + first + strspn(text + first, " \t\n");
    return *next && !strchr("=:,", *next);
}

// A bare string starts with name=value; Python source has a bracket or a quote before any colon.
static bool is_source(const char *text) {
    text += strspn(text, " \t\n");
    if (starts_with_words(text) && strpbrk(text, "{(\"'"))
        return true;
    size_t start = strcspn(text, "{[(\"'#:,");
    return text[start] && !strchr(":,", text[start]) &&
           !(memchr(text, '-', strcspn(text, "=")) && memchr(text, '=', start)) &&
           !starts_with_word(text, "dcci_");
}

// The last that starts with an option's name; else the last that could hold options; else the whole text.
static Follower likeliest_string(Arena *arena, const Literal *found, const char *text) {
    Follower follower = {text, {.line = 1, .column = 1}};
    bool has_option = false;
    LITERAL_EACH (literal, found) {
        if (literal->kind != LITERAL_STRING || (*literal->text && !strchr(literal->text, '=')))
            continue;
        bool is_option = option_is_known(trimmed(arena, literal->text, strcspn(literal->text, "=")));
        if (is_option || !has_option)
            follower = (Follower){literal->text, {.line = literal->line, .column = literal->column + 1}};
        has_option |= is_option;
    }
    return follower;
}

FusionOptions *fusion_options_read(Arena *arena, WrittenOptions written) {
    if (strlen(written.text) > LIMIT_OPTION_BYTES)
        fail_as(arena, FAILURE_LIMIT, "%s: the text is longer than the limit of %d bytes", written.where,
                LIMIT_OPTION_BYTES);
    written.text = text_as_typed(arena, written.text);
    FusionOptions *options = NEW(arena, FusionOptions);
    *options = (FusionOptions){PATH_CAPTURED, written.release};
    OptionReader reader = {arena, written, options};
    const Literal *found = literals_find(arena, written.where, is_source(written.text) ? written.text : "");
    if (found->first && found->first->kind == LITERAL_LIST) {
        options->form = "list";
        reader.given = options_from_list(arena, written.where, found->first);
    } else if (!read_dicts(&reader, found)) {
        read_string(&reader, likeliest_string(arena, found, written.text));
    }
    if (written.path == PATH_COMPILED && !options->compiled)
        literal_fail(
            arena, written.where, found->first ? found->first : found,
            say(arena,
                "The compiled-graph path takes a string such as stream-fusion=1:split-mode=2, not a dict."));
    if (!options->compiled)
        options->captured =
            captured_options(arena, written.where, reader.given, written.release, written.chip->name);
    return options;
}
