#include "tests/fuzz/driver.h"

#include "api/session.h"
#include "base/limits.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Low enough that the engine gives up before the sanitizers' own memory ends the process.
#define SESSION_MEMORY_BYTES (128 * MEBIBYTE)

enum { FUZZ_CPU_SECONDS = 1 };

typedef struct {
    const char *text; // the request, or the path of a file to add
    const Bytes *file;
    bool is_array;
} Call;

static void require(bool holds, const char *promise, const char *evidence) {
    if (holds)
        return;
    fprintf(stderr, "Broken promise: %s\n%.600s\n", promise, evidence);
    abort();
}

static Pipescope *open_session(void) {
    Pipescope *session = pipescope_open();
    if (!session)
        abort();
    session->context.memory_limit = SESSION_MEMORY_BYTES;
    return session;
}

void driver_open(Driver *driver) {
    *driver = (Driver){.context.memory_limit = LIMIT_MEMORY_BYTES, .session = open_session()};
    driver->arena = arena_new_root(&driver->context);
}

void driver_close(Driver *driver) {
    if (driver->twin) {
        driver->prints_answers = false;
        driver_request(driver, "{\"query\":\"remove_files\"}");
        require(driver->twin->context.memory_used == driver->session->context.memory_used,
                "failed calls leave no memory behind", "");
    }
    pipescope_close(driver->twin);
    pipescope_close(driver->session);
    arena_free(driver->arena);
}

static void watch_clock(void *user, const char *stage, double done, double total) {
    (void)done;
    (void)total;
    Driver *driver = user;
    if (clock() > driver->deadline)
        fail_as(driver->session->arena, FAILURE_MEMORY, "the fuzzer's time is up: %s", stage);
}

void driver_limit_time(Driver *driver, unsigned cpu_seconds) {
    driver->deadline = clock() + (clock_t)cpu_seconds * CLOCKS_PER_SEC;
    pipescope_on_progress(driver->session, watch_clock, driver);
}

void driver_add_twin(Driver *driver, unsigned failures_per_call, uint64_t seed) {
    driver->twin = open_session();
    driver->failures_per_call = failures_per_call;
    driver->random = seed;
}

// cJSON's allocator is global, so this must be too.
static size_t *json_countdown;

static void *failing_malloc(size_t bytes) {
    if (*json_countdown && --*json_countdown == 0) {
        errno = ENOMEM;
        return NULL;
    }
    return malloc(bytes);
}

static const char *send_to(Pipescope *session, Call call) {
    json_countdown = &session->context.allocations_until_failure;
    cJSON_InitHooks(&(cJSON_Hooks){failing_malloc, free});
    const char *answer =
        call.is_array
            ? pipescope_add_array(session, call.text, NULL, NULL, call.file->data, call.file->size, false)
        : call.file ? pipescope_add_file(session, call.text, call.file->data, call.file->size)
                    : pipescope_request(session, call.text);
    cJSON_InitHooks(NULL);
    return answer;
}

static size_t random_below(Driver *driver, size_t limit) {
    driver->random = driver->random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(driver->random >> 33) % limit;
}

// One allocation fails in each stretch of the call. A failed attempt may leave a finished cache behind, and
// so a later one may end before its allocation comes.
static const char *answer_after_failures(Driver *driver, Call call, size_t allocations) {
    size_t *countdown = &driver->twin->context.allocations_until_failure;
    size_t stretch = allocations / driver->failures_per_call + 1;
    for (size_t first = 0; first < allocations; first += stretch) {
        *countdown = 1 + first + random_below(driver, MIN(stretch, allocations - first));
        const char *answer = send_to(driver->twin, call);
        bool was_reached = *countdown == 0;
        *countdown = 0;
        if (!was_reached)
            return answer;
        driver->failures_made++;
        require(starts_with_word(answer, "{\"failed\":\"memory\""), "a failed allocation is reported",
                call.text);
    }
    return send_to(driver->twin, call);
}

static void compare_with_twin(Driver *driver, Call call, const char *answer, size_t allocations) {
    require(strcmp(answer, answer_after_failures(driver, call, allocations)) == 0,
            "a failed call changes nothing", call.text);
    size_t size, twin_size;
    const void *column;
    for (size_t index = 0; (column = pipescope_column(driver->session, index, &size)); index++) {
        const void *twin_column = pipescope_column(driver->twin, index, &twin_size);
        require(size == twin_size && memcmp(column, twin_column, size) == 0,
                "a failed call changes no column", call.text);
    }
}

static void delete_json(void *json) {
    cJSON_Delete(json);
}

static const cJSON *send(Driver *driver, Call call) {
    size_t *countdown = &driver->session->context.allocations_until_failure;
    *countdown = SIZE_MAX;
    const char *answer = send_to(driver->session, call);
    if (driver->prints_answers)
        puts(answer);
    if (driver->twin)
        compare_with_twin(driver, call, answer, SIZE_MAX - *countdown);
    require(text_as_utf8(driver->arena, answer) == answer, "an answer is UTF-8", call.text);
    cJSON *json = *arena_on_free(driver->arena, delete_json) = cJSON_ParseWithOpts(answer, NULL, true);
    require(cJSON_IsObject(json), "an answer is a JSON object", answer);
    return json_get(json, "failed") ? NULL : json;
}

const cJSON *driver_add_file(Driver *driver, const char *path, Bytes bytes) {
    return send(driver, (Call){path, &bytes});
}

const cJSON *driver_add_array(Driver *driver, const char *path, Bytes bytes) {
    return send(driver, (Call){path, &bytes, true});
}

const cJSON *driver_request(Driver *driver, const char *json) {
    return send(driver, (Call){json});
}

int fuzz_once(Target *target, Bytes input) {
    Driver driver;
    driver_open(&driver);
    driver_limit_time(&driver, FUZZ_CPU_SECONDS);
    target(&driver, input);
    driver_close(&driver);
    return 0;
}
