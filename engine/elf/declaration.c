#include "elf/declaration.h"

#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The IR ends with the grid and the program's place in it. The launcher passes only the grid.
enum { MAX_DECLARED = 512, MAX_NAME = 1000, APPENDED_BY_TRITON = 2 * GRID_AXES };

static bool is_in_name(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

// "" if there is none.
static const char *name_at(Arena *arena, const char *at) {
    size_t length = 0;
    while (at && length < MAX_NAME && is_in_name(at[length]))
        length++;
    return length ? arena_substring(arena, at, length) : "";
}

static const char *name_before(Arena *arena, const char *text, const char *end) {
    while (end > text && isspace((unsigned char)end[-1]))
        end--;
    while (end > text && is_in_name(end[-1]))
        end--;
    return name_at(arena, end);
}

static const char *after(const char *text, const char *mark) {
    const char *found = text ? strstr(text, mark) : NULL;
    return found ? found + strlen(mark) : NULL;
}

// From just inside an opening parenthesis. Empty if the list does not close, or is too long.
static Strings split_parameters(Arena *arena, const char *at) {
    Strings parameters = {0};
    int depth = 0;
    bool is_quoted = false;
    for (const char *start = at; at && *at && parameters.count < MAX_DECLARED; at++) {
        is_quoted ^= *at == '"';
        if (is_quoted)
            continue;
        if (!depth && (*at == ',' || *at == ')')) {
            LIST_ADD(arena, parameters, arena_substring(arena, start, (size_t)(at - start)));
            if (*at == ')')
                return parameters;
            start = at + 1;
        }
        depth += (strchr("(<[{", *at) != NULL) - (strchr(")>]}", *at) != NULL);
    }
    return (Strings){0};
}

bool triton_is_ir(const char *text) {
    return MATCHES_ANY(text_starts_with, text, "module", "#loc", "#map") &&
           (strstr(text, "tt.func public @") || (strstr(text, "func.func @") && strstr(text, "mix_mode")));
}

// `%x_ptr: ...`, or `%arg0: ... loc("x_ptr"(#loc))`. NULL if it is only numbered.
static const char *mlir_name(Arena *arena, const char *parameter) {
    const char *located = after(parameter, "loc(\""), *name = name_at(arena, located);
    if (*name && text_starts_with(located + strlen(name), "\"("))
        return name;
    name = name_at(arena, after(parameter, "%"));
    return !*name || (text_starts_with(name, "arg") && isdigit((unsigned char)name[3])) ? NULL : name;
}

// Its i8 stands for bool and uint8 too, so that is no dtype.
static DeclaredArgument mlir_argument(Arena *arena, const char *parameter) {
    static const TensorRole ROLES[] = {ROLE_INPUT, ROLE_OUTPUT, ROLE_INOUT};
    const char *element = after(parameter, "memref<?x"), *kind = after(parameter, "tt.tensor_kind = ");
    const char *type = name_at(arena, element ? element : after(parameter, ": "));
    DeclaredArgument argument = {{.name = mlir_name(arena, parameter), .type = type_find(type)},
                                 .is_pointer = text_equals(type, "memref") || element};
    if (argument.is_pointer && argument.tensor.type == TYPE_INT8)
        argument.tensor.type = TYPE_NONE;
    if (!argument.is_pointer && text_equals(type, "i1"))
        argument.tensor.type = TYPE_INT32;
    if (!argument.is_pointer && MATCHES_ANY(text_equals, type, "f16", "bf16"))
        argument.tensor.type = TYPE_FLOAT; // as the launcher passes them
    if (kind && *kind >= '0' && *kind <= '2')
        argument.tensor.role = ROLES[*kind - '0'];
    return argument;
}

static void name_hidden(Companion *companion, const char *index, const char *name) {
    if (!index || *index < '0' || *index > '1' || (size_t)(*index - '0') >= companion->arguments.count)
        return;
    companion->arguments.items[*index - '0'].tensor = (Tensor){.name = name, .role = ROLE_WORKSPACE};
    companion->hidden_arguments++;
}

const Companion *triton_read_ir(Arena *arena, const char *text) {
    static const char *const GRID[GRID_AXES] = {"gridX", "gridY", "gridZ"};
    const char *before_lowering = after(text, "tt.func public @"), *function = before_lowering;
    const char *mode = strstr(text, "mix_mode");
    // Helpers may be declared before the kernel, whose attribute this is.
    for (const char *at = text; !before_lowering && (at = after(at, "func.func @")) && at < mode;)
        function = at;
    Companion *companion = NEW(arena, Companion);
    companion->kernel_name = name_at(arena, function);
    Strings parameters = split_parameters(arena, after(function, "("));
    if (before_lowering) {
        LIST_EACH (parameter, parameters)
            LIST_ADD(arena, companion->own_names, mlir_name(arena, *parameter));
        return companion;
    }
    // Later stages have other arguments.
    if (parameters.count < APPENDED_BY_TRITON || strstr(function, "hacc.arg_type"))
        return companion;
    for (size_t i = 0; i < parameters.count; i++) {
        DeclaredArgument argument = mlir_argument(arena, parameters.items[i]);
        size_t left = parameters.count - i;
        if (left <= APPENDED_BY_TRITON && (argument.is_pointer || argument.tensor.type != TYPE_INT32)) {
            companion->arguments.count = 0;
            return companion;
        }
        if (left <= GRID_AXES)
            continue;
        if (left <= APPENDED_BY_TRITON)
            argument.tensor.name = GRID[APPENDED_BY_TRITON - left];
        LIST_ADD(arena, companion->arguments, argument);
    }
    name_hidden(companion, after(function, "SyncBlockLockArgIdx = "), "lock");
    name_hidden(companion, after(function, "WorkspaceArgIdx = "), "workspace");
    companion->is_of_triton = true;
    return companion;
}

const Companion *triton_read_metadata(Arena *arena, const char *name, const char *text) {
    Arena *scratch = arena_new(arena);
    const cJSON *root = json_parse(scratch, name, text);
    Companion *companion = NEW(arena, Companion);
    companion->kernel_name = name_at(arena, cJSON_GetStringValue(json_get(root, "kernel_name")));
    companion->chip = name_at(arena, cJSON_GetStringValue(json_get(json_get(root, "target"), "arch")));
    arena_free(scratch);
    return companion;
}

bool tilelang_is_source(const char *text) {
    return strstr(text, "#include \"tl_templates/") && strstr(text, "<<<");
}

// `GM_ADDR A_handle` has its type where it is cast: `(__gm__ half*)A_handle`.
static DataType type_in_cast(Arena *arena, const char *body, const char *name) {
    const char *cast = strstr(body, format_string(arena, "*)%s)", name));
    return cast ? type_find(name_before(arena, body, cast)) : TYPE_NONE;
}

static DeclaredArgument c_argument(Arena *arena, const char *parameter, const char *body) {
    const char *name = name_before(arena, parameter, parameter + strlen(parameter));
    const char *star = strchr(parameter, '*');
    DeclaredArgument argument = {{.name = name}, .is_pointer = star || strstr(parameter, "GM_ADDR")};
    const char *type =
        star ? name_before(arena, parameter, star) : name_at(arena, parameter + strspn(parameter, " \t\n"));
    argument.tensor.type = argument.is_pointer && (!star || text_equals(type, "uint8_t"))
                               ? type_in_cast(arena, body, name)
                               : type_find(type);
    if (ends_with_word(name, "_handle") && strlen(name) > strlen("_handle"))
        argument.tensor.name = arena_substring(arena, name, strlen(name) - strlen("_handle"));
    if (MATCHES_ANY(text_equals, name, "fftsAddr", "ffts_Addr"))
        argument = (DeclaredArgument){{.name = "sync"}, .is_pointer = true};
    return argument;
}

const Companion *tilelang_read(Arena *arena, const char *text) {
    const char *launch = strstr(text, "<<<");
    Companion *companion = NEW(arena, Companion);
    companion->kernel_name = name_before(arena, text, launch);
    char *end;
    unsigned long long blocks = strtoull(launch + strlen("<<<"), &end, 10);
    companion->blocks = *end == ',' && blocks <= LIMIT_BLOCKS ? (uint32_t)blocks : 0; // else an expression
    const char *declared = after(text, format_string(arena, "void %s(", companion->kernel_name));
    Strings parameters = split_parameters(arena, declared);
    LIST_EACH (parameter, parameters)
        LIST_ADD(arena, companion->arguments, c_argument(arena, *parameter, declared));
    return companion;
}

void companion_join(Arena *arena, Companion *whole, const Companion *part) {
    whole->chip = whole->chip ? whole->chip : part->chip;
    whole->blocks = whole->blocks ? whole->blocks : part->blocks;
    if (!whole->own_names.count)
        whole->own_names = part->own_names;
    if (!whole->arguments.count && part->arguments.count) {
        LIST_EACH (argument, part->arguments)
            LIST_ADD(arena, whole->arguments, *argument);
        whole->hidden_arguments = part->hidden_arguments;
        whole->is_of_triton = part->is_of_triton;
    }
    if (whole->hidden_arguments + whole->own_names.count + GRID_AXES != whole->arguments.count)
        return;
    for (size_t i = 0; i < whole->own_names.count; i++)
        if (whole->own_names.items[i])
            whole->arguments.items[whole->hidden_arguments + i].tensor.name = whole->own_names.items[i];
}
