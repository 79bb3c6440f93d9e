// Runs every test, or those whose file or name holds the argument. Run it from the project's root.
#include "base/limits.h"
#include "tests/support/check.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum { PASSED, FAILED, SKIPPED } Verdict;

static Test *first_test, **next_test = &first_test;
static const Test *running;
static jmp_buf leave_test;

void test_register(Test *test) {
    *next_test = test;
    next_test = &test->next;
}

void test_stop(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("FAILED %s (%s:%d): ", running->name, file, line);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    longjmp(leave_test, FAILED);
}

void test_skip(const char *reason) {
    const char *no_skips = getenv("PIPESCOPE_NO_SKIPS");
    if (no_skips && *no_skips)
        test_stop(running->file, 0, "PIPESCOPE_NO_SKIPS is set, and %s", reason);
    printf("skipped %s: %s\n", running->name, reason);
    longjmp(leave_test, SKIPPED);
}

void check_equal(const char *file, int line, const char *expression, uint64_t actual, uint64_t expected) {
    if (actual != expected)
        test_stop(file, line, "%s is %" PRId64 " (0x%" PRIx64 "), not %" PRId64 " (0x%" PRIx64 ")",
                  expression, (int64_t)actual, actual, (int64_t)expected, expected);
}

void check_text(const char *file, int line, const char *actual, const char *expected, bool whole) {
    if (!actual || (whole ? strcmp(actual, expected) != 0 : !strstr(actual, expected)))
        test_stop(file, line, "\"%s\" %s \"%s\"", actual ? actual : "(null)", whole ? "is not" : "lacks",
                  expected);
}

const char *failure_of(Arena *arena, void (*work)(void *), void *argument) {
    Failure failure;
    return attempt(arena, work, argument, &failure) ? NULL : arena_string(arena, failure.message);
}

Bytes project_file(Arena *arena, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        test_stop(__FILE__, __LINE__, "cannot open %s", path);
    Text text = text_new(arena);
    char piece[BUFSIZ];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file));)
        text_add_bytes(&text, piece, size);
    fclose(file);
    const char *data = text_string(&text);
    return (Bytes){(const uint8_t *)data, text.count};
}

static Bytes outside_file(Arena *arena, const char *variable, const char *fallback, const char *path) {
    const char *folder = getenv(variable);
    folder = folder ? folder : fallback;
    if (access(folder, R_OK) != 0)
        test_skip(format_string(arena, "%s is absent", folder));
    return project_file(arena, format_string(arena, "%s/%s", folder, path));
}

Bytes shared_file(Arena *arena, const char *path) {
    return outside_file(arena, "PIPESCOPE_SHARED", "../shared", path);
}

Bytes corpus_file(Arena *arena, const char *path) {
    const char *home = getenv("HOME");
    return outside_file(arena, "PIPESCOPE_CORPUS",
                        format_string(arena, "%s/.cache/pipescope/corpus", home ? home : ""), path);
}

static void run_in(void *arena) {
    running->run(arena);
}

static Verdict run_guarded(Arena *arena) {
    switch (setjmp(leave_test)) {
    case FAILED: return FAILED;
    case SKIPPED: return SKIPPED;
    default: break;
    }
    Failure failure;
    if (!attempt(arena, run_in, arena, &failure))
        test_stop(running->file, 0, "%s", failure.message);
    return PASSED;
}

int main(int count, char **arguments) {
    unsigned verdicts[3] = {0};
    for (running = first_test; running; running = running->next) {
        if (count > 1 && !strstr(running->file, arguments[1]) && !strstr(running->name, arguments[1]))
            continue;
        Context context = {.memory_limit = LIMIT_MEMORY_BYTES};
        Arena *arena = arena_new_root(&context);
        verdicts[run_guarded(arena)]++;
        arena_free(arena);
    }
    printf("engine: %u passed, %u failed, %u skipped\n", verdicts[PASSED], verdicts[FAILED],
           verdicts[SKIPPED]);
    return verdicts[FAILED] > 0 || verdicts[PASSED] + verdicts[SKIPPED] == 0;
}
