#include "arguments/header/files.h"

#include "base/failure.h"
#include "base/map.h"
#include "base/text.h"

#include <string.h>

enum { MAX_PATH_LENGTH = 400 };

static const char FILE_MARK[] = "#line 1 \"";

const char *header_file_marked(Arena *arena, const char *path, const char *text) {
    return format_string(arena, "%s%s\"\n%s\n", FILE_MARK, path, text);
}

const char *header_quoted_include(Arena *arena, const CToken *line) {
    bool is_include = line->starts_line && token_is(line, "#") && token_is(line + 1, "include");
    return is_include ? token_string(arena, line + 2) : NULL;
}

static Strings quoted_includes(Arena *arena, const HeaderFile *file) {
    Names paths = {0};
    for (const CToken *token = file->tokens.first; token < file->tokens.end; token++) {
        const char *path = header_quoted_include(arena, token);
        if (path)
            names_add(arena, &paths, path);
    }
    return paths.list;
}

static HeaderFile *cut_file(Arena *arena, const char *name, uint32_t lines_before, const char *text) {
    HeaderFile *file = NEW(arena, HeaderFile);
    *file = (HeaderFile){name, lines_before};
    file->tokens = tokens_cut(arena, file, text);
    return file;
}

Strings header_includes(Arena *arena, const char *name, const char *text) {
    return quoted_includes(arena, cut_file(arena, name, 0, text_as_plain(arena, text)));
}

const char *header_path_beside(Arena *arena, const char *file, const char *included) {
    const char *joined = format_string(arena, "%.*s%s", (int)(base_name(file) - file), file, included);
    Strings parts = {0};
    for (const char *at = joined; *at; at += strspn(at, "/\\")) {
        const char *part = arena_substring(arena, at, strcspn(at, "/\\"));
        at += strlen(part);
        if (strcmp(part, "..") == 0 && parts.count && strcmp(LIST_LAST(parts), "..") != 0)
            parts.count--;
        else if (strcmp(part, ".") != 0)
            LIST_ADD(arena, parts, part);
    }
    Text path = text_new(arena);
    LIST_EACH (part, parts)
        text_printf(&path, "%s%s", part == parts.items ? "" : "/", *part);
    return text_string(&path);
}

// Whether one path is the end of the other. A page knows only the names of the files that it is given.
static bool is_same_tail(const char *a, const char *b) {
    const char *longer = strlen(a) > strlen(b) ? a : b, *shorter = longer == a ? b : a;
    const char *tail = longer + strlen(longer) - strlen(shorter);
    return strcmp(tail, shorter) == 0 && (tail == longer || tail[-1] == '/');
}

HeaderFile *header_find_include(Arena *arena, HeaderFiles files, const HeaderFile *from,
                                const char *included) {
    const char *beside = header_path_beside(arena, from->name, included);
    const char *tail = header_path_beside(arena, "", included);
    while (starts_with_word(tail, "../"))
        tail += strlen("../");
    HeaderFile *found = NULL;
    size_t count = 0;
    LIST_EACH (file, files) {
        if (*file != from && strcmp((*file)->name, beside) == 0)
            return *file;
        if (*file != from && is_same_tail((*file)->name, tail)) {
            found = *file;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

bool header_is_toolkit(const char *included) {
    static const char *const STARTS[] = {"register/",           "graph/",           "exe_graph/",
                                         "platform/",           "kernel_tiling/",   "tiling/platform/",
                                         "tiling/tiling_api.h", "kernel_operator.h"};
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        if (starts_with_word(included, STARTS[i]))
            return true;
    return false;
}

static void link_includes(Arena *arena, HeaderFiles files) {
    LIST_EACH (file, files) {
        Strings paths = quoted_includes(arena, *file);
        LIST_EACH (path, paths) {
            HeaderFile *included = header_find_include(arena, files, *file, *path);
            if (included)
                included->is_included = true;
            IncludeNeed need = included                   ? INCLUDES_FOUND
                               : header_is_toolkit(*path) ? INCLUDES_NONE
                                                          : INCLUDES_MISSING;
            (*file)->need = MAX((*file)->need, need);
        }
    }
}

static const char *next_line(const char *at) {
    at += strcspn(at, "\n");
    return at + (*at != 0);
}

HeaderFiles header_files(Arena *arena, const char *name, const char *text) {
    HeaderFiles files = {0};
    const char *at = text_as_plain(arena, text), *path = name;
    for (uint32_t lines = 0;; lines++) {
        const char *start = at;
        uint32_t lines_before = lines;
        for (; *at && !starts_with_word(at, FILE_MARK); at = next_line(at))
            lines++;
        if (files.count == LIMIT_HEADER_FILES)
            fail_as(arena, FAILURE_LIMIT, "%s holds more than the limit of %d files", name,
                    LIMIT_HEADER_FILES);
        if (at > start || !*at)
            LIST_ADD(
                arena, files,
                cut_file(arena, path, lines_before, arena_substring(arena, start, (size_t)(at - start))));
        if (!*at)
            break;
        at += strlen(FILE_MARK);
        path = arena_substring(arena, at, MIN(strcspn(at, "\"\n"), (size_t)MAX_PATH_LENGTH));
        at = next_line(at);
    }
    link_includes(arena, files);
    return files;
}
