// Reading and writing single files.
#include "base/encoding.h"
#include "base/limits.h"
#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void close_file(void *file) {
    fclose(file);
}

static _Noreturn void fail_on_size(Arena *arena, const char *path) {
    fail_as(arena, FAILURE_LIMIT, "%s is larger than the limit of %zu MiB", path,
            LIMIT_FILE_BYTES / MEBIBYTE);
}

static bool is_standard_stream(const char *path) {
    return !path || strcmp(path, "-") == 0;
}

// Stops once it has more than `most` bytes.
static Bytes read_bytes_of(Arena *arena, const char *path, size_t expected, size_t most) {
    Arena *scratch = arena_new(arena);
    void **opened = arena_on_free(scratch, close_file);
    FILE *file = is_standard_stream(path) ? stdin : (*opened = fopen(path, "rb"));
    if (!file)
        fail(arena, "%s: %s", path, strerror(errno));
    Text text = text_new(arena);
    do {
        LIST_RESERVE(arena, text, MAX(expected, text.count) + BUFSIZ);
        text.count += fread(text.items + text.count, 1, text.capacity - text.count - 1, file);
    } while (text.count <= most && !feof(file) && !ferror(file));
    if (ferror(file))
        fail(arena, "%s: %s", path, strerror(errno));
    arena_free(scratch);
    text.count = MIN(text.count, most + 1);
    const char *data = text_string(&text);
    return (Bytes){(const uint8_t *)data, text.count};
}

Bytes cli_read_start(Arena *arena, const char *path, size_t most) {
    return read_bytes_of(arena, path, most, most - 1);
}

Bytes cli_read_whole(Arena *arena, const char *path) {
    struct stat status;
    bool has_size = !is_standard_stream(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (has_size && (uint64_t)status.st_size > LIMIT_FILE_BYTES)
        fail_on_size(arena, path);
    Bytes bytes = read_bytes_of(arena, path, has_size ? (size_t)status.st_size : 0, LIMIT_FILE_BYTES);
    if (bytes.size > LIMIT_FILE_BYTES)
        fail_on_size(arena, path);
    return bytes;
}

// False for what writing cannot destroy, such as a terminal or a file that is not there yet.
static bool identify(const char *path, FileIdentity *identity) {
    struct stat status;
    if ((is_standard_stream(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0)
        return false;
    *identity = (FileIdentity){status.st_dev, status.st_ino};
    return S_ISREG(status.st_mode);
}

void cli_protect_input(Cli *cli, const char *path) {
    FileIdentity identity;
    if (identify(path, &identity))
        LIST_ADD(cli->arena, cli->inputs, identity);
}

Bytes cli_read_file(Cli *cli, const char *path) {
    cli_protect_input(cli, path);
    return cli_read_whole(cli->arena, path);
}

static void unmap(void *mapped) {
    const Bytes *bytes = mapped;
    munmap((void *)bytes->data, bytes->size);
}

Bytes cli_map_file(Cli *cli, const char *path) {
    struct stat status;
    bool is_large = !is_standard_stream(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                    (uint64_t)status.st_size >= MEBIBYTE && (uint64_t)status.st_size <= LIMIT_FILE_BYTES;
    Bytes *mapped = NEW(cli->arena, Bytes);
    void **kept = arena_on_free(cli->arena, unmap);
    int file = is_large ? open(path, O_RDONLY) : -1;
    if (file < 0)
        return cli_read_file(cli, path);
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (data == MAP_FAILED)
        return cli_read_file(cli, path);
    *mapped = (Bytes){data, (size_t)status.st_size};
    *kept = mapped;
    cli_protect_input(cli, path);
    return *mapped;
}

const char *cli_read_text(Cli *cli, const char *path) {
    const char *text = text_decode(cli->arena, cli_read_file(cli, path), cli_option(cli, "--encoding"));
    if (!text)
        fail(cli->arena, "%s is not a text file", path);
    return text;
}

const cJSON *cli_read_json(Cli *cli, const char *path) {
    const char *text = cli_read_text(cli, path);
    if (!text_is_utf8(text))
        fprintf(stderr, "pipescope: %s\n",
                cli_printable(cli, encoding_advice(cli->arena, cli_shown_path(cli, path))));
    return json_parse(cli->arena, path, text);
}

const char *cli_shown_path(Cli *cli, const char *path) {
    return path_decode(cli->arena, path, cli_option(cli, "--encoding"));
}

void cli_check_output(Cli *cli, const char *path) {
    FileIdentity identity;
    if (is_standard_stream(path) || !identify(path, &identity))
        return;
    LIST_EACH (input, cli->inputs)
        if (input->device == identity.device && input->inode == identity.inode)
            fail(cli->arena,
                 "%s is one of this command's inputs, and was left as it is. Write to another file", path);
}

// Opened at its first bytes.
typedef struct {
    const char *path;
    FILE *file;
    int error;
} Output;

static int write_output(void *user, const char *bytes, size_t size) {
    Output *output = user;
    if (!output->file && !output->error)
        output->file = is_standard_stream(output->path) ? stdout : fopen(output->path, "wb");
    if (!output->error && (!output->file || (size && fwrite(bytes, 1, size, output->file) != size)))
        output->error = errno ? errno : EIO;
    return output->error;
}

static void close_output(Cli *cli, Output *output) {
    if (output->file && output->file != stdout && fclose(output->file) != 0 && !output->error)
        output->error = errno;
    if (output->error)
        fail(cli->arena, "%s: %s", output->path ? output->path : "-", strerror(output->error));
}

void cli_write_file(Cli *cli, const char *path, Bytes bytes) {
    cli_write_parts(cli, path, bytes, (Bytes){0});
}

void cli_write_parts(Cli *cli, const char *path, Bytes first, Bytes second) {
    cli_check_output(cli, path);
    Output output = {path};
    write_output(&output, (const char *)first.data, first.size);
    write_output(&output, (const char *)second.data, second.size);
    close_output(cli, &output);
}

const cJSON *cli_ask_into_file(Cli *cli, Json request, const char *path) {
    cli_check_output(cli, path);
    const char *text = json_print(cli->arena, request.node, false);
    Output output = {path};
    // Progress would be drawn in the middle of the text.
    if (is_standard_stream(path))
        pipescope_on_progress(cli->session, NULL, NULL);
    pipescope_on_text(cli->session, write_output, &output);
    const char *answer = pipescope_request(cli->session, text);
    pipescope_on_text(cli->session, NULL, NULL);
    cli_clear_progress(cli);
    close_output(cli, &output);
    cli_fail_if_refused(cli, answer);
    return json_parse(cli->arena, "answer", answer);
}

void cli_write_text(Cli *cli, const char *path, const char *text) {
    cli_write_file(cli, path, (Bytes){(const uint8_t *)text, strlen(text)});
}

void cli_write_json(Cli *cli, const char *path, const cJSON *json) {
    cli_write_text(cli, path, format_string(cli->arena, "%s\n", json_print(cli->arena, json, true)));
}
