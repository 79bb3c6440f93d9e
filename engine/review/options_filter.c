#include "review/options_filter.h"

#include "review/json_filter.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Redactor *redactor;
    const FusionOptions *options;
    const Literal *option; // the one whose value is being written, or NULL
    Text text;
} Writer;

// A compiler's flags may hold paths. A pattern may only look like one.
static const char *value_of(const Writer *writer, const char *key, const char *value) {
    uint32_t type = key ? option_find(CAPTURED_OPTIONS, CAPTURED_COUNT, key) : NONE;
    bool is_pattern = !key || (type != NONE && CAPTURED_OPTIONS[type].kind == OPTION_NAMES);
    return is_pattern ? value : redact(writer->redactor, writer->text.arena, value);
}

// The keys of the dicts that hold options, and of an entry in the vendor's dump.
static bool is_frame(const char *key) {
    return MATCHES_ANY(text_equals, key, "options", "super_kernel_optimize_options",
                       "super_kernel_debug_options", "super_kernel_optimize", "static_kernel_compile", "type",
                       "value");
}

// Its name is kept, though not its value, so that the reviewer is warned of it too.
static bool is_misspelt(const Writer *writer, const char *key) {
    if (strpbrk(key, " \t\n/\\#\"'"))
        return false;
    const char *quoted = format_string(writer->text.arena, "\"%s\"", key);
    LIST_EACH (warning, writer->options->warnings)
        if (strstr(warning->message, quoted))
            return true;
    return false;
}

static bool is_kept(const Writer *writer, const Literal *literal, bool is_entry) {
    const char *key = literal->key;
    if (!key)
        return writer->option != NULL;
    if (!writer->option)
        return option_is_known(key) || is_frame(key) || is_misspelt(writer, key);
    // Beside an entry's "type" and "value", nothing is read. Other dicts are an option's own.
    return is_frame(key) || !is_entry;
}

// The first from `literal` on that is written, or NULL.
static const Literal *first_kept(const Writer *writer, const Literal *literal) {
    if (!literal)
        return NULL;
    const Literal *parent = literal->parent;
    bool is_entry = parent->kind == LITERAL_DICT && literal_member(parent, "value");
    while (literal && !is_kept(writer, literal, is_entry))
        literal = literal->next;
    return literal;
}

// A list or dict is only opened.
static void start_literal(Writer *writer, const Literal *literal) {
    Text *text = &writer->text;
    if (literal->key) {
        text_add_quoted(text, literal->key);
        text_add(text, ": ");
    }
    if (!writer->option && literal->key && option_is_known(literal->key))
        writer->option = literal;
    if (literal->closing)
        text_add_char(text, literal->kind == LITERAL_DICT ? '{' : '[');
    else if (literal->kind == LITERAL_NUMBER)
        text_printf(text, "%" PRId64, literal->number);
    else if (literal->kind == LITERAL_STRING && writer->option)
        text_add_quoted(text, value_of(writer, writer->option->key, literal->text));
    else
        text_add(text, "null");
}

static void end_literal(Writer *writer, const Literal *literal) {
    if (literal->closing)
        text_add_char(&writer->text, literal->kind == LITERAL_DICT ? '}' : ']');
    if (literal == writer->option)
        writer->option = NULL;
}

// Walks down and up by the literals' own links.
static void write_literal(Writer *writer, const Literal *root) {
    for (const Literal *literal = root;;) {
        start_literal(writer, literal);
        const Literal *next = first_kept(writer, literal->first);
        while (!next) {
            end_literal(writer, literal);
            if (literal == root)
                return;
            next = first_kept(writer, literal->next);
            text_add(&writer->text, next ? ", " : "");
            literal = literal->parent;
        }
        literal = next;
    }
}

static bool starts_with_option(Arena *arena, const char *string) {
    StringParts parts = option_string_parts(arena, string);
    return parts.count && parts.items[0].value && option_is_known(parts.items[0].key);
}

// In source text it is the last string that starts with an option.
static const char *option_string_in(Arena *arena, const char *text) {
    if (!strpbrk(text, "\"'"))
        return text;
    const char *string = "";
    LITERAL_EACH (literal, literals_find(arena, "options", text))
        if (literal->kind == LITERAL_STRING && starts_with_option(arena, literal->text))
            string = literal->text;
    return string;
}

static void write_string(Writer *writer, const char *string) {
    Text joined = text_new(writer->text.arena);
    StringParts parts = option_string_parts(joined.arena, string);
    LIST_EACH (part, parts)
        if (part->value && (option_is_known(part->key) || is_misspelt(writer, part->key)))
            text_printf(&joined, "%s%s=%s", joined.count ? ":" : "", part->key,
                        option_is_known(part->key) ? value_of(writer, part->key, part->value) : "0");
    text_add_quoted(&writer->text, text_string(&joined));
}

const char *options_filter(Redactor *redactor, const FusionOptions *options, const char *text) {
    Arena *arena = redactor->arena;
    Writer writer = {redactor, options, .text = text_new(arena)};
    text = text_as_typed(arena, text);
    if (same_word(options->form, "string")) {
        write_string(&writer, option_string_in(arena, text));
    } else if (same_word(options->form, "list")) {
        writer.option = literals_find(arena, "options", text)->first;
        write_literal(&writer, writer.option);
    } else if (!same_word(options->form, "none")) {
        LITERAL_EACH (literal, literals_find(arena, "options", text)) {
            if (literal->kind == LITERAL_DICT) {
                write_literal(&writer, literal);
                text_add_char(&writer.text, '\n');
            }
        }
    }
    return text_string(&writer.text);
}
