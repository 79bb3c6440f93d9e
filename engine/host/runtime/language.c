// What compiled C++ needs around it: guards, exceptions, a single thread, and an empty environment.
#include "base/i18n.h"
#include "base/shown_text.h"
#include "host/image.h"
#include "host/runtime/runtime.h"

#include <string.h>

enum { LONGEST_MESSAGE = 400, VTABLE_WORDS = 32 };

uint64_t give_zero(HostProcess *process) {
    (void)process;
    return 0;
}

uint64_t give_first_argument(HostProcess *process) {
    return next_integer(process);
}

static uint64_t not_provided(HostProcess *process) {
    process_stop_at_import(process);
}

static uint64_t give_one(HostProcess *process) {
    (void)process;
    return 1;
}

bool import_name_has(const HostProcess *process, const char *part) {
    return strstr(process->import_name, part) != NULL;
}

void runtime_start(HostProcess *process) {
    CRuntime *runtime = process->runtime;
    runtime->error_number = process_allocate(process, 4);
    runtime->once_function = process_allocate(process, 8);
    runtime->once_argument = process_allocate(process, 8);
    runtime->empty_string = process_allocate(process, OLD_STRING_HEADER_BYTES + 8);
    streams_start(process);
}

// Whichever of its functions is called, the stop names the table.
static uint64_t unknown_vtable(HostProcess *process, const char *name) {
    uint64_t table = process_allocate(process, (uint64_t)8 * VTABLE_WORDS);
    uint64_t stub = import_add_stub(process, name, NULL);
    for (uint64_t i = 2; i < VTABLE_WORDS; i++)
        store_word(process, table + 8 * i, stub);
    return table;
}

static uint64_t type_information(HostProcess *process, const char *mangled_type) {
    uint64_t information = process_allocate(process, 16);
    store_word(process, information + 8, process_place_bytes(process, text_bytes(mangled_type)));
    return information;
}

uint64_t runtime_data(HostProcess *process, const char *name) {
    uint64_t stream = stream_data(process, name);
    if (stream)
        return stream;
    if (text_starts_with(name, "_ZTV"))
        return unknown_vtable(process, name);
    if (text_starts_with(name, "_ZTI"))
        return type_information(process, name + strlen("_ZTI"));
    if (text_equals(name, "_ZNSs4_Rep20_S_empty_rep_storageE"))
        return process->runtime->empty_string;
    if (text_equals(name, "_ZSt11__once_call"))
        return process->runtime->once_function;
    if (text_equals(name, "_ZSt15__once_callable"))
        return process->runtime->once_argument;
    if (text_equals(name, "__libc_single_threaded"))
        return process_place_bytes(process, text_bytes("\1"));
    if (MATCHES_ANY(text_equals, name, "__stack_chk_guard", "_ZSt7nothrow", "stdout", "stderr",
                    "_ZNSs4_Rep11_S_terminalE", "_ZSt19piecewise_construct", "__dso_handle"))
        return process_allocate(process, 8);
    return 0;
}

static uint64_t acquire_guard(HostProcess *process) {
    return !host_load(&process->memory, next_integer(process), 1);
}

static uint64_t release_guard(HostProcess *process) {
    host_store(&process->memory, next_integer(process), 1, 1);
    return 0;
}

static uint64_t call_once(HostProcess *process) {
    uint64_t flag = next_integer(process), function = next_integer(process);
    if (!host_load(&process->memory, flag, 4)) {
        host_store(&process->memory, flag, 4, 2);
        process_call(process, function, NULL, 0);
    }
    return 0;
}

static uint64_t call_once_function(HostProcess *process) {
    return process_call(process, load_word(process, process->runtime->once_function), NULL, 0);
}

static uint64_t thread_variable(HostProcess *process) {
    return region_start(REGION_THREAD) + THREAD_DATA_OFFSET + load_word(process, next_integer(process) + 8);
}

static uint64_t error_number(HostProcess *process) {
    return process->runtime->error_number;
}

// Time stands at zero, so that every run gives the same.
static uint64_t read_clock(HostProcess *process) {
    if (import_name_has(process, "clock"))
        next_integer(process);
    span_fill(process, (HostSpan){next_integer(process), 16}, 0);
    return 0;
}

// Logging macros ask for the thread's number in this way.
static uint64_t system_call(HostProcess *process) {
    enum { GETTID_AARCH64 = 178, GETTID_X86_64 = 186 };
    if (next_integer(process) != (process->architecture == &HOST_AARCH64 ? GETTID_AARCH64 : GETTID_X86_64))
        process_stop_at_import(process);
    return 1;
}

static const char *message_at(HostProcess *process, uint64_t address) {
    return bytes_as_string(process->arena,
                           span_bytes(process, span_of_string(process, address, LONGEST_MESSAGE)));
}

void stop_at_exception(HostProcess *process, const char *type, const char *text) {
    Arena *arena = process->arena;
    host_stop(&process->memory, STOP_TRAP,
              *text ? say(arena, "it throws %s: %s", type, text_as_shown(arena, text))
                    : say(arena, "it throws %s", type));
}

// Both kinds of string start with the address of their characters.
static uint64_t construct_exception(HostProcess *process) {
    next_integer(process);
    uint64_t text = next_integer(process);
    if (!import_name_has(process, "EPKc"))
        text = load_word(process, text);
    process->runtime->exception_text =
        process_place_bytes(process, span_bytes(process, span_of_string(process, text, LONGEST_MESSAGE)));
    return 0;
}

static uint64_t throw_object(HostProcess *process) {
    next_integer(process);
    const char *type = message_at(process, load_word(process, next_integer(process) + 8));
    uint64_t text = process->runtime->exception_text;
    stop_at_exception(
        process, symbol_shown(process->arena, format_string(process->arena, "_Z%s", type + (*type == '*'))),
        text ? message_at(process, text) : "");
}

// Such as std::__throw_length_error(const char *).
static uint64_t throw_standard(HostProcess *process) {
    const char *function = symbol_shown(process->arena, process->import_name);
    const char *kind = strstr(function, "__throw_"), *text = "";
    kind = kind ? kind + strlen("__throw_") : function;
    int length = (int)strlen(kind);
    if (ends_with_word(kind, "_fmt")) {
        length -= (int)strlen("_fmt");
        text = next_formatted(process, next_integer(process), 0);
    } else if (import_name_has(process, "PKc")) {
        text = message_at(process, next_integer(process));
    }
    stop_at_exception(process, format_string(process->arena, "std::%.*s", length, kind), text);
}

static uint64_t fail_assertion(HostProcess *process) {
    host_stop(&process->memory, STOP_TRAP,
              say(process->arena, "its assertion %s fails",
                  text_as_shown(process->arena, message_at(process, next_integer(process)))));
}

static uint64_t end_program(HostProcess *process) {
    host_stop(&process->memory, STOP_TRAP,
              say(process->arena, "it ends the program by calling %s",
                  symbol_shown(process->arena, process->import_name)));
}

const Import LANGUAGE_IMPORTS[] = {
    {"__cxa_guard_acquire", acquire_guard},
    {"__cxa_guard_release", release_guard},
    {"__cxa_guard_abort", give_zero},
    {"__cxa_atexit", give_zero},
    {"__cxa_thread_atexit", give_zero},
    {"atexit", give_zero},
    {"_ZNSaIcE*", give_zero},

    {"pthread_once", call_once},
    {"__once_proxy", call_once_function},
    {"pthread_mutex*", give_zero},
    {"pthread_rwlock*", give_zero},
    // libstdc++ takes its presence to mean that pthread_once works.
    {"__pthread_key_create", not_provided},
    {"pthread_self", give_one},
    {"getpid", give_one},
    {"gettid", give_one},
    {"syscall", system_call},
    {"__tls_get_addr", thread_variable},
    {"__errno_location", error_number},

    {"getenv", give_zero},
    {"secure_getenv", give_zero},
    {"getauxval", give_zero},
    {"__getauxval", give_zero},
    {"clock_gettime", read_clock},
    {"gettimeofday", read_clock},
    {"_ZNSt6chrono3_V2*_clock3nowEv", give_zero},

    {"_ZNSt*_errorC*EPKc", construct_exception},
    {"_ZNSt*_errorC*ERKSs", construct_exception},
    {"_ZNSt*_errorC*ERKNSt7__cxx11*", construct_exception},
    {"_ZNSt16invalid_argumentC*", construct_exception},
    {"_ZNSt12out_of_rangeC*", construct_exception},
    {"__cxa_throw", throw_object},
    {"_ZSt*__throw_*", throw_standard},
    {"__assert_fail", fail_assertion},
    {"abort", end_program},
    {"exit", end_program},
    {"_exit", end_program},
    {"_ZSt9terminatev", end_program},
    {"__stack_chk_fail", end_program},
    {"__cxa_pure_virtual", end_program},
    {"__cxa_throw_bad_array_new_length", end_program},
    {0},
};
