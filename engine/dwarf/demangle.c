// Itanium C++ names, as far as kernels use them. Types nest through template arguments, so those that are
// still being read stand on a stack.
#include "base/text.h"
#include "dwarf/parameters.h"

#include <ctype.h>
#include <string.h>

enum { POINTER_BYTES = 8, DEEPEST = 24, LONGEST_SYMBOL = 4096, LONGEST_TYPE = 1024, MAX_MODIFIERS = 8 };

static const struct {
    const char *code, *name;
    TypeShape shape;
    uint32_t size;
} BUILT_IN[] = {
    {"v", "void", SHAPE_UNKNOWN, 0},
    {"b", "bool", SHAPE_UNSIGNED, 1},
    {"c", "char", SHAPE_SIGNED, 1},
    {"a", "signed char", SHAPE_SIGNED, 1},
    {"h", "unsigned char", SHAPE_UNSIGNED, 1},
    {"s", "short", SHAPE_SIGNED, 2},
    {"t", "unsigned short", SHAPE_UNSIGNED, 2},
    {"i", "int", SHAPE_SIGNED, 4},
    {"j", "unsigned int", SHAPE_UNSIGNED, 4},
    {"l", "long", SHAPE_SIGNED, 8},
    {"m", "unsigned long", SHAPE_UNSIGNED, 8},
    {"x", "long long", SHAPE_SIGNED, 8},
    {"y", "unsigned long long", SHAPE_UNSIGNED, 8},
    {"f", "float", SHAPE_FLOAT, 4},
    {"d", "double", SHAPE_FLOAT, 8},
    {"Dh", "half", SHAPE_FLOAT, 2},
    {"DF16_", "_Float16", SHAPE_FLOAT, 2},
    {"DF16b", "__bf16", SHAPE_FLOAT, 2},
    {"u6__bf16", "__bf16", SHAPE_FLOAT, 2},
};

typedef struct {
    DwarfParameter value;
    bool is_const;
} Type;

typedef LIST(Type) Types;

typedef struct {
    char modifiers[MAX_MODIFIERS]; // outermost first: P, R, K for const, Q for other qualifiers
    size_t modifier_count;
    Type type;
    Types arguments;
    bool is_nested, is_literal, in_arguments, ends_in_arguments;
    bool is_new; // not yet among the substitutions
} OpenType;

typedef struct {
    Arena *arena;
    const char *at;
    bool failed;
    Types substitutions, template_arguments;
    OpenType open[DEEPEST];
    size_t depth;
} Parser;

static bool take(Parser *parser, const char *code) {
    bool matches = strncmp(parser->at, code, strlen(code)) == 0;
    parser->at += matches ? strlen(code) : 0;
    return matches;
}

static const char *read_identifier(Parser *parser) {
    size_t length = 0;
    while (isdigit((unsigned char)*parser->at) && length < LONGEST_SYMBOL)
        length = 10 * length + (size_t)(*parser->at++ - '0');
    if (length == 0 || length > strlen(parser->at)) {
        parser->failed = true;
        return "";
    }
    parser->at += length;
    return arena_substring(parser->arena, parser->at - length, length);
}

// "_" is the first, "0_" the second, and so on in base 36.
static Type read_reference(Parser *parser, Types types) {
    size_t index = 0;
    bool has_digits = *parser->at != '_';
    for (; (isdigit((unsigned char)*parser->at) || isupper((unsigned char)*parser->at)) &&
           index < LONGEST_SYMBOL;
         parser->at++)
        index = 36 * index + (size_t)(*parser->at <= '9' ? *parser->at - '0' : *parser->at - 'A' + 10);
    if (take(parser, "_") && index + has_digits < types.count)
        return types.items[index + has_digits];
    parser->failed = true;
    return (Type){.value.type = ""};
}

static bool read_built_in(Parser *parser, Type *type) {
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++)
        if (take(parser, BUILT_IN[i].code)) {
            *type = (Type){.value = {.type = BUILT_IN[i].name,
                                     .shape = BUILT_IN[i].shape,
                                     .size = BUILT_IN[i].size,
                                     .alignment = BUILT_IN[i].size}};
            return true;
        }
    return false;
}

// Qualifiers that stand together, address spaces among them, make one substitution. 0 if there is no
// modifier.
static char read_modifier(Parser *parser) {
    if (take(parser, "P"))
        return 'P';
    if (take(parser, "R") || take(parser, "O"))
        return 'R';
    const char *start = parser->at;
    while (take(parser, "U"))
        read_identifier(parser);
    take(parser, "r");
    take(parser, "V");
    if (take(parser, "K"))
        return 'K';
    return parser->at == start ? '\0' : 'Q';
}

static void open_type(Parser *parser) {
    if (parser->depth == DEEPEST) {
        parser->failed = true;
        return;
    }
    OpenType *open = &parser->open[parser->depth++];
    *open = (OpenType){0};
    for (char modifier; open->modifier_count < MAX_MODIFIERS && (modifier = read_modifier(parser));)
        open->modifiers[open->modifier_count++] = modifier;
    open->is_nested = take(parser, "N");
}

static void remember(Parser *parser, OpenType *open) {
    if (open->is_new)
        LIST_ADD(parser->arena, parser->substitutions, open->type);
    open->is_new = false;
}

// A name alone does not say whether it is a structure or an enumeration, nor how large.
static Type named_type(Parser *parser, const char *name) {
    parser->failed |= strlen(name) > LONGEST_TYPE;
    return (Type){.value = {.type = name, .shape = SHAPE_UNKNOWN}};
}

static void read_name_part(Parser *parser, OpenType *open) {
    const char *scope = open->type.value.type;
    remember(parser, open);
    open->ends_in_arguments = false;
    if (!scope && take(parser, "St")) {
        scope = "std";
    } else if (!scope && take(parser, "S")) {
        open->type = read_reference(parser, parser->substitutions);
        return;
    } else if (!scope && read_built_in(parser, &open->type)) {
        return;
    }
    open->is_new = true;
    if (!scope && take(parser, "T")) {
        open->type = read_reference(parser, parser->template_arguments);
        return;
    }
    take(parser, "L"); // internal linkage
    const char *name = read_identifier(parser);
    open->type = named_type(parser, scope ? format_string(parser->arena, "%s::%s", scope, name) : name);
}

static const char *joined(Arena *arena, Types types) {
    Text text = text_new(arena);
    LIST_EACH (type, types)
        text_printf(&text, "%s%s", type == types.items ? "" : ", ", type->value.type);
    return text_string(&text);
}

// The value that follows a literal's type, and stands for it.
static Type read_literal(Parser *parser, Type type) {
    const char *sign = take(parser, "n") ? "-" : "", *digits = parser->at;
    int length = (int)strspn(digits, "0123456789");
    parser->at += length;
    parser->failed |= length == 0 || !take(parser, "E");
    if (strcmp(type.value.type, "bool") == 0)
        return named_type(parser, *digits == '0' ? "false" : "true");
    return named_type(parser, format_string(parser->arena, "%s%.*s", sign, length, digits));
}

static Type modified(Parser *parser, Type type, char modifier) {
    const char *name = type.value.type;
    bool is_pointer = type.value.shape == SHAPE_POINTER;
    if (modifier == 'K' && !is_pointer)
        type.value.type = format_string(parser->arena, "const %s", name);
    type.is_const |= modifier == 'K';
    if (modifier == 'P' || modifier == 'R')
        type = (Type){.value = {.type = format_string(parser->arena, "%s%s%c", name, is_pointer ? "" : " ",
                                                      modifier == 'P' ? '*' : '&'),
                                .shape = SHAPE_POINTER,
                                .size = POINTER_BYTES,
                                .alignment = POINTER_BYTES,
                                .points_to_const = type.is_const,
                                .pointee_size = type.value.size}};
    parser->failed |= strlen(type.value.type) > LONGEST_TYPE;
    LIST_ADD(parser->arena, parser->substitutions, type);
    return type;
}

static Type close_type(Parser *parser) {
    OpenType *open = &parser->open[--parser->depth];
    remember(parser, open);
    Type type = open->type;
    for (size_t i = open->modifier_count; i-- > 0;)
        type = modified(parser, type, open->modifiers[i]);
    return open->is_literal ? read_literal(parser, type) : type;
}

static void step_in_arguments(Parser *parser, OpenType *open) {
    if (take(parser, "E")) {
        open->type = named_type(parser, format_string(parser->arena, "%s<%s>", open->type.value.type,
                                                      joined(parser->arena, open->arguments)));
        open->in_arguments = false;
        open->is_new = open->ends_in_arguments = true;
        return;
    }
    bool is_literal = take(parser, "L");
    open_type(parser);
    parser->open[parser->depth - 1].is_literal = is_literal;
}

// Reads one whole type or name, and leaves it open at the bottom of the stack.
static bool read_outermost(Parser *parser) {
    open_type(parser);
    while (!parser->failed) {
        OpenType *open = &parser->open[parser->depth - 1];
        bool has_name = open->type.value.type;
        if (open->in_arguments) {
            step_in_arguments(parser, open);
        } else if (has_name && take(parser, "I")) {
            remember(parser, open);
            open->in_arguments = true;
            open->arguments = (Types){0};
        } else if (!has_name || (open->is_nested && !take(parser, "E"))) {
            read_name_part(parser, open);
        } else if (parser->depth == 1) {
            return true;
        } else {
            Type argument = close_type(parser);
            LIST_ADD(parser->arena, open[-1].arguments, argument);
        }
    }
    return false;
}

bool demangle(Arena *arena, const char *symbol, Demangled *result) {
    Parser parser = {.arena = arena, .at = symbol};
    if (strlen(symbol) > LONGEST_SYMBOL || !take(&parser, "_Z") || !read_outermost(&parser))
        return false;
    OpenType function = parser.open[--parser.depth];
    parser.template_arguments = function.arguments;
    Types types = {0};
    while (*parser.at && read_outermost(&parser))
        LIST_ADD(arena, types, close_type(&parser));
    size_t results = function.ends_in_arguments; // only a template's name holds its result type
    if (parser.failed || types.count <= results)
        return false;
    types.items += results;
    types.count -= results;
    if (strcmp(types.items[0].value.type, "void") == 0)
        types.count = 0;
    const char *name = function.type.value.type;
    *result =
        (Demangled){.name = name, .signature = format_string(arena, "%s(%s)", name, joined(arena, types))};
    LIST_EACH (type, types)
        LIST_ADD(arena, result->parameters, type->value);
    return true;
}
