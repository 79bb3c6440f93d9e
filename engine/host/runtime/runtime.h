// What the stand-ins for libc, libm and libstdc++ share. They keep their state in the library's memory, in
// the layouts of glibc and libstdc++, since code that was inlined from those headers reads it too. The
// library can therefore spoil it: every access is checked, and every loop counts steps.
#pragma once

#include "host/process.h"

enum { LIMIT_HEAP_BYTES = 64 << 20, LIMIT_LOG_BYTES = 64 << 10, HEAP_SIZE_CLASSES = 64 };

typedef struct CRuntime {
    uint32_t heap_used;
    uint64_t freed[HEAP_SIZE_CLASSES]; // the first of each list
    // Addresses of what libc and libstdc++ would own.
    uint64_t error_number, empty_string, character_facet, once_function, once_argument;
    uint64_t string_buffer_vtables[2], stream_vtables[2][3], console; // by whether the ABI is C++11's
    uint64_t exception_text;                                          // of the last one that was constructed
} CRuntime;

extern const Import HEAP_IMPORTS[], C_STRING_IMPORTS[], PRINT_IMPORTS[], NUMBER_IMPORTS[], MATH_IMPORTS[],
    LANGUAGE_IMPORTS[], STD_STRING_IMPORTS[], CONTAINER_IMPORTS[], STREAM_IMPORTS[];

enum { RUNTIME_TABLE_COUNT = 9 };
extern const Import *const RUNTIME_IMPORTS[RUNTIME_TABLE_COUNT];

void runtime_start(HostProcess *process);
// The address of imported data, or 0 if we have none of that name.
uint64_t runtime_data(HostProcess *process, const char *name);

// It holds the filler.
uint64_t heap_allocate(HostProcess *process, uint64_t size);
void heap_free(HostProcess *process, uint64_t address);

// Bytes in the library's memory. Unlike a pointer, it stays valid when the heap grows.
typedef struct {
    uint64_t address, size;
} HostSpan;

// These count their work. Bytes are valid until the next allocation.
Bytes span_bytes(HostProcess *process, HostSpan span);
HostSpan span_of_string(HostProcess *process, uint64_t address, uint64_t longest);
void span_copy(HostProcess *process, uint64_t to, HostSpan from);
void span_fill(HostProcess *process, HostSpan span, uint8_t byte);
void span_write(HostProcess *process, uint64_t to, Bytes bytes);
// As memcmp, and then the difference in size.
int64_t span_compare(HostProcess *process, HostSpan a, HostSpan b);

static inline HostSpan next_c_string(HostProcess *process) {
    return span_of_string(process, next_integer(process), UINT64_MAX);
}

static inline HostSpan next_span(HostProcess *process) {
    uint64_t address = next_integer(process);
    return (HostSpan){address, next_integer(process)};
}

static inline uint64_t load_word(HostProcess *process, uint64_t address) {
    return host_load(&process->memory, address, 8);
}

static inline void store_word(HostProcess *process, uint64_t address, uint64_t value) {
    host_store(&process->memory, address, 8, value);
}

// As a float or a double, by `size`.
uint64_t give_real(HostProcess *process, double value, unsigned size);
uint64_t give_zero(HostProcess *process);
uint64_t give_first_argument(HostProcess *process);
bool import_name_has(const HostProcess *process, const char *part);
_Noreturn void stop_at_exception(HostProcess *process, const char *type, const char *text);

// With a NUL after them, which is not counted.
Bytes format_arguments(HostProcess *process, uint64_t format, uint64_t list);
// `flags` are printf's, and a negative precision is none.
void format_real(HostProcess *process, Text *text, const char *flags, int width, int precision,
                 char conversion, double value);

// A std::string.
typedef struct {
    HostProcess *process;
    uint64_t object;
    bool is_cxx11;
} StdString;

StdString std_string_start(HostProcess *process, uint64_t object, bool is_cxx11);
HostSpan std_string_span(StdString string);
uint64_t std_string_capacity(StdString string);
// Puts `added` bytes, which are yet to be written, in place of at most `removed`. Gives their address.
uint64_t std_string_open(StdString string, uint64_t position, uint64_t removed, uint64_t added);
void std_string_replace(StdString string, uint64_t position, uint64_t removed, HostSpan text);
void std_string_reserve(StdString string, uint64_t capacity);
void std_string_destroy(StdString string);
// The old ABI's header and room for the characters.
uint64_t std_string_new_header(HostProcess *process, uint64_t capacity);

enum { OLD_STRING_HEADER_BYTES = 24, CXX11_STRING_BYTES = 32 };

void streams_start(HostProcess *process);
uint64_t stream_data(HostProcess *process, const char *name);
