// replay TARGET FILE [FAILURES SEED]: runs one input as its fuzzer would, and prints the answers.
// With FAILURES, up to that many allocations fail in each call, and the last line counts them.
#include "tests/fuzz/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Target *target_named(const char *name) {
    return strcmp(name, "files") == 0      ? fuzz_files
           : strcmp(name, "readers") == 0  ? fuzz_readers
           : strcmp(name, "requests") == 0 ? fuzz_requests
           : strcmp(name, "emulator") == 0 ? fuzz_emulator
           : strcmp(name, "arrays") == 0   ? fuzz_arrays
           : strcmp(name, "host") == 0     ? fuzz_host
                                           : NULL;
}

static Bytes read_all(Arena *arena, FILE *file) {
    Text text = text_new(arena);
    for (int character; (character = getc(file)) != EOF;)
        text_add_char(&text, (char)character);
    const char *data = text_string(&text);
    return (Bytes){(const uint8_t *)data, text.count};
}

int main(int count, char **arguments) {
    Target *target = count == 3 || count == 5 ? target_named(arguments[1]) : NULL;
    FILE *file = target ? fopen(arguments[2], "rb") : NULL;
    if (!file) {
        fputs("Usage: replay files|readers|requests|emulator|arrays|host FILE [FAILURES SEED]\n", stderr);
        return EXIT_FAILURE;
    }
    Driver driver;
    driver_open(&driver);
    driver.prints_answers = true;
    if (count == 5)
        driver_add_twin(&driver, MAX(1, (unsigned)strtoul(arguments[3], NULL, 10)),
                        strtoull(arguments[4], NULL, 10));
    target(&driver, read_all(driver.arena, file));
    if (driver.twin)
        printf("{\"failures_made\":%zu}\n", driver.failures_made);
    driver_close(&driver);
    fclose(file);
    return EXIT_SUCCESS;
}
