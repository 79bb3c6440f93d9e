// The paths of source files, and which of them are not the user's own.
#include "base/text.h"
#include "dwarf/reading.h"

#include <string.h>

static const char *const LIBRARY_FOLDERS[] = {
    // CANN
    "/tikcpp/", "/tikcfw/", "/ascendc/include/", "/include/ascendc/", "/asc/impl/", "/asc/include/",
    "/ccec_compiler/", "/bisheng_compiler/",
    // Template libraries
    "/include/pto/", "/include/catlass/", "/include/tla/", "/tl_templates/",
    // The system and the compiler
    "/usr/include/", "/include/c++/", "/lib/clang/", "/lib/gcc/",
    // Wrappers that the build writes
    "/auto_gen/"};

static bool is_library(const char *path) {
    for (size_t i = 0; i < COUNT_OF(LIBRARY_FOLDERS); i++)
        if (strstr(path, LIBRARY_FOLDERS[i]))
            return true;
    return false;
}

static void step_up(Text *path) {
    while (path->count && path->items[--path->count] != '/')
        continue;
}

// Follows `more` from `path`, in which every part has a slash before it.
static void follow(Text *path, const char *more, bool *is_absolute) {
    if (more && *more == '/') {
        path->count = 0;
        *is_absolute = true;
    }
    for (size_t length; more && *more; more += length + (more[length] != 0)) {
        length = strcspn(more, "/");
        if (length == 2 && more[0] == '.' && more[1] == '.' && path->count) {
            step_up(path);
        } else if (length > 1 || (length == 1 && *more != '.')) {
            text_add_char(path, '/');
            text_add_bytes(path, more, length);
        }
    }
}

uint32_t dwarf_add_file(DwarfReader *reader, const char *unit_directory, const char *directory,
                        const char *name) {
    const char *parts[] = {unit_directory, directory, name};
    Text text = text_new(reader->arena);
    bool is_absolute = false;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        dwarf_spend(reader, 8 + (parts[i] ? strlen(parts[i]) : 0));
        follow(&text, parts[i], &is_absolute);
    }
    const char *rooted = text_as_utf8(reader->arena, text_string(&text));
    const char *path = rooted + (*rooted && !is_absolute);
    uint32_t index = names_add(reader->arena, &reader->paths, path);
    if (index == reader->info->files.count)
        LIST_ADD(reader->arena, reader->info->files, (SourceFile){path, is_library(rooted)});
    return index;
}
