// <stdio.h>'s output. No file can be opened, so every stream is the log.
#include "host/runtime/runtime.h"

void process_log(HostProcess *process, Bytes text) {
    if (process->log.count >= LIMIT_LOG_BYTES)
        return;
    for (size_t i = 0; i < text.size && process->log.count < LIMIT_LOG_BYTES; i++)
        text_add_char(&process->log, text.data[i] ? (char)text.data[i] : ' ');
    if (process->log.count >= LIMIT_LOG_BYTES)
        text_add(&process->log, "...\n");
}

// The format, and then its arguments or their va_list. A fortified function has some of its own before them.
static Bytes next_text(HostProcess *process, unsigned fortified_arguments) {
    for (unsigned i = 0; i < fortified_arguments && import_name_has(process, "_chk"); i++)
        next_integer(process);
    uint64_t format = next_integer(process);
    return format_arguments(process, format, import_name_has(process, "v") ? next_integer(process) : 0);
}

static uint64_t print(HostProcess *process) {
    Bytes text = next_text(process, 1);
    process_log(process, text);
    return text.size;
}

static uint64_t print_to_file(HostProcess *process) {
    next_integer(process);
    return print(process);
}

static void put_cut(HostProcess *process, HostSpan to, Bytes text) {
    if (!to.size)
        return;
    text.size = (size_t)MIN(text.size, to.size - 1);
    span_write(process, to.address, text);
    host_store(&process->memory, to.address + text.size, 1, 0);
}

static uint64_t print_to_buffer(HostProcess *process) {
    HostSpan to =
        import_name_has(process, "sn") ? next_span(process) : (HostSpan){next_integer(process), UINT64_MAX};
    Bytes text = next_text(process, 2);
    put_cut(process, to, text);
    return text.size;
}

// securec gives -1 for a text that does not fit.
static uint64_t print_securely(HostProcess *process) {
    HostSpan to = next_span(process);
    bool may_cut = import_name_has(process, "sn");
    uint64_t longest = may_cut ? next_integer(process) : UINT64_MAX;
    if (longest < to.size)
        to.size = longest + 1;
    Bytes text = next_text(process, 0);
    put_cut(process, to, text.size < to.size || may_cut ? text : text_bytes(""));
    return text.size < to.size ? text.size : UINT64_MAX;
}

static uint64_t put_string(HostProcess *process) {
    process_log(process, span_bytes(process, next_c_string(process)));
    return 1;
}

static uint64_t put_line(HostProcess *process) {
    put_string(process);
    process_log(process, text_bytes("\n"));
    return 1;
}

static uint64_t put_character(HostProcess *process) {
    uint8_t character = (uint8_t)next_integer(process);
    process_log(process, (Bytes){&character, 1});
    return character;
}

static uint64_t put_items(HostProcess *process) {
    HostSpan item = next_span(process);
    uint64_t count = next_integer(process);
    process_log(process, span_bytes(process, (HostSpan){item.address, item.size * count}));
    return count;
}

const Import PRINT_IMPORTS[] = {
    {"printf", print},
    {"vprintf", print},
    {"__printf_chk", print},
    {"__vprintf_chk", print},
    {"fprintf", print_to_file},
    {"vfprintf", print_to_file},
    {"__fprintf_chk", print_to_file},
    {"__vfprintf_chk", print_to_file},
    {"sprintf", print_to_buffer},
    {"snprintf", print_to_buffer},
    {"vsprintf", print_to_buffer},
    {"vsnprintf", print_to_buffer},
    {"__s*printf_chk", print_to_buffer},
    {"__vs*printf_chk", print_to_buffer},
    {"s*printf_s", print_securely},
    {"vs*printf_s", print_securely},
    {"puts", put_line},
    {"fputs", put_string},
    {"putchar", put_character},
    {"putc", put_character},
    {"fputc", put_character},
    {"fwrite", put_items},
    {"fflush", give_zero},
    {0},
};
