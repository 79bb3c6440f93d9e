// <string.h> and <ctype.h>, with the checked forms of _FORTIFY_SOURCE and of Huawei's securec.
#include "host/runtime/runtime.h"

#include <string.h>

enum { SECURE_INVALID = 22, SECURE_RANGE = 34, SECURE_AND_RESET = 128 };

// The last argument of a fortified function is the room at the destination.
static void check_room(HostProcess *process, uint64_t size) {
    if (import_name_has(process, "_chk") && size > next_integer(process))
        host_stop_at_trap(&process->cpu, "__chk_fail");
}

static uint64_t copy_memory(HostProcess *process) {
    uint64_t to = next_integer(process);
    HostSpan from = next_span(process);
    check_room(process, from.size);
    span_copy(process, to, from);
    return import_name_has(process, "pcpy") ? to + from.size : to;
}

static uint64_t set_memory(HostProcess *process) {
    uint64_t to = next_integer(process), byte = next_integer(process), size = next_integer(process);
    check_room(process, size);
    span_fill(process, (HostSpan){to, size}, (uint8_t)byte);
    return to;
}

static uint64_t compare_memory(HostProcess *process) {
    uint64_t first = next_integer(process);
    HostSpan second = next_span(process);
    return span_compare(process, (HostSpan){first, second.size}, second);
}

static uint64_t find_byte(HostProcess *process, HostSpan span, uint8_t byte) {
    Bytes bytes = span_bytes(process, span);
    const uint8_t *found = memchr(bytes.data, byte, bytes.size);
    return found ? span.address + (uint64_t)(found - bytes.data) : 0;
}

static uint64_t find_in_memory(HostProcess *process) {
    uint64_t address = next_integer(process), byte = next_integer(process);
    return find_byte(process, (HostSpan){address, next_integer(process)}, (uint8_t)byte);
}

static uint64_t find_in_string(HostProcess *process) {
    HostSpan text = next_c_string(process);
    return find_byte(process, (HostSpan){text.address, text.size + 1}, (uint8_t)next_integer(process));
}

static uint64_t find_last_in_string(HostProcess *process) {
    HostSpan text = next_c_string(process);
    uint8_t byte = (uint8_t)next_integer(process);
    Bytes bytes = span_bytes(process, (HostSpan){text.address, text.size + 1});
    for (size_t i = bytes.size; i--;)
        if (bytes.data[i] == byte)
            return text.address + i;
    return 0;
}

static uint64_t find_string(HostProcess *process) {
    HostSpan text = next_c_string(process), part = next_c_string(process);
    for (uint64_t i = 0; i + part.size <= text.size; i++) {
        host_count_steps(&process->cpu, 1);
        if (!span_compare(process, (HostSpan){text.address + i, part.size}, part))
            return text.address + i;
    }
    return 0;
}

static uint64_t length(HostProcess *process) {
    return next_c_string(process).size;
}

static HostSpan next_bounded_string(HostProcess *process) {
    HostSpan bound = next_span(process);
    return span_of_string(process, bound.address, bound.size);
}

static uint64_t bounded_length(HostProcess *process) {
    return next_bounded_string(process).size;
}

static uint64_t lower(uint64_t character) {
    return (uint32_t)character - 'A' < 26 ? character + ('a' - 'A') : character;
}

static uint64_t compare_strings(HostProcess *process) {
    uint64_t first = next_integer(process), second = next_integer(process);
    uint64_t longest = import_name_has(process, "strn") ? next_integer(process) : UINT64_MAX;
    bool ignores_case = import_name_has(process, "case");
    for (uint64_t i = 0; i < longest; i++) {
        host_count_steps(&process->cpu, 1);
        uint64_t a = host_load(&process->memory, first + i, 1),
                 b = host_load(&process->memory, second + i, 1);
        uint64_t difference = ignores_case ? lower(a) - lower(b) : a - b;
        if (difference || !a)
            return difference;
    }
    return 0;
}

static void put_string(HostProcess *process, uint64_t to, HostSpan text) {
    span_copy(process, to, text);
    host_store(&process->memory, to + text.size, 1, 0);
}

static HostSpan next_source(HostProcess *process) {
    return import_name_has(process, "strn") ? next_bounded_string(process) : next_c_string(process);
}

static uint64_t copy_string(HostProcess *process) {
    uint64_t to = next_integer(process);
    uint64_t kept = import_name_has(process, "cat") ? span_of_string(process, to, UINT64_MAX).size : 0;
    HostSpan text = next_source(process);
    check_room(process, kept + text.size + 1);
    put_string(process, to + kept, text);
    return import_name_has(process, "stp") ? to + text.size : to;
}

static uint64_t copy_and_pad(HostProcess *process) {
    uint64_t to = next_integer(process);
    HostSpan bound = next_span(process), text = span_of_string(process, bound.address, bound.size);
    check_room(process, bound.size);
    span_copy(process, to, text);
    span_fill(process, (HostSpan){to + text.size, bound.size - text.size}, 0);
    return to;
}

// 0 for a destination that securec accepts.
static uint64_t secure_fault(HostSpan to) {
    return !to.size || to.size > INT32_MAX ? SECURE_RANGE : !to.address ? SECURE_INVALID : 0;
}

static uint64_t copy_memory_securely(HostProcess *process) {
    HostSpan to = next_span(process), from = next_span(process);
    if (secure_fault(to))
        return secure_fault(to);
    if (!from.address || from.size > to.size) {
        span_fill(process, to, 0);
        return SECURE_AND_RESET | (from.address ? SECURE_RANGE : SECURE_INVALID);
    }
    span_copy(process, to.address, from);
    return 0;
}

static uint64_t set_memory_securely(HostProcess *process) {
    HostSpan to = next_span(process);
    uint64_t byte = next_integer(process), size = next_integer(process);
    if (secure_fault(to))
        return secure_fault(to);
    span_fill(process, (HostSpan){to.address, MIN(size, to.size)}, (uint8_t)byte);
    return size > to.size ? SECURE_AND_RESET | SECURE_RANGE : 0;
}

static uint64_t copy_string_securely(HostProcess *process) {
    HostSpan to = next_span(process);
    if (secure_fault(to))
        return secure_fault(to);
    uint64_t kept = import_name_has(process, "cat") ? span_of_string(process, to.address, to.size).size : 0;
    HostSpan text = next_source(process);
    if (kept + text.size >= to.size) {
        host_store(&process->memory, to.address, 1, 0);
        return SECURE_AND_RESET | SECURE_RANGE;
    }
    put_string(process, to.address + kept, text);
    return 0;
}

static uint64_t to_lower(HostProcess *process) {
    return lower(next_integer(process));
}

static uint64_t to_upper(HostProcess *process) {
    uint32_t character = (uint32_t)next_integer(process);
    return character - 'a' < 26 ? character - ('a' - 'A') : character;
}

static uint64_t is_digit(HostProcess *process) {
    return (uint32_t)next_integer(process) - '0' < 10;
}

static uint64_t is_letter(HostProcess *process) {
    return (uint32_t)lower(next_integer(process)) - 'a' < 26;
}

static uint64_t is_space(HostProcess *process) {
    uint32_t character = (uint32_t)next_integer(process);
    return character == ' ' || character - '\t' < 5;
}

const Import C_STRING_IMPORTS[] = {
    {"memcpy", copy_memory},
    {"memmove", copy_memory},
    {"mempcpy", copy_memory},
    {"__memcpy_chk", copy_memory},
    {"__memmove_chk", copy_memory},
    {"memset", set_memory},
    {"__memset_chk", set_memory},
    {"memcmp", compare_memory},
    {"bcmp", compare_memory},
    {"memchr", find_in_memory},
    {"strchr", find_in_string},
    {"strrchr", find_last_in_string},
    {"strstr", find_string},
    {"strlen", length},
    {"strnlen", bounded_length},
    {"strcmp", compare_strings},
    {"strncmp", compare_strings},
    {"strcasecmp", compare_strings},
    {"strncasecmp", compare_strings},
    {"strcpy", copy_string},
    {"stpcpy", copy_string},
    {"strcat", copy_string},
    {"strncat", copy_string},
    {"__strcpy_chk", copy_string},
    {"__stpcpy_chk", copy_string},
    {"__strcat_chk", copy_string},
    {"__strncat_chk", copy_string},
    {"strncpy", copy_and_pad},
    {"__strncpy_chk", copy_and_pad},
    {"memcpy_s", copy_memory_securely},
    {"memmove_s", copy_memory_securely},
    {"memset_s", set_memory_securely},
    {"strcpy_s", copy_string_securely},
    {"strncpy_s", copy_string_securely},
    {"strcat_s", copy_string_securely},
    {"strncat_s", copy_string_securely},
    {"tolower", to_lower},
    {"toupper", to_upper},
    {"isdigit", is_digit},
    {"isalpha", is_letter},
    {"isspace", is_space},
    {0},
};
