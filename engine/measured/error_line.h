// The lines that the runtime logs when an AI Core fails, and the instruction that they point to.
#pragma once

#include "elf/elf.h"
#include "measured/error_unit.h"

enum { LOAD_ALIGNMENT = 512 }; // of device memory, so an entry keeps its low address bits

// What a log says about one failing core. It gives the place in at least one of three ways.
typedef struct {
    Strings names;   // of the kernel
    bool names_core; // whether `core` is known
    CoreKind core;
    uint32_t core_id, block; // or NONE
    const char *cause;       // in the runtime's words; or NULL
    ErrorUnit unit;
    uint64_t start, current; // on the device: the entry, and where the scalar unit was. 0 when not known

    bool has_offset;
    uint64_t offset; // from the entry, in two's complement
    bool has_address;
    uint64_t address;   // in the kernel's file
    const char *symbol; // or NULL
    uint64_t symbol_offset;

    bool is_exact;
    const char *method; // a sentence on how the place was found
    uint32_t count;     // of the reports with this kernel, place and cause; the other members are the first's
} ErrorLine;

typedef LIST(ErrorLine) ErrorLines;

enum { MAX_ERROR_REPORTS = 2048 };

typedef struct {
    ErrorLines lines; // never empty
    bool is_cut;      // it goes on past MAX_ERROR_REPORTS
} ErrorLog;

// Fails if the text has no failing core. `name` is its file's, or NULL.
ErrorLog error_log_read(Arena *arena, const char *name, const char *text);
