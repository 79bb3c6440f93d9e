// Feeds a fuzzer's input to the public API, and aborts if the API breaks a promise (docs/fuzzing.md).
#pragma once

#include "base/json.h"
#include "base/text.h"
#include "pipescope.h"

#include <time.h>

typedef struct {
    Context context;
    Arena *arena; // the driver's own, outside any session
    Pipescope *session;
    clock_t deadline; // 0 for none
    bool prints_answers;
    // With a twin, each call goes to it too, after attempts in which one of its allocations fails.
    Pipescope *twin;
    unsigned failures_per_call;
    uint64_t random;
    size_t failures_made;
} Driver;

typedef void Target(Driver *driver, Bytes input);

void driver_open(Driver *driver);
void driver_close(Driver *driver);
// Work that reports its progress is given up after this long: a kernel may rightly run for minutes.
void driver_limit_time(Driver *driver, unsigned cpu_seconds);
void driver_add_twin(Driver *driver, unsigned failures_per_call, uint64_t seed);

// These answer NULL if the call failed.
const cJSON *driver_add_file(Driver *driver, const char *path, Bytes bytes);
const cJSON *driver_add_array(Driver *driver, const char *path, Bytes bytes);
const cJSON *driver_request(Driver *driver, const char *json);

// A script of files and requests.
Target fuzz_requests;
// The same, and then an analysis, and every question about it.
Target fuzz_files;
// The same script, but no kernel is run, so that the readers get most of the time.
Target fuzz_readers;
// A word that chooses the chip and the kind of core, then instructions.
Target fuzz_emulator;
// The bytes of a tensor file, which a small kernel takes as its input and is expected to give.
Target fuzz_arrays;
// A host library; or a word that chooses the processor, then instructions or calls of stand-ins.
Target fuzz_host;

// One input in a session of its own, for libFuzzer.
int fuzz_once(Target *target, Bytes input);
