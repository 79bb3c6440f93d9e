// One shared library, loaded into an address space of its own. Every import is a stand-in of ours or a stop,
// so the library reaches no system call, file or address of the real process.
#pragma once

#include "base/text.h"
#include "host/cpu.h"

// Instructions, with a stand-in's work counted as some. A copy has the second for all its calls together.
enum { LIMIT_CONSTRUCTOR_STEPS = 50000000, LIMIT_CALL_STEPS = 20000000 };

typedef struct HostProcess HostProcess;

// Takes its arguments with the functions below, and gives the integer result.
typedef uint64_t (*StandIn)(HostProcess *process);

// The first whose pattern fits the whole mangled name is taken. `*` stands for any text. A table ends with
// {0}.
typedef struct {
    const char *pattern;
    StandIn call;
} Import;

struct HostProcess {
    Arena *arena;
    const char *name; // of its file
    const HostArchitecture *architecture;
    HostMemory memory;
    HostCpu cpu;
    ArgumentCursor arguments; // of the import that is being called
    const char *import_name;  // likewise
    uint64_t second_result;   // that a stand-in may set
    unsigned call_depth;
    uint8_t filler; // what the stack and newly allocated memory hold
    Text log;       // what it has printed and logged
    void *client;   // for the stand-ins that were given to process_load
    struct LoadedImage *image;
    struct CRuntime *runtime;
};

// Maps, relocates and runs the constructors. `imports` come before those of the C and C++ libraries. Fails
// with the file's name and the cause.
HostProcess *process_load(Arena *arena, const char *name, Bytes library, const Import *imports, void *client);
// The two halves of that.
HostProcess *process_map(Arena *arena, const char *name, Bytes library, const Import *imports, void *client);
void process_construct(HostProcess *process);
// Shares nothing that a call could change. `client` is the same pointer, and the log is empty.
HostProcess *process_copy(Arena *arena, const HostProcess *process);
// The address of a dynamic symbol that it defines, or 0.
uint64_t process_export(const HostProcess *process, const char *name);
// "space::Function+0x1c", or an offset in the file.
const char *process_place(Arena *arena, const HostProcess *process, uint64_t address);

// Gives the integer result, or fails with `memory.stop` set. A stand-in may call it too.
uint64_t process_call(HostProcess *process, uint64_t function, const uint64_t *arguments, unsigned count);

// For stand-ins.
uint64_t next_integer(HostProcess *process);
float next_float(HostProcess *process);
double next_double(HostProcess *process);
uint64_t next_result_address(HostProcess *process);
// As printf does, with the arguments that come next; or with those of a va_list, unless `list` is 0.
const char *next_formatted(HostProcess *process, uint64_t format, uint64_t list);

// Adds to the log, until that is full.
void process_log(HostProcess *process, Bytes text);
// For a stand-in that finds that it cannot do what is asked.
_Noreturn void process_stop_at_import(HostProcess *process);

// Zeroed.
uint64_t process_allocate(HostProcess *process, uint64_t size);
uint64_t process_place_bytes(HostProcess *process, Bytes bytes);
// A std::string at `object`, of the old ABI or of C++11's.
const char *std_string_read(HostProcess *process, uint64_t object, bool is_cxx11);
void std_string_construct(HostProcess *process, uint64_t object, bool is_cxx11, const char *text);
