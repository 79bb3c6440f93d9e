// The small C++ objects that the other stand-ins take and give, ge::AscendString among them.
#include "host/cann/cann.h"

#include <string.h>

enum { BLANK_BYTES = 64, ANY_VALUE_BYTES = 16 };

HostElements host_elements(HostProcess *process, uint64_t object, unsigned width) {
    uint64_t first = host_word(process, object, 0), size = host_word(process, object, HOST_WORD) - first;
    if (size)
        host_bytes(&process->memory, first, size);
    host_count_steps(&process->cpu, size);
    return (HostElements){first, size / width};
}

static const char *counted_string(HostProcess *process, uint64_t address) {
    const char *text = address ? host_string(&process->memory, address) : "";
    host_count_steps(&process->cpu, strlen(text));
    return text;
}

const char *host_text(HostProcess *process, uint64_t address) {
    return text_as_utf8(process->arena, arena_string(process->arena, counted_string(process, address)));
}

uint64_t host_place_text(HostProcess *process, const char *text) {
    return process_place_bytes(process, (Bytes){(const uint8_t *)text, strlen(text) + 1});
}

bool import_is_cxx11(const HostProcess *process) {
    return strstr(process->import_name, "cxx11") != NULL;
}

uint64_t cann_gives_zero(HostProcess *process) {
    (void)process;
    return 0;
}

uint64_t cann_gives_this(HostProcess *process) {
    return next_integer(process);
}

uint64_t cann_gives_blank(HostProcess *process) {
    return process_allocate(process, BLANK_BYTES);
}

// It is a shared_ptr. With no control block, its inlined copies and destructor leave the text alone.
uint64_t ascend_string_construct(HostProcess *process, uint64_t object, const char *text) {
    host_set_word(process, object, 0, host_place_text(process, text));
    host_set_word(process, object, HOST_WORD, 0);
    return object;
}

static uint64_t construct(HostProcess *process) {
    uint64_t object = next_integer(process);
    const char *text = counted_string(process, next_integer(process));
    size_t length = strlen(text);
    if (ends_with_word(process->import_name, "PKcm")) {
        uint64_t most = next_integer(process);
        length = (size_t)MIN(most, (uint64_t)length);
    }
    return ascend_string_construct(process, object, arena_substring(process->arena, text, length));
}

static const char *next_string(HostProcess *process) {
    return counted_string(process, host_word(process, next_integer(process), 0));
}

static uint64_t get_string(HostProcess *process) {
    uint64_t text = host_word(process, next_integer(process), 0);
    return text ? text : cann_gives_blank(process);
}

static uint64_t get_length(HostProcess *process) {
    return strlen(next_string(process));
}

static uint64_t hash(HostProcess *process) {
    uint64_t sum = 0;
    for (const char *at = next_string(process); *at; at++)
        sum = sum * 131 + (uint8_t)*at;
    return sum;
}

static int order(HostProcess *process) {
    const char *own = next_string(process);
    return strcmp(own, ends_with_word(process->import_name, "PKc")
                           ? counted_string(process, next_integer(process))
                           : next_string(process));
}

// The operators are mangled as lt, gt, le, ge, eq and ne.
static uint64_t compare(HostProcess *process) {
    const char *relation = process->import_name + strlen("_ZNK2ge12AscendString");
    int sign = order(process);
    if (sign == 0)
        return MATCHES_ANY(text_starts_with, relation, "le", "ge", "eq");
    return *relation == 'n' || *relation == (sign < 0 ? 'l' : 'g');
}

// It holds only the default of a private attribute, which a single-operator call does not pass.
static uint64_t empty_any_value(HostProcess *process) {
    uint64_t object = next_integer(process);
    memset(host_bytes(&process->memory, object, ANY_VALUE_BYTES), 0, ANY_VALUE_BYTES);
    return object;
}

const Import OBJECT_IMPORTS[] = {{"_ZN2ge12AscendStringC*EPKc*", construct},
                                 {"_ZNK2ge12AscendString9GetStringEv", get_string},
                                 {"_ZNK2ge12AscendString9GetLengthEv", get_length},
                                 {"_ZNK2ge12AscendString4HashEv", hash},
                                 {"_ZNK2ge12AscendStringltE*", compare},
                                 {"_ZNK2ge12AscendStringgtE*", compare},
                                 {"_ZNK2ge12AscendStringleE*", compare},
                                 {"_ZNK2ge12AscendStringgeE*", compare},
                                 {"_ZNK2ge12AscendStringeqE*", compare},
                                 {"_ZNK2ge12AscendStringneE*", compare},
                                 {"_ZN2ge8AnyValueC*", empty_any_value},
                                 {"_ZN2ge8AnyValueaS*", cann_gives_this},
                                 {"_ZN2ge9GetTypeIdI*", cann_gives_zero},
                                 {0}};
