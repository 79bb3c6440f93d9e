#include "cli/headers.h"

#include "arguments/header/files.h"
#include "arguments/tiling_struct.h"

#include <string.h>
#include <sys/stat.h>

enum { MAX_FOLDERS_UP = 8 };

typedef struct {
    const char *path; // for opening it
    const char *name; // in the text
    const char *text;
    struct stat status;
} Header;

typedef struct {
    Cli *cli;
    LIST(Header) headers;
    size_t bytes;
} Bundle;

static void add_header(Bundle *bundle, const char *path, const char *name) {
    Header header = {path, name, cli_read_text(bundle->cli, path)};
    if (stat(path, &header.status) != 0) // standard input
        header.status = (struct stat){0};
    bundle->bytes += strlen(header_file_marked(bundle->cli->arena, name, header.text));
    LIST_ADD(bundle->cli->arena, bundle->headers, header);
}

static bool has_header(const Bundle *bundle, const struct stat *status) {
    LIST_EACH (header, bundle->headers)
        if (header->status.st_dev == status->st_dev && header->status.st_ino == status->st_ino)
            return true;
    return false;
}

// One that would pass a limit is left out, and is named as missing if the struct needs it.
static void add_include(Bundle *bundle, const char *path, const char *name, const struct stat *status) {
    const size_t mark_bytes = 16;
    if (!has_header(bundle, status) && bundle->headers.count < LIMIT_HEADER_FILES &&
        bundle->bytes + (uint64_t)status->st_size + strlen(name) + mark_bytes <= LIMIT_STRUCT_TEXT_BYTES)
        add_header(bundle, path, name);
}

// Beside the header. A path with folders may also start at a folder above, such as the repository's root.
static void find_include(Bundle *bundle, Header from, const char *included) {
    Arena *arena = bundle->cli->arena;
    bool may_start_above = strchr(included, '/') && included[0] != '.';
    for (int up = 0; up <= (may_start_above ? MAX_FOLDERS_UP : 0); up++) {
        const char *path =
            format_string(arena, "%.*s%s", (int)(base_name(from.path) - from.path), from.path, included);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            add_include(bundle, path, header_path_beside(arena, from.name, included), &status);
            return;
        }
        included = format_string(arena, "../%s", included);
    }
}

const char *cli_read_headers(Cli *cli, Strings paths) {
    Bundle bundle = {cli};
    LIST_EACH (path, paths)
        add_header(&bundle, *path, base_name(*path));
    for (size_t i = 0; i < bundle.headers.count && bundle.bytes <= LIMIT_STRUCT_TEXT_BYTES; i++) {
        Header header = bundle.headers.items[i];
        Strings includes = header_includes(cli->arena, header.path, header.text);
        for (size_t n = 0; n < MIN(includes.count, (size_t)LIMIT_HEADER_FILES); n++)
            if (includes.items[n][0] != '/')
                find_include(&bundle, header, includes.items[n]);
    }
    if (bundle.headers.count == 1)
        return bundle.headers.items[0].text;
    Text text = text_new(cli->arena);
    LIST_EACH (header, bundle.headers)
        text_add(&text, header_file_marked(cli->arena, header->name, header->text));
    return text_string(&text);
}
