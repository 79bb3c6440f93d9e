// Numbers from text, and the compiler's helpers for wide integers.
#include "host/runtime/runtime.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ERROR_INVALID = 22, ERROR_RANGE = 34, LONGEST_NUMBER = 512, STEPS_PER_NUMBER = 100 };

static void set_error(HostProcess *process, uint32_t error) {
    host_store(&process->memory, process->runtime->error_number, 4, error);
}

static unsigned digit_value(char character) {
    unsigned letter = (unsigned)(character | ' ') - 'a';
    return character >= '0' && character <= '9' ? (unsigned)(character - '0')
           : letter < 26                        ? letter + 10
                                                : 36;
}

static void copy_start(HostProcess *process, uint64_t address, char text[LONGEST_NUMBER + 1]) {
    host_count_steps(&process->cpu, STEPS_PER_NUMBER);
    Bytes bytes = span_bytes(process, span_of_string(process, address, LONGEST_NUMBER));
    memcpy(text, bytes.data, bytes.size);
    text[bytes.size] = 0;
}

static uint64_t read_integer(HostProcess *process, uint64_t address, uint64_t end, uint32_t base,
                             bool is_signed) {
    char text[LONGEST_NUMBER + 1];
    copy_start(process, address, text);
    if (base == 1 || base > 36) {
        set_error(process, ERROR_INVALID);
        return 0;
    }
    const char *at = text + strspn(text, " \t\n\v\f\r");
    bool is_negative = *at == '-', overflows = false;
    at += is_negative || *at == '+';
    if ((!base || base == 16) && starts_with_word(at, "0x") && digit_value(at[2]) < 16) {
        at += 2;
        base = 16;
    } else if (!base) {
        base = *at == '0' ? 8 : 10;
    }
    const char *digits = at;
    uint64_t value = 0, most = is_signed ? (uint64_t)INT64_MAX + is_negative : UINT64_MAX;
    for (; digit_value(*at) < base; at++) {
        overflows |= value > (most - digit_value(*at)) / base;
        value = value * base + digit_value(*at);
    }
    if (end)
        store_word(process, end, address + (at == digits ? 0 : (uint64_t)(at - text)));
    if (overflows)
        set_error(process, ERROR_RANGE);
    return overflows ? most : is_negative ? -value : value;
}

static uint64_t to_integer(HostProcess *process) {
    uint64_t address = next_integer(process), end = next_integer(process);
    return read_integer(process, address, end, (uint32_t)next_integer(process),
                        !import_name_has(process, "tou"));
}

static uint64_t to_decimal_integer(HostProcess *process) {
    return read_integer(process, next_integer(process), 0, 10, true);
}

static uint64_t to_real(HostProcess *process) {
    uint64_t address = next_integer(process),
             end = import_name_has(process, "str") ? next_integer(process) : 0;
    bool is_float = import_name_has(process, "strtof");
    char text[LONGEST_NUMBER + 1], *rest;
    copy_start(process, address, text);
    double value = is_float ? strtof(text, &rest) : strtod(text, &rest);
    if (end)
        store_word(process, end, address + (uint64_t)(rest - text));
    *rest = 0;
    if (isinf(value) && !word_in(text, "inf"))
        set_error(process, ERROR_RANGE);
    return give_real(process, value, is_float ? 4 : 8);
}

static uint64_t absolute(HostProcess *process) {
    int64_t value = sign_extend(next_integer(process), import_name_has(process, "l") ? 64 : 32);
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static uint64_t count_ones(HostProcess *process) {
    return (uint64_t)__builtin_popcountll(next_integer(process));
}

static HostVector negated_if(bool is_negative, HostVector value) {
    return is_negative ? (HostVector){-value.low, ~value.high + !value.low} : value;
}

// __divti3, __udivti3, __modti3 and __umodti3.
static uint64_t divide_wide(HostProcess *process) {
    HostSpan first = next_span(process), second = next_span(process);
    bool is_signed = !import_name_has(process, "__u");
    bool is_negative = is_signed && first.size >> 63, is_divisor_negative = is_signed && second.size >> 63;
    HostVector quotient = negated_if(is_negative, (HostVector){first.address, first.size}), rest = {0};
    HostVector divisor = negated_if(is_divisor_negative, (HostVector){second.address, second.size});
    if (!divisor.low && !divisor.high)
        host_stop_at_division(&process->cpu);
    host_count_steps(&process->cpu, STEPS_PER_NUMBER);
    for (unsigned i = 0; i < 128; i++) {
        bool carries = rest.high >> 63;
        rest = (HostVector){rest.low << 1 | quotient.high >> 63, rest.high << 1 | rest.low >> 63};
        quotient = (HostVector){quotient.low << 1, quotient.high << 1 | quotient.low >> 63};
        if (carries || rest.high > divisor.high || (rest.high == divisor.high && rest.low >= divisor.low)) {
            rest = (HostVector){rest.low - divisor.low, rest.high - divisor.high - (rest.low < divisor.low)};
            quotient.low |= 1;
        }
    }
    HostVector result = import_name_has(process, "mod")
                            ? negated_if(is_negative, rest)
                            : negated_if(is_negative != is_divisor_negative, quotient);
    process->second_result = result.high;
    return result.low;
}

const Import NUMBER_IMPORTS[] = {
    {"strtol", to_integer},
    {"strtoll", to_integer},
    {"strtoul", to_integer},
    {"strtoull", to_integer},
    {"__isoc23_strto*l", to_integer},
    {"atoi", to_decimal_integer},
    {"atol", to_decimal_integer},
    {"atoll", to_decimal_integer},
    {"strtod", to_real},
    {"strtof", to_real},
    {"atof", to_real},
    {"abs", absolute},
    {"labs", absolute},
    {"llabs", absolute},
    {"__popcountdi2", count_ones},
    {"__divti3", divide_wide},
    {"__udivti3", divide_wide},
    {"__modti3", divide_wide},
    {"__umodti3", divide_wide},
    {0},
};
