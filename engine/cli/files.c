#include "base/limits.h"
#include "cli/cli.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static void close_file(void *file) {
    fclose(file);
}

static void close_folder(void *folder) {
    closedir(folder);
}

static _Noreturn void fail_on_size(Arena *arena, const char *path) {
    fail_as(arena, FAILURE_LIMIT, "%s is larger than the limit of %zu MiB", path,
            LIMIT_FILE_BYTES / MEBIBYTE);
}

static Bytes read_file(Arena *arena, const char *path) {
    void **opened = arena_on_free(arena, close_file);
    FILE *file = strcmp(path, "-") == 0 ? stdin : (*opened = fopen(path, "rb"));
    if (!file)
        fail(arena, "%s: %s", path, strerror(errno));
    struct stat status;
    size_t expected = 0;
    if (file != stdin && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        if ((uint64_t)status.st_size > LIMIT_FILE_BYTES)
            fail_on_size(arena, path);
        expected = (size_t)status.st_size;
    }
    Text text = text_new(arena);
    do {
        if (text.count > LIMIT_FILE_BYTES)
            fail_on_size(arena, path);
        LIST_RESERVE(arena, text, MAX(expected, text.count) + BUFSIZ);
        text.count += fread(text.items + text.count, 1, text.capacity - text.count - 1, file);
    } while (!feof(file) && !ferror(file));
    if (ferror(file))
        fail(arena, "%s: %s", path, strerror(errno));
    const char *data = text_string(&text);
    return (Bytes){(const uint8_t *)data, text.count};
}

Bytes cli_read_file(Cli *cli, const char *path) {
    return read_file(cli->arena, path);
}

const char *cli_read_text(Cli *cli, const char *path) {
    const char *text = text_decode(cli->arena, cli_read_file(cli, path));
    if (!text)
        fail(cli->arena, "%s is not a text file", path);
    return text;
}

const cJSON *cli_read_json(Cli *cli, const char *path) {
    return json_parse(cli->arena, path, cli_read_text(cli, path));
}

void cli_write_file(Cli *cli, const char *path, Bytes bytes) {
    path = path ? path : "-";
    FILE *file = strcmp(path, "-") == 0 ? stdout : fopen(path, "wb");
    if (!file)
        fail(cli->arena, "%s: %s", path, strerror(errno));
    bool written = bytes.size == 0 || fwrite(bytes.data, 1, bytes.size, file) == bytes.size;
    if ((file != stdout && fclose(file) != 0) || !written)
        fail(cli->arena, "%s: %s", path, strerror(errno));
}

void cli_write_text(Cli *cli, const char *path, const char *text) {
    cli_write_file(cli, path, (Bytes){(const uint8_t *)text, strlen(text)});
}

void cli_write_json(Cli *cli, const char *path, const cJSON *json) {
    cli_write_text(cli, path, format_string(cli->arena, "%s\n", json_print(cli->arena, json, true)));
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Links to folders are not followed, since they can form a loop.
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
        else if (stat(child, &status) == 0 && S_ISREG(status.st_mode))
            LIST_ADD(cli->arena, *files, child);
    }
    arena_free(scratch);
}

void cli_add_bytes(Cli *cli, const char *path, Bytes bytes, Json ids) {
    const char *answer = pipescope_add_file(cli->session, path, bytes.data, bytes.size);
    cli_fail_if_refused(cli, answer);
    Arena *scratch = arena_new(cli->arena);
    const cJSON *files = json_get(json_parse(scratch, "answer", answer), "files");
    if (ids.node)
        json_add_number(ids, NULL, cli_number(json_first_child(files), "id"));
    arena_free(scratch);
}

typedef struct {
    Cli *cli;
    Arena *scratch;
    const char *path;
    Json ids;
} Addition;

static void read_and_add(void *argument) {
    Addition *addition = argument;
    cli_add_bytes(addition->cli, addition->path, read_file(addition->scratch, addition->path), addition->ids);
}

static bool add_file(Cli *cli, const char *path, Json ids, Failure *failure) {
    Addition addition = {cli, arena_new(cli->arena), path, ids};
    bool is_added = attempt_input(cli->arena, read_and_add, &addition, failure);
    arena_free(addition.scratch);
    return is_added;
}

// A build folder holds host objects and much else that cannot be read. That is an error only if nothing can.
static void add_folder(Cli *cli, const char *path, Json ids) {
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
    Strings passed_over = {0};
    Failure failure;
    LIST_EACH (file, files)
        if (!add_file(cli, *file, ids, &failure))
            LIST_ADD(cli->arena, passed_over, cli_printable(cli, failure.message));
    if (passed_over.count == files.count)
        fail(cli->arena, "%s", passed_over.items[0]);
    if (passed_over.count)
        fprintf(stderr, "pipescope: passed over %zu of the %zu files in %s, such as: %s\n", passed_over.count,
                files.count, cli_printable(cli, path), passed_over.items[0]);
}

void cli_add_path(Cli *cli, const char *path, Json ids) {
    struct stat status;
    Failure failure;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        add_folder(cli, path, ids);
    else if (!add_file(cli, path, ids, &failure))
        fail_again(cli->arena, &failure);
}
