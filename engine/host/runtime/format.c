// printf's formats. The library's format is never handed to our own printf: each conversion is rebuilt.
#include "host/float.h"
#include "host/runtime/runtime.h"

#include <math.h>
#include <string.h>

enum { WIDEST_FIELD = 4096, STEPS_PER_CONVERSION = 32, STEPS_PER_REAL = 400 };

typedef struct {
    HostProcess *process;
    uint64_t list;
    Text text;
    const char *at;
} Formatter;

static uint64_t take(Formatter *formatter, bool is_float) {
    HostProcess *process = formatter->process;
    if (formatter->list)
        return process->architecture->listed_argument(&process->cpu, formatter->list, is_float);
    return is_float ? process->architecture->float_argument(&process->cpu, &process->arguments)
                    : next_integer(process);
}

static int take_count(Formatter *formatter) {
    int64_t count = 0;
    if (*formatter->at == '*') {
        formatter->at++;
        count = sign_extend(take(formatter, false), 32);
    } else {
        for (; *formatter->at >= '0' && *formatter->at <= '9'; formatter->at++)
            count = MIN(10 * count + (*formatter->at - '0'), INT32_MAX);
    }
    return (int)MAX(count, -INT32_MAX);
}

static void add_padded(Formatter *formatter, Bytes bytes, int width) {
    host_count_steps(&formatter->process->cpu, bytes.size);
    int length = (int)bytes.size;
    text_printf(&formatter->text, "%*s", MAX(width - length, 0), "");
    text_add_bytes(&formatter->text, bytes.data, bytes.size);
    text_printf(&formatter->text, "%*s", MAX(-width - length, 0), "");
}

void format_real(HostProcess *process, Text *text, const char *flags, int width, int precision,
                 char conversion, double value) {
    host_count_steps(&process->cpu, STEPS_PER_REAL + (uint64_t)MAX(precision, 0));
    Text format = text_new(process->arena);
    text_printf(&format, "%%%s*.*%c", flags, conversion);
    text_printf(text, text_string(&format), width, MIN(precision, WIDEST_FIELD), isnan(value) ? NAN : value);
}

static void add_integer(Formatter *formatter, const char *flags, int width, int precision, unsigned bit_count,
                        char conversion) {
    uint64_t value = take(formatter, false);
    const char *format = format_string(formatter->process->arena, "%%%s*.*ll%c", flags, conversion);
    if (conversion == 'd' || conversion == 'i')
        text_printf(&formatter->text, format, width, precision, (long long)sign_extend(value, bit_count));
    else
        text_printf(&formatter->text, format, width, precision,
                    (unsigned long long)bits(value, bit_count - 1, 0));
}

static void add_conversion(Formatter *formatter) {
    HostProcess *process = formatter->process;
    const char *start = formatter->at - 1;
    char flags[sizeof "-+ #0"] = "";
    for (; *formatter->at && strchr("-+ #0'", *formatter->at); formatter->at++)
        if (*formatter->at != '\'' && !strchr(flags, *formatter->at))
            flags[strlen(flags)] = *formatter->at;
    int width = take_count(formatter), precision = -1;
    width = MAX(MIN(width, WIDEST_FIELD), -WIDEST_FIELD);
    if (strchr(flags, '-') && width > 0)
        width = -width;
    if (*formatter->at == '.') {
        formatter->at++;
        precision = take_count(formatter);
    }
    unsigned bit_count = 32;
    for (; *formatter->at && strchr("hlqjzt", *formatter->at); formatter->at++)
        bit_count = *formatter->at != 'h' ? 64 : bit_count == 16 ? 8 : 16;
    char conversion = *formatter->at;
    formatter->at += conversion != 0;
    int digits = MIN(precision, WIDEST_FIELD);
    host_count_steps(&process->cpu, STEPS_PER_CONVERSION + (uint64_t)(MAX(width, -width) + MAX(digits, 0)));
    if (conversion && strchr("diuxXo", conversion)) {
        add_integer(formatter, flags, width, digits, bit_count, conversion);
    } else if (conversion && strchr("eEfFgG", conversion)) {
        format_real(process, &formatter->text, flags, width, digits, conversion,
                    host_float_value(take(formatter, true), 8));
    } else if (conversion == 's') {
        uint64_t address = take(formatter, false), longest = precision < 0 ? UINT64_MAX : (uint64_t)precision;
        add_padded(formatter,
                   address ? span_bytes(process, span_of_string(process, address, longest))
                           : text_bytes("(null)"),
                   width);
    } else if (conversion == 'c') {
        add_padded(formatter, (Bytes){&(uint8_t){(uint8_t)take(formatter, false)}, 1}, width);
    } else if (conversion == 'p') {
        add_integer(formatter, "#", width, -1, 64, 'x');
    } else if (conversion == '%') {
        text_add_char(&formatter->text, '%');
    } else {
        text_add_bytes(&formatter->text, start, (size_t)(formatter->at - start));
    }
}

Bytes format_arguments(HostProcess *process, uint64_t format, uint64_t list) {
    HostSpan span = span_of_string(process, format, UINT64_MAX);
    host_count_steps(&process->cpu, STEPS_PER_CONVERSION + span.size);
    // A copy, since taking from a va_list writes to memory.
    Formatter formatter = {process, list, text_new(process->arena),
                           bytes_as_string(process->arena, span_bytes(process, span))};
    while (*formatter.at) {
        if (*formatter.at++ == '%')
            add_conversion(&formatter);
        else
            text_add_char(&formatter.text, formatter.at[-1]);
    }
    return (Bytes){(const uint8_t *)text_string(&formatter.text), formatter.text.count};
}

const char *next_formatted(HostProcess *process, uint64_t format, uint64_t list) {
    return (const char *)format_arguments(process, format, list).data;
}
