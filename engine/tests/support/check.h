// A test file is a list of TEST(name) functions. Each gets a fresh `arena`; a failure that escapes fails it.
#pragma once

#include "base/failure.h"
#include "base/text.h"

typedef struct Test {
    const char *file, *name;
    void (*run)(Arena *arena);
    struct Test *next;
} Test;

void test_register(Test *test);

#define TEST(name)                                                                                           \
    static void name(Arena *arena);                                                                          \
    __attribute__((constructor)) static void register_##name(void) {                                         \
        static Test test = {__FILE__, #name, name, NULL};                                                    \
        test_register(&test);                                                                                \
    }                                                                                                        \
    static void name(__attribute__((unused)) Arena *arena)

_Noreturn void test_stop(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void test_skip(const char *reason);
void check_equal(const char *file, int line, const char *expression, uint64_t actual, uint64_t expected);
void check_text(const char *file, int line, const char *actual, const char *expected, bool whole);
// The message with which `work` fails, or NULL.
const char *failure_of(Arena *arena, void (*work)(void *), void *argument);

#define CHECK(condition) ((condition) ? (void)0 : test_stop(__FILE__, __LINE__, "%s is false", #condition))
#define CHECK_EQUAL(actual, expected)                                                                        \
    check_equal(__FILE__, __LINE__, #actual, (uint64_t)(actual), (uint64_t)(expected))
#define CHECK_STRING(actual, expected) check_text(__FILE__, __LINE__, (actual), (expected), true)
#define CHECK_CONTAINS(actual, part) check_text(__FILE__, __LINE__, (actual), (part), false)

// Files of the project, of ../shared and of the corpus, each followed by a NUL.
// The last two skip the test if their folder is absent.
Bytes project_file(Arena *arena, const char *path);
Bytes shared_file(Arena *arena, const char *path);
Bytes corpus_file(Arena *arena, const char *path);
