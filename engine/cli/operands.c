// Adding files and folders to the session.
#include "base/encoding.h"
#include "base/limits.h"
#include "cli/cli.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

// A larger file in a folder is kept only if it is of a known kind.
enum { SMALL_FILE_BYTES = 4 << 20, START_BYTES = 64 << 10 };

typedef struct {
    Cli *cli;
    Arena *scratch;
    const char *path;
    Json ids;
} Addition;

static const cJSON *add_to_session(const Addition *addition, Bytes bytes, const char *encoding) {
    const char *answer =
        pipescope_add_encoded_file(addition->cli->session, addition->path, bytes.data, bytes.size, encoding);
    cli_fail_if_refused(addition->cli, answer);
    return json_first_child(json_get(json_parse(addition->scratch, "answer", answer), "files"));
}

static bool has_kind(const cJSON *entry, const char *kind) {
    return strcmp(json_get(entry, "kind")->valuestring, kind) == 0;
}

static void keep(const Addition *addition, const cJSON *first_entry) {
    Cli *cli = addition->cli;
    if (addition->ids.node)
        json_add_number(addition->ids, NULL, cli_number(first_entry, "id"));
    for (const cJSON *entry = first_entry; entry; entry = entry->next)
        cli->launch_files += has_kind(entry, "launch");
}

static void take_back(Cli *cli, const cJSON *entry) {
    Json request = cli_new_request(cli, "remove_files");
    json_add_copy(json_add_array(request, "files"), NULL, json_get(entry, "id"));
    cli_send(cli, request);
}

void cli_add_bytes(Cli *cli, const char *path, Bytes bytes, Json ids) {
    Addition addition = {cli, arena_new(cli->arena), path, ids};
    keep(&addition, add_to_session(&addition, bytes, NULL));
    arena_free(addition.scratch);
}

static const cJSON *add_whole(const Addition *addition) {
    return add_to_session(addition, cli_read_whole(addition->scratch, addition->path),
                          cli_option(addition->cli, "--encoding"));
}

// Every binary format shows in its first bytes, so tensors are told without being read. A kernel's first
// bytes are refused as cut short.
static bool starts_as_tensor(const Addition *addition) {
    Bytes start = cli_read_start(addition->scratch, addition->path, START_BYTES);
    if (text_decode(addition->scratch, start, cli_option(addition->cli, "--encoding")))
        return false;
    const char *answer = pipescope_add_file(addition->cli->session, addition->path, start.data, start.size);
    const cJSON *entry = json_first_child(json_get(json_parse(addition->scratch, "answer", answer), "files"));
    if (entry)
        take_back(addition->cli, entry);
    return entry && has_kind(entry, "unknown");
}

bool cli_is_named_as_input(const char *path) {
    static const char *const ENDINGS[] = {".o", ".so", ".run", ".npubin", "launch.json"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (ends_with_word(path, ENDINGS[i]))
            return true;
    return false;
}

static void add_from_folder(void *argument) {
    const Addition *addition = argument;
    struct stat status;
    bool is_large = stat(addition->path, &status) == 0 && status.st_size > SMALL_FILE_BYTES &&
                    !cli_is_named_as_input(addition->path);
    if (is_large && starts_as_tensor(addition))
        return;
    const cJSON *entry = add_whole(addition);
    if (is_large && has_kind(entry, "unknown")) {
        take_back(addition->cli, entry);
        return;
    }
    // Of no known kind, a picture that an earlier run wrote is no input, but tiling data is.
    if (!has_kind(entry, "unknown") || ends_with_word(addition->path, ".bin"))
        cli_protect_input(addition->cli, addition->path);
    keep(addition, entry);
}

static void close_folder(void *folder) {
    closedir(folder);
}

// Links to folders are not followed, since they can form a loop. An entry that cannot be examined, such as a
// broken link, is listed so that reading it gives the cause.
static void list_folder(Cli *cli, const char *path, Strings *folders, Strings *files) {
    Arena *scratch = arena_new(cli->arena);
    void **opened = arena_on_free(scratch, close_folder);
    DIR *folder = *opened = opendir(path);
    if (!folder)
        fail(cli->arena, "%s: %s", path, strerror(errno));
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] == '.')
            continue;
        const char *child =
            format_string(cli->arena, "%s%s%s", path, ends_with_word(path, "/") ? "" : "/", entry->d_name);
        struct stat status;
        if (lstat(child, &status) == 0 && S_ISDIR(status.st_mode))
            LIST_ADD(cli->arena, *folders, child);
        else if (stat(child, &status) != 0 || S_ISREG(status.st_mode))
            LIST_ADD(cli->arena, *files, child);
    }
    arena_free(scratch);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static Strings files_below(Cli *cli, const char *path) {
    Strings folders = {0}, files = {0};
    LIST_ADD(cli->arena, folders, path);
    for (size_t i = 0; i < folders.count; i++) {
        list_folder(cli, folders.items[i], &folders, &files);
        if (files.count > LIMIT_FILES)
            fail_as(cli->arena, FAILURE_LIMIT, "%s holds more than the limit of %d files", path, LIMIT_FILES);
    }
    if (files.count == 0)
        fail(cli->arena, "%s is an empty folder", path);
    LIST_SORT(cli->arena, files, compare_paths);
    return files;
}

// Not every cause names its file: short memory does not.
static const char *cause_with_name(Cli *cli, const char *path, const Failure *failure) {
    const char *shown = cli_shown_path(cli, path);
    bool is_named = strstr(failure->message, shown) || strstr(failure->message, path);
    return cli_printable(cli, is_named ? failure->message
                                       : format_string(cli->arena, "%s: %s", shown, failure->message));
}

// A file that cannot be read is an error only if nothing can. The host's own objects are expected.
static void add_folder(Cli *cli, const char *path, Json ids) {
    Strings files = files_below(cli, path), refused = {0};
    size_t earlier = cli->passed_over.count;
    LIST_EACH (file, files) {
        Addition addition = {cli, arena_new(cli->arena), *file, ids};
        Failure failure;
        if (!attempt(cli->arena, add_from_folder, &addition, &failure)) {
            cli_protect_input(cli, *file);
            LIST_ADD(cli->arena, refused, cause_with_name(cli, *file, &failure));
            if (failure.kind != FAILURE_FOREIGN)
                LIST_ADD(cli->arena, cli->passed_over, LIST_LAST(refused));
        }
        arena_free(addition.scratch);
    }
    size_t count = cli->passed_over.count - earlier;
    if (refused.count == files.count)
        fail(cli->arena, "%s", count ? cli->passed_over.items[earlier] : refused.items[0]);
    if (count)
        fprintf(stderr, "pipescope: passed over %zu of the %zu files in %s, such as: %s\n", count,
                files.count, cli_printable(cli, cli_shown_path(cli, path)), cli->passed_over.items[earlier]);
}

void cli_add_path(Cli *cli, const char *path, Json ids) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        add_folder(cli, path, ids);
        return;
    }
    Addition addition = {cli, arena_new(cli->arena), path, ids};
    cli_protect_input(cli, path);
    keep(&addition, add_whole(&addition));
    arena_free(addition.scratch);
}
