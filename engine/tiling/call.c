#include "tiling/call.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

void argument_set_type(Argument *argument, DataType type) {
    argument->type = type;
    argument->number = type_bytes(type);
}

Shape call_argument_sizes(const ScratchCall *call, Parameter parameter) {
    const Argument *argument = &call->arguments[parameter];
    return PARAMETERS[parameter].kind == TAKES_SHAPE ? argument->shape : (Shape){1, {argument->number}};
}

static const ParameterUse *use_named(const Calculator *calculator, const char *name) {
    for (const ParameterUse *use = calculator->parameters; use->parameter; use++)
        if (same_word(PARAMETERS[use->parameter].name, name))
            return use;
    return NULL;
}

// 0 or 1, or -1 if `text` is neither choice.
static int choice_named(const ParameterInfo *info, const char *text) {
    static const char *const SWITCH_WORDS[] = {"false", "true", "0", "1", "no", "yes", "off", "on"};
    bool is_switch = info->kind == TAKES_SWITCH;
    const char *const *words = is_switch ? SWITCH_WORDS : info->choices;
    for (size_t i = 0; i < (is_switch ? COUNT_OF(SWITCH_WORDS) : COUNT_OF(info->choices)); i++)
        if (same_word(words[i], text))
            return (int)(i % 2);
    return -1;
}

// To the product of the sizes from `first` to before `end`.
static void set_count(Arena *arena, const char *where, Argument *argument, const WrittenShape *shape,
                      uint32_t first, uint32_t end) {
    WrittenShape *written = NEW(arena, WrittenShape);
    shape_add_product(arena, written, shape, first, end);
    int64_t count = shape->shape.rank ? written->shape.sizes[0] : 0;
    if (count < INT32_MIN || count > UINT32_MAX)
        fail(arena, "%s: %" PRId64 " does not fit the 32 bits that the vendor's function takes", where,
             count);
    argument->number = count;
    argument->type = TYPE_NONE;
    argument->written = written;
    written->buffer = end == shape->shape.rank ? shape->buffer : NULL;
}

// A count may be given as a shape, whose rows it then measures.
static void set_shape(Arena *arena, const char *where, ScratchCall *call, Parameter parameter,
                      const WrittenShape *shape) {
    Argument *argument = &call->arguments[parameter];
    argument->given = true;
    argument->is_implied = false;
    argument->shape = shape->shape;
    argument->written = shape;
    if (PARAMETERS[parameter].kind == TAKES_SHAPE)
        return;
    uint32_t rank = shape->shape.rank;
    set_count(arena, where, argument, shape, MAX(rank, 1) - 1, rank);
    Argument *outer = &call->arguments[ARG_OUTER];
    if (parameter == ARG_INNER && rank > 1 && !outer->given) {
        set_count(arena, where, outer, shape, 0, rank - 1);
        outer->given = outer->is_implied = true;
    }
}

static void set_from_text(Arena *arena, const char *where, ScratchCall *call, Parameter parameter,
                          const char *text) {
    const ParameterInfo *info = &PARAMETERS[parameter];
    Argument *argument = &call->arguments[parameter];
    argument->given = true;
    where = format_string(arena, "%s: %s", where, info->name);
    if (info->kind <= TAKES_COUNT || (info->kind == TAKES_SIZE && isdigit((unsigned char)text[0]))) {
        Scanner scanner = scanner_new(arena, where, text, (Terms){0});
        scanner.wants_count = info->kind != TAKES_SHAPE;
        set_shape(arena, where, call, parameter, shape_read_to_end(&scanner));
    } else if (info->kind <= TAKES_TYPE) {
        argument_set_type(argument, type_require(arena, where, text));
    } else if ((argument->number = choice_named(info, text)) < 0) {
        fail(arena, "%s must be %s or %s, not \"%.80s\"", where,
             info->choices[0] ? info->choices[0] : "false", info->choices[1] ? info->choices[1] : "true",
             text);
    }
}

static void complete(Arena *arena, const char *where, ScratchCall *call) {
    Argument *arguments = call->arguments;
    const Argument *size = &arguments[ARG_TYPE_SIZE];
    if (size->given && size->type && !arguments[ARG_IS_INT].given)
        arguments[ARG_IS_INT] =
            (Argument){.number = type_is_integer(size->type), .given = true, .is_implied = true};
    for (const ParameterUse *use = call->calculator->parameters; use->parameter; use++) {
        const ParameterInfo *info = &PARAMETERS[use->parameter];
        if (arguments[use->parameter].given)
            continue;
        if (info->follows)
            arguments[use->parameter] = arguments[info->follows];
        else if (info->kind > TAKES_COUNT || use->parameter == ARG_OUTER)
            set_from_text(arena, where, call, use->parameter, use->example);
        else
            fail(arena, "%s: %s needs \"%s\". For example: %s", where, call->calculator->name, info->name,
                 calculator_usage(arena, call->calculator));
        arguments[use->parameter].is_implied = true;
    }
}

const char *member_as_text(Arena *arena, const cJSON *member) {
    if (cJSON_IsString(member))
        return member->valuestring;
    if (!cJSON_IsArray(member))
        return json_print(arena, member, false);
    Text text = text_new(arena);
    JSON_EACH (size, member)
        text_printf(&text, "%s%s", text.count ? "," : "",
                    cJSON_IsString(size) ? size->valuestring : json_print(arena, size, false));
    return format_string(arena, "[%s]", text_string(&text));
}

ScratchCall call_from_json(Arena *arena, const char *where, const Calculator *calculator,
                           const cJSON *arguments, bool has_other_members) {
    if (arguments && !cJSON_IsObject(arguments))
        fail(arena, "%s: \"%s\" must be an object", where, "args");
    ScratchCall call = {calculator};
    JSON_EACH (member, arguments) {
        const ParameterUse *use = use_named(calculator, member->string);
        if (use && !cJSON_IsNull(member))
            set_from_text(arena, where, &call, use->parameter, member_as_text(arena, member));
        else if (!use && !has_other_members && !same_word(member->string, "reuse")) // nearly all take it
            fail(arena, "%s: %s has no argument \"%.80s\". For example: %s", where, calculator->name,
                 member->string, calculator_usage(arena, calculator));
    }
    complete(arena, where, &call);
    return call;
}

// The first parameter of one of the two kinds that has no value yet.
static Parameter next_open(const ScratchCall *call, ParameterKind kind, ParameterKind other_kind) {
    for (const ParameterUse *use = call->calculator->parameters; use->parameter; use++) {
        ParameterKind found = PARAMETERS[use->parameter].kind;
        if ((found == kind || found == other_kind) && !call->arguments[use->parameter].given)
            return use->parameter;
    }
    return NO_PARAMETER;
}

static const char *peek_word(Scanner *scanner) {
    scanner_skip_space(scanner);
    return arena_substring(scanner->arena, scanner->at, strcspn(scanner->at, " \t\r\n=,"));
}

static const PlanTensor *tensor_named(const CallScope *scope, const char *name) {
    LIST_EACH (tensor, scope->tensors)
        if (strcmp(tensor->written->buffer, name) == 0)
            return tensor;
    return NULL;
}

typedef struct {
    Scanner scanner;
    const CallScope *scope;
    ScratchCall call;
    const PlanTensor *first_tensor;
} CallReader;

static void read_value(CallReader *reader, Parameter parameter) {
    Scanner *scanner = &reader->scanner;
    const char *word = peek_word(scanner);
    bool takes_shape = PARAMETERS[parameter].kind <= TAKES_COUNT;
    scanner->wants_count = PARAMETERS[parameter].kind == TAKES_COUNT;
    const PlanTensor *tensor = takes_shape ? tensor_named(reader->scope, word) : NULL;
    if (takes_shape)
        set_shape(scanner->arena, scanner->where, &reader->call, parameter,
                  tensor ? tensor->written : shape_read(scanner));
    else
        set_from_text(scanner->arena, scanner->where, &reader->call, parameter, word);
    if (tensor || !takes_shape)
        scanner->at += strlen(word);
    if (!reader->first_tensor)
        reader->first_tensor = tensor;
}

// Which parameter a value with no name is for.
static Parameter parameter_for(CallReader *reader, const char *word) {
    if (tensor_named(reader->scope, word))
        return next_open(&reader->call, TAKES_SHAPE, TAKES_COUNT);
    if (type_find(word))
        return next_open(&reader->call, TAKES_SIZE, TAKES_TYPE);
    Parameter choice = next_open(&reader->call, TAKES_CHOICE, TAKES_CHOICE);
    if (choice && choice_named(&PARAMETERS[choice], word) >= 0)
        return choice;
    return shape_starts(&reader->scanner) ? next_open(&reader->call, TAKES_SHAPE, TAKES_COUNT) : NO_PARAMETER;
}

static void read_argument(CallReader *reader) {
    Scanner *scanner = &reader->scanner;
    const char *word = peek_word(scanner);
    char *name = arena_string(scanner->arena, word);
    for (char *dash = name; (dash = strchr(dash, '-'));)
        *dash = '_';
    const ParameterUse *use = use_named(reader->call.calculator, name);
    bool has_value = scanner->at[strlen(word)] == '=';
    if (use && (has_value || PARAMETERS[use->parameter].kind == TAKES_SWITCH)) {
        scanner->at += strlen(word) + has_value;
        if (has_value)
            read_value(reader, use->parameter);
        else
            reader->call.arguments[use->parameter] = (Argument){.number = 1, .given = true};
        return;
    }
    Parameter parameter = has_value ? NO_PARAMETER : parameter_for(reader, word);
    if (!parameter)
        scanner_fail(scanner, say(scanner->arena,
                                  "Give shapes such as 32x1, types such as half or float, and name=value. "
                                  "For example: %s",
                                  calculator_usage(scanner->arena, reader->call.calculator)));
    read_value(reader, parameter);
}

static const WrittenShape *shape_from_tile(Arena *arena, const WrittenShape *tile, const char *letters) {
    uint32_t rank = tile->shape.rank;
    bool brings_own_batch = letters && strlen(letters) > 2 && rank > 2;
    if (!letters || brings_own_batch)
        return tile;
    WrittenShape *shape = NEW(arena, WrittenShape);
    for (const char *letter = letters; *letter; letter++) {
        if (*letter == 'R')
            shape_add_product(arena, shape, tile, 0, rank - 1);
        else if (*letter == 'C')
            shape_add_product(arena, shape, tile, rank - 1, rank);
        else
            shape_add_size(shape, 1, (Formula){"1"});
    }
    return shape;
}

static void take_shapes_from_tile(CallReader *reader, const WrittenShape *tile) {
    Arena *arena = reader->scanner.arena;
    const ParameterUse *first = reader->call.calculator->parameters;
    for (const ParameterUse *use = first; use->parameter; use++)
        if ((use == first || use->from_tile) && !reader->call.arguments[use->parameter].given)
            set_shape(arena, reader->scanner.where, &reader->call, use->parameter,
                      shape_from_tile(arena, tile, use->from_tile));
}

static void take_from_tensor(CallReader *reader) {
    ScratchCall *call = &reader->call;
    Parameter first = call->calculator->parameters[0].parameter;
    const PlanTensor *tensor = reader->first_tensor;
    if (!tensor && reader->scope->tensors.count)
        tensor = &reader->scope->tensors.items[0];
    if (!tensor)
        return;
    if (!call->arguments[first].given)
        take_shapes_from_tile(reader, tensor->written);
    Parameter type = next_open(call, TAKES_SIZE, TAKES_TYPE);
    if (type == ARG_TYPE_SIZE || type == ARG_DTYPE || type == ARG_IN_DTYPE) {
        argument_set_type(&call->arguments[type], tensor->type);
        call->arguments[type].given = call->arguments[type].is_implied = true;
    }
}

ScratchCall call_from_text(Arena *arena, const char *where, const char *text, const CallScope *scope) {
    CallReader reader = {.scanner = scanner_new(arena, where, text, scope->variables), .scope = scope};
    Scanner *scanner = &reader.scanner;
    scanner->is_in_call = true;
    const char *name = peek_word(scanner);
    reader.call.calculator = calculator_require(arena, where, name);
    scanner->at += strlen(name);
    for (scanner_skip_space(scanner); *scanner->at; scanner_skip_space(scanner))
        if (!scanner_take(scanner, "->") && !scanner_take(scanner, "→") && !scanner_take(scanner, "to ") &&
            !scanner_take(scanner, ","))
            read_argument(&reader);
    take_from_tensor(&reader);
    complete(arena, where, &reader.call);
    return reader.call;
}
