// One thing worth telling the author, whatever was analysed.
#pragma once

#include "base/list.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_ADVICE } Severity;

// Bytes of a buffer in global memory. They may start before it.
typedef struct {
    const char *name; // NULL for none
    int64_t offset;
    uint64_t bytes;
} TensorPart;

// A line of the author's own code.
typedef struct {
    const char *file; // NULL for none
    uint32_t line;
    const char *call; // the library's function that is called there, or NULL
    const char *text; // NULL unless the file is among the inputs
} SourcePlace;

typedef struct {
    const char *rule; // such as "deadlock"; never renamed once released
    Severity severity;
    const char *message;     // one plain sentence
    const char *remedy;      // or NULL
    Indexes addresses;       // its instructions, the chief one first
    Indexes events;          // examples in the first schedule; for a cycle, its members in order
    uint64_t count;          // how often it happened
    double gain_cycles;      // simulated; 0 when there is none or it is not yet known
    const char *what_if;     // id of the edit that would give the gain, or NULL
    bool is_suspected_error; // a warning only because it rests on assumed arguments
    TensorPart tensor;       // where its example lies
    SourcePlace source;      // of its chief instruction
    bool is_upper_bound;     // the gain is that of an ideal remedy
    bool is_sampled;         // the gain is scaled from a part of the launch
} Finding;

typedef LIST(Finding) Findings;
